#pragma once

#include <ledgework/adapters/detail/detour_spot.hpp>

#include <span>

namespace ledgework::detail {

/// The strip of road between two kerbs, along the mesh's axes. A `side` is -1 for the first kerb and 1 for the second.
struct DetourCrossing {
  Vec3f middle = Vec3f(0, 0, 0);
  /// To the second kerb.
  Vec3f half = Vec3f(0, 0, 0);
  /// Level and unit, the same way.
  Vec3f along = Vec3f(0, 0, 1);
  float half_length = 0;
  float half_width = 0;
  /// How far over or under it a place still counts, so that a bridge does not.
  float headroom = 0;
  bool is_open = true;

  [[nodiscard]] Vec3f across() const { return {along.z(), 0, -along.x()}; }
  [[nodiscard]] float depth_of(const Vec3f& place) const { return (place - middle).dot(along); }

  [[nodiscard]] bool is_in_line(const Vec3f& place) const {
    return std::abs((place - middle).dot(across())) <= half_width &&
           std::abs(place.y() - middle.y()) <= headroom + std::abs(half.y());
  }
  [[nodiscard]] bool holds(const Vec3f& place) const {
    return std::abs(depth_of(place)) < half_length && is_in_line(place);
  }

  /// Whether a walk steps off the kerb of `side` within `reach`. `corners` has three floats for each.
  [[nodiscard]] bool is_entered(float side, Vec3f from, std::span<const float> corners, float reach) const {
    for (std::size_t i = 0; i + 2 < corners.size() && reach > 0; i += 3) {
      const Vec3f to(&corners[i]);
      const float before = side * depth_of(from) - half_length;
      const float after = side * depth_of(to) - half_length;
      if (before >= 0 && after < 0) {
        const Vec3f to_kerb = (to - from) * (before / (before - after));
        if (to_kerb.norm() <= reach && is_in_line(from + to_kerb)) return true;
      }
      reach -= (to - from).norm();
      from = to;
    }
    return false;
  }

  /// `lane` is across the crossing from its middle, and `back` away from the road.
  [[nodiscard]] Vec3f at_kerb(float side, float lane, float back) const {
    return middle + (half + along * back) * side + across() * lane;
  }
};

}  // namespace ledgework::detail
