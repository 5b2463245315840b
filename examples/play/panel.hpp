#pragma once

// All that Dear ImGui draws. Call these between its NewFrame and Render.

#include "devices.hpp"
#include "session.hpp"

namespace play {

void style_panel();
/// The controls, the stations and a slider or a switch for each knob.
void draw_panel(Session& session, Devices& devices);
/// The picture's labels, readout and centre dot, and a hint at the bottom.
void draw_overlay(const Picture& picture, const char* hint);

}  // namespace play
