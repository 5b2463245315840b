#pragma once

// What a host tells a companion in each update. All places and directions are in world space.

#include <ledgework/life/intent.hpp>

#include <optional>
#include <span>

namespace ledgework {

/// An enemy who is in the fight.
struct Threat {
  /// No two threats have the same.
  ActorId id = 0;
  /// Where it sees and shoots from.
  Vec3f eye = Vec3f(0, 0, 0);
  /// Zero unless it is aiming.
  Vec3f aim = Vec3f(0, 0, 0);
  /// Picks the line that warns of it.
  Name kind = {};
};

/// From the muzzle to where it stopped.
struct Gunshot {
  Vec3f from = Vec3f(0, 0, 0);
  Vec3f to = Vec3f(0, 0, 0);
};

struct CompanionSense {
  Actor self = {};
  Actor player = {};
  /// The camera's direction. Zero means the player's facing.
  Vec3f look = Vec3f(0, 0, 0);
  /// Of the player's weapon. Zero while it is lowered.
  Vec3f aim = Vec3f(0, 0, 0);
  /// Where the player should go next.
  std::optional<Vec3f> goal = {};
  /// She heeds the 16 that are nearest to her.
  std::span<const Threat> threats = {};
  /// Anybody's, since the last update.
  std::span<const Gunshot> shots = {};
  /// Places for her feet that a designer has marked as cover. She also finds her own.
  std::span<const Vec3f> cover = {};
  /// Something else, such as smart terrain, is moving her.
  bool busy = false;
};

enum class CompanionMode : std::uint8_t {
  waiting,       ///< standing, in peace
  leading,       ///< on her way to a place ahead of the player
  busy,          ///< left to whatever set `CompanionSense::busy`
  dodging,       ///< getting out of the player's line of fire
  taking_cover,  ///< on her way to the safest place that she found
  hiding,        ///< down, where no threat sees her
  exposed,       ///< down in the open, for want of anything better
};

}  // namespace ledgework
