#pragma once

// What melee and life ask of a host's navigation mesh. All places are in world space.

#include <ledgework/core/math.hpp>

#include <optional>
#include <span>

namespace ledgework {

/// The nearest place at which the walkable area ends.
struct NavBorder {
  Vec3f point = Vec3f(0, 0, 0);
  /// Level and unit, into the walkable area.
  Vec3f inward = Vec3f(0, 0, 0);
  float distance = 0;
};

/// `nearest_point(place)` is the closest place on the mesh, if there is one nearby. `nearest_border(place, radius)` is
/// the closest border within `radius` that can be walked to from there.
template <class Host>
concept BorderSource = requires(Host& host, const Vec3f& place, float radius) {
  { host.nearest_point(place) } -> std::convertible_to<std::optional<Vec3f>>;
  { host.nearest_border(place, radius) } -> std::convertible_to<std::optional<NavBorder>>;
};

/// `path(from, to, out)` writes the corners of a walk, `from` first, as far as `out` has room, and returns how many.
/// It returns 0 if `to` cannot be reached.
template <class Host>
concept Navigator = BorderSource<Host> && requires(Host& host, const Vec3f& place, std::span<Vec3f> out) {
  { host.path(place, place, out) } -> std::convertible_to<std::size_t>;
};

}  // namespace ledgework
