#pragma once

// The inside of a `FightBody`, which its figures read.

#include "support/fight_clips.hpp"
#include "support/fight_figure.hpp"
#include "support/physique.hpp"

#include <ledgework/ik/feet.hpp>
#include <ledgework/melee/fighter_animation.hpp>

namespace support {

struct FightBody::Parts {
  Parts(const std::string& name, ledgework::Rig rig, float height);

  [[nodiscard]] const ledgework::Clip& clip(std::string_view name) const;
  [[nodiscard]] const ledgework::AttackShape& shape(std::string_view name) const;

  Physique physique;
  /// The length in model space of a metre of the mannequin, were it as tall as this body.
  float metre = 1;
  std::vector<ledgework::Animation> animations;
  /// Those that strike, and then those that are struck.
  std::vector<ledgework::StrikeSource> shapes;
  /// Where a weapon's grip and tip are while it is stowed.
  ledgework::AttackShape sheath;
  std::optional<ledgework::FighterRig> fighter;
  ledgework::FighterAnimationSetup setup;
  std::array<ledgework::Legf, 2> legs;
  std::array<ledgework::JointMask, 2> leg_masks;
  ledgework::JointMask arms;
  ledgework::JointMask weapon_arm;
  /// How high the hips are on guard, in model space.
  float hips_height = 0;
};

}  // namespace support
