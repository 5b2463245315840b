#pragma once

// How the mannequin walks and runs. Each loop stays in place and starts as the left foot lands.

#include "support/stance.hpp"

namespace support {

/// An arm that hangs from the chest, swung forward and bent at the elbow, in radians. `side` is 1 for the left.
[[nodiscard]] HandPlace hanging_arm(const Stance& stance, float side, float swing, float bend, float grip = 0.25F);

[[nodiscard]] ledgework::Clip make_walk_clip(const ledgework::Skeleton& skeleton);

/// `stride` is the metres covered in one loop, which is two steps. The default suits `mannequin_run_speed`.
[[nodiscard]] ledgework::Clip make_run_clip(const ledgework::Skeleton& skeleton, const std::string& name,
                                            float stride = 2.45F);

}  // namespace support
