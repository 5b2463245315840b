#pragma once

#include <ledgework/adapters/detail/detour_spot.hpp>
#include <ledgework/core/detail/hash.hpp>
#include <ledgework/life/intent.hpp>

namespace ledgework::detail {

/// What `DetourCrowd` knows of one of Detour's agents, along the mesh's axes.
struct DetourWalker {
  enum class Leg : std::uint8_t { standing, steered, to_goal, to_kerb, waiting, over };
  static constexpr std::size_t none = ~std::size_t{0};

  ActorId id = 0;
  int agent = 0;
  Leg leg = Leg::standing;
  bool heeds_lights = true;
  DetourSpot goal = {};
  float speed = 0;
  /// Now and a step ago.
  Vec3f feet = Vec3f(0, 0, 0);
  Vec3f feet_before = Vec3f(0, 0, 0);
  Vec3f facing = Vec3f(0, 0, 1);
  Vec3f facing_before = Vec3f(0, 0, 1);
  /// To turn to when it stands, or zero.
  Vec3f last_facing = Vec3f(0, 0, 0);
  /// The end of this leg.
  Vec3f target = Vec3f(0, 0, 0);
  /// Where it last made headway, and how many seconds ago.
  Vec3f mark = Vec3f(0, 0, 0);
  float stalled = 0;
  /// The crossing that it is at, from which side, and the last that it took on the way to this goal.
  std::size_t crossing = none;
  float side = 1;
  std::size_t crossed = none;

  /// A number from 0 to 1 that is this walker's own.
  [[nodiscard]] float habit(std::uint64_t which) const { return share_of_hash(hashed(id, which)); }
};

}  // namespace ledgework::detail
