#pragma once

#include "support/world.hpp"

namespace play {

/// Up to eight places, well apart, where a body has room to stand and run: the roomiest first, and of those the nearest
/// to `middle`. Empty if there is nowhere to stand.
[[nodiscard]] std::vector<support::Station> find_starts(const support::World& world, const ledgework::Vec3f& middle);

}  // namespace play
