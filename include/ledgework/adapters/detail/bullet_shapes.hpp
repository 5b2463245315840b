#pragma once

// Takes Bullet's shapes apart into the two kinds that queries know: polytopes and triangle meshes.

#include <ledgework/adapters/detail/bullet_polytope.hpp>
#include <ledgework/trace/shapes.hpp>

#include <BulletCollision/BroadphaseCollision/btDbvt.h>
#include <BulletCollision/CollisionShapes/btCompoundShape.h>
#include <BulletCollision/CollisionShapes/btConcaveShape.h>
#include <BulletCollision/CollisionShapes/btUniformScalingShape.h>

namespace ledgework::detail {

[[nodiscard]] inline btVector3 to_bullet(const Vec3<btScalar>& v) { return {v.x(), v.y(), v.z()}; }
[[nodiscard]] inline Vec3<btScalar> from_bullet(const btVector3& v) { return {v.x(), v.y(), v.z()}; }

/// A box around a world-space region, in the space of a shape at `pose`.
[[nodiscard]] inline btDbvtVolume local_box(const Bounds<btScalar>& region, const btTransform& pose) {
  btVector3 lower(0, 0, 0);
  btVector3 upper(0, 0, 0);
  btTransformAabb(to_bullet(region.lower), to_bullet(region.upper), 0, pose.inverse(), lower, upper);
  return btDbvtVolume::FromMM(lower, upper);
}

/// A polytope that is scaled along its own axes, then posed in the world.
struct PlacedPolytope {
  const Polytope& polytope;
  const btTransform& pose;
  btVector3 scale;

  /// Takes and gives world space. The normal has any length.
  [[nodiscard]] std::optional<Polytope::Entry> enter(const btVector3& origin, const btVector3& direction,
                                                     btScalar length) const {
    // A box may have no thickness.
    constexpr btScalar thinnest = btScalar(1e-6);
    btVector3 size = scale;
    size.setMax(btVector3(thinnest, thinnest, thinnest));
    auto entry = polytope.enter(pose.invXform(origin) / size, (direction * pose.getBasis()) / size, length);
    if (entry) entry->normal = entry->distance > 0 ? pose.getBasis() * (entry->normal / size) : -direction;
    return entry;
  }
};

/// Calls `on_polytope(PlacedPolytope)` or `on_mesh(btConcaveShape, pose)` for each part of a shape near a region.
template <std::invocable<const PlacedPolytope&> OnPolytope,
          std::invocable<const btConcaveShape&, const btTransform&> OnMesh>
struct PartVisitor {
  PolytopeCache& cache;
  const Bounds<btScalar>& region;
  OnPolytope& on_polytope;
  OnMesh& on_mesh;

  void visit(const btCollisionShape& shape, const btTransform& pose, btScalar scale = 1) const {
    if (shape.isCompound()) {
      visit_children(static_cast<const btCompoundShape&>(shape), pose);
    } else if (shape.getShapeType() == UNIFORM_SCALING_SHAPE_PROXYTYPE) {
      const auto& scaled = static_cast<const btUniformScalingShape&>(shape);
      visit(*scaled.getChildShape(), pose, scale * scaled.getUniformScalingFactor());
    } else if (shape.getShapeType() == BOX_SHAPE_PROXYTYPE) {
      on_polytope({cache.cube(), pose, static_cast<const btBoxShape&>(shape).getHalfExtentsWithMargin() * scale});
    } else if (shape.isConvex()) {
      on_polytope({cache.of(static_cast<const btConvexShape&>(shape)), pose, btVector3(scale, scale, scale)});
    } else if (shape.isConcave()) {
      on_mesh(static_cast<const btConcaveShape&>(shape), pose);
    }
  }

 private:
  void visit_children(const btCompoundShape& compound, const btTransform& pose) const {
    if (const btDbvt* tree = compound.getDynamicAabbTree(); tree != nullptr && tree->m_root != nullptr) {
      return visit_node(*tree->m_root, local_box(region, pose), compound, pose);
    }
    for (int i = 0; i < compound.getNumChildShapes(); ++i) visit_child(compound, i, pose);
  }

  void visit_node(const btDbvtNode& node, const btDbvtVolume& box, const btCompoundShape& compound,
                  const btTransform& pose) const {
    if (!Intersect(node.volume, box)) return;
    if (node.isleaf()) return visit_child(compound, node.dataAsInt, pose);
    for (const btDbvtNode* child : node.childs) visit_node(*child, box, compound, pose);
  }

  void visit_child(const btCompoundShape& compound, int child, const btTransform& pose) const {
    visit(*compound.getChildShape(child), pose * compound.getChildTransform(child));
  }
};

}  // namespace ledgework::detail
