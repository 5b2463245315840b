#pragma once

// The settings and answers of a hang. Lengths are in metres and times in seconds.

#include <ledgework/traversal/parkour_types.hpp>

namespace ledgework {

struct HangSettings {
  /// Moving along the edge.
  bool shimmy = true;
  /// Going round inner and outer corners. Without it a shimmy stops at them.
  bool corners = true;
  /// Lowering into a hang from the top.
  bool lower = true;
  /// Top speed of a shimmy, relative to the ledge's body. Raise it and the hands move faster too.
  float speed = 0.9F;
  /// Length of edge for one cycle of the shimmy clip, in which each hand moves once. Raise it for longer reaches.
  float stride = 0.4F;
  /// Mean distance between the hands. Raise it for a wider grip, which stops further from an edge's end.
  float hand_spacing = 0.4F;
  /// Widest gap that a hand reaches across; under half a radius always passes. Raise it to cross battlements.
  float max_gap = 0.25F;
  /// Highest step up or down in an edge that a hand takes. Raise it to follow the side of steeper stairs.
  float max_step = 0.2F;
  /// A gap narrower than this ends a shimmy, and a wider one is an outer corner. Raise it to stay out of alleys.
  float corner_room = 1.0F;
  /// Farthest edge from the body's axis that it lowers itself over. Raise it and the press can come earlier.
  float lower_reach = 0.8F;
  /// Raise it for a slower way down.
  float lower_time = 0.8F;
  /// Level speed of a jump off the edge. Raise it to cross wider streets.
  float jump_off_speed = 3.5F;
  /// Of one cycle of the hang clip. Raise it for a slower sway.
  float sway_time = 2;
  /// Share of the trunk's turning that goes into `look_turn`. At 0 the view stays as it is round a corner.
  float view_turn = 1;

  /// Every length and speed times `factor`.
  [[nodiscard]] HangSettings scaled(float factor) const {
    HangSettings result = *this;
    for (float* length : {&result.speed, &result.stride, &result.hand_spacing, &result.max_gap, &result.max_step,
                          &result.corner_room, &result.lower_reach, &result.jump_off_speed}) {
      *length *= factor;
    }
    return result;
  }
};

/// Where a hanging body is, in world space.
struct HangPose {
  /// Lowest point of the capsule.
  Vec3f feet = Vec3f(0, 0, 0);
  /// Level and unit, toward the edge.
  Vec3f facing = Vec3f(0, 0, 1);
  /// On the edge, between the hands.
  Vec3f grab = Vec3f(0, 0, 0);
  /// The first is on the side of `up.cross(facing)`. A hand that has found no hold has no weight.
  std::array<HandGoal, 2> hands = {};
  /// Cycles of the shimmy since the ledge was taken. It rises toward the first hand.
  float phase = 0;
  /// The edge bends between the hands.
  bool at_corner = false;
  /// The `Surface::body` under `grab`.
  std::uint64_t body = 0;
};

/// A checked way from a top down into a hang, in world space.
struct Lowering {
  Ledgef ledge = {};
  /// The capsule's lowest point: where it stands, lifted clear, twice on the way round the edge, and at `ledge.hang`.
  LedgePath<float> path = {ledge.grab, ledge.grab, ledge.grab, ledge.grab, ledge.grab};
  /// Of the capsule that passes: the standing height if there is room, and else the crouched one.
  float height = 0;
};

}  // namespace ledgework
