#pragma once

#include "support/world.hpp"

namespace support {

struct ControllerSettings {
  float radius = 0.3F;
  /// Downward, in metres a second squared.
  float gravity = 9.81F;
  /// Steeper ground, in radians, is slid down.
  float max_slope = ledgework::radians(46.0F);
  /// A walking body stays on ground that falls away by this much in one step.
  float snap = 0.12F;
  /// Fastest fall.
  float terminal_speed = 55;
};

/// A kinematic upright capsule, with +Y up: the host's side of `ledgework::CharacterBody`. A plain value.
/// It takes no step that is higher than its round foot rolls over, and never jumps by itself.
class Controller {
 public:
  /// Of the lowest point of the capsule.
  [[nodiscard]] const ledgework::Vec3f& feet() const { return feet_; }
  /// In the world, so with that of the mover which it stands on.
  [[nodiscard]] ledgework::Vec3f velocity() const { return velocity_ + ride_; }
  [[nodiscard]] const std::optional<ledgework::Ground>& ground() const { return ground_; }
  [[nodiscard]] float height() const { return height_; }
  [[nodiscard]] bool suspended() const { return suspended_; }
  void set_feet(const ledgework::Vec3f& feet) { feet_ = feet; }
  void set_velocity(const ledgework::Vec3f& velocity);
  void set_height(float height) { height_ = height; }
  /// While gravity is suspended the body stays where it is put.
  void suspend_gravity(bool suspended) { suspended_ = suspended; }

  /// Sets the level velocity at once, relative to the ground if there is any.
  void walk(const ledgework::Vec3f& velocity);
  /// After the world's time has advanced by `dt`: rides the mover under the feet, and gives way to the others.
  /// Returns the radians about up by which the ground turned. `batch` is scratch.
  float follow(const World& world, const ControllerSettings& settings, ledgework::TriangleBatchf& batch, float dt);
  /// Falls, moves and slides along what it meets. With a `dt` of zero it only feels for the ground.
  void step(const World& world, const ControllerSettings& settings, ledgework::TriangleBatchf& batch, float dt);

 private:
  void leave_ground();
  void stand_on(const World& world, const ledgework::Ground& ground);

  ledgework::Vec3f feet_ = ledgework::Vec3f(0, 0, 0);
  /// Relative to the ground, whose own velocity under the feet is `ride_`.
  ledgework::Vec3f velocity_ = ledgework::Vec3f(0, 0, 0);
  ledgework::Vec3f ride_ = ledgework::Vec3f(0, 0, 0);
  float height_ = 1.8F;
  bool suspended_ = false;
  std::optional<ledgework::Ground> ground_;
  /// Where the ground's body was when it was last stood on.
  ledgework::Transformf ground_pose_;
};

static_assert(ledgework::CharacterBody<Controller>);

}  // namespace support
