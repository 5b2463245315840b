#pragma once

#include <ledgework/core/debug_draw.hpp>
#include <ledgework/core/detail/vectors.hpp>
#include <ledgework/trace/detail/host_ref.hpp>

#include <array>

namespace ledgework::detail {

/// A frame at the feet: y is up, z is the travel direction and x is `up.cross(forward)`.
template <std::floating_point T>
struct QuerySpace {
  Vec3<T> origin = Vec3<T>::Zero();
  Vec3<T> side = Vec3<T>::UnitX();
  Vec3<T> up = Vec3<T>::UnitY();
  Vec3<T> forward = Vec3<T>::UnitZ();

  [[nodiscard]] Vec3<T> world_vector(const Vec3<T>& v) const { return side * v.x() + up * v.y() + forward * v.z(); }
  [[nodiscard]] Vec3<T> world_point(const Vec3<T>& p) const { return origin + world_vector(p); }
  [[nodiscard]] Vec3<T> local_vector(const Vec3<T>& v) const { return {side.dot(v), up.dot(v), forward.dot(v)}; }
};

/// In query space: `height` straight up.
template <std::floating_point T>
[[nodiscard]] Vec3<T> rise(T height) {
  return {T(0), height, T(0)};
}

/// In query space: `point` moved straight up or down to `height`.
template <std::floating_point T>
[[nodiscard]] Vec3<T> at_height(const Vec3<T>& point, Scalar<T> height) {
  return {point.x(), height, point.z()};
}

/// What a ray met, in query space. With no hit, `distance` and `point` are those of the ray's end.
template <std::floating_point T>
struct Touch {
  bool hit;
  T distance;
  Vec3<T> point;
  /// Unit and turned toward the ray; zero if there is no hit or the host gave none.
  Vec3<T> normal;
  Surface surface;
};

/// Asks a host in query space, evens out how hosts differ, keeps the budget and draws.
/// Past the budget everything is blocked, by a surface with no normal.
template <std::floating_point T>
class LocalTracer {
 public:
  /// Most rays in one carpet or list.
  static constexpr int most_rays = 72;

  LocalTracer(const HostRef<T>& host, const QuerySpace<T>& space, const DebugDraw<T>& draw, int budget)
      : host_(host), space_(space), draw_(draw), budget_(budget) {}

  [[nodiscard]] const QuerySpace<T>& space() const { return space_; }
  [[nodiscard]] int calls() const { return calls_; }
  [[nodiscard]] bool exhausted() const { return exhausted_; }
  [[nodiscard]] bool is_batch() const { return host_.cast_carpet != nullptr; }
  [[nodiscard]] bool has_many() const { return host_.cast_many != nullptr; }
  [[nodiscard]] bool has_overlap() const { return host_.overlaps != nullptr; }
  [[nodiscard]] bool has_sweep() const { return host_.sweep != nullptr; }
  [[nodiscard]] bool has_capsules() const { return has_overlap() || has_sweep(); }
  [[nodiscard]] bool draws() const { return static_cast<bool>(draw_); }

  Touch<T> cast(const Vec3<T>& origin, const Vec3<T>& direction, T length) {
    const Ray<T> ray{origin, direction, length};
    if (!(length > T(0))) return read(ray, std::nullopt);
    return read(ray, spend(1) ? host_.cast(host_.host, to_world(ray)) : RayHit<T>{});
  }

  Touch<T> cast_down(const Vec3<T>& origin, T length) { return cast(origin, -Vec3<T>::UnitY(), length); }
  Touch<T> cast_up(const Vec3<T>& origin, T length) { return cast(origin, Vec3<T>::UnitY(), length); }

  Touch<T> cast_between(const Vec3<T>& from, const Vec3<T>& to) {
    const Ray<T> ray = between(from, to);
    return cast(ray.origin, ray.direction, ray.length);
  }

  [[nodiscard]] static Ray<T> between(const Vec3<T>& from, const Vec3<T>& to) {
    const Vec3<T> offset = to - from;
    const T length = offset.norm();
    return {from, length > T(0) ? Vec3<T>(offset / length) : Vec3<T>::UnitY(), length};
  }

  void cast_all(std::span<const Ray<T>> rays, std::span<Touch<T>> touches) {
    if (!has_many() || rays.size() < 2) {
      for (std::size_t i = 0; i < rays.size(); ++i) touches[i] = cast(rays[i].origin, rays[i].direction, rays[i].length);
      return;
    }
    std::array<Ray<T>, most_rays> world;
    std::array<std::optional<RayHit<T>>, most_rays> hits;
    for (std::size_t i = 0; i < rays.size(); ++i) world[i] = to_world(rays[i]);
    const bool paid = spend(static_cast<int>(rays.size()));
    if (paid) host_.cast_many(host_.host, {world.data(), rays.size()}, {hits.data(), rays.size()});
    for (std::size_t i = 0; i < rays.size(); ++i) touches[i] = read(rays[i], paid ? hits[i] : RayHit<T>{});
  }

  void cast_carpet(const Carpet<T>& carpet, std::span<Touch<T>> touches) {
    const auto count = static_cast<std::size_t>(carpet.columns) * static_cast<std::size_t>(carpet.rows);
    if (count == 0) return;
    if (!is_batch()) {
      std::array<Ray<T>, most_rays> rays;
      for_each_ray(carpet, [&](std::size_t i, const Ray<T>& ray) { rays[i] = ray; });
      cast_all({rays.data(), count}, touches);
      return;
    }
    Carpet<T> world = carpet;
    world.origin = space_.world_point(carpet.origin);
    world.direction = space_.world_vector(carpet.direction);
    world.column_step = space_.world_vector(carpet.column_step);
    world.row_step = space_.world_vector(carpet.row_step);
    calls_ += static_cast<int>(count);
    host_.cast_carpet(host_.host, world, {batch_hits_.data(), count});
    for_each_ray(carpet, [&](std::size_t i, const Ray<T>& ray) { touches[i] = read(ray, batch_hits_[i]); });
  }

  /// Needs `has_capsules()`.
  bool overlaps(const Capsule<T>& body) {
    if (has_overlap()) return !spend(1) || host_.overlaps(host_.host, to_world(body));
    // A ball goes along the axis both ways, since some hosts ignore what a sweep starts in.
    const Ray<T> axis = between(body.a, body.b);
    const T length = greater(axis.length, body.radius / T(100));
    return sweep({body.a, body.a, body.radius}, axis.direction, length).has_value() ||
           sweep({body.b, body.b, body.radius}, -axis.direction, length).has_value();
  }

  /// Needs `has_sweep()`.
  std::optional<T> sweep(const Capsule<T>& body, const Vec3<T>& direction, T length) {
    if (!spend(1)) return T(0);
    const std::optional<T> distance = host_.sweep(host_.host, to_world(body), space_.world_vector(direction), length);
    if (!distance) return std::nullopt;
    return is_finite(*distance) ? clamped(*distance, 0, length) : T(0);
  }

  /// Needs `has_sweep()`.
  bool sweep_overlaps(const Capsule<T>& body, const Vec3<T>& motion) {
    if (is_batch()) return spend(1) && host_.sweep_overlaps(host_.host, to_world(body), space_.world_vector(motion));
    const Ray<T> way = between(Vec3<T>::Zero(), motion);
    return sweep(body, way.direction, way.length).has_value();
  }

  void draw_line(const Vec3<T>& from, const Vec3<T>& to, Ink ink) const {
    if (draw_) draw_.line(space_.world_point(from), space_.world_point(to), ink);
  }

 private:
  template <std::invocable<std::size_t, const Ray<T>&> Visit>
  static void for_each_ray(const Carpet<T>& carpet, Visit visit) {
    std::size_t index = 0;
    for (int row = 0; row < carpet.rows; ++row) {
      for (int column = 0; column < carpet.columns; ++column) visit(index++, carpet.ray(column, row));
    }
  }

  bool spend(int count) {
    exhausted_ = exhausted_ || (!is_batch() && count > budget_ - calls_);
    if (!exhausted_) calls_ += count;
    return !exhausted_;
  }

  [[nodiscard]] Ray<T> to_world(const Ray<T>& ray) const {
    return {space_.world_point(ray.origin), space_.world_vector(ray.direction), ray.length};
  }

  [[nodiscard]] Capsule<T> to_world(const Capsule<T>& body) const {
    return {space_.world_point(body.a), space_.world_point(body.b), body.radius};
  }

  [[nodiscard]] Touch<T> read(const Ray<T>& ray, const std::optional<RayHit<T>>& hit) const {
    Touch<T> touch{false, ray.length, ray.origin, Vec3<T>::Zero(), {}};
    if (hit && is_batch()) {
      touch = {true, hit->distance, ray.origin, space_.local_vector(hit->normal), hit->surface};
    } else if (hit) {
      const T distance = is_finite(hit->distance) ? greater(hit->distance, 0) : T(0);
      if (distance <= ray.length) touch = {true, distance, ray.origin, Vec3<T>::Zero(), hit->surface};
      // A hit at distance 0 says that the ray began inside a solid, and its normal is made up.
      if (touch.hit && distance > T(0) && is_finite(hit->normal)) {
        const Vec3<T> normal = unit_or<T>(space_.local_vector(hit->normal), Vec3<T>::Zero());
        touch.normal = normal.dot(ray.direction) > T(0) ? Vec3<T>(-normal) : normal;
      }
    }
    touch.point += ray.direction * touch.distance;
    draw_line(ray.origin, touch.point, touch.hit ? Ink::ray_hit : Ink::ray_clear);
    return touch;
  }

  HostRef<T> host_;
  QuerySpace<T> space_;
  DebugDraw<T> draw_;
  int budget_;
  int calls_ = 0;
  bool exhausted_ = false;
  std::array<std::optional<RayHit<T>>, most_rays> batch_hits_;
};

}  // namespace ledgework::detail
