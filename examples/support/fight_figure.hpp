#pragma once

// The body that is drawn for a fighter. The world has +Y up and is in metres.

#include "support/canvas.hpp"

#include <ledgework/anim/humanoid.hpp>
#include <ledgework/anim/model_pose.hpp>
#include <ledgework/io/rig.hpp>
#include <ledgework/melee/fighter_rig.hpp>
#include <ledgework/melee/fighter_types.hpp>
#include <ledgework/trace/ray.hpp>

#include <functional>
#include <memory>

namespace support {

/// A rig with the mannequin's fight clips and shapes. Copies share one asset.
class FightBody {
 public:
  /// The mannequin, `height` tall. `name` is for `Fighter::rig`.
  explicit FightBody(const std::string& name = "mannequin", float height = 1.8F);
  /// Any humanoid, whatever its units and axes. Throws with the cause if it is no humanoid.
  FightBody(const std::string& name, ledgework::Rig rig, float height = 1.8F);

  [[nodiscard]] const ledgework::Rig& rig() const;
  [[nodiscard]] const ledgework::FighterRig& fighter_rig() const;
  /// In the rig's model space, in the order of `mannequin_fight_clips`.
  [[nodiscard]] std::span<const ledgework::Animation> animations() const;
  /// For `Fighter::placement`, with the scale that makes it its height.
  [[nodiscard]] ledgework::Transformf placed(const ledgework::Vec3f& feet, const ledgework::Vec3f& forward) const;

 private:
  friend class FightFigure;
  struct Parts;
  std::shared_ptr<const Parts> parts_;
};

/// One fighter's pose: on guard or walking while it is free, and otherwise in the clip that its status names.
class FightFigure {
 public:
  using Ground = std::function<std::optional<ledgework::RayHitf>(const ledgework::Rayf&)>;

  explicit FightFigure(const FightBody& body);
  FightFigure(FightFigure&&) noexcept;
  FightFigure& operator=(FightFigure&&) noexcept;
  ~FightFigure();

  /// Call it after the fight's update. `weapon` is "sword" or "club"; with any other name the hands are empty. With a
  /// `ground` the feet are planted and a body that lies follows the slope. Returns the `Fighter::pelvis_raise`.
  float update(const ledgework::Transformf& placement, const ledgework::FighterStatus& status, ledgework::Name weapon,
               float dt, const Ground& ground = {});
  /// Forgets what it was doing, as after a teleport.
  void reset();

  [[nodiscard]] const ledgework::Rig& rig() const;
  [[nodiscard]] const ledgework::Pose& pose() const;
  [[nodiscard]] const ledgework::ModelPose& model() const;
  /// From model space to the world.
  [[nodiscard]] ledgework::Affinef placement() const;

  /// In the world: the joint of a role that the rig has, and one of `mannequin_attack_shapes` or
  /// `mannequin_hit_shapes`, which throws for another name.
  [[nodiscard]] ledgework::Vec3f place_of(ledgework::Role role) const;
  [[nodiscard]] ledgework::Capsulef shape(std::string_view name) const;

  struct WeaponPart {
    ledgework::Capsulef capsule = {};
    Colour colour = {};
  };
  /// What to draw of the weapon, in the world. It is in the hand, or at the hip while a clip needs the hand.
  [[nodiscard]] std::span<const WeaponPart> weapon() const;

  /// The body and its weapon. `colour` replaces the meshes' own.
  void draw(Canvas& canvas, std::optional<Colour> colour = {}) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace support
