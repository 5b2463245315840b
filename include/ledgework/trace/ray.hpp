#pragma once

#include <ledgework/core/math.hpp>

#include <cstdint>
#include <optional>

namespace ledgework {

/// What the host knows about a piece of geometry.
struct Surface {
  /// The host's own id of the body that it belongs to; 0 is the static world.
  std::uint64_t body = 0;
  /// False keeps hands off it. It still blocks the way.
  bool climbable = true;

  friend bool operator==(const Surface&, const Surface&) = default;
};

/// In world space.
template <std::floating_point T>
struct Ray {
  Vec3<T> origin = Vec3<T>(0, 0, 0);
  /// Unit length.
  Vec3<T> direction = Vec3<T>(0, 0, 1);
  T length = T(0);
};
using Rayf = Ray<float>;
using Rayd = Ray<double>;

template <std::floating_point T>
struct RayHit {
  /// From the ray's origin.
  T distance = T(0);
  /// World space. A host's may face either way and have any length.
  Vec3<T> normal = Vec3<T>(0, 0, 0);
  Surface surface = {};
};
using RayHitf = RayHit<float>;
using RayHitd = RayHit<double>;

/// Any callable that gives the nearest hit along a ray. It is all that a host has to provide.
template <class Host, class T>
concept RayCaster = requires(Host& host, const Ray<T>& ray) {
  { host(ray) } -> std::convertible_to<std::optional<RayHit<T>>>;
};

}  // namespace ledgework
