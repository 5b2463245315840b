#pragma once

#include <ledgework/core/math.hpp>

namespace ledgework {

/// Scales, then rotates, then translates.
template <std::floating_point T>
struct Transform {
  Vec3<T> translation = Vec3<T>(0, 0, 0);
  /// Unit length.
  Quat<T> rotation = Quat<T>(1, 0, 0, 0);
  /// A negative part mirrors.
  Vec3<T> scale = Vec3<T>(1, 1, 1);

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
  Vec3<T> translation = Vec3<T>(0, 0, 0);

  // Written out, because compilers stop inlining Eigen's products in a large file.
  [[nodiscard]] Vec3<T> vector(const Vec3<T>& v) const {
    const auto row = [&](int i) { return linear(i, 0) * v.x() + linear(i, 1) * v.y() + linear(i, 2) * v.z(); };
    return {row(0), row(1), row(2)};
  }
  [[nodiscard]] Vec3<T> point(const Vec3<T>& p) const { return translation + vector(p); }

  /// `inner` first, then `outer`.
  friend Affine operator*(const Affine& outer, const Affine& inner) {
    Affine result = {outer.linear, outer.point(inner.translation)};
    for (int axis = 0; axis < 3; ++axis) result.linear.col(axis) = outer.vector(inner.linear.col(axis));
    return result;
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
