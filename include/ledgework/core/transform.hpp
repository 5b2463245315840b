#pragma once

#include <ledgework/core/math.hpp>

namespace ledgework {

/// Scales, then rotates, then translates.
template <std::floating_point T>
struct Transform {
  Vec3<T> translation = Vec3<T>::Zero();
  /// Unit length.
  Quat<T> rotation = Quat<T>::Identity();
  /// A negative part mirrors.
  Vec3<T> scale = Vec3<T>::Ones();

  [[nodiscard]] Vec3<T> vector(const Vec3<T>& v) const { return rotation * Vec3<T>(scale.cwiseProduct(v)); }
  [[nodiscard]] Vec3<T> point(const Vec3<T>& p) const { return translation + vector(p); }

  friend bool operator==(const Transform& a, const Transform& b) {
    return a.translation == b.translation && a.rotation.coeffs() == b.rotation.coeffs() && a.scale == b.scale;
  }
};
using Transformf = Transform<float>;
using Transformd = Transform<double>;

/// A transform that can also hold the shear which a chain of uneven scales makes. Model-space joints are these.
template <std::floating_point T>
struct Affine {
  /// Its columns are where the x, y and z axes go.
  Eigen::Matrix<T, 3, 3> linear = Eigen::Matrix<T, 3, 3>::Identity();
  Vec3<T> translation = Vec3<T>::Zero();

  [[nodiscard]] Vec3<T> vector(const Vec3<T>& v) const { return linear * v; }
  [[nodiscard]] Vec3<T> point(const Vec3<T>& p) const { return translation + vector(p); }

  /// `inner` first, then `outer`.
  friend Affine operator*(const Affine& outer, const Affine& inner) {
    return {outer.linear * inner.linear, outer.point(inner.translation)};
  }
};
using Affinef = Affine<float>;
using Affined = Affine<double>;

template <std::floating_point T>
[[nodiscard]] Affine<T> to_affine(const Transform<T>& transform) {
  Affine<T> result{transform.rotation.toRotationMatrix(), transform.translation};
  for (int axis = 0; axis < 3; ++axis) result.linear.col(axis) *= transform.scale[axis];
  return result;
}

}  // namespace ledgework
