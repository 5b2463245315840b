#pragma once

// What parkour animation measures on a rig, once, and the edits of a pose that use it.

#include <ledgework/anim/detail/body_model.hpp>
#include <ledgework/ik/two_bone_pose.hpp>
#include <ledgework/traversal/parkour_clip.hpp>

#include <span>

namespace ledgework::detail {

struct ParkourArm {
  /// Its end is `no_joint` on a rig with nothing under the forearm.
  LimbJointsf limb = {};
  /// Whether the end is a wrist, and not the base of a finger.
  bool has_wrist = false;
  /// In the end's space: the middle of the palm's skin, the way that the palm faces and that of straight fingers.
  Vec3f palm = Vec3f(0, 0, 0);
  Vec3f facing = Vec3f(0, 0, 0);
  Vec3f fingers = Vec3f(0, 0, 0);
};

struct ParkourBody {
  /// Unit, in model space.
  Vec3f left = Vec3f(1, 0, 0);
  Vec3f up = Vec3f(0, 1, 0);
  Vec3f ahead = Vec3f(0, 0, 1);
  /// The left one first.
  std::array<ParkourArm, 2> arms = {};
  /// The joints that share a turn of the head. On a rig with only one of them, both are that one.
  int neck = no_joint;
  int head = no_joint;
  /// In the head's space.
  Vec3f head_up = Vec3f(0, 1, 0);
  Vec3f head_ahead = Vec3f(0, 0, 1);
  /// For each joint, a rotation in the middle of those that it takes. Blends go by way of it and not the shorter way,
  /// which would flip as an arm that hangs and one overhead come to be half a turn apart.
  std::vector<Quatf> middles = {};
};

[[nodiscard]] inline Quatf on_side_of(const Quatf& middle, const Quatf& turn) {
  return turn.dot(middle) < 0 ? Quatf(-turn.coeffs()) : turn;
}

[[nodiscard]] inline Quatf blend_by_way_of(const Quatf& middle, const Quatf& from, const Quatf& to, float share) {
  return unit_turn(Quatf(on_side_of(middle, from).coeffs() * (1 - share) + on_side_of(middle, to).coeffs() * share));
}

[[nodiscard]] inline std::vector<Quatf> middle_rotations(const Pose& rest, std::span<const ParkourClip> clips) {
  constexpr int samples = 8;
  std::vector<Quatf> sums;
  sums.reserve(static_cast<std::size_t>(rest.size()));
  for (int joint = 0; joint < rest.size(); ++joint) sums.push_back(rest.local(joint).rotation);
  Pose pose;
  for (const ParkourClip& entry : clips) {
    for (int k = 0; k < samples; ++k) {
      sample(entry.clip, entry.clip.duration() * static_cast<float>(k) / samples, pose);
      for (int joint = 0; joint < rest.size(); ++joint) {
        sums[static_cast<std::size_t>(joint)].coeffs() +=
            on_side_of(rest.local(joint).rotation, pose.local(joint).rotation).coeffs();
      }
    }
  }
  for (Quatf& sum : sums) sum = unit_turn(sum);
  return sums;
}

/// Reads directions off a rig at rest, whatever its axes and however its arms are held there.
class ParkourSurveyor {
 public:
  ParkourSurveyor(const Skeleton& skeleton, const Humanoid& roles, const BodyModel& model)
      : skeleton_(skeleton), roles_(roles), model_(model) {
    model.follow(skeleton.rest(), rest_);
  }

  [[nodiscard]] int parent(int joint) const { return skeleton_.parent(joint); }
  [[nodiscard]] Transformf local(int joint) const { return skeleton_.rest().local(joint); }

  [[nodiscard]] ParkourBody survey(std::span<const ParkourClip> clips) const {
    ParkourBody body = {in_model({1, 0, 0}), in_model({0, 1, 0}), in_model({0, 0, 1}), {arm(0), arm(1)}};
    body.head = roles_[model_.has(Role::head) ? Role::head : Role::neck];
    body.neck = model_.has(Role::neck) ? roles_[Role::neck] : body.head;
    const Affinef head = model_transform(*this, body.head);
    body.head_up = preimage(head.linear, body.up);
    body.head_ahead = preimage(head.linear, body.ahead);
    body.middles = middle_rotations(skeleton_.rest(), clips);
    return body;
  }

 private:
  [[nodiscard]] Vec3f in_model(const Vec3f& in_body) const {
    return (model_.origin.turn.conjugate() * in_body) * model_.links[0].reference.scale.x();
  }

  /// Where a direction that a role has in the T-pose points at rest.
  [[nodiscard]] Vec3f at_rest(Role role, const Vec3f& direction) const {
    return in_model(rest_[model_.link_of[role]].turn * model_.binds[role].conjugate() * direction);
  }

  [[nodiscard]] ParkourArm arm(int side) const {
    const Role upper = on_side(Role::left_upper_arm, side);
    const Role hand = on_side(Role::left_hand, side);
    const Vec3f out(side == 0 ? 1.0F : -1.0F, 0, 0);
    ParkourArm result = {.limb = {roles_[upper], roles_[role_after(upper, 1)]}, .has_wrist = model_.has(hand)};
    for (const Role end : {Role::left_index_1, Role::left_middle_1, Role::left_hand}) {
      if (model_.has(on_side(end, side))) result.limb.end = roles_[on_side(end, side)];
    }
    result.limb.hinge =
        model_rotation(*this, result.limb.root).conjugate() * at_rest(upper, out).cross(at_rest(upper, Vec3f::UnitZ()));
    if (!result.has_wrist) return result;
    const Affinef wrist = model_transform(*this, result.limb.end);
    const float forearm = (wrist.translation - model_transform(*this, result.limb.mid).translation).norm();
    result.fingers = preimage(wrist.linear, at_rest(hand, out));
    result.facing = preimage(wrist.linear, at_rest(hand, -Vec3f::UnitY()));
    // A human hand's proportions.
    result.palm = forearm * (0.22F * result.fingers + 0.07F * result.facing);
    return result;
  }

  const Skeleton& skeleton_;
  const Humanoid& roles_;
  const BodyModel& model_;
  LinkStates rest_;
};

/// One hand on its way to a goal, in model space.
struct PalmPlacing {
  Vec3f shoulder = Vec3f(0, 0, 0);
  Vec3f wrist = Vec3f(0, 0, 0);
  /// The wrist's `model_rotation` on the goal.
  Quatf rotation = Quatf(1, 0, 0, 0);
  /// Farther than this from the shoulder, the wrist draws the body after it.
  float tether = 0;
  float weight = 0;
};

/// `goal` and `normal` are in model space. The fingers point ahead on a top, and upward on a wall.
[[nodiscard]] inline PalmPlacing plan_palm(const PosedSkeleton& pose, const ParkourBody& body, const ParkourArm& arm,
                                           const Vec3f& goal, const Vec3f& normal, float weight) {
  const Affinef end = model_transform(pose, arm.limb.end);
  const Vec3f shoulder = model_transform(pose, arm.limb.root).translation;
  const Vec3f elbow = model_transform(pose, arm.limb.mid).translation;
  const auto frame = [](const Vec3f& facing, const Vec3f& fingers) {
    Eigen::Matrix3f axes;
    axes.col(0) = unit_or<float>(facing, Vec3f::UnitX());
    axes.col(1) = unit_or(flattened<float>(fingers, axes.col(0)), any_perpendicular<float>(axes.col(0)));
    axes.col(2) = axes.col(0).cross(axes.col(1));
    return Quatf(axes);
  };
  const Quatf turn =
      frame(-normal, body.ahead + body.up) * frame(end.vector(arm.facing), end.vector(arm.fingers)).conjugate();
  const Vec3f wrist = goal - turn * end.vector(arm.palm);
  const float length = (elbow - shoulder).norm() + (end.translation - elbow).norm();
  // Short of a locked elbow. A hand that is only partly on its goal has slack, so that it drags nothing.
  const float tether = greater(0.96F * length, (end.translation - shoulder).norm() * (1 - weight));
  return {shoulder, end.translation + weight * (wrist - end.translation), turn * rotation_of(end.linear),
          tether + length * (1 - weight), weight};
}

/// The least move of the body, or near it, that brings both wrists within their tethers.
[[nodiscard]] inline Vec3f pull_toward_palms(const std::array<PalmPlacing, 2>& palms) {
  constexpr int rounds = 12;
  Vec3f pull = Vec3f::Zero();
  for (int round = 0; round < rounds; ++round) {
    for (const PalmPlacing& palm : palms) {
      const Vec3f gap = palm.wrist - palm.shoulder - pull;
      const float distance = gap.norm();
      if (palm.weight > 0 && distance > palm.tether) pull += gap * (1 - palm.tether / distance);
    }
  }
  return pull;
}

inline void place_palm(const PosedSkeleton& pose, const ParkourBody& body, const ParkourArm& arm,
                       const PalmPlacing& palm) {
  constexpr float soft = 0.03F;
  const int end = arm.limb.end;
  const Quatf animated = pose.local(end).rotation;
  reach(pose, arm.limb, {.target = palm.wrist, .soft = soft * palm.weight});
  if (!arm.has_wrist) return;
  set_model_rotation(pose, end, palm.rotation);
  Transformf local = pose.local(end);
  local.rotation = blend_by_way_of(body.middles[static_cast<std::size_t>(end)], animated, local.rotation, palm.weight);
  pose.set_local(end, local);
}

}  // namespace ledgework::detail
