#pragma once

#include <ledgework/core/math.hpp>

namespace ledgework {

/// An axis-aligned box.
template <std::floating_point T>
struct Bounds {
  Vec3<T> lower = Vec3<T>(0, 0, 0);
  Vec3<T> upper = Vec3<T>(0, 0, 0);

  [[nodiscard]] bool contains(const Bounds& other) const {
    return (lower.array() <= other.lower.array()).all() && (other.upper.array() <= upper.array()).all();
  }

  /// The box with `margin` added on every side.
  [[nodiscard]] Bounds grown(T margin) const {
    return {lower - Vec3<T>::Constant(margin), upper + Vec3<T>::Constant(margin)};
  }
};
using Boundsf = Bounds<float>;
using Boundsd = Bounds<double>;

/// Every point within `radius` of the axis from `a` to `b`.
template <std::floating_point T>
struct Capsule {
  Vec3<T> a = Vec3<T>(0, 0, 0);
  Vec3<T> b = Vec3<T>(0, 0, 0);
  T radius = T(0);
};
using Capsulef = Capsule<float>;
using Capsuled = Capsule<double>;

}  // namespace ledgework
