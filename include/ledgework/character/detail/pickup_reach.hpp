#pragma once

// The whole body's reach for an item: the hips sink, the trunk leans, and the arm does the rest. All in model space.

#include <ledgework/character/pickup_setup.hpp>

namespace ledgework::detail {

struct PickupReach {
  /// The share of its length to which the arm straightens before the trunk leans.
  static constexpr float easy_extension = 0.92F;

  const PickupBody& body;
  const PickupSettings& settings;
  const LimbJointsf& arm;
  float arm_length;
  Vec3f palm;
  /// The wrist's place on the item. With none, the palm goes to the item's origin.
  const Transformf* socket;

  /// Whether a clip will reach the item, with some to spare for the sway of the walk beneath it.
  [[nodiscard]] bool is_possible(const PickupClip& clip, const Vec3f& hips, const Affinef& item) const {
    // A spine that curves carries the shoulder less far than one that hinges at the waist.
    constexpr float lean_share = 0.6F;
    constexpr float spare = 0.95F;
    const Vec3f base = hips - body.axes.col(1) * crouch_for(item);
    const Vec3f waist = base + body.waist;
    const Vec3f shoulder = clip.shoulder - body.waist;
    const Vec3f goal =
        wrist_for(item, base + clip.shoulder, {clip.wrist.linear, base + clip.wrist.translation}).translation - waist;
    const float angle = greater(angle_of(shoulder, goal) - settings.max_lean * lean_share, 0);
    const float gap = shoulder.squaredNorm() + goal.squaredNorm() - 2 * shoulder.norm() * goal.norm() * std::cos(angle);
    return gap <= squared(arm_length * easy_extension * spare);
  }

  void apply(const PosedSkeleton& pose, const Affinef& item, float weight) const {
    std::array<Affinef, 2> feet;
    std::array<Vec3f, 2> knees;
    for (std::size_t side = 0; side < 2; ++side) {
      feet[side] = model_transform(pose, body.legs[side].end);
      knees[side] = model_transform(pose, body.legs[side].mid).translation;
    }
    const float crouch = crouch_for(item);
    const Vec3f sink = body.axes.col(1) * -crouch;
    Affinef wrist = model_transform(pose, arm.end);
    wrist.translation += sink;
    const Affinef goal = wrist_for(item, model_transform(pose, arm.root).translation + sink, wrist);

    // The lean is found for the whole reach and then scaled, so that it comes on as smoothly as the weight does.
    const float pelvis_share = crouch > 0 ? crouch / (settings.max_crouch * body.hips_height) / 4 : 0;
    lean_toward(pose, goal.translation - sink, pelvis_share, weight);
    if (crouch > 0) {
      move_joint(pose, body.hips, Vec3f(sink * weight));
      for (std::size_t side = 0; side < 2; ++side) {
        reach(pose, body.legs[side],
              {feet[side].translation, Vec3f(knees[side] + body.axes.col(2) * (2 * crouch * weight)),
               rotation_of(feet[side].linear)});
      }
    }
    reach_place(pose, arm, goal, weight);
  }

  /// Where the hand would be at full weight. It leaves the pose as it was.
  [[nodiscard]] Affinef hand_at_full_weight(const PosedSkeleton& pose, const Affinef& item) const {
    std::array<std::pair<int, Transformf>, 3 * 7 + 1 + most_bent> saved;
    std::size_t count = 0;
    const auto save = [&](int joint) {
      if (joint != no_joint) saved[count++] = {joint, pose.local(joint)};
    };
    for (const LimbJointsf* limb : {&arm, body.legs.data(), &body.legs[1]}) {
      for (const int joint : {limb->root, limb->mid, limb->end}) save(joint);
      for (const TwistJoint<float>& twist : limb->twists) save(twist.joint);
    }
    save(body.hips);
    for (const int joint : bent()) save(joint);
    apply(pose, item, 1);
    Affinef hand = model_transform(pose, arm.end);
    for (std::size_t i = 0; i < count; ++i) pose.set_local(saved[i].first, saved[i].second);
    return hand;
  }

 private:
  static constexpr std::size_t most_bent = 8;

  [[nodiscard]] std::span<const int> bent() const { return {body.spine.data(), lesser(body.spine.size(), most_bent)}; }

  [[nodiscard]] static float angle_of(const Vec3f& a, const Vec3f& b) {
    return std::atan2(a.cross(b).norm(), a.dot(b));
  }

  [[nodiscard]] float crouch_for(const Affinef& item) const {
    // The hips sink this far for each unit that the item is lower; the trunk and arm make up the rest.
    constexpr float rate = 0.6F;
    const float under = settings.crouch_below * body.hips_height - item.translation.dot(body.axes.col(1));
    return greater(lesser(under * rate, settings.max_crouch * body.hips_height), 0);
  }

  /// With no socket, the hand turns as the whole arm must swing to point at the item.
  [[nodiscard]] Affinef wrist_for(const Affinef& item, const Vec3f& shoulder, const Affinef& wrist) const {
    if (socket != nullptr) return item * to_affine(*socket);
    const Quatf swing = shortest_turn<float>(wrist.point(palm) - shoulder, item.translation - shoulder);
    Affinef goal = Affinef{swing.toRotationMatrix()} * wrist;
    goal.translation = item.translation - goal.vector(palm);
    return goal;
  }

  void lean(const PosedSkeleton& pose, const Vec3f& axis, float angle, float pelvis_share) const {
    if (angle == 0) return;
    if (pelvis_share > 0) turn_joint(pose, body.hips, turn_about(axis, angle * pelvis_share));
    const Quatf each = turn_about(axis, angle * (1 - pelvis_share) / static_cast<float>(bent().size()));
    for (const int joint : bent()) turn_joint(pose, joint, each);
  }

  /// Leans by `weight` times the least angle that brings the goal within easy reach.
  void lean_toward(const PosedSkeleton& pose, const Vec3f& goal, float pelvis_share, float weight) const {
    // Each round takes the spine for a hinge at the waist, and so leaves about a third of the way still to go.
    constexpr int rounds = 4;
    Vec3f axis(0, 0, 0);
    float total = 0;
    for (int round = 0; round < rounds; ++round) {
      const Vec3f waist = model_transform(pose, body.spine[0]).translation;
      const Vec3f shoulder = model_transform(pose, arm.root).translation - waist;
      const Vec3f away = goal - waist;
      const float lengths = 2 * shoulder.norm() * away.norm();
      if (round == 0) axis = unit_or<float>(shoulder.cross(away), Vec3f::Zero());
      if (axis.isZero() || lengths <= 0) break;
      const float cosine =
          (shoulder.squaredNorm() + away.squaredNorm() - squared(arm_length * easy_extension)) / lengths;
      const float needed =
          std::atan2(shoulder.cross(away).dot(axis), shoulder.dot(away)) - std::acos(clamped(cosine, -1, 1));
      const float step = lesser(needed, settings.max_lean - total);
      if (!(step > 0)) break;
      lean(pose, axis, step, pelvis_share);
      total += step;
    }
    lean(pose, axis, total * (weight - 1), pelvis_share);
  }
};

}  // namespace ledgework::detail
