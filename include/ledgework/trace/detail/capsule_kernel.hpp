#pragma once

// A capsule, still or moving, against a register of triangles. In capsule space the axis runs from the origin up z,
// and the motion has no part along y. A capsule first touches a triangle on its face, an edge or a corner.

#include <ledgework/core/detail/vectors.hpp>
#include <ledgework/trace/detail/block_store.hpp>

namespace ledgework::detail {

enum class CapsuleQuestion { overlap, any_touch, first_touch };

inline namespace LEDGEWORK_ISA {

template <std::floating_point T, CapsuleQuestion Question>
class CapsuleKernel {
 public:
  /// The capsule is in the store's space. `direction` is unit, or zero for an overlap.
  LEDGEWORK_INLINE CapsuleKernel(const Capsule<T>& capsule, const Vec3<T>& direction, T length)
      : radius_(capsule.radius), nearest_(length) {
    const Vec3<T> axis = capsule.b - capsule.a;
    const Vec3<T> z = unit_or<T>(axis, Vec3<T>::UnitY());
    // Crossed twice, so that the axes are square even when the motion is almost along the capsule.
    const Vec3<T> y = moving ? unit_or<T>(flattened<T>(z.cross(direction), z), Vec3<T>::Zero()) : Vec3<T>::Zero();
    const bool has_side = moving && z.cross(direction).squaredNorm() > squared(rounding_slack<T>);
    frame_.y = has_side ? y : any_perpendicular(z);
    frame_.x = frame_.y.cross(z);
    frame_.z = z;
    frame_.origin = capsule.a;
    height_ = axis.dot(z);
    ahead_ = direction.dot(frame_.x);
    rise_ = direction.dot(z);
    const Vec3<T> motion = direction * length;
    const T margin = radius_ + rounding_slack<T> * (radius_ + height_ + length);
    reach_ = Bounds<T>{capsule.a.cwiseMin(capsule.b) + motion.cwiseMin(T(0)),
                       capsule.a.cwiseMax(capsule.b) + motion.cwiseMax(T(0))}
                 .grown(margin);
  }

  /// How far the capsule moves before it touches. For the other questions, only whether there is a value counts.
  [[nodiscard]] LEDGEWORK_INLINE std::optional<T> run(const BlockStore<T>& store) {
    bool found = false;
    for (std::size_t group = 0; group < store.block_count(); group += block_size) {
      Slots blocks = touching(store.boxes(group), store.block_count() - group, reach_);
      for (; blocks != 0; blocks &= blocks - 1) {
        const auto& block = store.block(group + lowest_slot(blocks));
        for (std::size_t first = 0; first < block_size; first += L::width) {
          const Slots slots = slots_at<T>(block.used, first);
          if ((L::width < block_size && slots == 0) || !touches(block.triangles, first, slots)) continue;
          if (Question != CapsuleQuestion::first_touch || nearest_ <= 0) return nearest_;
          found = true;
        }
      }
    }
    return found ? std::optional<T>(nearest_) : std::nullopt;
  }

 private:
  using L = Lanes<T>;
  using V = LaneVec3<T>;
  static constexpr bool moving = Question != CapsuleQuestion::overlap;
  /// Keeps a divisor from zero. Its square root is far below any length or speed that matters.
  static constexpr T tiny = sizeof(T) == 4 ? T(1e-24) : T(1e-100);

  /// Whether something is touched, and after how long a move.
  struct Touch {
    typename L::Mask happens;
    L time;
  };

  [[nodiscard]] LEDGEWORK_INLINE bool touches(const TriangleBlock<T>& block, std::size_t first, Slots slots) {
    const LaneTriangle<T> seen = frame_.measure(LaneTriangle<T>::load(block, first));
    // A capsule of no radius must not slip between two triangles either.
    const L radius = greater((L::load(block.extent + first) + height_) * rounding_slack<T>, radius_);
    slots &= within_box(seen, radius).bits();
    if (slots == 0) return false;
    bool found = keep(touch_face(seen, radius, slots), slots);
    if (slots == 0 || (found && Question != CapsuleQuestion::first_touch)) return found;
    found |= keep(touch_edge(seen.a, seen.b, radius), slots);
    found |= keep(touch_edge(seen.b, seen.c, radius), slots);
    found |= keep(touch_edge(seen.c, seen.a, radius), slots);
    if (found && Question != CapsuleQuestion::first_touch) return found;
    found |= keep(touch_corner(seen.a, radius), slots);
    found |= keep(touch_corner(seen.b, radius), slots);
    found |= keep(touch_corner(seen.c, radius), slots);
    return found;
  }

  LEDGEWORK_INLINE bool keep(const Touch& touch, Slots slots) {
    slots &= (moving ? touch.happens & (touch.time <= nearest_) : touch.happens).bits();
    if constexpr (Question == CapsuleQuestion::first_touch) {
      T times[L::width];
      touch.time.store(times);
      for (Slots rest = slots; rest != 0; rest &= rest - 1) nearest_ = lesser(nearest_, times[lowest_slot(rest)]);
    }
    return slots != 0;
  }

  /// Whether the triangle's box comes within `radius` of the box around the axis's whole way.
  [[nodiscard]] LEDGEWORK_INLINE typename L::Mask within_box(const LaneTriangle<T>& seen, L radius) const {
    const V lower = seen.lower();
    const V upper = seen.upper();
    const T ahead = ahead_ * nearest_;
    const T rise = rise_ * nearest_;
    const V gap = {greater(greater(lower.x - greater(ahead, T(0)), lesser(ahead, T(0)) - upper.x), T(0)),
                   greater(greater(lower.y, -upper.y), T(0)),
                   greater(greater(lower.z - (height_ + greater(rise, T(0))), lesser(rise, T(0)) - upper.z), T(0))};
    return dot(gap, gap) <= radius * radius * (1 + rounding_slack<T>);
  }

  /// Also clears the slots whose plane is never reached.
  [[nodiscard]] LEDGEWORK_INLINE Touch touch_face(const LaneTriangle<T>& seen, L radius, Slots& slots) const {
    // The normal is built from two square vectors: the cross product of a sliver's edges is mostly rounding error.
    const V ab = seen.b - seen.a;
    const V ac = seen.c - seen.a;
    const L ab_squared = dot(ab, ab);
    const L per_ab = reciprocal_sqrt(greater(ab_squared, tiny));
    const V along = ab * per_ab;
    const L c_along = dot(ac, along);
    const V square = cross(along, ac - along * c_along);
    const L width_squared = dot(square, square);
    const L per_width = reciprocal_sqrt(greater(width_squared, tiny));
    const V normal = square * per_width;
    const auto has_area = lesser(ab_squared, width_squared) > tiny;

    // The point of the axis that is nearest to the plane, and its height over it.
    const L base = -dot(normal, seen.a);
    const L tilt = select(abs(normal.z) > tiny, normal.z, L(tiny));
    const L on_axis = lesser(greater(-base / tilt, T(0)), height_);
    const L over = mul_add(normal.z, on_axis, base);
    const L gap = abs(over) - radius;
    V point = {-seen.a.x, -seen.a.y, on_axis - seen.a.z};
    Touch touch = {gap <= T(0), T(0)};
    if constexpr (moving) {
      const L climb = mul_add(normal.x, ahead_, normal.z * rise_);
      const L closing = greater(select(over < T(0), climb, -climb), T(0));
      touch.happens = gap <= closing * nearest_;
      touch.time = lesser(greater(gap, T(0)) / greater(closing, tiny), nearest_);
      point.x = mul_add(touch.time, ahead_, point.x);
      point.z = mul_add(touch.time, rise_, point.z);
    }
    slots &= (touch.happens | !has_area).bits();

    const L x = dot(point, along);
    const L y = dot(point, cross(normal, along));
    const L length = ab_squared * per_ab;
    const L width = width_squared * per_width;
    const L inside = lesser(lesser(y, width * x - c_along * y), (c_along - length) * y - width * (x - length));
    touch.happens = touch.happens & has_area & (inside >= T(0));
    return touch;
  }

  /// When `point`, moving by `-velocity`, first comes within `radius` of the origin.
  [[nodiscard]] LEDGEWORK_INLINE static Touch enter_ball(const V& point, const V& velocity, L radius) {
    const L per_speed_squared = reciprocal(greater(dot(velocity, velocity), tiny));
    const L closest_time = greater(dot(point, velocity) * per_speed_squared, T(0));
    const V closest = point - velocity * closest_time;
    const L depth = radius * radius - dot(closest, closest);
    return {depth >= T(0), greater(closest_time - sqrt(greater(depth, T(0)) * per_speed_squared), T(0))};
  }

  /// The same for the stretch of the z axis from 0 to `height`. The point has to enter the endless cylinder first.
  /// If that happens beyond an end, only that end's ball can be met.
  [[nodiscard]] LEDGEWORK_INLINE static Touch enter_capsule(const V& point, const V& velocity, L height, L radius) {
    const Touch side = enter_ball({point.x, point.y, T(0)}, {velocity.x, velocity.y, T(0)}, radius);
    const L z = point.z - velocity.z * side.time;
    const L on_axis = lesser(greater(z, T(0)), height);
    const Touch end = enter_ball({point.x, point.y, point.z - on_axis}, velocity, radius);
    const auto beside = (z >= T(0)) & (z <= height);
    return {side.happens & (beside | end.happens), select(beside, side.time, end.time)};
  }

  [[nodiscard]] LEDGEWORK_INLINE Touch touch_corner(const V& corner, L radius) const {
    if constexpr (moving) {
      return enter_capsule(corner, {ahead_, T(0), rise_}, height_, radius);
    } else {
      const V gap = {corner.x, corner.y, corner.z - lesser(greater(corner.z, T(0)), height_)};
      return {dot(gap, gap) <= radius * radius, T(0)};
    }
  }

  /// Seen along the edge, its line is a point and the capsule a flat one. A touch beyond the edge's ends is left to
  /// the corners.
  [[nodiscard]] LEDGEWORK_INLINE Touch touch_edge(const V& from, const V& to, L radius) const {
    const V edge = to - from;
    const L level_squared = mul_add(edge.x, edge.x, edge.y * edge.y);
    const L length_squared = mul_add(edge.z, edge.z, level_squared);
    const L per_level = reciprocal_sqrt(greater(level_squared, tiny));
    const L per_length = reciprocal_sqrt(greater(length_squared, tiny));
    const auto leans = level_squared > tiny;
    const L heading_x = select(leans, edge.x * per_level, L(T(1)));
    const L heading_y = select(leans, edge.y * per_level, L(T(0)));
    const L sine = edge.z * per_length;
    const L cosine = greater(level_squared * per_level * per_length, tiny);

    // Across the edge, along the axis as it is seen, and along the edge.
    const L from_level = mul_add(from.x, heading_x, from.y * heading_y);
    const L across = from.y * heading_x - from.x * heading_y;
    L up = from.z * cosine - from_level * sine;
    L along = mul_add(from.z, sine, from_level * cosine);
    const L height = cosine * height_;
    Touch touch;
    if constexpr (moving) {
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
        touch.happens & (length_squared > tiny) & (on_edge >= T(0)) & (on_edge <= length_squared * per_length);
    return touch;
  }

  Frame<T> frame_;
  Bounds<T> reach_;
  T radius_, height_;
  /// The direction's parts along x and z.
  T ahead_, rise_;
  T nearest_;
};

}  // namespace LEDGEWORK_ISA

/// The capsule in the store's space, or nothing if it is not finite or its radius is negative.
template <std::floating_point T>
[[nodiscard]] LEDGEWORK_INLINE std::optional<Capsule<T>> stored_capsule(const BlockStore<T>& store,
                                                                        const Capsule<T>& capsule) {
  const Capsule<T> local = {capsule.a - store.anchor(), capsule.b - store.anchor(), capsule.radius};
  if (!is_finite(local.a.squaredNorm() + local.b.squaredNorm() + squared(local.radius))) return std::nullopt;
  return local.radius >= 0 ? std::optional(local) : std::nullopt;
}

}  // namespace ledgework::detail
