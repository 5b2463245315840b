#pragma once

// The question, settings and answers of the steering aids. Lengths are in metres, times in seconds and angles in
// radians. The body's size, up, `step_height` and the steepest ground come from `LedgeSettings`.

#include <ledgework/traversal/parkour_types.hpp>

namespace ledgework {

/// The body and the player's wish at this update, in world space.
struct SteeringQuery {
  BodyState body = {};
  /// The wanted level velocity, relative to the ground.
  Vec3f velocity = Vec3f(0, 0, 0);
  /// The jump button is down, or a press is waiting for its edge.
  bool jumping = false;
  /// The player wants to take ledges.
  bool grabbing = false;
  /// The step that the answer is for.
  float dt = 1.0F / 60;
  /// Receives every ray.
  DebugDrawf draw = {};
};

struct BalanceSettings {
  bool enabled = true;
  /// Least drop to be kept from. Raise it and low beams give no help.
  float min_drop = 0.6F;
  /// Kept between the body's axis and an edge. On anything narrower than twice this, the body keeps to the middle.
  float margin = 0.2F;
  /// Largest angle between the input and an edge that is corrected. Raise it and walking off takes a sharper turn.
  float max_angle = radians(35.0F);
  /// How early it acts. Raise it for wider, softer curves.
  float look_time = 0.15F;

  /// Every length times `factor`: `scaled(100)` serves a host in centimetres.
  [[nodiscard]] BalanceSettings scaled(float factor) const {
    BalanceSettings result = *this;
    for (float* length : {&result.min_drop, &result.margin}) *length *= factor;
    return result;
  }
};

struct AvoidSettings {
  bool enabled = true;
  /// In metres a second. Raise it and a walker is left alone.
  float min_speed = 1.0F;
  /// Largest angle between the input and a wall along which the runner is turned. Raise it to be turned more often.
  float max_angle = radians(45.0F);
  /// Farthest sidestep round a corner or a pillar. Raise it to pass wider ones.
  float max_shift = 0.6F;
  /// Kept between the capsule and what it passes. Raise it and narrow doors give no help.
  float clearance = 0.04F;
  /// How early it acts. Raise it for wider, softer curves.
  float look_time = 0.25F;

  /// Every length and speed times `factor`.
  [[nodiscard]] AvoidSettings scaled(float factor) const {
    AvoidSettings result = *this;
    for (float* length : {&result.min_speed, &result.max_shift, &result.clearance}) *length *= factor;
    return result;
  }
};

struct StepSettings {
  bool enabled = true;
  /// Whether a jump that falls short of an edge steps onto it.
  bool in_air = true;
  /// Lower bumps are left to the capsule's round foot.
  float min_height = 0.04F;
  /// Toward the edge, in metres a second. Raise it and a step takes a firmer push.
  float min_speed = 0.2F;
  /// How long before the capsule would touch the edge it starts to rise. Raise it for a softer, longer glide.
  float lead_time = 0.15F;
  /// Fastest rise of a body that is slower than this, in metres a second. Raise it and a step from rest is sharper.
  float rise_speed = 2.0F;
  /// Fastest fall that a step can end, in metres a second. Raise it and steps save from harder landings.
  float max_fall_speed = 8.0F;

  /// Every length and speed times `factor`.
  [[nodiscard]] StepSettings scaled(float factor) const {
    StepSettings result = *this;
    for (float* length : {&result.min_height, &result.min_speed, &result.rise_speed, &result.max_fall_speed}) {
      *length *= factor;
    }
    return result;
  }
};

/// An edge no higher than `step_height` over the feet, with room for the body over it. In world space.
struct StepUp {
  /// Where the line of travel crosses the edge.
  Vec3f edge = Vec3f(0, 0, 0);
  /// Level, unit, square to the edge, pointing onto the top.
  Vec3f forward = Vec3f(0, 0, 0);
  /// Level and unit. It is the input's direction, unless that is blocked by a wall beside the step.
  Vec3f travel = Vec3f(0, 0, 0);
  /// Of the top.
  Surface surface = {};
};

struct WallRunSettings {
  bool enabled = true;
  /// Along the wall, in metres a second. Raise it and only a sprint will do.
  float min_speed = 3.5F;
  /// Largest angle between the input and the wall. Raise it to start from squarer jumps.
  float max_angle = radians(45.0F);
  /// Farthest wall, from the side of the capsule. Raise it to be drawn in from farther.
  float reach = 0.35F;
  /// Kept between the capsule and the wall. Raise it to run over rougher walls.
  float clearance = 0.06F;
  /// Share of gravity that is left once the body has stopped rising. Raise it and the run sags sooner.
  float gravity_share = 0.15F;
  /// Longest run.
  float max_time = 1.4F;
  /// Fastest fall from which a run can start, in metres a second.
  float max_fall_speed = 4.0F;
  /// Away from the wall in a jump off it, in metres a second. Raise it to cross wider alleys.
  float push_speed = 4.0F;
  /// Distance for one loop of the clip.
  float stride = 3.0F;

  /// Every length and speed times `factor`.
  [[nodiscard]] WallRunSettings scaled(float factor) const {
    WallRunSettings result = *this;
    for (float* length : {&result.min_speed, &result.reach, &result.clearance, &result.max_fall_speed,
                          &result.push_speed, &result.stride}) {
      *length *= factor;
    }
    return result;
  }
};

/// A wall beside the body, in world space.
struct RunnableWall {
  /// Level and unit, out of the wall.
  Vec3f normal = Vec3f(0, 0, 0);
  /// Level and unit: the way to run.
  Vec3f along = Vec3f(0, 0, 0);
  /// From the body's axis.
  float distance = 0;
  Surface surface = {};
};

struct WallTouchSettings {
  bool enabled = true;
  /// Farthest wall, from the side of the capsule. Raise it for longer arms.
  float reach = 0.4F;
  /// Of the hand over the feet, as a share of the body's height.
  float height_share = 0.72F;
  /// In metres a second. Raise it and only a runner touches walls; at zero, so does a body at rest.
  float min_speed = 0.5F;
  /// For a weight to go from 0 to 1, or back. Raise it for lazier hands.
  float fade_time = 0.2F;
  /// Fastest that a hand moves on a wall, apart from the body's travel, in metres a second. Raise it to follow turns
  /// sooner.
  float slide_speed = 2.0F;

  /// Every length and speed times `factor`.
  [[nodiscard]] WallTouchSettings scaled(float factor) const {
    WallTouchSettings result = *this;
    for (float* length : {&result.reach, &result.min_speed, &result.slide_speed}) *length *= factor;
    return result;
  }
};

}  // namespace ledgework
