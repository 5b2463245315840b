#pragma once

#include <ledgework/core/math.hpp>

#include <span>

namespace ledgework {

template <std::floating_point T>
struct AimSettings {
  /// In the local space of the chain's last joint: the way the gaze or barrel points, and a point on its line.
  Vec3<T> axis = Vec3<T>(0, 0, 1);
  Vec3<T> offset = Vec3<T>(0, 0, 0);
  /// Each joint's part of the turn, root first, in any unit; the caller owns them. A joint past the end of the list has
  /// none. With no list, or no share over zero, the parts are equal.
  std::span<const T> shares = {};
  /// Model space: the way the body faces, and its up. Yaw and pitch are measured from these.
  Vec3<T> forward = Vec3<T>(0, 0, 1);
  Vec3<T> up = Vec3<T>(0, 1, 0);
  /// Radians, right-handed about `up`, within a half turn either way.
  T min_yaw = radians(T(-80));
  T max_yaw = radians(T(80));
  /// Radians toward `up`, within a quarter turn either way.
  T min_pitch = radians(T(-60));
  T max_pitch = radians(T(60));
  /// Radians either side of straight behind over which a target past the yaw limits is let go. Raise it and the chain
  /// returns to its animation sooner. At 0 it swings from one limit to the other, as fast as the easing lets it.
  T release = radians(T(60));
};
using AimSettingsf = AimSettings<float>;
using AimSettingsd = AimSettings<double>;

/// Where the axis is to point. The default has no weight, and so stands for "no target".
template <std::floating_point T>
struct Aim {
  /// Radians, as in the settings.
  T yaw = 0;
  T pitch = 0;
  /// From 0, the animation, to 1.
  T weight = 0;
  /// The line passes through the target.
  bool reached = false;

  friend bool operator==(const Aim&, const Aim&) = default;
};
using Aimf = Aim<float>;
using Aimd = Aim<double>;

}  // namespace ledgework
