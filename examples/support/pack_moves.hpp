#pragma once

// Low cover and a ladder for any humanoid. Add `animations` to the graph and call `add_pack_state` on its base layer;
// then build the packs, make objects of them, and give the `PackPlayer` the setup `{objects, moves.rig}`.

#include "support/level.hpp"

#include <ledgework/anim/humanoid.hpp>
#include <ledgework/character/action_pack_player.hpp>

namespace support {

struct PackMoves {
  std::vector<ledgework::Animation> animations;
  ledgework::PackRig rig;
  /// It crouches with a hand on top until `leave`, and ends where it began.
  ledgework::PackSource cover;
  /// It climbs to the top, and ends standing there.
  ledgework::PackSource ladder;
  /// The rig's size over the mannequin's. The clips are made for cover 0.9 high and rungs 0.3 apart, times this.
  float scale = 1;
};

/// Made on the mannequin and retargeted. Throws with the cause if they cannot be. Arms with no hand joint are not
/// fitted.
[[nodiscard]] PackMoves make_pack_moves(const ledgework::Skeleton& skeleton, const ledgework::Humanoid& roles);

/// Throws with the cause if it cannot be built.
[[nodiscard]] ledgework::ActionPack build_pack(const ledgework::Graph& graph, const PackMoves& moves,
                                               const ledgework::PackSource& source);

// The origin of each object is on the ground, in the middle of its face. The character comes from its -Z.

[[nodiscard]] ledgework::PackObject make_cover(ledgework::Name name, const ledgework::ActionPack& pack,
                                               const ledgework::Transformf& placement, float height);

/// Six rungs or more. The last is level with the floor at the top.
[[nodiscard]] ledgework::PackObject make_ladder(ledgework::Name name, const ledgework::ActionPack& pack,
                                                const ledgework::Transformf& placement, int rungs, float spacing);

/// In the world, as the object is placed now. `scale` is that of the moves.
[[nodiscard]] Level cover_mesh(const ledgework::PackObject& cover, float scale = 1);
/// With the block that it leads on to.
[[nodiscard]] Level ladder_mesh(const ledgework::PackObject& ladder, float scale = 1);

}  // namespace support
