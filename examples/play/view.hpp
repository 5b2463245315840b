#pragma once

// The player's view direction, and a camera that follows from behind.

#include "controls.hpp"
#include "picture.hpp"
#include "support/world.hpp"

namespace play {

struct Look {
  /// In radians: about +Y from +Z, and above the horizon.
  float yaw = 0;
  float pitch = 0;

  void turn(const Controls& controls);
  [[nodiscard]] Vec3f direction() const;
  /// The stick as a level vector in the world, no longer than 1.
  [[nodiscard]] Vec3f stick(const Controls& controls) const;
};

/// Trails a point smoothly, and comes nearer rather than enter a wall. A new one cuts to its subject.
class ChaseCamera {
 public:
  /// `head` must be in free space. The result's field of view is the default.
  support::Camera update(const support::World& world, const Vec3f& head, const Vec3f& look, float distance, float dt);

  /// From the eye to the point that it trails.
  [[nodiscard]] float boom() const { return boom_; }

 private:
  std::optional<Vec3f> pivot_;
  float boom_ = 0;
  ledgework::TriangleBatchf batch_;
};

}  // namespace play
