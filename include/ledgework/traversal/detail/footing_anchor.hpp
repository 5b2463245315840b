#pragma once

#include <ledgework/traversal/detail/parkour_frame.hpp>

#include <utility>

namespace ledgework::detail {

/// Keeps the feet on the body that a step or a wall run is on.
struct FootingAnchor {
  std::uint64_t body = 0;
  /// The feet in that body's space, and in the world, when they were last held.
  Vec3f local = Vec3f(0, 0, 0);
  Vec3f held = Vec3f(0, 0, 0);
  /// Of that place, in the world.
  Vec3f velocity = Vec3f(0, 0, 0);
  /// No time has passed since the move began.
  bool fresh = true;

  void hold(const ParkourFrame& frame) {
    const Transformf pose = frame.world.body_pose(body).value_or(Transformf{});
    held = frame.body.feet;
    local = (pose.rotation.conjugate() * Vec3f(held - pose.translation)).cwiseQuotient(pose.scale);
  }

  /// Takes the feet along. False if the body is gone, or the way or the place is not free.
  bool follow(ParkourFrame& frame) {
    frame.on_body = body;
    if (std::exchange(fresh, false) || body == 0) return true;
    const std::optional<Transformf> pose = frame.world.body_pose(body);
    if (!pose) return false;
    const Vec3f feet = pose->point(local);
    if (!is_finite(feet) || !frame.world.fits(feet, frame.world.shape().height)) return false;
    velocity = (feet - held) / frame.dt;
    frame.body.feet = feet;
    return true;
  }

  template <std::convertible_to<FootingAnchor> Self, std::destructible Visitor>
  static void list_fields(Self& self, Visitor& visit) {
    visit("anchor_body", self.body);
    visit("anchor_local", self.local);
    visit("anchor_held", self.held);
    visit("anchor_velocity", self.velocity);
    visit("anchor_fresh", self.fresh);
  }

  friend bool operator==(const FootingAnchor&, const FootingAnchor&) = default;
};

/// Moves a standing body if the way is free.
inline bool shift_if_free(ParkourFrame& frame, const Vec3f& motion) {
  const Vec3f to = frame.body.feet + motion;
  if (!frame.world.passes(frame.body.feet, to, frame.world.shape().height)) return false;
  frame.body.feet = to;
  return true;
}

}  // namespace ledgework::detail
