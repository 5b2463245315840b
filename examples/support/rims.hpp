#pragma once

// Where to look for ledges. Every ledge lies on the rim of a walkable surface, so the survey's cost follows the length
// of those rims, however far apart they lie and however many storeys they make.

#include "support/level.hpp"

#include <span>

namespace support {

/// An edge of a walkable triangle with no walkable triangle on its other side. The walkable side is toward
/// `(end - start).cross(up)`.
struct Rim {
  ledgework::Vec3f start;
  ledgework::Vec3f end;
};

/// A point on a rim, and the level unit direction from there onto the walkable side.
struct RimPoint {
  ledgework::Vec3f position;
  ledgework::Vec3f forward;
};

/// The level with one vertex for each position that it uses, and without triangles that have two equal corners.
[[nodiscard]] Level welded(const Level& level);

/// Of a welded level, wound either way. `max_slope` is in radians.
[[nodiscard]] std::vector<Rim> find_rims(const Level& level, float max_slope);

/// Cuts rims to at most `size` long, and groups them by the cube of that size that their middle lies in.
[[nodiscard]] std::vector<std::vector<Rim>> group_in_tiles(std::span<const Rim> rims, float size);

/// Points at most `spacing` apart. Where many short rims crowd together, those within half of that are thinned out.
[[nodiscard]] std::vector<RimPoint> points_along(std::span<const Rim> rims, float spacing);

}  // namespace support
