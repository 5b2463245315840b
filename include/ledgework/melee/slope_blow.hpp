#pragma once

// Where an attack expects its target, and how the spine carries the weapon at that moment.

#include <ledgework/core/result.hpp>
#include <ledgework/ik/detail/pose_edit.hpp>
#include <ledgework/melee/swing_clip.hpp>

namespace ledgework {

/// Where the target should be when the blow lands. Only its place on the floor matters, not its height.
struct BlowMark {
  /// On the clip's clock.
  float time = 0;
  /// An alignment joint, or `no_joint` for model space.
  int joint = no_joint;
  /// In the space of `joint`.
  Vec3f point = Vec3f::Zero();
};

/// The mark for a clip that has none: the blade's tip, its `b`, in the middle of the attack window.
[[nodiscard]] inline BlowMark mid_swing(const AttackShape& weapon, float opens, float closes) {
  return {(opens + closes) / 2, weapon.joint, weapon.local.b};
}

class SlopeAttack;

/// What `SlopeAttack` needs to know of one clip. It is an asset: build it once and share it.
class SlopeBlow {
 public:
  /// `spine` runs from its root upward. It may hold `no_joint`, and joints past the one that carries the weapon's arm,
  /// such as the neck; those are left alone.
  [[nodiscard]] static Result<SlopeBlow> build(const Skeleton& skeleton, const Clip& clip, std::span<const int> spine,
                                               const AttackShape& weapon, const BlowMark& mark) {
    const auto is_known = [&](int joint) { return joint == no_joint || (joint >= 0 && joint < skeleton.size()); };
    if (clip.joint_count() != skeleton.size()) return Error{.cause = "the clip is not for this skeleton"};
    if (!is_known(weapon.joint)) return Error{.cause = "the weapon's joint is not in the skeleton"};
    if (!is_known(mark.joint)) return Error{.cause = "the mark's joint is not in the skeleton"};
    if (!std::all_of(spine.begin(), spine.end(), is_known))
      return Error{.cause = "a spine joint is not in the skeleton"};
    return build(detail::ClipMoment{skeleton, clip, mark.time}, clip.duration(), spine, weapon, mark);
  }

  /// The same for a host's own animation: `pose` is the one at `mark.time`, in a clip that lasts `duration`.
  template <PoseReader Accessor>
  requires std::same_as < PoseScalar<Accessor>,
  float > [[nodiscard]] static Result<SlopeBlow> build(const Accessor& pose, float duration, std::span<const int> spine,
                                                       const AttackShape& weapon, const BlowMark& mark) {
    if (!detail::is_finite(mark.time + duration) || mark.time < 0 || mark.time > duration) {
      return Error{.cause = "the mark's time is not within the clip"};
    }
    SlopeBlow blow;
    for (const int joint : spine) {
      if (joint == no_joint || !detail::descends_from(pose, weapon.joint, joint)) continue;
      if (!blow.spine_.empty() && !detail::descends_from(pose, pose.parent(joint), blow.spine_.back())) {
        return Error{.cause = "each spine joint must descend from the one before"};
      }
      const Vec3f place = model_transform(pose, joint).translation;
      if (!blow.places_.empty()) blow.length_ += (place - blow.places_.back()).norm();
      blow.spine_.push_back(joint);
      blow.places_.push_back(place);
    }
    if (blow.spine_.empty()) return Error{.cause = "no spine joint carries the weapon"};
    blow.time_ = mark.time;
    blow.duration_ = duration;
    blow.point_ = model_transform(pose, mark.joint).point(mark.point);
    blow.blade_ = weapon.on(model_transform(pose, weapon.joint));
    if (!detail::is_finite(blow.point_)) return Error{.cause = "the mark is not finite"};
    if (!detail::is_sound(blow.blade_)) return Error{.cause = "the weapon is not finite, or its radius is negative"};
    return blow;
  }

  /// When the blow lands, and the mark at that time, in model space.
  [[nodiscard]] float time() const { return time_; }
  [[nodiscard]] const Vec3f& point() const { return point_; }

 private:
  friend SlopeAttack;

  /// Calls `visit(bone, share)` along the spine. As in `bend_chain`, a bone turns by the share of the spine's length at
  /// its middle.
  template <std::invocable<const Vec3f&, float> Visit>
  void visit_bones(const Visit& visit) const {
    float covered = 0;
    for (std::size_t i = 1; i < places_.size() && length_ > 0; ++i) {
      const Vec3f bone = places_[i] - places_[i - 1];
      visit(bone, (covered + bone.norm() / 2) / length_);
      covered += bone.norm();
    }
  }

  /// How far from the tip toward the hilt the blade passes nearest to the upright through the mark, from 0 to 1.
  [[nodiscard]] float share_at_mark(const Vec3f& up) const {
    const Vec3f level = detail::flattened<float>(blade_.a - blade_.b, up);
    return level.squaredNorm() > 0 ? detail::clamped(level.dot(point_ - blade_.b) / level.squaredNorm(), 0, 1) : 0;
  }

  /// A target uphill is further from the waist, so it meets another part of the blade. This slides `contact`, which is
  /// at `share`, along the blade until a turn about `axis` would carry it nearest to `goal`.
  [[nodiscard]] Vec3f slid(const Vec3f& contact, float share, const Vec3f& goal, const Vec3f& axis) const {
    Vec3f pivot = places_.front();
    visit_bones([&](const Vec3f& bone, float turned) { pivot += bone * (1 - turned); });
    const Vec3f back = blade_.a - blade_.b;
    const float radius = detail::flattened<float>(goal - pivot, axis).norm();
    const float sideways = axis.dot(back);
    // Gauss-Newton, damped for a blade that lies along its own arc and gains nothing by sliding.
    const float damping = 0.05F * back.squaredNorm();
    float slide = 0;
    for (int round = 0; round < 3 && damping > 0; ++round) {
      const Vec3f spoke = detail::flattened<float>(contact + back * slide - pivot, axis);
      const float outward = back.dot(detail::unit_or<float>(spoke, Vec3f::Zero()));
      const float pull = outward * (radius - spoke.norm()) - sideways * sideways * slide;
      slide = detail::clamped(slide + pull / (outward * outward + sideways * sideways + damping), -share, 1 - share);
    }
    return contact + back * slide;
  }

  /// The bend that makes the blade pass the mark `rise` higher, or as near to that as `most` radians allow.
  /// All is in model space.
  [[nodiscard]] Quatf turn_for(const Vec3f& up, float rise, float most) const {
    const float share = share_at_mark(up);
    const Vec3f contact = point_ + up * up.dot(blade_.b + (blade_.a - blade_.b) * share - point_);
    const Vec3f ahead = detail::unit_or<float>(detail::flattened<float>(contact - places_.front(), up), Vec3f::Zero());
    const Vec3f end = slid(contact, share, contact + up * rise, ahead.cross(up));
    const float lift = rise + up.dot(contact - end);
    const float sign = lift < 0 ? -1.0F : 1.0F;

    const auto falls_short = [&](float angle) {
      float height = 0;
      float rate = 0;
      const auto add = [&](const Vec3f& bone, float turned) {
        const float sine = std::sin(angle * turned);
        const float cosine = std::cos(angle * turned);
        height += ahead.dot(bone) * sine + up.dot(bone) * (cosine - 1);
        rate += (ahead.dot(bone) * cosine - up.dot(bone) * sine) * turned;
      };
      visit_bones(add);
      add(end - places_.back(), 1);
      // Past the highest or lowest that the blade can go, more bend only takes it back.
      return height * sign < lift * sign && rate > 0;
    };
    constexpr int halvings = 14;
    float angle = 0;
    float step = most * sign;
    for (int i = 0; i < halvings; ++i) {
      step /= 2;
      if (falls_short(angle + step)) angle += step;
    }
    return detail::turn_about<float>(ahead.cross(up), ahead.isZero(0) ? 0 : angle);
  }

  SlopeBlow() = default;

  std::vector<int> spine_;
  /// Of the spine's joints, when the blow lands.
  std::vector<Vec3f> places_;
  float length_ = 0;
  Capsulef blade_;
  Vec3f point_ = Vec3f::Zero();
  float time_ = 0;
  float duration_ = 0;
};

}  // namespace ledgework
