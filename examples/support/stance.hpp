#pragma once

// Poses the mannequin as an animator would: place the hips, hands and feet, and the limbs follow. Places are in its
// model space, in metres: +X is its left, +Y up and +Z ahead.

#include <ledgework/anim/clip.hpp>

#include <functional>
#include <span>
#include <string>

namespace support {

/// In radians. Positive values turn to the left, bow forward and tilt to the right.
struct Lean {
  float yaw = 0;
  float pitch = 0;
  float roll = 0;

  [[nodiscard]] ledgework::Quatf turn() const;
};

struct HandPlace {
  ledgework::Vec3f wrist = ledgework::Vec3f::Zero();
  /// The way that the elbow points.
  ledgework::Vec3f elbow = {0, -0.3F, -1};
  /// The way that straight fingers would point, and the way that the palm faces. Zero keeps the wrist straight.
  ledgework::Vec3f fingers = ledgework::Vec3f::Zero();
  ledgework::Vec3f palm = ledgework::Vec3f::Zero();
  /// From 0, a flat hand, to 1, a fist round a handle.
  float grip = 0.25F;
};

struct FootPlace {
  /// The point of the sole under the ankle, were the foot flat.
  ledgework::Vec3f sole = ledgework::Vec3f::Zero();
  /// In radians, to the left. The knee follows.
  float yaw = 0;
  /// In radians. Positive lifts the heel about the ball; negative lifts the toes about the heel.
  float pitch = 0;
};

/// By default it stands at ease.
struct Stance {
  ledgework::Vec3f hips = {0, 0.97F, 0};
  Lean pelvis = {};
  /// Of the chest, on top of the pelvis's. It is spread along the spine.
  Lean torso = {};
  /// In model space, so the gaze holds while the body moves under it.
  Lean head = {};
  /// Lifts the shoulders, in radians.
  float shrug = 0;
  HandPlace left_hand = {.wrist = {0.25F, 0.905F, 0.05F}};
  HandPlace right_hand = {.wrist = {-0.25F, 0.905F, 0.05F}};
  FootPlace left_foot = {{0.11F, 0, 0}, 0.1F};
  FootPlace right_foot = {{-0.11F, 0, 0}, -0.1F};
};

/// The upper chest, from the hips, pelvis and torso. Hands that are placed with its `point` move with the body.
[[nodiscard]] ledgework::Transformf chest_of(const Stance& stance);

/// `from` at a `share` of 0, and `to` at 1.
[[nodiscard]] Stance mix(const Stance& from, const Stance& to, float share);

struct StanceKey {
  float time = 0;
  Stance stance = {};
};

/// A smooth curve through one or more keys in order of time. It starts and ends at rest, and never overshoots a key.
[[nodiscard]] Stance stance_at(std::span<const StanceKey> keys, float time);

/// Sets a pose of the mannequin's skeleton. A limb that cannot reach its place points at it.
void pose_mannequin(const ledgework::Skeleton& skeleton, const Stance& stance, ledgework::Pose& pose);

/// A clip of the stance at each time, in seconds. Throws if it cannot be built.
[[nodiscard]] ledgework::Clip bake_stances(const ledgework::Skeleton& skeleton, const std::string& name, float duration,
                                           const std::function<Stance(float)>& stance, float keys_per_second = 60);

}  // namespace support
