#pragma once

#include "controls.hpp"
#include "toolkit.hpp"

#include <vector>

namespace play {

struct Binding {
  Button button = Button::jump;
  SDL_Scancode key = SDL_SCANCODE_UNKNOWN;
  /// 0 for none.
  int mouse = 0;
  SDL_GameControllerButton pad = SDL_CONTROLLER_BUTTON_INVALID;
  SDL_GameControllerAxis trigger = SDL_CONTROLLER_AXIS_INVALID;
  /// For the panel.
  const char* key_name = "";
  const char* pad_name = "";
};

[[nodiscard]] const Binding& binding_of(Button button);

/// Turns the keyboard, the mouse and every gamepad into controls. The mouse counts only while it is captured.
class Devices {
 public:
  void handle(const SDL_Event& event);
  /// What has happened since the last call.
  [[nodiscard]] Controls read(float dt);

  /// Degrees for each pixel.
  float mouse_speed = 0.12F;
  bool invert_pitch = false;
  /// Clear it while the panel takes text.
  bool use_keyboard = true;

 private:
  void read_pad(SDL_GameController* pad, Controls& controls) const;

  /// SDL closes them when it quits.
  std::vector<SDL_GameController*> pads_;
  /// Mouse motion, and presses, which may be over before the frame is.
  Controls pending_;
};

}  // namespace play
