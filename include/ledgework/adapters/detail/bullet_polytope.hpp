#pragma once

// Bullet finds hits on convex shapes by iteration, margin included, and has no triangles for them. Turning each into
// a polytope gives rays, gathers and capsules one exact surface.

#include <ledgework/core/detail/numbers.hpp>

#include <BulletCollision/CollisionShapes/btBoxShape.h>
#include <BulletCollision/CollisionShapes/btCylinderShape.h>
#include <LinearMath/btConvexHullComputer.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <unordered_map>
#include <vector>

namespace ledgework::detail {

/// A convex solid in its shape's own space.
class Polytope {
 public:
  struct Entry {
    btScalar distance;
    btVector3 normal;
  };

  explicit Polytope(const std::vector<btVector3>& points) {
    if (points.size() < 3) return;
    btConvexHullComputer hull;
    hull.compute(points.front().m_floats, sizeof(btVector3), static_cast<int>(points.size()), 0, 0);
    for (int face = 0; face < hull.faces.size(); ++face) add_face(hull, face, points);
  }

  /// Wound anticlockwise from outside.
  [[nodiscard]] const std::vector<std::array<btVector3, 3>>& triangles() const { return triangles_; }

  /// Where a ray first lies in the solid, in lengths of `direction`: zero if it starts there.
  [[nodiscard]] std::optional<Entry> enter(const btVector3& origin, const btVector3& direction, btScalar length) const {
    if (planes_.empty()) return std::nullopt;
    Entry entry{0, -direction};
    btScalar exit = length;
    for (const Plane& plane : planes_) {
      const btScalar height = plane.normal.dot(origin) - plane.offset;
      const btScalar rate = plane.normal.dot(direction);
      if (height > 0) {
        if (rate >= 0) return std::nullopt;
        if (height > entry.distance * -rate) entry = {height / -rate, plane.normal};
      } else if (-height < exit * rate) {
        exit = -height / rate;
      }
      if (entry.distance > exit * (1 + rounding)) return std::nullopt;
    }
    entry.distance = lesser(entry.distance, length);
    return entry;
  }

 private:
  /// Lets a ray enter and leave at one point, as it does on an edge or a flat shape.
  static constexpr btScalar rounding = btScalar(1e-5);

  struct Plane {
    btVector3 normal;
    btScalar offset;
  };

  /// The offset comes from every point, so the inexact normal of a sliver never cuts into the solid.
  void add_plane(const btVector3& direction, const std::vector<btVector3>& points) {
    if (direction.length2() <= (std::numeric_limits<btScalar>::min)()) return;
    Plane plane{direction.normalized(), -largest<btScalar>};
    for (const btVector3& point : points) plane.offset = greater(plane.offset, plane.normal.dot(point));
    planes_.push_back(plane);
  }

  void add_face(const btConvexHullComputer& hull, int face, const std::vector<btVector3>& points) {
    // The hull's own vertices are rounded to a grid.
    std::vector<btVector3> corners;
    const btConvexHullComputer::Edge* const first = &hull.edges[hull.faces[face]];
    for (const auto* edge = first; corners.empty() || edge != first; edge = edge->getNextEdgeOfFace()) {
      corners.push_back(points[static_cast<std::size_t>(hull.original_vertex_index[edge->getSourceVertex()])]);
    }
    btVector3 normal(0, 0, 0);
    for (std::size_t i = 2; i < corners.size(); ++i) {
      triangles_.push_back({corners[0], corners[i - 1], corners[i]});
      normal += (corners[i - 1] - corners[0]).cross(corners[i] - corners[0]);
    }
    add_plane(normal, points);
    if (hull.faces.size() > 2) return;
    for (std::size_t i = 0; i < corners.size(); ++i) {  // a flat shape has no faces for sides
      add_plane((corners[(i + 1) % corners.size()] - corners[i]).cross(normal), points);
    }
  }

  std::vector<std::array<btVector3, 3>> triangles_;
  std::vector<Plane> planes_;
};

/// Facets around a round shape. With 32, they lie within 1 % of its radius.
inline constexpr int round_segments = 32;

[[nodiscard]] inline std::vector<btVector3> cube_points() {
  std::vector<btVector3> points;
  for (const btScalar x : {btScalar(-1), btScalar(1)}) {
    for (const btScalar y : {btScalar(-1), btScalar(1)}) {
      for (const btScalar z : {btScalar(-1), btScalar(1)}) points.emplace_back(x, y, z);
    }
  }
  return points;
}

/// The shape's farthest point along a direction. Spheres, capsules and cylinders hold their margin within their
/// given size; any other shape's lies outside what its author gave.
[[nodiscard]] inline btVector3 farthest_point(const btConvexShape& shape, const btVector3& direction) {
  const int type = shape.getShapeType();
  if (type == SPHERE_SHAPE_PROXYTYPE || type == CAPSULE_SHAPE_PROXYTYPE || type == MULTI_SPHERE_SHAPE_PROXYTYPE) {
    return shape.localGetSupportingVertex(direction);
  }
  if (type != CYLINDER_SHAPE_PROXYTYPE) return shape.localGetSupportingVertexWithoutMargin(direction);
  const auto& cylinder = static_cast<const btCylinderShape&>(shape);
  const int axis = cylinder.getUpAxis();
  btVector3 point = direction;
  point[axis] = 0;
  point.safeNormalize();
  point *= cylinder.getRadius();
  point[axis] = std::copysign(cylinder.getHalfExtentsWithMargin()[axis], direction[axis]);
  return point;
}

/// The axis about which a round shape is turned.
[[nodiscard]] inline int axis_of(const btConvexShape& shape) {
  const btVector3 axis = shape.getAnisotropicRollingFrictionDirection();
  return axis.length2() < 2 ? axis.maxAxis() : 1;
}

[[nodiscard]] inline std::vector<btVector3> outline_points(const btConvexShape& shape) {
  std::vector<btVector3> points;
  if (shape.isPolyhedral()) {
    const auto& polyhedron = static_cast<const btPolyhedralConvexShape&>(shape);
    if (polyhedron.getNumVertices() > 0) {
      points.resize(static_cast<std::size_t>(polyhedron.getNumVertices()), btVector3(0, 0, 0));
      int index = 0;
      for (btVector3& point : points) polyhedron.getVertex(index++, point);
      return points;
    }
  }
  // Two rings lie just off the equator, to find both ends of a straight side.
  const int axis = axis_of(shape);
  constexpr btScalar step = 2 * pi<btScalar> / round_segments;
  for (const btScalar side : {btScalar(-1), btScalar(1)}) {
    for (int ring = 0; ring <= round_segments / 4; ++ring) {
      const btScalar latitude = side * greater(step * btScalar(ring), btScalar(1e-4));
      for (int segment = 0; segment < round_segments; ++segment) {
        btVector3 direction(0, 0, 0);
        direction[axis] = std::sin(latitude);
        direction[(axis + 1) % 3] = std::abs(std::cos(latitude)) * std::cos(step * btScalar(segment));
        direction[(axis + 2) % 3] = std::abs(std::cos(latitude)) * std::sin(step * btScalar(segment));
        points.push_back(farthest_point(shape, direction));
      }
    }
  }
  return points;
}

/// Remembers each convex shape's polytope by its form and not its address, so a shape may be scaled, edited or deleted.
class PolytopeCache {
 public:
  /// From -1 to 1 on each axis.
  [[nodiscard]] const Polytope& cube() const { return cube_; }

  /// Valid until the next call.
  [[nodiscard]] const Polytope& of(const btConvexShape& shape) {
    const std::uint64_t key = fingerprint(shape);
    if (const auto known = polytopes_.find(key); known != polytopes_.end()) return known->second;
    if (polytopes_.size() >= capacity) polytopes_.clear();
    return polytopes_.emplace(key, Polytope(outline_points(shape))).first->second;
  }

 private:
  /// Far more forms than are ever near one player. It bounds the memory when shapes change every frame.
  static constexpr std::size_t capacity = 1024;

  [[nodiscard]] static std::uint64_t fingerprint(const btConvexShape& shape) {
    auto hash = static_cast<std::uint64_t>(shape.getShapeType());
    const auto mix = [&hash](const btVector3& point) {
      for (int axis = 0; axis < 3; ++axis) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, &point.m_floats[axis], sizeof(btScalar));
        hash = (hash ^ bits) * 0x9e3779b97f4a7c15ULL;
        hash ^= hash >> 32U;
      }
    };
    const auto* polyhedron = shape.isPolyhedral() ? static_cast<const btPolyhedralConvexShape*>(&shape) : nullptr;
    const int vertices = polyhedron != nullptr ? polyhedron->getNumVertices() : 0;
    for (int i = 0; i < vertices; ++i) {
      btVector3 vertex(0, 0, 0);
      polyhedron->getVertex(i, vertex);
      mix(vertex);
    }
    for (int i = 0; vertices == 0 && i < 8; ++i) {
      mix(farthest_point(shape, btVector3((i & 1) != 0 ? 1 : -1, (i & 2) != 0 ? 2 : -2, (i & 4) != 0 ? 3 : -3)));
    }
    return hash;
  }

  Polytope cube_{cube_points()};
  std::unordered_map<std::uint64_t, Polytope> polytopes_;
};

}  // namespace ledgework::detail
