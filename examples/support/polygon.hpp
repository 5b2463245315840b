#pragma once

#include "support/level.hpp"

#include <span>

namespace support {

/// Adds triangles that cover a convex or concave polygon, given as three or more of the level's vertices, and keep
/// its winding. One that crosses itself is covered as well as it can be.
void add_polygon(Level& level, std::span<const std::uint32_t> corners);

}  // namespace support
