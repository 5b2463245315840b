#pragma once

// The shifts of an object that one arm can follow form a thick spherical shell. Two arms allow what the shells share.

#include <ledgework/core/detail/vectors.hpp>
#include <ledgework/ik/two_bone_types.hpp>

namespace ledgework::detail::hold {

/// In limb lengths, as for `TwoBoneSolution::reached`.
template <std::floating_point T>
inline constexpr T tolerance = T(1e-4);

template <std::floating_point T>
struct Range {
  /// The shift that would put the wrist on the shoulder.
  Vec3<T> centre;
  /// From shoulder to wrist: folded, at ease, and at full stretch.
  T nearest, easy, farthest;

  [[nodiscard]] static Range of(const Limb<T>& limb, const Vec3<T>& target, T max_extension) {
    const T a = (limb.mid - limb.root).norm();
    const T b = (limb.end - limb.mid).norm();
    const auto span = [&](T bend) { return std::sqrt(greater(a * a + b * b + T(2) * a * b * std::cos(bend), T(0))); };
    const T least_bend = clamped(limb.min_bend, T(0), pi<T>);
    const T longest = least_bend > T(0) ? span(least_bend) : a + b;
    const T shortest = limb.max_bend < pi<T> ? span(greater(limb.max_bend, least_bend)) : std::abs(a - b);
    const T allowed = greater(max_extension * (a + b), (limb.end - limb.root).norm());
    return {limb.root - target, shortest, clamped(allowed, shortest, longest), longest};
  }

  /// Finite only if every member is.
  [[nodiscard]] T size() const { return centre.squaredNorm() + nearest + easy + farthest; }

  [[nodiscard]] bool holds(const Vec3<T>& shift) const {
    const T span = (shift - centre).norm();
    return span >= nearest - tolerance<T> * farthest && span <= farthest + tolerance<T> * farthest;
  }

  /// The nearest shift whose span lies from `low` to `high`.
  [[nodiscard]] Vec3<T> limited(const Vec3<T>& shift, T low, T high) const {
    const Vec3<T> outward = shift - centre;
    const T span = outward.norm();
    if (span >= low && span <= high) return shift;
    return centre + unit_or<T>(outward, Vec3<T>::UnitX()) * clamped(span, low, high);
  }
};

/// Where the arms are too far apart to hold on at ease, both straighten by the same share of what they have left.
template <std::floating_point T>
void stretch_to_meet(Range<T>& first, Range<T>& second) {
  const T lacking = (second.centre - first.centre).norm() - (first.easy + second.easy);
  if (lacking <= T(0)) return;
  const T spare = (first.farthest - first.easy) + (second.farthest - second.easy);
  const T share = lacking < spare ? lacking / spare : T(1);
  first.easy += share * (first.farthest - first.easy);
  second.easy += share * (second.farthest - second.easy);
}

/// The point nearest to `from` on the circle where two spheres cross. If they do not, the first's nearest to the
/// second.
template <std::floating_point T>
[[nodiscard]] Vec3<T> on_both_spheres(const Vec3<T>& from, const Vec3<T>& a, T radius_a, const Vec3<T>& b, T radius_b) {
  const T apart = greater((b - a).norm(), (std::numeric_limits<T>::min)());
  const Vec3<T> axis = unit_or<T>(b - a, Vec3<T>::UnitX());
  const T limit = T(2) * apart * radius_a;
  const T along = clamped(squared(apart) + squared(radius_a) - squared(radius_b), -limit, limit) / (T(2) * apart);
  const Vec3<T> side = unit_or<T>(flattened<T>(from - a, axis), any_perpendicular(axis));
  return a + axis * along + side * std::sqrt(greater(squared(radius_a) - squared(along), T(0)));
}

/// The point nearest to zero in both shells. It lies on neither surface, on one or where two cross, so each is tried.
template <std::floating_point T>
[[nodiscard]] Vec3<T> least_shift(const Range<T>& first, const Range<T>& second) {
  const Vec3<T> zero = Vec3<T>::Zero();
  // Much tighter than `holds`, so that the step from one candidate to the next cannot be seen.
  const T rounding = T(8) * std::numeric_limits<T>::epsilon() * (first.farthest + second.farthest);
  const auto within = [&](const Range<T>& range, const Vec3<T>& shift) {
    const T span = (shift - range.centre).norm();
    return span >= range.nearest - rounding && span <= range.easy + rounding;
  };
  if (within(first, zero) && within(second, zero)) return zero;

  // With no shift that suits both, the second arm is brought as near as the first allows.
  Vec3<T> best = first.limited(second.centre, first.nearest, first.easy);
  T least = largest<T>;
  const auto consider = [&](const Vec3<T>& shift, bool allowed) {
    if (!allowed || shift.squaredNorm() >= least) return;
    least = shift.squaredNorm();
    best = shift;
  };
  const Vec3<T> for_first = first.limited(zero, first.nearest, first.easy);
  const Vec3<T> for_second = second.limited(zero, second.nearest, second.easy);
  consider(for_first, within(second, for_first));
  consider(for_second, within(first, for_second));
  if (least < largest<T>) return best;

  const T apart = (second.centre - first.centre).norm();
  for (const T a : {first.easy, first.nearest}) {
    for (const T b : {second.easy, second.nearest}) {
      const bool cross = apart <= a + b + rounding && apart >= std::abs(a - b) - rounding;
      consider(on_both_spheres(zero, first.centre, a, second.centre, b), cross);
    }
  }
  return best;
}

}  // namespace ledgework::detail::hold
