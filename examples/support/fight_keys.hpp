#pragma once

// How the fight clips are keyed. Places are in the clip's space: the mannequin starts at the origin and faces +Z, with
// its left at +X. A limb that a key leaves out stays as it was in the key before.

#include "support/fight_clips.hpp"
#include "support/stance.hpp"

#include <optional>

namespace support::fight {

/// Tables of plain numbers compile several times faster than tables of vectors.
struct Point {
  float x = 0;
  float y = 0;
  float z = 0;
};

/// In radians, from the key's heading.
struct Trunk {
  /// To the left, which brings the right shoulder forward.
  float twist = 0;
  /// Forward, of the whole body and then of the spine alone.
  float pitch = 0;
  float curl = 0;
  /// Of the spine, to the right.
  float tilt = 0;
};

/// As a `FootPlace`. A foot that moves between two keys on the ground is lifted by itself.
struct Foot {
  float x = 0;
  float z = 0;
  float yaw = 0;
  float pitch = 0;
  float height = 0;
};

enum class Axes { heading, chest };

/// For either arm, +X is outward.
struct Arm {
  /// From the shoulder.
  Point wrist = {};
  Point elbow = {0.4F, -1, -0.3F};
  /// The way that a weapon points. Without one the wrist is straight.
  Point blade = {};
  float grip = 1;
  Axes axes = Axes::heading;
};

struct Key {
  float frame = 0;
  /// The root goes along under them.
  Point hips = {};
  Trunk trunk = {};
  std::optional<Arm> left_arm = {};
  std::optional<Arm> right_arm = {};
  std::optional<Foot> left_foot = {};
  std::optional<Foot> right_foot = {};
  /// From the heading.
  Lean head = {};
  /// Of the root, in radians to the left.
  float heading = 0;
};
using Keys = std::vector<Key>;

/// Keeps a wrist on a point of the partner's upper chest, from one frame to another.
struct Hold {
  /// 1 for the left hand and -1 for the right.
  float side = 1;
  float from = 0;
  float to = 0;
  Point point = {};
};

struct Half {
  std::string name = {};
  /// Along Z from the shared point.
  float start = 0;
  float heading = 0;
  Keys keys = {};
  std::vector<Hold> holds = {};
};

enum class Weapon { none, sword, club };

/// The angle by which a weapon leans from the thumb's side of the fist toward the fingers.
inline constexpr float weapon_cant = 0.6F;

/// An arm that turns with the chest, and one that does so with its hand open.
[[nodiscard]] Arm carried(const Point& wrist);
[[nodiscard]] Arm loose(const Point& wrist);

/// On guard with the left foot ahead, at a place on the ground.
[[nodiscard]] Key guard(float frame, float x = 0, float z = 0, Weapon weapon = Weapon::none, float heading = 0);
/// With the hips at a place, and the feet toward +Z.
[[nodiscard]] Key on_back(float frame, float x, float z);
/// Adds keys that get up from `on_back`, which the last key must be, and are on guard at `frame`.
[[nodiscard]] Keys then_rising(Keys keys, float frame);

[[nodiscard]] ledgework::Animation bake_keys(const ledgework::Skeleton& skeleton, const std::string& name,
                                             const Keys& keys);
[[nodiscard]] ledgework::Animation bake_half(const ledgework::Skeleton& skeleton, const Half& half,
                                             const Half& partner);

void add_pairs(const ledgework::Skeleton& skeleton, std::vector<FightClip>& clips);

}  // namespace support::fight
