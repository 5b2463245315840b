#pragma once

#include <ledgework/traversal/ledge_types.hpp>

#include <span>
#include <vector>

namespace support {

/// What an edge offers, as in `ledgework::Ledge`.
struct Moves {
  bool climb = false;
  bool crouched = false;
  bool hang = false;
  bool vault = false;

  friend bool operator==(const Moves&, const Moves&) = default;
};

/// One query that found a run, and the places of the body that it checked. Each is as in `ledgework::Ledge`.
struct Approach {
  ledgework::Vec3f feet = ledgework::Vec3f::Zero();
  ledgework::Vec3f grab = ledgework::Vec3f::Zero();
  ledgework::Vec3f stand = ledgework::Vec3f::Zero();
  ledgework::Vec3f hang = ledgework::Vec3f::Zero();
  ledgework::Vec3f landing = ledgework::Vec3f::Zero();
};

/// A straight length of edge that offers the same moves all along. In world space, with +Y up.
struct LedgeRun {
  /// `end - start` points along `up.cross(forward)`.
  ledgework::Vec3f start = ledgework::Vec3f::Zero();
  ledgework::Vec3f end = ledgework::Vec3f::Zero();
  /// Level, unit, square to the edge, pointing onto the top.
  ledgework::Vec3f forward = ledgework::Vec3f::Zero();
  Moves moves = {};
  /// From near its middle.
  Approach approach = {};

  [[nodiscard]] float length() const { return (end - start).norm(); }
};

[[nodiscard]] LedgeRun run_of(const ledgework::Ledgef& ledge, const ledgework::Vec3f& feet);

/// Joins runs that offer the same moves, lie in line and overlap or leave a gap of at most `tolerance`. No point of a
/// run ends up farther than that from the run that took it in, so a curved edge becomes a chain of straight ones.
[[nodiscard]] std::vector<LedgeRun> merge_runs(std::span<const LedgeRun> runs, float tolerance);

}  // namespace support
