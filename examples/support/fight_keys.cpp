#include "support/fight_keys.hpp"

#include <ledgework/core/detail/vectors.hpp>
#include <ledgework/ik/two_bone.hpp>

#include <algorithm>
#include <cmath>

namespace support::fight {

using ledgework::pi;
using ledgework::Quatf;
using ledgework::Transformf;
using ledgework::Vec3f;
using ledgework::detail::unit_or;

static Vec3f vector_of(const Point& point, float side = 1) { return {side * point.x, point.y, point.z}; }
static Vec3f shoulder_in_chest(float side) { return {side * 0.19F, 0.09F, 0}; }

/// In the chest's space, so that between two keys a hand swings round with the body. `palm` holds the blade's way.
static HandPlace keyed_hand(const Arm& arm, float side, const Quatf& heading_in_chest) {
  const Quatf turn = arm.axes == Axes::chest ? Quatf(1, 0, 0, 0) : heading_in_chest;
  return {.wrist = turn * vector_of(arm.wrist, side),
          .elbow = turn * vector_of(arm.elbow, side),
          .palm = turn * unit_or<float>(vector_of(arm.blade, side), Vec3f::Zero()),
          .grip = arm.grip};
}

/// Takes a keyed hand to the clip's space, and turns it as little from the forearm as the blade allows.
static HandPlace placed_hand(const HandPlace& keyed, float side, const Transformf& chest) {
  // An elbow that locks would snap as it bends again.
  constexpr float longest_arm = 0.545F;
  constexpr float lowest_wrist = 0.08F;
  const Vec3f reach = keyed.wrist * std::min(longest_arm / keyed.wrist.norm(), 1.0F);
  HandPlace hand = {chest.point(shoulder_in_chest(side) + reach), chest.vector(keyed.elbow)};
  hand.wrist.y() = std::max(hand.wrist.y(), lowest_wrist);
  hand.grip = keyed.grip;
  if (keyed.palm.isZero()) return hand;
  const ledgework::Limb<float> bent = {Vec3f::Zero(), {0.29F, 0, 0}, {0.29F, 0, 0.27F}};
  const Vec3f forearm = ledgework::solve_two_bone<float>(bent, {reach, keyed.elbow}).lower * Vec3f::UnitZ();
  const Vec3f blade = keyed.palm.normalized();
  // The elbow's way settles the turn about a blade that is in line with the forearm.
  const Vec3f across =
      ledgework::detail::flattened<float>(forearm + 0.3F * keyed.elbow.normalized(), blade).normalized();
  hand.fingers = chest.vector(std::sin(weapon_cant) * blade + std::cos(weapon_cant) * across);
  hand.palm = chest.vector(side * across.cross(blade));
  return hand;
}

/// A foot that turns right over must rock about its heel by the time that it is upside down.
static void turn_over(FootPlace& foot) {
  if (foot.pitch > pi<float>) {
    foot.pitch -= 2 * pi<float>;
  } else if (foot.pitch > pi<float> / 2) {
    const Vec3f ball_to_heel(0, -0.02F, -0.19F);
    const Vec3f gap = ball_to_heel - Lean{.pitch = foot.pitch}.turn() * ball_to_heel;
    foot.sole += Lean{foot.yaw}.turn() * gap * (2 * foot.pitch / pi<float> - 1);
  }
}

/// The keys of one clip as curves. Times are in frames.
class Curves {
 public:
  explicit Curves(const Keys& keys) {
    Key held = guard(0);
    for (const Key& key : keys) {
      if (key.left_arm) held.left_arm = key.left_arm;
      if (key.right_arm) held.right_arm = key.right_arm;
      if (key.left_foot) held.left_foot = key.left_foot;
      if (key.right_foot) held.right_foot = key.right_foot;
      const auto foot = [](const Foot& at) { return FootPlace{{at.x, at.height, at.z}, at.yaw, at.pitch}; };
      Stance stance = {.hips = vector_of(key.hips),
                       .pelvis = {key.heading + 0.55F * key.trunk.twist, key.trunk.pitch},
                       .torso = {0.45F * key.trunk.twist, key.trunk.curl, key.trunk.tilt},
                       .head = {key.heading + key.head.yaw, key.head.pitch, key.head.roll},
                       .left_foot = foot(held.left_foot.value_or(Foot{})),
                       .right_foot = foot(held.right_foot.value_or(Foot{}))};
      const Quatf heading_in_chest = chest_of(stance).rotation.conjugate() * Lean{key.heading}.turn();
      stance.left_hand = keyed_hand(held.left_arm.value_or(Arm{}), 1, heading_in_chest);
      stance.right_hand = keyed_hand(held.right_arm.value_or(Arm{}), -1, heading_in_chest);
      stances_.push_back({key.frame, stance});
      roots_.push_back({key.frame, {.hips = {key.hips.x, 0, key.hips.z}, .pelvis = {key.heading}}});
    }
  }

  [[nodiscard]] float length() const { return stances_.back().time; }

  [[nodiscard]] Transformf root_at(float frame) const {
    const Stance root = stance_at(roots_, frame);
    return {root.hips, root.pelvis.turn()};
  }

  /// Its hands are still as they are keyed.
  [[nodiscard]] Stance at(float frame) const {
    Stance stance = stance_at(stances_, frame);
    const Stance before = stance_at(stances_, frame - 0.25F);
    const Stance after = stance_at(stances_, frame + 0.25F);
    // A clip starts and ends with its feet where they are keyed.
    const float within = std::clamp(std::min(frame, length() - frame), 0.0F, 1.0F);
    for (FootPlace Stance::*foot : {&Stance::left_foot, &Stance::right_foot}) {
      constexpr float step_height = 0.06F;
      const float speed = 2 * fight_frame_rate * ((after.*foot).sole - (before.*foot).sole).norm();
      (stance.*foot).sole.y() += within * step_height * std::tanh(speed);
      turn_over(stance.*foot);
    }
    return stance;
  }

 private:
  std::vector<StanceKey> stances_;
  /// In their hips and pelvis.
  std::vector<StanceKey> roots_;
};

static Stance seen_from(const Transformf& root, Stance stance) {
  const Quatf back = root.rotation.conjugate();
  const Vec3f ahead = root.vector(Vec3f::UnitZ());
  const float heading = std::atan2(ahead.x(), ahead.z());
  for (Vec3f* point : {&stance.hips, &stance.left_hand.wrist, &stance.right_hand.wrist, &stance.left_foot.sole,
                       &stance.right_foot.sole}) {
    *point = back * Vec3f(*point - root.translation);
  }
  for (HandPlace* hand : {&stance.left_hand, &stance.right_hand}) {
    for (Vec3f* way : {&hand->elbow, &hand->fingers, &hand->palm}) *way = back * *way;
  }
  for (float* yaw : {&stance.pelvis.yaw, &stance.head.yaw, &stance.left_foot.yaw, &stance.right_foot.yaw}) {
    *yaw -= heading;
  }
  return stance;
}

static Transformf start_of(const Half& half) { return {{0, 0, half.start}, Lean{half.heading}.turn()}; }

ledgework::Animation bake_half(const ledgework::Skeleton& skeleton, const Half& half, const Half& partner) {
  const Curves own(half.keys);
  const Curves other(partner.keys);
  const Transformf other_start = step_between(start_of(half), start_of(partner));
  const auto in_place = [&](float time) {
    const float frame = time * fight_frame_rate;
    Stance stance = own.at(frame);
    const Transformf chest = chest_of(stance);
    for (const Hold& hold : half.holds) {
      constexpr float reach_frames = 6;
      const float away = std::clamp(std::max(hold.from - frame, frame - hold.to) / reach_frames, 0.0F, 1.0F);
      const float share = 0.5F + 0.5F * std::cos(pi<float> * away);
      const Vec3f point = other_start.point(chest_of(other.at(frame)).point(vector_of(hold.point)));
      HandPlace& hand = hold.side > 0 ? stance.left_hand : stance.right_hand;
      hand.wrist += share * (step_between(chest, {point}).translation - shoulder_in_chest(hold.side) - hand.wrist);
      hand.grip += share * (0.6F - hand.grip);
    }
    stance.left_hand = placed_hand(stance.left_hand, 1, chest);
    stance.right_hand = placed_hand(stance.right_hand, -1, chest);
    return seen_from(own.root_at(frame), stance);
  };
  std::vector<Transformf> places;
  for (int k = 0; k <= static_cast<int>(2 * own.length()); ++k) {
    places.push_back(moved_by(start_of(half), own.root_at(static_cast<float>(k) / 2)));
  }
  const float duration = own.length() / fight_frame_rate;
  return {bake_stances(skeleton, half.name, duration, in_place, 2 * fight_frame_rate), {std::move(places), duration}};
}

ledgework::Animation bake_keys(const ledgework::Skeleton& skeleton, const std::string& name, const Keys& keys) {
  const Half alone = {.name = name, .keys = keys};
  return bake_half(skeleton, alone, alone);
}

Arm carried(const Point& wrist) { return {.wrist = wrist, .axes = Axes::chest}; }
Arm loose(const Point& wrist) {
  // Square to the arm, so that the elbow does not flip as the arm swings from ahead to behind.
  return {.wrist = wrist, .elbow = {0.18F, -wrist.z - 0.08F, wrist.y - 0.08F}, .grip = 0.3F, .axes = Axes::chest};
}

Key guard(float frame, float x, float z, Weapon weapon, float heading) {
  const auto foot = [&](float aside, float ahead, float yaw) {
    const Vec3f offset = Lean{heading}.turn() * Vec3f(aside, 0, ahead);
    return Foot{x + offset.x(), z + offset.z(), heading + yaw};
  };
  Key key = {frame,
             {x, 0.91F, z},
             {-0.5F, 0.05F, 0.15F},
             carried({0.04F, 0.03F, 0.3F}),
             carried({-0.13F, 0.05F, 0.21F}),
             foot(0.13F, 0.18F, -0.1F),
             foot(-0.15F, -0.2F, -0.6F),
             {0, 0.1F},
             heading};
  if (weapon == Weapon::none) return key;
  key.left_arm = carried({0.08F, -0.22F, 0.28F});
  key.right_arm = weapon == Weapon::sword ? Arm{{0.02F, -0.3F, 0.3F}, {0.5F, -1, -0.6F}, {-0.1F, 0.8F, 0.7F}}
                                          : Arm{{0.12F, -0.18F, 0.24F}, {0.4F, -1, -0.4F}, {0.2F, 1, -0.15F}};
  return key;
}

Key on_back(float frame, float x, float z) {
  return {frame,
          {x, 0.115F, z},
          {0, -1.55F},
          Arm{{0.3F, -0.38F, -0.04F}, {1, 0.3F, -0.15F}, {}, 0.3F, Axes::chest},
          Arm{{0.4F, -0.25F, -0.04F}, {1, 0.6F, -0.15F}, {}, 0.3F, Axes::chest},
          Foot{x + 0.2F, z + 0.98F, 0.25F, -1.2F},
          Foot{x - 0.16F, z + 0.88F, -0.2F, -0.9F},
          {0, -1.5F}};
}

Keys then_rising(Keys keys, float frame) {
  const Key lying = keys.back();
  const float x = lying.hips.x;
  const float z = lying.hips.z;
  const auto at = [&](float share) { return std::lerp(lying.frame, frame, share); };
  const Key up = guard(frame, x, z + 0.45F);
  const Arm prop = {{0.2F, -0.31F, -0.2F}, {0.4F, 0, -1}, {}, 0.1F};
  const Foot tucked = {x - 0.15F, z + 0.25F, -0.6F};
  Keys rise = {{at(0.32F),
                {x, 0.125F, z},
                {0, -0.6F, 0.7F},
                loose({0, -0.1F, 0.4F}),
                prop,
                up.left_foot,
                Foot{x - 0.15F, z + 0.42F, -0.3F},
                {0, 0.1F}},
               {at(0.62F),
                {x, 0.46F, z + 0.24F},
                {-0.3F, 0.45F, 0.6F},
                loose({0.05F, -0.15F, 0.35F}),
                loose({0.12F, -0.35F, 0.25F}),
                {},
                tucked,
                {0, 0.4F}},
               up};
  // After a somersault every pitch is a whole turn on.
  const float turns = lying.trunk.pitch - on_back(0, 0, 0).trunk.pitch;
  for (Key& key : rise) {
    key.trunk.pitch += turns;
    key.head.pitch += turns;
    if (key.left_foot) key.left_foot->pitch += turns;
    if (key.right_foot) key.right_foot->pitch += turns;
    keys.push_back(key);
  }
  return keys;
}

}  // namespace support::fight
