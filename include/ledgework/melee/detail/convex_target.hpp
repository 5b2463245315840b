#pragma once

// The still shapes that a blade is tested against. They work in double, since a blade that lies nearly along its
// target leaves float too little to find the direction between them.

#include <ledgework/core/detail/vectors.hpp>
#include <ledgework/trace/shapes.hpp>

namespace ledgework::detail {

/// From a target to a blade's axis.
struct Nearness {
  /// From the target's surface; negative inside it.
  double distance;
  /// On the surface, and out of it.
  Vec3d point, normal;
  /// Of the way from the blade's `a` to its `b`.
  double along;
};

struct RoundTarget {
  Capsuled shape;

  /// How far it reaches along a unit direction.
  [[nodiscard]] double extent(const Vec3d& direction) const {
    return greater(direction.dot(shape.a), direction.dot(shape.b)) + shape.radius;
  }

  [[nodiscard]] Nearness nearness(const Vec3d& a, const Vec3d& b) const {
    const Vec3d blade = b - a;
    const Vec3d axis = shape.b - shape.a;
    const Vec3d across = blade.cross(axis);
    // Where the two lines are nearest, or the middle if they are parallel; then held within each segment in turn.
    const bool is_skew = across.squaredNorm() > 1e-20 * blade.squaredNorm() * axis.squaredNorm();
    const double guess = is_skew ? (shape.a - a).cross(axis).dot(across) / across.squaredNorm() : 0.5;
    const Vec3d core = nearest_on_segment<double>(shape.a, shape.b, a + blade * clamped(guess, 0, 1));
    const double along = blade.squaredNorm() > 0 ? clamped(blade.dot(core - a) / blade.squaredNorm(), 0, 1) : 0;
    const Vec3d offset = a + blade * along - core;
    const Vec3d square = unit_or(across, any_perpendicular(unit_or<double>(axis, Vec3d::UnitY())));
    const bool is_apart = offset.squaredNorm() > 1e-24 * (blade.squaredNorm() + axis.squaredNorm());
    const Vec3d normal = is_apart ? unit_or(offset, square) : square;
    return {offset.norm() - shape.radius, core + normal * shape.radius, normal, along};
  }
};

struct BoxTarget {
  Boundsd shape;

  [[nodiscard]] double extent(const Vec3d& direction) const {
    return direction.cwiseProduct(shape.lower).cwiseMax(direction.cwiseProduct(shape.upper)).sum();
  }

  [[nodiscard]] Nearness nearness(const Vec3d& a, const Vec3d& b) const {
    const double along = nearest_share(a, b - a);
    const Vec3d on_blade = a + (b - a) * along;
    const Vec3d offset = outside(on_blade);
    if (offset.squaredNorm() > 1e-24 * (shape.upper - shape.lower).squaredNorm()) {
      return {offset.norm(), on_blade - offset, offset.normalized(), along};
    }
    // It is inside, and leaves by the nearest face.
    Nearness nearest = {-largest<double>, on_blade, Vec3d::UnitY(), along};
    for (int axis = 0; axis < 3; ++axis) {
      for (const double sign : {-1.0, 1.0}) {
        const Vec3d normal = Vec3d::Unit(axis) * sign;
        const double distance = normal.dot(on_blade) - extent(normal);
        if (distance > nearest.distance) nearest = {distance, on_blade - normal * distance, normal, along};
      }
    }
    return nearest;
  }

 private:
  [[nodiscard]] Vec3d outside(const Vec3d& point) const {
    return point - point.cwiseMax(shape.lower).cwiseMin(shape.upper);
  }

  /// The squared distance is convex along the blade, and its slope is straight between the planes of the faces.
  [[nodiscard]] double nearest_share(const Vec3d& a, const Vec3d& blade) const {
    const auto slope = [&](double share) { return outside(a + blade * share).dot(blade); };
    double low = 0;
    double high = 1;
    if (slope(low) >= 0) return low;
    if (slope(high) <= 0) return high;
    for (int axis = 0; axis < 3; ++axis) {
      if (blade[axis] == 0) continue;
      for (const double plane : {shape.lower[axis], shape.upper[axis]}) {
        const double share = (plane - a[axis]) / blade[axis];
        if (share > low && share < high) (slope(share) < 0 ? low : high) = share;
      }
    }
    return low + (high - low) * slope(low) / (slope(low) - slope(high));
  }
};

template <class Target>
concept ConvexTarget = std::same_as<Target, RoundTarget> || std::same_as<Target, BoxTarget>;

}  // namespace ledgework::detail
