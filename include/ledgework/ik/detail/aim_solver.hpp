#pragma once

#include <ledgework/ik/aim_types.hpp>
#include <ledgework/ik/detail/chain.hpp>

namespace ledgework::detail {

/// A chain's pose as a function of the yaw and pitch of its axis.
///
/// Each joint takes its share of the yaw about up and its share of the pitch about a level line, so nothing rolls. The
/// sums are done in the body's frame, where x is forward, y is where a positive yaw leads, and z is up.
template <Chain C>
class AimedChain {
 public:
  using T = typename C::Number;

  /// The chain must be usable.
  AimedChain(const C& chain, const AimSettings<T>& settings) : chain_(chain), settings_(settings) {
    const Vec3<T> model_up = unit_or<T>(settings.up, Vec3<T>::UnitY());
    const Vec3<T> up = unit_or<T>(chain.space().vector(model_up), Vec3<T>::UnitY());
    const Vec3<T> forward = unit_or<T>(flattened(chain.space().vector(settings.forward), up), any_perpendicular(up));
    into_body_.row(0) = forward;
    into_body_.row(1) = up.cross(forward) * chain.space().hand();
    into_body_.row(2) = up;

    const Eigen::Matrix<T, 3, 3> tip = chain.tip_axes();
    const Vec3<T> axis = unit_or<T>(into_body_ * Vec3<T>(tip * settings.axis), Vec3<T>::Zero());
    offset_ = into_body_ * Vec3<T>(tip * settings.offset);
    const T level = level_length(axis);
    authored_yaw_ = level > T(1e-4) ? std::atan2(axis.y(), axis.x()) : T(0);
    authored_pitch_ = std::atan2(axis.z(), level);
    authored_heading_ = {std::cos(authored_yaw_), std::sin(authored_yaw_)};
    const T length = weigh_joints();
    const T sum = length + total_share_ + offset_.squaredNorm() + settings.axis.squaredNorm() +
                  settings.forward.squaredNorm() + settings.up.squaredNorm() + tip.squaredNorm();
    usable_ = is_finite(sum) && !axis.isZero();
  }

  [[nodiscard]] bool usable() const { return usable_; }

  [[nodiscard]] Aim<T> find(const Vec3<T>& model_target) const {
    const AimSettings<T>& s = settings_;
    const Vec3<T> target = into_body_ * Vec3<T>(chain_.space().point(model_target) - chain_.root()) - pivot_;
    const T limits = s.min_yaw + s.max_yaw + s.min_pitch + s.max_pitch + s.release;
    if (!is_finite(target.squaredNorm() + limits) || target.isZero(0)) return {};

    const T level = level_length(target);
    const Angles seen = {std::atan2(target.y(), target.x()), std::atan2(target.z(), level)};
    Angles aim = limited(seen);
    Angles wanted = seen;
    constexpr int most_rounds = 24;
    constexpr T settled = std::numeric_limits<T>::epsilon() * T(32);
    // Seen from the pivot the line turns almost rigidly, so its offsets barely change and this settles quickly.
    for (int round = 0; round < most_rounds; ++round) {
      wanted = past_offsets(line_offsets(aim), seen.yaw, level, target.z());
      const Angles before = aim;
      aim = limited(wanted);
      if (std::abs(aim.yaw - before.yaw) + std::abs(aim.pitch - before.pitch) <= settled) {
        const bool within = wanted.yaw == aim.yaw && wanted.pitch == aim.pitch;
        if (within && wanted.exact) return {aim.yaw, aim.pitch, T(1), true};
        break;
      }
    }

    // The yaw of a target jumps straight behind and straight overhead. Letting go of it there keeps the pose
    // continuous.
    constexpr T pole_band = radians(T(20));
    const T ahead = hold(pi<T> - std::abs(seen.yaw), std::abs(wanted.yaw - aim.yaw), s.release);
    const T aside = hold(pi<T> / T(2) - std::abs(seen.pitch), std::abs(wanted.pitch - aim.pitch), pole_band);
    const T yaw = aim.yaw * aside * ahead;
    return {limited({yaw, aim.pitch}).yaw, aim.pitch, T(1) - aside * (T(1) - ahead), false};
  }

  void apply(const Aim<T>& aim) const {
    const T weight = clamped(aim.weight, T(0), T(1));
    const Vec3<T> yaw_axis = into_body_.row(2).transpose() * chain_.space().hand();
    const Vec3<T> heading = into_body_.transpose() * Vec3<T>(authored_heading_.cos, authored_heading_.sin, 0);
    const Vec3<T> pitch_axis = heading.cross(Vec3<T>(into_body_.row(2)));
    T taken = 0;
    chain_.edit([&](const ChainBone<T>& bone) {
      taken += share_of(bone) / total_share_;
      return Quat<T>(turn_about(yaw_axis, (aim.yaw - authored_yaw_) * taken * weight) *
                     turn_about(pitch_axis, (aim.pitch - authored_pitch_) * taken * weight));
    });
  }

 private:
  struct Angles {
    T yaw = 0;
    T pitch = 0;
    /// False when the target is too near to be met.
    bool exact = true;
  };
  struct Circle {
    T cos = 1;
    T sin = 0;
  };
  /// How far the aimed line passes from the pivot.
  struct Offsets {
    T side = 0;
    T lift = 0;
  };

  [[nodiscard]] static Circle circle(T angle) { return {std::cos(angle), std::sin(angle)}; }
  [[nodiscard]] static T level_length(const Vec3<T>& v) { return std::sqrt(v.x() * v.x() + v.y() * v.y()); }
  [[nodiscard]] static Vec3<T> yawed(const Vec3<T>& v, const Circle& by) {
    return {v.x() * by.cos - v.y() * by.sin, v.x() * by.sin + v.y() * by.cos, v.z()};
  }
  [[nodiscard]] static Vec3<T> pitched(const Vec3<T>& v, const Circle& by) {
    return {v.x() * by.cos - v.z() * by.sin, v.y(), v.x() * by.sin + v.z() * by.cos};
  }

  /// 1 within the limits, falling smoothly to 0 over the last `band` before a jump that lies `gap` ahead.
  [[nodiscard]] static T hold(T gap, T past_limit, T band) {
    const T width = lesser(band, gap + past_limit);
    if (gap >= width) return 1;
    const T share = gap > T(0) ? gap / width : T(0);
    return share * share * (T(3) - T(2) * share);
  }

  [[nodiscard]] T share_of(const ChainBone<T>& bone) const {
    if (even_) return 1;
    return bone.index < settings_.shares.size() ? greater(settings_.shares[bone.index], T(0)) : T(0);
  }

  /// Finds the pivot, which is the mean of the joints by their shares. Returns the chain's length.
  T weigh_joints() {
    Vec3<T> place = Vec3<T>::Zero();
    Vec3<T> even_sum = Vec3<T>::Zero();
    T count = 0;
    T length = 0;
    T mean_along = 0;
    T mean_square = 0;
    chain_.read([&](const ChainBone<T>& bone) {
      const T share = share_of(bone);
      total_share_ += share;
      pivot_ += place * share;
      mean_along += length * share;
      mean_square += length * length * share;
      even_sum += place;
      count += T(1);
      place += bone.vector;
      length += bone.vector.norm();
    });
    even_ = total_share_ <= T(0);
    if (even_) total_share_ = count;
    pivot_ = into_body_ * Vec3<T>((even_ ? even_sum : pivot_) / total_share_);
    const T variance = mean_square / total_share_ - squared(mean_along / total_share_);
    spread_ = even_ ? length / T(3) : std::sqrt(greater(variance, T(0)));
    return length;
  }

  [[nodiscard]] Angles limited(const Angles& angles) const {
    const T pitch = clamped(angles.pitch, settings_.min_pitch, settings_.max_pitch);
    return {clamped(angles.yaw, settings_.min_yaw, settings_.max_yaw), clamped(pitch, -pi<T> / T(2), pi<T> / T(2))};
  }

  [[nodiscard]] Offsets line_offsets(const Angles& aim) const {
    const Circle undo = {authored_heading_.cos, -authored_heading_.sin};
    // It is summed in the frame of the aim's yaw, where each bone lags by the part of the yaw not yet taken.
    Vec3<T> point = -yawed(pivot_, circle(-aim.yaw));
    T taken = 0;
    chain_.read([&](const ChainBone<T>& bone) {
      taken += share_of(bone) / total_share_;
      const Vec3<T> part = yawed(bone.is_tip ? offset_ : Vec3<T>(into_body_ * bone.vector), undo);
      point += yawed(pitched(part, circle((aim.pitch - authored_pitch_) * taken)),
                     circle((aim.yaw - authored_yaw_) * (taken - T(1))));
    });
    return {point.y(), pitched(point, circle(-aim.pitch)).z()};
  }

  /// The angles at which a line with these offsets meets a target. One nearer than the offsets allow is pushed away.
  [[nodiscard]] Angles past_offsets(const Offsets& line, T bearing, T level, T height) const {
    constexpr T margin = T(1.1);
    const T least_level = greater(std::abs(line.side) * margin, spread_);
    const T ahead = std::sqrt(squared(greater(level, least_level)) - squared(line.side));
    const T distance = std::sqrt(ahead * ahead + height * height);
    const T least_distance = std::abs(line.lift) * margin;
    const T along = std::sqrt(squared(greater(distance, least_distance)) - squared(line.lift));
    return {bearing - std::atan2(line.side, ahead), std::atan2(height, ahead) - std::atan2(line.lift, along),
            level >= least_level && distance >= least_distance};
  }

  const C& chain_;
  const AimSettings<T>& settings_;
  Eigen::Matrix<T, 3, 3> into_body_;
  Vec3<T> offset_;
  /// From the root.
  Vec3<T> pivot_ = Vec3<T>::Zero();
  /// How far the turning joints lie from the pivot. A target nearer than this is among them.
  T spread_ = 0;
  T authored_yaw_ = 0;
  T authored_pitch_ = 0;
  Circle authored_heading_;
  T total_share_ = 0;
  bool even_ = false;
  bool usable_ = false;
};

template <Chain C, std::floating_point T>
[[nodiscard]] Aim<T> find_chain_aim(const C& chain, const Vec3<T>& target, const AimSettings<T>& settings) {
  if (!chain.usable()) return {};
  const AimedChain<C> aimed(chain, settings);
  return aimed.usable() ? aimed.find(target) : Aim<T>{};
}

template <Chain C, std::floating_point T>
void apply_chain_aim(const C& chain, const Aim<T>& aim, const AimSettings<T>& settings) {
  if (!chain.usable() || !is_finite(aim.yaw + aim.pitch + aim.weight) || aim.weight <= T(0)) return;
  const AimedChain<C> aimed(chain, settings);
  if (aimed.usable()) aimed.apply(aim);
}

}  // namespace ledgework::detail
