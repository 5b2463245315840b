#include "bullet_world.hpp"

#include <ledgework/adapters/bullet.hpp>

#include <btBulletCollisionCommon.h>

#include <deque>

namespace play {
namespace {

btVector3 bullet_vector(const ledgework::Vec3f& vector) { return {vector.x(), vector.y(), vector.z()}; }

class BulletWorld final : public support::World {
 public:
  explicit BulletWorld(support::Playground source) : World(std::move(source)) {
    add(playground().level, 0);
    for (std::size_t i = 0; i < playground().movers.size(); ++i) add(playground().movers[i].shape, i + 1);
    place_movers();
  }

  [[nodiscard]] std::optional<ledgework::RayHitf> operator()(const ledgework::Rayf& ray) const override {
    return host_(ray);
  }
  void gather(const ledgework::Boundsf& region, ledgework::TriangleBatchf& batch) const override {
    host_.gather(region, batch);
  }
  void set_time(double time) override {
    World::set_time(time);
    place_movers();
  }

 private:
  struct Solid {
    btTriangleMesh triangles;
    std::unique_ptr<btBvhTriangleMeshShape> shape;
    btCollisionObject object;
  };

  static std::optional<ledgework::Surface> surface_of(const btCollisionObject& object) {
    return ledgework::Surface{.body = static_cast<std::uint64_t>(object.getUserIndex())};
  }

  void add(const support::Level& level, std::size_t body) {
    if (level.triangles.empty()) return;
    Solid& solid = solids_.emplace_back();
    const auto corner = [&](std::uint32_t i) { return bullet_vector(level.vertices[i]); };
    for (const auto& [a, b, c] : level.triangles) solid.triangles.addTriangle(corner(a), corner(b), corner(c));
    // A quantised tree has 21 bits for a triangle's index in some releases.
    const bool quantised = level.triangles.size() < std::size_t{1} << 21;
    solid.shape = std::make_unique<btBvhTriangleMeshShape>(&solid.triangles, quantised);
    solid.object.setCollisionShape(solid.shape.get());
    solid.object.setUserIndex(static_cast<int>(body));
    if (body != 0) solid.object.setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
    world_.addCollisionObject(&solid.object);
  }

  void place_movers() {
    for (Solid& solid : solids_) {
      const auto body = static_cast<std::size_t>(solid.object.getUserIndex());
      if (body == 0) continue;
      const ledgework::Transformf pose = support::pose_at(playground().movers[body - 1], time());
      const btQuaternion rotation(pose.rotation.x(), pose.rotation.y(), pose.rotation.z(), pose.rotation.w());
      solid.object.setWorldTransform(btTransform(rotation, bullet_vector(pose.translation)));
      world_.updateSingleAabb(&solid.object);
    }
  }

  std::deque<Solid> solids_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broadphase_;
  btCollisionWorld world_{&dispatcher_, &broadphase_, &configuration_};
  /// Queries change only its scratch memory.
  mutable ledgework::BulletHost host_{world_, {.surface = surface_of}};
};

}  // namespace

std::unique_ptr<support::World> make_bullet_world(support::Playground playground) {
  return std::make_unique<BulletWorld>(std::move(playground));
}

}  // namespace play
