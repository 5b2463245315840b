#pragma once

#include "support/level.hpp"

#include <ledgework/adapters/bullet.hpp>

#include <btBulletCollisionCommon.h>

#include <memory>
#include <utility>
#include <vector>

namespace testing {

/// A Bullet world that owns what is put in it. Include it only under LEDGEWORK_HAS_BULLET.
class BulletLevel {
 public:
  BulletLevel() = default;
  /// Starts with a copy of the level as one static mesh.
  explicit BulletLevel(const support::Level& level) {
    if (!level.triangles.empty()) place(mesh(level));
  }

  template <std::derived_from<btCollisionShape> Shape, class... Args>
  Shape& shape(Args&&... args) {
    shapes_.push_back(std::make_unique<Shape>(std::forward<Args>(args)...));
    return static_cast<Shape&>(*shapes_.back());
  }

  btBvhTriangleMeshShape& mesh(const support::Level& level) {
    btTriangleMesh& triangles = *meshes_.emplace_back(std::make_unique<btTriangleMesh>());
    const auto vertex = [&](std::uint32_t i) { return ledgework::detail::to_bullet(level.vertices[i]); };
    for (const auto& [a, b, c] : level.triangles) triangles.addTriangle(vertex(a), vertex(b), vertex(c));
    return shape<btBvhTriangleMeshShape>(&triangles, true);
  }

  btCollisionObject& place(btCollisionShape& placed, const btTransform& pose = btTransform::getIdentity()) {
    btCollisionObject& object = *objects_.emplace_back(std::make_unique<btCollisionObject>());
    object.setCollisionShape(&placed);
    object.setWorldTransform(pose);
    world_.addCollisionObject(&object);
    return object;
  }

  [[nodiscard]] ledgework::BulletHost& host() { return host_; }
  /// For timing Bullet itself.
  [[nodiscard]] btCollisionWorld& world() { return world_; }

 private:
  std::vector<std::unique_ptr<btTriangleMesh>> meshes_;
  std::vector<std::unique_ptr<btCollisionShape>> shapes_;
  std::vector<std::unique_ptr<btCollisionObject>> objects_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broadphase_;
  btCollisionWorld world_{&dispatcher_, &broadphase_, &configuration_};
  ledgework::BulletHost host_{world_};
};

}  // namespace testing
