#pragma once

#include "support/world.hpp"

namespace play {

/// A playground in a Bullet collision world: a static mesh, and a kinematic one for each mover.
[[nodiscard]] std::unique_ptr<support::World> make_bullet_world(support::Playground playground);

}  // namespace play
