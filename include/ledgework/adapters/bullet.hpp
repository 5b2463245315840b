#pragma once

#include <ledgework/adapters/detail/bullet_shapes.hpp>
#include <ledgework/core/detail/vectors.hpp>
#include <ledgework/trace/capsule_queries.hpp>
#include <ledgework/trace/host.hpp>
#include <ledgework/trace/triangle_batch.hpp>

#include <BulletCollision/CollisionDispatch/btCollisionWorld.h>
#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>

#include <functional>
#include <utility>

namespace ledgework {

/// Which objects a `BulletHost` sees, and as what. It never sees those without contact response, such as triggers.
struct BulletFilter {
  /// The player's own body.
  const btCollisionObject* self = nullptr;
  /// The query's collision group and mask, as in Bullet's own callbacks.
  int group = btBroadphaseProxy::DefaultFilter;
  int mask = btBroadphaseProxy::AllFilter;
  /// An object's surface, or nothing to pass through it. Without this everything is climbable, a static object is
  /// body 0, and any other has the id of its broadphase handle.
  std::function<std::optional<Surface>(const btCollisionObject&)> surface = {};
};

/// Answers rays, gathers, and capsule overlaps and sweeps from a Bullet world, in `btScalar`.
///
/// All four see the same surface: a shape as it was given, with sharp edges and no collision margin. Objects are found
/// through the broadphase, so one that is moved outside a simulation step needs `updateSingleAabb`. The host keeps
/// scratch memory: use one for each thread, and keep it from frame to frame. The world must outlive it.
class BulletHost {
 public:
  explicit BulletHost(btCollisionWorld& world, BulletFilter filter = {}) : world_(&world), filter_(std::move(filter)) {}

  /// The nearest hit; at distance 0 from inside a convex shape. The normal is unit, and points out of a convex shape
  /// or follows a mesh's winding.
  [[nodiscard]] std::optional<RayHit<btScalar>> operator()(const Ray<btScalar>& ray) {
    const Vec3<btScalar> end = ray.origin + ray.direction * ray.length;
    if (!detail::is_finite(end) || ray.length <= 0 || end == ray.origin) return std::nullopt;
    RayWalk walk(*this, ray, end);
    world_->getBroadphase()->rayTest(detail::to_bullet(ray.origin), detail::to_bullet(end), walk);
    return walk.nearest;
  }

  /// Resets the batch to the region and fills it.
  void gather(const Bounds<btScalar>& region, TriangleBatch<btScalar>& batch) {
    batch.reset(region);
    for_each_object(region, [&](const btCollisionObject& object, const Surface& surface) {
      add_parts(object, surface, region, batch);
    });
  }

  /// Adds one object's triangles to a batch, as after `remove_body` for a body that has moved.
  void add_object(const btCollisionObject& object, TriangleBatch<btScalar>& batch) {
    if (!detail::is_finite(batch.region().lower) || !detail::is_finite(batch.region().upper)) return;
    if (const std::optional<Surface> surface = surface_of(object)) add_parts(object, *surface, batch.region(), batch);
  }

  /// Whether the capsule touches any surface or lies inside a convex shape.
  [[nodiscard]] bool overlaps(const Capsule<btScalar>& capsule) {
    gather(swept_bounds(capsule, Vec3<btScalar>::Zero()), scratch_);
    return ledgework::overlaps(scratch_, capsule) || is_buried(capsule.a);
  }

  /// How far the capsule moves before it touches anything; 0 if it overlaps at the start.
  [[nodiscard]] std::optional<btScalar> sweep(const Capsule<btScalar>& capsule, const Vec3<btScalar>& direction,
                                              btScalar length) {
    if (is_buried(capsule.a)) return btScalar(0);
    gather(swept_bounds(capsule, direction * length), scratch_);
    return ledgework::sweep(scratch_, capsule, direction, length);
  }

 private:
  /// Receives the objects whose boxes a ray crosses.
  struct RayWalk final : btBroadphaseRayCallback {
    RayWalk(BulletHost& owner, const Ray<btScalar>& whole, const Vec3<btScalar>& end)
        : host(owner), ray(whole), region{whole.origin.cwiseMin(end), whole.origin.cwiseMax(end)} {
      for (int axis = 0; axis < 3; ++axis) {
        const btScalar rate = ray.direction[axis];
        m_rayDirectionInverse[axis] = std::abs(rate) * BT_LARGE_FLOAT < 1 ? BT_LARGE_FLOAT : 1 / rate;
        m_signs[axis] = m_rayDirectionInverse[axis] < 0 ? 1 : 0;
      }
      m_lambda_max = ray.length;
    }

    bool process(const btBroadphaseProxy* proxy) override {
      const btCollisionObject& object = *static_cast<const btCollisionObject*>(proxy->m_clientObject);
      const std::optional<Surface> surface = host.surface_of(object);
      if (!surface) return true;
      const auto keep = [&](const std::optional<detail::Polytope::Entry>& entry) {
        if (!entry) return;
        ray.length = entry->distance;
        nearest = {entry->distance, detail::unit_or<btScalar>(detail::from_bullet(entry->normal), -ray.direction),
                   *surface};
      };
      const btVector3 origin = detail::to_bullet(ray.origin);
      const btVector3 direction = detail::to_bullet(ray.direction);
      host.for_each_part(
          object, region, [&](const detail::PlacedPolytope& part) { keep(part.enter(origin, direction, ray.length)); },
          [&](const btConcaveShape& mesh, const btTransform& pose) { keep(hit_mesh(object, mesh, pose, ray)); });
      return true;
    }

    BulletHost& host;
    /// Cut short at the nearest hit so far.
    Ray<btScalar> ray;
    Bounds<btScalar> region;
    std::optional<RayHit<btScalar>> nearest;
  };

  [[nodiscard]] static std::optional<detail::Polytope::Entry> hit_mesh(const btCollisionObject& object,
                                                                       const btConcaveShape& mesh,
                                                                       const btTransform& pose,
                                                                       const Ray<btScalar>& ray) {
    const btVector3 from = detail::to_bullet(ray.origin);
    const btVector3 to = detail::to_bullet(ray.origin + ray.direction * ray.length);
    if (from == to) return std::nullopt;
    btCollisionWorld::ClosestRayResultCallback result(from, to);
    // The plain route over a height field reads the same triangles as a gather does.
    result.m_flags =
        btTriangleRaycastCallback::kF_KeepUnflippedNormal | btTriangleRaycastCallback::kF_DisableHeightfieldAccelerator;
    btCollisionWorld::rayTestSingle(btTransform(btMatrix3x3::getIdentity(), from),
                                    btTransform(btMatrix3x3::getIdentity(), to),
                                    const_cast<btCollisionObject*>(&object), &mesh, pose, result);
    if (!result.hasHit()) return std::nullopt;
    return detail::Polytope::Entry{result.m_closestHitFraction * ray.length, result.m_hitNormalWorld};
  }

  /// Receives a mesh's triangles in its own space.
  struct TriangleSink final : btTriangleCallback {
    TriangleSink(TriangleBatch<btScalar>& target, const btTransform& placed, const Surface& shared)
        : batch(target), pose(placed), surface(shared) {}

    void add(const btVector3& a, const btVector3& b, const btVector3& c) const {
      batch.add(detail::from_bullet(pose(a)), detail::from_bullet(pose(b)), detail::from_bullet(pose(c)), surface);
    }
    void processTriangle(btVector3* corners, int /*part*/, int /*index*/) override {
      add(corners[0], corners[1], corners[2]);
    }

    TriangleBatch<btScalar>& batch;
    const btTransform& pose;
    const Surface& surface;
  };

  void add_parts(const btCollisionObject& object, const Surface& surface, const Bounds<btScalar>& region,
                 TriangleBatch<btScalar>& batch) {
    for_each_part(
        object, region,
        [&](const detail::PlacedPolytope& part) {
          const TriangleSink sink(batch, part.pose, surface);
          for (const auto& [a, b, c] : part.polytope.triangles())
            sink.add(a * part.scale, b * part.scale, c * part.scale);
        },
        [&](const btConcaveShape& mesh, const btTransform& pose) {
          TriangleSink sink(batch, pose, surface);
          const btDbvtVolume box = detail::local_box(region, pose);
          mesh.processAllTriangles(&sink, box.Mins(), box.Maxs());
        });
  }

  [[nodiscard]] bool is_buried(const Vec3<btScalar>& point) {
    bool buried = false;
    const Bounds<btScalar> region{point, point};
    const auto test = [&](const detail::PlacedPolytope& part) {
      buried = buried || part.enter(detail::to_bullet(point), btVector3(0, 1, 0), 0).has_value();
    };
    for_each_object(region, [&](const btCollisionObject& object, const Surface&) {
      for_each_part(object, region, test, [](const btConcaveShape&, const btTransform&) {});
    });
    return buried;
  }

  [[nodiscard]] static Bounds<btScalar> swept_bounds(const Capsule<btScalar>& capsule, const Vec3<btScalar>& move) {
    const Vec3<btScalar> lower = capsule.a.cwiseMin(capsule.b);
    const Vec3<btScalar> upper = capsule.a.cwiseMax(capsule.b);
    // A little over the radius, so that rounding never puts the capsule outside the batch's region.
    const btScalar margin = capsule.radius * btScalar(1.05);
    return Bounds<btScalar>{lower.cwiseMin(lower + move), upper.cwiseMax(upper + move)}.grown(margin);
  }

  [[nodiscard]] std::optional<Surface> surface_of(const btCollisionObject& object) const {
    const btBroadphaseProxy* proxy = object.getBroadphaseHandle();
    if (&object == filter_.self || proxy == nullptr || !object.hasContactResponse()) return std::nullopt;
    if ((proxy->m_collisionFilterGroup & filter_.mask) == 0) return std::nullopt;
    if ((proxy->m_collisionFilterMask & filter_.group) == 0) return std::nullopt;
    if (filter_.surface) return filter_.surface(object);
    const bool fixed = object.isStaticObject() && !object.isKinematicObject();
    return Surface{.body = fixed ? 0 : static_cast<std::uint64_t>(proxy->getUid())};
  }

  template <std::invocable<const btCollisionObject&, const Surface&> Visit>
  void for_each_object(const Bounds<btScalar>& region, const Visit& visit) {
    struct Walk final : btBroadphaseAabbCallback {
      Walk(const BulletHost& owner, const Visit& callback) : host(owner), on_object(callback) {}
      bool process(const btBroadphaseProxy* proxy) override {
        const btCollisionObject& object = *static_cast<const btCollisionObject*>(proxy->m_clientObject);
        if (const std::optional<Surface> surface = host.surface_of(object)) on_object(object, *surface);
        return true;
      }
      const BulletHost& host;
      const Visit& on_object;
    } walk(*this, visit);
    if (!detail::is_finite(region.lower) || !detail::is_finite(region.upper)) return;
    world_->getBroadphase()->aabbTest(detail::to_bullet(region.lower), detail::to_bullet(region.upper), walk);
  }

  template <std::invocable<const detail::PlacedPolytope&> OnPolytope,
            std::invocable<const btConcaveShape&, const btTransform&> OnMesh>
  void for_each_part(const btCollisionObject& object, const Bounds<btScalar>& region, OnPolytope on_polytope,
                     OnMesh on_mesh) {
    const detail::PartVisitor<OnPolytope, OnMesh> visitor{polytopes_, region, on_polytope, on_mesh};
    visitor.visit(*object.getCollisionShape(), object.getWorldTransform());
  }

  btCollisionWorld* world_;
  BulletFilter filter_;
  detail::PolytopeCache polytopes_;
  TriangleBatch<btScalar> scratch_;
};

}  // namespace ledgework
