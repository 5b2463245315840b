#pragma once

// A character made in code, so that every example runs with no data. To pose it, see stance.hpp.

#include <ledgework/io/rig.hpp>

namespace support {

/// Moved along +Z at these speeds, in metres a second, its planted feet stand still.
inline constexpr float mannequin_walk_speed = 1.4F;
inline constexpr float mannequin_run_speed = 3.5F;

/// 1.8 m tall, +Y up, facing +Z with its left at +X. At rest it is in a T-pose, palms down, and no joint is rotated.
/// Under `root`, which is on the ground, there is a joint for every humanoid role, named as the role is.
[[nodiscard]] ledgework::Skeleton make_mannequin_skeleton();

/// That skeleton with rigid meshes and clips. The loops "idle", "walk", "run", "breathe", "carry" (a box 0.4 m wide),
/// "rifle_aim" and "rifle_low" stay in place. "sword_slash" swings the right hand and ends as it began.
[[nodiscard]] ledgework::Rig make_mannequin();

}  // namespace support
