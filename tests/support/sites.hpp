#pragma once

// Seeded places to ask queries from. At each, a standing body of the default size rests on walkable ground, overlaps
// nothing and is not inside a solid. They are spread evenly by floor area.

#include "support/level.hpp"

#include <cstddef>

namespace testing {

struct Site {
  /// Lowest point of the body's capsule.
  ledgework::Vec3f feet = ledgework::Vec3f::Zero();
  /// Level and unit.
  ledgework::Vec3f forward = ledgework::Vec3f::UnitZ();
};

/// Sites that face, at any angle, something higher than a step within 1.2 m. A level short of them gives fewer.
[[nodiscard]] std::vector<Site> obstacle_sites(const support::Level& level, std::size_t count, std::uint32_t seed = 1);

/// Sites with nothing higher than a step within 2 m. A level short of them gives fewer.
[[nodiscard]] std::vector<Site> open_sites(const support::Level& level, std::size_t count, std::uint32_t seed = 1);

}  // namespace testing
