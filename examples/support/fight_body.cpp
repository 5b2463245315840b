#include "support/fight_body_parts.hpp"
#include "support/mannequin.hpp"

#include <algorithm>

namespace support {
namespace fight_body {

using ledgework::Affinef;
using ledgework::no_joint;
using ledgework::Role;
using ledgework::Vec3f;

/// Carries shapes from the mannequin to a rig, with both in the mannequin's T-pose.
class Tailor {
 public:
  Tailor(const Physique& body, float metre) : body_(body), metre_(metre), mannequin_(make_mannequin_skeleton()) {
    ledgework::Pose pose;
    retarget(body.retargeter, mannequin_.rest(), pose);
    local_to_model(body.rig.skeleton, pose, model_);
    local_to_model(mannequin_, mannequin_.rest(), source_);
  }

  [[nodiscard]] ledgework::AttackShape fitted(Role role, const ledgework::Capsulef& local) const {
    int joint = body_.roles[role];
    for (Role above = role; joint == no_joint;) {
      above = ledgework::detail::role_after(above, -1);
      joint = body_.roles[above];
    }
    const auto end = [&](const Vec3f& point) {
      const Affinef& frame = model_.joint(joint);
      return ledgework::detail::preimage<float>(frame.linear, place_of(role, point) - frame.translation);
    };
    const float girth = role == Role::head ? (height_for(top) - height_for(shoulders)) / (top - shoulders) : metre_;
    return {joint, {end(local.a), end(local.b), local.radius * girth}};
  }

 private:
  /// Heights on the mannequin.
  static constexpr float hip_joints = 0.94F;
  static constexpr float shoulders = 1.46F;
  static constexpr float top = 1.8F;

  [[nodiscard]] Vec3f at(Role role) const { return model_.position(body_.roles[role]); }

  /// The trunk and the head are each stretched to the rig's.
  [[nodiscard]] float height_for(float height) const {
    const float low = at(Role::left_upper_leg).dot(body_.axes.col(1));
    const float high = at(Role::left_upper_arm).dot(body_.axes.col(1));
    return height < shoulders ? std::lerp(low, high, (height - hip_joints) / (shoulders - hip_joints))
                              : std::lerp(high, top * metre_, (height - shoulders) / (top - shoulders));
  }

  /// In the rig's model space, for a point in the space of the mannequin's joint.
  [[nodiscard]] Vec3f place_of(Role role, const Vec3f& point) const {
    const Vec3f offset = body_.axes * point;
    const bool is_hand = role == Role::left_hand || role == Role::right_hand;
    if (is_hand && body_.roles[role] == no_joint) {
      const Vec3f elbow = at(ledgework::detail::role_after(role, -1));
      return 2 * elbow - at(ledgework::detail::role_after(role, -2)) + metre_ * offset;
    }
    if (role > Role::head) return at(role) + (is_hand ? metre_ : body_.retargeter.scale()) * offset;
    const Vec3f up = body_.axes.col(1);
    const Vec3f middle = (at(Role::left_upper_arm) + at(Role::right_upper_arm)) / 2;
    const float height = source_.position(mannequin_.find(to_string(role))).y() + point.y();
    return ledgework::detail::flattened<float>(middle + metre_ * offset, up) + up * height_for(height);
  }

  const Physique& body_;
  float metre_;
  ledgework::Skeleton mannequin_;
  ledgework::ModelPose source_;
  ledgework::ModelPose model_;
};

static ledgework::RootMotion fitted_root(const ledgework::RootMotion& root, const Eigen::Matrix3f& axes, float scale) {
  if (!root.moves()) return {};
  const int spans = static_cast<int>(std::round(2 * fight_frame_rate * root.duration()));
  std::vector<ledgework::Transformf> places;
  for (int k = 0; k <= spans; ++k) {
    ledgework::Transformf place = root.at(double{root.duration()} * k / spans);
    place.translation = axes * place.translation * scale;
    // A mirror reverses a turn.
    place.rotation.vec() = Vec3f(axes * place.rotation.vec() * axes.determinant());
    place.rotation.normalize();
    places.push_back(place);
  }
  return {std::move(places), root.duration()};
}

static bool goes_to_ground(const ledgework::Clip& clip) {
  constexpr int mannequin_hips = 1;
  constexpr int looks = 16;
  for (int k = 0; k <= looks; ++k) {
    const float time = clip.duration() * static_cast<float>(k) / looks;
    if (sample_joint(clip, mannequin_hips, time).translation.y() < 0.3F) return true;
  }
  return false;
}

/// An additive cannot be retargeted, so it is laid over the guard, and taken from that again on the rig.
static ledgework::Clip fitted_additive(const Physique& body, const ledgework::Clip& clip) {
  ledgework::Pose guard;
  sample(mannequin_fight_clips().front().animation.clip, 0, guard);
  ledgework::Pose change;
  const auto pose_at = [&](float time, ledgework::Pose& pose) {
    sample(clip, time, change);
    pose = guard;
    apply_additive(pose, change, 1);
    retarget(body.retargeter, pose, pose);
  };
  ledgework::Clip whole =
      value_or_throw(bake_clip(body.rig.skeleton, clip.name(), clip.duration(), fight_frame_rate, pose_at));
  retarget(body.retargeter, guard, guard);
  return make_additive_clip(std::move(whole), guard);
}

static ledgework::Animation fitted_animation(const Physique& body, const FightClip& source, float metre,
                                             const ledgework::JointMask& arms) {
  const ledgework::Clip& clip = source.animation.clip;
  if (source.additive) return {fitted_additive(body, clip)};
  // Travel goes with the legs, so that feet stay planted; but the room between two bodies goes with their size.
  const bool is_paired = !source.animation.root.at(0).translation.isZero();
  // A body that lies must not be propped up on a sword that is part of its mesh.
  return {goes_to_ground(clip) ? body.fitted_over_ground(clip, {}, &arms) : body.fitted(clip, 2 * fight_frame_rate),
          fitted_root(source.animation.root, body.axes, is_paired ? metre : body.retargeter.scale())};
}

/// The limb that ends at a hand or a foot, if the rig has that.
static std::optional<ledgework::LimbJointsf> limb_to(const ledgework::Humanoid& roles, Role end) {
  using ledgework::detail::role_after;
  if (roles[end] == no_joint) return std::nullopt;
  return ledgework::LimbJointsf{roles[role_after(end, -2)], roles[role_after(end, -1)], roles[end]};
}

/// The joints of the trunk that carry the arms and not the legs.
static std::vector<int> spine_of(const Physique& body) {
  ledgework::Pose rest = body.rig.skeleton.rest();
  const auto carries = [&](int joint, Role role) {
    return ledgework::detail::descends_from(ledgework::PosedSkeleton{body.rig.skeleton, rest}, body.roles[role], joint);
  };
  std::vector<int> spine;
  for (const Role role : {Role::spine, Role::chest, Role::upper_chest, Role::neck}) {
    const int joint = body.roles[role];
    if (joint != no_joint && carries(joint, Role::right_upper_arm) && !carries(joint, Role::right_upper_leg)) {
      spine.push_back(joint);
    }
  }
  return spine;
}

}  // namespace fight_body

FightBody::Parts::Parts(const std::string& name, ledgework::Rig rig, float height)
    : physique(std::move(rig), height), metre(height / (1.8F * physique.scale)) {
  using ledgework::Role;
  const ledgework::Skeleton& skeleton = physique.rig.skeleton;
  const ledgework::Humanoid& roles = physique.roles;
  const ledgework::Vec3f up = physique.axes.col(1);
  weapon_arm = ledgework::JointMask::branch(skeleton, roles[Role::right_upper_arm]);
  arms = weapon_arm;
  arms.set_branch(skeleton, roles[Role::left_upper_arm], 1);
  std::vector<ledgework::FighterAnimationClip> clips;
  for (const FightClip& source : mannequin_fight_clips()) {
    animations.push_back(fight_body::fitted_animation(physique, source, metre, arms));
    clips.push_back({animations.back().clip});
    for (const FightShape& strike : mannequin_attack_shapes()) {
      if (strike.name == source.shape) clips.back().limb = fight_body::limb_to(roles, strike.role);
    }
  }

  const fight_body::Tailor tailor(physique, metre);
  ledgework::FighterRigSource source = {.name = name,
                                        .spine = fight_body::spine_of(physique),
                                        .stance = "guard",
                                        .up = up,
                                        .forward = physique.axes.col(2),
                                        .radius = 0.25F * metre,
                                        .height = 1.8F * metre};
  for (const FightShape& strike : mannequin_attack_shapes()) {
    source.strikes.push_back({strike.name, tailor.fitted(strike.role, strike.local)});
  }
  shapes = source.strikes;
  for (const FightShape& part : mannequin_hit_shapes()) {
    source.body.push_back(tailor.fitted(part.role, part.local));
    shapes.push_back({part.name, source.body.back()});
  }
  sheath = tailor.fitted(Role::hips, {{0.19F, 0.08F, 0.05F}, {0.32F, -0.6F, -0.12F}, 0});
  fighter = value_or_throw(ledgework::FighterRig::build(skeleton, animations, source));
  setup = value_or_throw(ledgework::FighterAnimationSetup::build(skeleton, std::move(clips), fighter->spine()));

  ledgework::Pose standing;
  sample(clip("guard"), 0, standing);
  const ledgework::PosedSkeleton posed = {skeleton, standing};
  for (std::size_t side = 0; side < legs.size(); ++side) {
    const auto joint = [&](Role left) { return roles[side == 0 ? left : opposite(left)]; };
    const ledgework::LimbJointsf limb = {joint(Role::left_upper_leg), joint(Role::left_lower_leg),
                                         joint(Role::left_foot)};
    legs[side] = measure_leg(posed, limb, joint(Role::left_toes), up);
    leg_masks[side] = ledgework::JointMask::branch(skeleton, limb.root);
    leg_masks[side].set_branch(skeleton, limb.end, 1);
  }
  hips_height = model_transform(posed, roles[Role::hips]).translation.dot(up);
}

const ledgework::Clip& FightBody::Parts::clip(std::string_view name) const {
  for (const ledgework::Animation& animation : animations) {
    if (animation.clip.name() == name) return animation.clip;
  }
  throw std::runtime_error("there is no fight clip \"" + std::string(name) + '"');
}

const ledgework::AttackShape& FightBody::Parts::shape(std::string_view name) const {
  for (const ledgework::StrikeSource& known : shapes) {
    if (known.name == name) return known.shape;
  }
  throw std::runtime_error("there is no shape \"" + std::string(name) + '"');
}

FightBody::FightBody(const std::string& name, float height) : FightBody(name, make_mannequin(), height) {}

FightBody::FightBody(const std::string& name, ledgework::Rig rig, float height)
    : parts_(std::make_shared<const Parts>(name, std::move(rig), height)) {}

const ledgework::Rig& FightBody::rig() const { return parts_->physique.rig; }
// NOLINTNEXTLINE(bugprone-unchecked-optional-access): the constructor sets it or throws
const ledgework::FighterRig& FightBody::fighter_rig() const { return *parts_->fighter; }
std::span<const ledgework::Animation> FightBody::animations() const { return parts_->animations; }

ledgework::Transformf FightBody::placed(const ledgework::Vec3f& feet, const ledgework::Vec3f& forward) const {
  ledgework::Transformf placement = fighter_rig().placed(feet, forward);
  placement.scale.setConstant(parts_->physique.scale);
  return placement;
}

}  // namespace support
