#pragma once

// Scripted runs of parkour, for its tests and its figures.

#include "support/runner.hpp"

namespace testing {

struct Approach {
  /// Off square to the edge, in radians.
  float angle = 0;
  float speed = 4;
  /// Updates a second.
  float rate = 60;
};

/// Runs in a straight line at the edge that lies 4 m ahead of a station, with grab held. Gives the feet's greatest
/// distance from that line, seen from above, until 0.1 s after the climb; or nothing if no climb is completed.
[[nodiscard]] std::optional<float> line_drift(support::World& world, const support::Station& station,
                                              const Approach& approach, const ledgework::ParkourSetup& setup);

/// The share of runs at 6 m/s that clear a gap of 90 % of the jump's range, when the press misses the moment of the
/// edge by a normal error of 80 ms. Nothing is grabbed.
[[nodiscard]] double share_of_gaps_cleared(const ledgework::ParkourSetup& setup, int runs, std::uint32_t seed);

}  // namespace testing
