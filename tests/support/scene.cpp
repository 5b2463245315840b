#include "support/scene.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace testing {
namespace {

using ledgework::RayHitd;

/// A point this near to a plane lies on it.
constexpr double flatness = 1e-9;

/// Adds the face that lies in the plane, if the plane bounds all the points and is new.
void add_face(Solid& solid, const Solid::Plane& plane, std::span<const Vec3d> points) {
  std::vector<Vec3d> corners;
  Vec3d centre = Vec3d::Zero();
  for (const Vec3d& point : points) {
    const double over = plane.normal.dot(point) - plane.offset;
    if (over > flatness) return;
    if (over > -flatness) corners.push_back(point);
  }
  for (const Solid::Plane& known : solid.planes) {
    if ((known.normal - plane.normal).norm() < 1e-6) return;
  }
  for (const Vec3d& corner : corners) centre += corner / static_cast<double>(corners.size());
  const Vec3d spoke = corners.front() - centre;
  const auto angle = [&](const Vec3d& corner) {
    return std::atan2(spoke.cross(corner - centre).dot(plane.normal), spoke.dot(corner - centre));
  };
  std::sort(corners.begin(), corners.end(), [&](const Vec3d& a, const Vec3d& b) { return angle(a) < angle(b); });
  for (std::size_t i = 2; i < corners.size(); ++i) solid.triangles.push_back({corners[0], corners[i - 1], corners[i]});
  solid.planes.push_back(plane);
}

std::array<Vec3d, 8> corners_of(const Vec3d& lower, const Vec3d& upper) {
  std::array<Vec3d, 8> corners;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    corners[i] = {(i & 1 ? upper : lower).x(), (i & 2 ? upper : lower).y(), (i & 4 ? upper : lower).z()};
  }
  return corners;
}

struct Passage {
  RayHitd entry = {std::numeric_limits<double>::lowest()};
  RayHitd exit = {std::numeric_limits<double>::max()};
};

/// Where the ray's line enters and leaves the solid, unless that is all behind the origin.
std::optional<Passage> passage_through(const Solid& solid, const ledgework::Rayd& ray) {
  Passage passage;
  for (const Solid::Plane& plane : solid.planes) {
    const double over = plane.normal.dot(ray.origin) - plane.offset;
    const double rate = plane.normal.dot(ray.direction);
    if (over > 0 && rate >= 0) return std::nullopt;
    if (rate == 0) continue;
    const double distance = -over / rate;
    if (rate < 0 && distance > passage.entry.distance) passage.entry = {distance, plane.normal, solid.surface};
    if (rate > 0 && distance < passage.exit.distance) passage.exit = {distance, plane.normal, solid.surface};
    if (passage.entry.distance > passage.exit.distance) return std::nullopt;
  }
  return passage;
}

}  // namespace

Scene::Scene() { box({-8, -1, -8}, {8, 0, 8}); }

Scene& Scene::hull(std::span<const Vec3d> points, ledgework::Surface surface) {
  Solid& solid = solids_.emplace_back();
  solid.surface = surface;
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      for (std::size_t k = 0; k < j; ++k) {
        const Vec3d across = (points[j] - points[i]).cross(points[k] - points[i]);
        if (across.norm() < flatness) continue;
        const Vec3d normal = across.normalized();
        add_face(solid, {normal, normal.dot(points[i])}, points);
        add_face(solid, {-normal, -normal.dot(points[i])}, points);
      }
    }
  }
  return *this;
}

Scene& Scene::box(const Vec3d& lower, const Vec3d& upper, ledgework::Surface surface) {
  return hull(corners_of(lower, upper), surface);
}

Scene& Scene::turned_box(const Vec3d& centre, const Vec3d& size, const ledgework::Quatd& turn) {
  std::array<Vec3d, 8> corners = corners_of(-size / 2, size / 2);
  for (Vec3d& corner : corners) corner = centre + turn * corner;
  return hull(corners);
}

Scene& Scene::prism(const std::vector<std::array<double, 2>>& outline) {
  std::vector<Vec3d> points;
  for (const auto& [z, y] : outline) {
    points.emplace_back(-2, y, z);
    points.emplace_back(2, y, z);
  }
  return hull(points);
}

support::Level Scene::level() const {
  support::Level level;
  for (const Solid& solid : solids_) {
    for (const auto& triangle : solid.triangles) {
      const auto first = static_cast<std::uint32_t>(level.vertices.size());
      for (const Vec3d& corner : triangle) level.vertices.emplace_back(corner.cast<float>());
      level.triangles.push_back({first, first + 1, first + 2});
    }
  }
  return level;
}

std::optional<RayHitd> Scene::cast(const ledgework::Rayd& ray, FromInside from_inside) const {
  std::optional<RayHitd> nearest;
  for (const Solid& solid : solids_) {
    const auto passage = passage_through(solid, ray);
    if (!passage) continue;
    const bool inside = passage->entry.distance < 0;
    if (inside && from_inside == FromInside::zero_distance) return RayHitd{0, -ray.direction, solid.surface};
    if (inside && from_inside == FromInside::nothing) return std::nullopt;
    if (inside && from_inside == FromInside::next_front_face) continue;
    const RayHitd& hit = inside ? passage->exit : passage->entry;
    if (hit.distance <= (nearest ? nearest->distance : ray.length)) nearest = hit;
  }
  return nearest;
}

}  // namespace testing
