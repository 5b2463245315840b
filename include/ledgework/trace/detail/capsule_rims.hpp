#pragma once

// A capsule, still or moving, against the edges and corners of a register of triangles. In capsule space the axis runs
// from the origin up z, and the velocity has no part along y.

#include <ledgework/trace/detail/blocks.hpp>

namespace ledgework::detail {

/// Keeps a divisor from zero. Its square root is far below any length or speed that matters.
template <std::floating_point T>
inline constexpr T tiny = sizeof(T) == 4 ? T(1e-24) : T(1e-100);

inline namespace LEDGEWORK_ISA {

/// Whether something is touched, and when first.
template <std::floating_point T>
struct Contact {
  LaneMask<T> happens;
  Lanes<T> time;
};

/// Whether boxes with these gaps between them are within `radius` of each other.
template <std::floating_point T>
[[nodiscard]] LEDGEWORK_INLINE LaneMask<T> within(const LaneVec3<T>& gap, Lanes<T> radius) {
  const LaneVec3<T> apart = {greater(gap.x, T(0)), greater(gap.y, T(0)), greater(gap.z, T(0))};
  return dot(apart, apart) <= radius * radius * (1 + rounding_slack<T>);
}

template <std::floating_point T, bool Moving>
class CapsuleRims {
 public:
  using L = Lanes<T>;
  using V = LaneVec3<T>;

  LEDGEWORK_INLINE CapsuleRims(const Vec3<T>& start, const Vec3<T>& axis, const Vec3<T>& velocity) {
    frame_.origin = start;
    frame_.z = unit_or<T>(axis, Vec3<T>::UnitY());
    const Vec3<T> side = frame_.z.cross(velocity);
    const bool has_side = Moving && side.squaredNorm() > squared(rounding_slack<T>) * velocity.squaredNorm() + tiny<T>;
    // Flattened, so that the axes are square even when the velocity is almost along the capsule.
    frame_.y = has_side ? unit_or<T>(flattened(side, frame_.z), side) : any_perpendicular(frame_.z);
    frame_.x = frame_.y.cross(frame_.z);
    height_ = axis.dot(frame_.z);
    ahead_ = velocity.dot(frame_.x);
    rise_ = velocity.dot(frame_.z);
  }

  /// The first contact with an edge or corner of each triangle, up to time `limit`. Only `slots` are sure to be right.
  [[nodiscard]] LEDGEWORK_INLINE Contact<T> touch(const LaneTriangle<T>& triangle, L radius, T limit,
                                                  Slots slots) const {
    const LaneTriangle<T> seen = frame_.measure(triangle);
    L first = largest<T>;
    if ((slots & within_box(seen, radius, limit).bits()) != 0) {
      first = lesser(lesser(time_of(touch_edge(seen.a, seen.b, radius)), time_of(touch_corner(seen.a, radius))),
                     lesser(time_of(touch_edge(seen.b, seen.c, radius)), time_of(touch_corner(seen.b, radius))));
      first = lesser(first, lesser(time_of(touch_edge(seen.c, seen.a, radius)), time_of(touch_corner(seen.c, radius))));
    }
    return {first <= limit, first};
  }

 private:
  [[nodiscard]] LEDGEWORK_INLINE static L time_of(const Contact<T>& contact) {
    return select(contact.happens, contact.time, L(largest<T>));
  }

  /// Whether the triangle's box comes within `radius` of the box around the axis's whole way.
  [[nodiscard]] LEDGEWORK_INLINE LaneMask<T> within_box(const LaneTriangle<T>& seen, L radius, T limit) const {
    const T ahead = ahead_ * limit;
    const T rise = rise_ * limit;
    const Bounds<T> way = {Vec3<T>(lesser(ahead, 0), 0, lesser(rise, 0)),
                           Vec3<T>(greater(ahead, 0), 0, height_ + greater(rise, 0))};
    return within(gaps(seen.lower(), seen.upper(), way), radius);
  }

  /// When `point`, moving by `-velocity`, first comes within `radius` of the origin.
  [[nodiscard]] LEDGEWORK_INLINE static Contact<T> enter_ball(const V& point, const V& velocity, L radius) {
    const L per_speed_squared = reciprocal(greater(dot(velocity, velocity), tiny<T>));
    const L closest_time = greater(dot(point, velocity) * per_speed_squared, T(0));
    const V closest = point - velocity * closest_time;
    const L depth = radius * radius - dot(closest, closest);
    return {depth >= T(0), greater(closest_time - sqrt(greater(depth, T(0)) * per_speed_squared), T(0))};
  }

  /// The same for the stretch of the z axis from 0 to `height`. The point has to enter the endless cylinder first.
  /// If that happens beyond an end, only that end's ball can be met.
  [[nodiscard]] LEDGEWORK_INLINE static Contact<T> enter_capsule(const V& point, const V& velocity, L height,
                                                                 L radius) {
    const Contact<T> side = enter_ball({point.x, point.y, T(0)}, {velocity.x, velocity.y, T(0)}, radius);
    const L z = point.z - velocity.z * side.time;
    const L on_axis = lesser(greater(z, T(0)), height);
    const Contact<T> end = enter_ball({point.x, point.y, point.z - on_axis}, velocity, radius);
    const auto beside = (z >= T(0)) & (z <= height);
    return {side.happens & (beside | end.happens), select(beside, side.time, end.time)};
  }

  [[nodiscard]] LEDGEWORK_INLINE Contact<T> touch_corner(const V& corner, L radius) const {
    if constexpr (Moving) {
      return enter_capsule(corner, {ahead_, T(0), rise_}, height_, radius);
    } else {
      const V gap = {corner.x, corner.y, corner.z - lesser(greater(corner.z, T(0)), height_)};
      return {dot(gap, gap) <= radius * radius, T(0)};
    }
  }

  /// Seen along the edge, its line is a point and the capsule a flat one. A touch beyond the edge's ends is left to
  /// the corners.
  [[nodiscard]] LEDGEWORK_INLINE Contact<T> touch_edge(const V& from, const V& to, L radius) const {
    const V edge = to - from;
    const L level_squared = mul_add(edge.x, edge.x, edge.y * edge.y);
    const L length_squared = mul_add(edge.z, edge.z, level_squared);
    const L per_level = reciprocal_sqrt(greater(level_squared, tiny<T>));
    const L per_length = reciprocal_sqrt(greater(length_squared, tiny<T>));
    const auto leans = level_squared > tiny<T>;
    const L heading_x = select(leans, edge.x * per_level, L(T(1)));
    const L heading_y = select(leans, edge.y * per_level, L(T(0)));
    const L sine = edge.z * per_length;
    const L cosine = greater(level_squared * per_level * per_length, tiny<T>);

    // Across the edge, along the axis as it is seen, and along the edge.
    const L from_level = mul_add(from.x, heading_x, from.y * heading_y);
    const L across = from.y * heading_x - from.x * heading_y;
    L up = from.z * cosine - from_level * sine;
    L along = mul_add(from.z, sine, from_level * cosine);
    const L height = cosine * height_;
    Contact<T> touch;
    if constexpr (Moving) {
      const L level_speed = heading_x * ahead_;
      const L up_speed = cosine * rise_ - level_speed * sine;
      touch = enter_capsule({across, T(0), up}, {-heading_y * ahead_, T(0), up_speed}, height, radius);
      up -= up_speed * touch.time;
      along -= mul_add(sine, rise_, level_speed * cosine) * touch.time;
    } else {
      const L beyond = up - lesser(greater(up, T(0)), height);
      touch = {mul_add(across, across, beyond * beyond) <= radius * radius, T(0)};
    }
    const L on_axis = lesser(greater(up, T(0)), height) * reciprocal(cosine);
    const L on_edge = on_axis * sine - along;
    touch.happens =
        touch.happens & (length_squared > tiny<T>)&(on_edge >= T(0)) & (on_edge <= length_squared * per_length);
    return touch;
  }

  Frame<T> frame_;
  T height_;
  /// The velocity's parts along x and z.
  T ahead_, rise_;
};

}  // namespace LEDGEWORK_ISA
}  // namespace ledgework::detail
