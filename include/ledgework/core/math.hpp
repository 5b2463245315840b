#pragma once

#include <ledgework/core/detail/eigen.hpp>

#include <concepts>
#include <type_traits>

namespace ledgework {

template <std::floating_point T>
using Vec3 = Eigen::Matrix<T, 3, 1>;
using Vec3f = Vec3<float>;
using Vec3d = Vec3<double>;

/// Unaligned, so that its layout is the same under every `-m` flag.
template <std::floating_point T>
using Quat = Eigen::Quaternion<T, Eigen::DontAlign>;
using Quatf = Quat<float>;
using Quatd = Quat<double>;

/// A bare scalar parameter. It is left out of deduction, so `f(path, 0, 0.2)` compiles for a float path.
template <std::floating_point T>
using Scalar = std::type_identity_t<T>;

template <std::floating_point T>
inline constexpr T pi = T(3.14159265358979323846);

/// Degrees to radians.
template <std::floating_point T>
[[nodiscard]] constexpr T radians(T degrees) {
  return degrees * (pi<T> / T(180));
}

}  // namespace ledgework
