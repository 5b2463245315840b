#pragma once

#include "support/world.hpp"

namespace support {

/// A walled yard to fight in, with its floor at 0. Each station faces what it is named for: `brawl`, `duel`, `brute`
/// and `rescue` open ground, `wall` a wall 3 m ahead, `stairs`, `slope` (25 degrees), `cover` (1 m high),
/// `pane` (2 cm thick, beside it) and `corridor` (2.2 m wide, and roofed).
[[nodiscard]] Playground make_arena();

}  // namespace support
