#pragma once

// Two hands on one object, on bare positions and transforms. hold_pose.hpp does the same to a pose.

#include <ledgework/core/detail/numbers.hpp>
#include <ledgework/core/transform.hpp>
#include <ledgework/ik/detail/hold_range.hpp>
#include <ledgework/ik/two_bone_types.hpp>

namespace ledgework {

enum class Hand { left, right };

[[nodiscard]] constexpr Hand other_hand(Hand hand) { return hand == Hand::left ? Hand::right : Hand::left; }

/// Where the two hand joints go on an object, in the object's space.
template <std::floating_point T>
struct Sockets {
  Transform<T> left = {};
  Transform<T> right = {};

  [[nodiscard]] const Transform<T>& operator[](Hand hand) const { return hand == Hand::left ? left : right; }
};
using Socketsf = Sockets<float>;
using Socketsd = Sockets<double>;

/// Where the wrists should be, in the space of the limbs.
template <std::floating_point T>
struct HoldGoal {
  Vec3<T> lead = Vec3<T>(0, 0, 0);
  Vec3<T> off = Vec3<T>(0, 0, 0);
  /// Share of its length to which an arm straightens before the object is drawn in. Raise it and the object stays put
  /// for longer, but the elbow snaps straight. An arm that came in straighter than this may stay so.
  T max_extension = T(0.98);
};
using HoldGoalf = HoldGoal<float>;
using HoldGoald = HoldGoal<double>;

template <std::floating_point T>
struct HoldFit {
  /// To be added to both targets and to the object. Exactly zero if both arms reach as things stand.
  Vec3<T> shift = Vec3<T>(0, 0, 0);
  /// Both arms reach their shifted targets. If no shift allows that, the leading arm still does.
  bool held = false;
};
using HoldFitf = HoldFit<float>;
using HoldFitd = HoldFit<double>;

/// The shortest move of an object, without turning it, that lets both arms reach it. Input that is not finite gives no
/// shift and is not `held`.
template <std::floating_point T>
[[nodiscard]] HoldFit<T> fit_hold(const Limb<T>& lead, const Limb<T>& off, const HoldGoal<T>& goal) {
  using Range = detail::hold::Range<T>;
  Range first = Range::of(lead, goal.lead, goal.max_extension);
  Range second = Range::of(off, goal.off, goal.max_extension);
  if (!detail::is_finite(first.size() + second.size() + goal.max_extension)) return {};

  detail::hold::stretch_to_meet(first, second);
  const Vec3<T> shift = detail::hold::least_shift(first, second);
  return {shift, first.holds(shift) && second.holds(shift)};
}

/// Eases the weight of a hold in and out. It may turn back part way, and does not depend on the update rate.
template <std::floating_point T>
class HoldFade {
 public:
  HoldFade() = default;
  /// Starts at a weight of 1 or 0.
  explicit HoldFade(bool holding) : progress_(holding ? T(1) : T(0)) {}

  /// `duration` is the seconds that a whole fade takes; zero switches at once. Returns `weight()`.
  T update(bool holding, Scalar<T> duration, Scalar<T> dt) {
    if (!detail::is_finite(duration) || !detail::is_finite(dt) || dt < T(0)) return weight();
    const T step = duration > dt ? dt / duration : T(1);
    progress_ = detail::clamped(holding ? progress_ + step : progress_ - step, T(0), T(1));
    return weight();
  }

  /// From 0 to 1, leaving and arriving at rest.
  [[nodiscard]] T weight() const { return progress_ * progress_ * (T(3) - T(2) * progress_); }

  /// Calls `visitor(name, field)` for the whole state, which is one `T`.
  template <std::invocable<const char*, T&> Visitor>
  void visit_fields(Visitor&& visitor) {
    visitor("progress", progress_);
  }
  template <std::destructible Visitor>
  void visit_fields(Visitor&& visitor) const {
    visitor("progress", progress_);
  }

  friend bool operator==(const HoldFade&, const HoldFade&) = default;

 private:
  T progress_ = T(0);
};
using HoldFadef = HoldFade<float>;
using HoldFaded = HoldFade<double>;

}  // namespace ledgework
