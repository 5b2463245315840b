#pragma once

#include <ledgework/core/detail/hash.hpp>
#include <ledgework/core/detail/numbers.hpp>
#include <ledgework/core/name.hpp>
#include <ledgework/trace/shapes.hpp>

#include <array>

namespace ledgework::detail {

/// Seconds between a character's choices of what to look at.
inline constexpr double attention_tick = 0.1;

/// A marker in the world, with all that its source says of it.
struct PlacedMarker {
  /// The same from frame to frame and across a reload, and never 0.
  std::uint64_t key = 0;
  /// The same for all the markers on one person or thing.
  std::uint64_t subject = 0;
  std::uint64_t actor = 0;
  Name name = {};
  Name emotion = {};
  /// World space.
  Vec3f origin = Vec3f(0, 0, 0);
  std::array<Vec3f, 3> axes = {Vec3f(1, 0, 0), Vec3f(0, 1, 0), Vec3f(0, 0, 1)};
  /// The marker's space.
  Boundsf look_box = {};
  Boundsf zone = {};
  /// Over 0, a ball that stands in for the zone.
  float radius = 0;
  float interest = 0;
  float cooldown = 0;
  bool is_sound = false;
  bool is_speaking = false;
  bool is_broadcast = false;

  [[nodiscard]] Vec3f to_world(const Vec3f& local) const {
    return origin + (axes[0] * local.x() + axes[1] * local.y() + axes[2] * local.z());
  }
  [[nodiscard]] Vec3f to_local(const Vec3f& place) const {
    const Vec3f way = place - origin;
    return {way.dot(axes[0]), way.dot(axes[1]), way.dot(axes[2])};
  }

  [[nodiscard]] Vec3f centre() const { return to_world((look_box.lower + look_box.upper) / 2); }
  /// The point of the look box that a hash picks.
  [[nodiscard]] Vec3f spot(std::uint64_t hash) const {
    const Vec3f shares(share_of_hash(hash), share_of_hash(hash << 20U), share_of_hash(hash << 40U));
    return to_world(look_box.lower + (look_box.upper - look_box.lower).cwiseProduct(shares));
  }

  /// A ball that holds every place that it reaches.
  [[nodiscard]] Vec3f zone_centre() const { return radius > 0 ? origin : to_world((zone.lower + zone.upper) / 2); }
  [[nodiscard]] float zone_radius() const { return radius > 0 ? radius : (zone.upper - zone.lower).norm() / 2; }
  [[nodiscard]] bool reaches(const Vec3f& eye) const {
    const Vec3f local = to_local(eye);
    return radius > 0 ? local.norm() <= radius : zone.contains({local, local});
  }

  /// How much of the way from `eye` to a place in the look box lies farther than `margin` from that box.
  [[nodiscard]] float share_outside_box(const Vec3f& eye, const Vec3f& place, float margin) const {
    const Boundsf box = look_box.grown(margin);
    const Vec3f from = to_local(eye);
    const Vec3f way = to_local(place) - from;
    float share = 0;
    for (int i = 0; i < 3; ++i) {
      const float gap = clamped(from[i], box.lower[i], box.upper[i]) - from[i];
      if (gap * way[i] > 0) share = greater(share, gap / way[i]);
    }
    return lesser(share, 1);
  }
};

}  // namespace ledgework::detail
