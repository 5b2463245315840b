#pragma once

// Engines differ in scalar, axes, units and the habits of their ray casts. This shows one scene as any of them would.

#include "support/ledge_audit.hpp"
#include "support/ledge_routes.hpp"
#include "support/scene.hpp"

namespace testing {

enum class Precision { single, wide };
enum class Up { y, z };
enum class Normals { outward, inward, toward_ray };

struct Engine {
  const char* name = "";
  Precision precision = Precision::single;
  FromInside from_inside = FromInside::exit_face;
  /// Anything but outward also mixes the windings of the triangles.
  Normals normals = Normals::outward;
  double normal_length = 1;
  Up up = Up::y;
  double units_a_metre = 1;
  double yaw_degrees = 0;
  /// From the world's origin along both level axes.
  double metres_out = 0;
};

/// First each difference alone, so that a failure names its cause, and then mixtures.
inline constexpr std::array<Engine, 18> engines = {{
    {.name = "plain"},
    {.name = "double", .precision = Precision::wide},
    {.name = "zero from inside", .from_inside = FromInside::zero_distance},
    {.name = "nothing from inside", .from_inside = FromInside::nothing},
    {.name = "culls back faces", .from_inside = FromInside::next_front_face},
    {.name = "inward normals", .normals = Normals::inward},
    {.name = "normals toward the ray", .normals = Normals::toward_ray},
    {.name = "short normals", .normal_length = 1e-4},
    {.name = "Z up", .up = Up::z},
    {.name = "centimetres", .units_a_metre = 100},
    {.name = "yaw 90", .yaw_degrees = 90},
    {.name = "yaw 45", .yaw_degrees = 45},
    {.name = "yaw 197", .yaw_degrees = 197},
    {.name = "5 km out", .metres_out = 5000},
    {"mixture 1", Precision::single, FromInside::zero_distance, Normals::toward_ray, 1, Up::z, 100, 23, 5000},
    {"mixture 2", Precision::single, FromInside::exit_face, Normals::inward, 37, Up::y, 1, 301, -5000},
    {"mixture 3", Precision::wide, FromInside::next_front_face, Normals::outward, 900, Up::z, 100, 128, 5000},
    {"mixture 4", Precision::wide, FromInside::nothing, Normals::inward, 0.02, Up::z, 1, 251, 0},
}};

/// A scene as an engine holds it.
template <std::floating_point T>
class EngineScene {
 public:
  EngineScene(const Scene& scene, const Engine& engine) : scene_(scene), engine_(engine) {
    const double tilt = engine.up == Up::z ? ledgework::radians(90.0) : 0;
    turn_ = (Eigen::AngleAxisd(tilt, Vec3d::UnitX()) *
             Eigen::AngleAxisd(ledgework::radians(engine.yaw_degrees), Vec3d::UnitY()))
                .toRotationMatrix();
    turn_ = (turn_.array().abs() < 1e-15).select(0, turn_);  // so that right angles are exact
    origin_ = engine.metres_out * engine.units_a_metre * (Vec3d::Ones() - turn_.col(1));
  }

  /// The query and the answer are in the scene's own space.
  [[nodiscard]] ledgework::LedgeResultd find_ledge(Route route, const ledgework::LedgeQueryd& asked) const {
    const ledgework::LedgeQuery<T> query = {point_out(asked.feet), direction_out(asked.forward),
                                            direction_out(asked.look)};
    const auto settings =
        ledgework::LedgeSettings<T>{.up = direction_out(upward(1))}.scaled(static_cast<T>(engine_.units_a_metre));
    World<T> world;
    world.cast = [this](const ledgework::Ray<T>& ray) { return cast(ray); };
    gather(ledgework::ledge_bounds(query, settings), world.batch);
    const ledgework::LedgeResult<T> result = find_ledge_by(route, world, query, settings);
    if (!result.ledge) return {.reason = result.reason};
    return {mapped(
                *result.ledge, [this](const Vector& point) { return point_in(point); },
                [this](const Vector& direction) { return direction_in(direction); }),
            result.reason};
  }

 private:
  using Vector = ledgework::Vec3<T>;

  [[nodiscard]] Vector direction_out(const Vec3d& direction) const { return Vec3d(turn_ * direction).cast<T>(); }
  [[nodiscard]] Vector point_out(const Vec3d& point) const {
    return Vec3d(origin_ + turn_ * point * engine_.units_a_metre).cast<T>();
  }
  [[nodiscard]] Vec3d direction_in(const Vector& direction) const {
    return turn_.transpose() * direction.template cast<double>();
  }
  [[nodiscard]] Vec3d point_in(const Vector& point) const {
    return turn_.transpose() * (point.template cast<double>() - origin_) / engine_.units_a_metre;
  }

  [[nodiscard]] std::optional<ledgework::RayHit<T>> cast(const ledgework::Ray<T>& ray) const {
    const Vec3d direction = direction_in(ray.direction);
    const auto hit =
        scene_.cast({point_in(ray.origin), direction, ray.length / engine_.units_a_metre}, engine_.from_inside);
    if (!hit) return std::nullopt;
    const bool flip = engine_.normals == Normals::inward ||
                      (engine_.normals == Normals::toward_ray && hit->normal.dot(direction) > 0);
    return ledgework::RayHit<T>{static_cast<T>(hit->distance * engine_.units_a_metre),
                                direction_out(hit->normal * (flip ? -1 : 1) * engine_.normal_length), hit->surface};
  }

  void gather(const ledgework::Bounds<T>& region, ledgework::TriangleBatch<T>& batch) const {
    batch.reset(region);
    bool flip = false;
    for (const Solid& solid : scene_.solids()) {
      for (const auto& [a, b, c] : solid.triangles) {
        flip = !flip && engine_.normals != Normals::outward;
        batch.add(point_out(a), point_out(flip ? c : b), point_out(flip ? b : c), solid.surface);
      }
    }
  }

  const Scene& scene_;
  Engine engine_;
  Eigen::Matrix3d turn_;
  Vec3d origin_;
};

/// Asks at the default settings, through one route of one engine.
[[nodiscard]] inline ledgework::LedgeResultd find_ledge_in(const Scene& scene, const Engine& engine, Route route,
                                                           const ledgework::LedgeQueryd& query) {
  return engine.precision == Precision::single ? EngineScene<float>(scene, engine).find_ledge(route, query)
                                               : EngineScene<double>(scene, engine).find_ledge(route, query);
}

}  // namespace testing
