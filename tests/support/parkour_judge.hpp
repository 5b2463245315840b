#pragma once

// Judges a runner from outside, with geometry that shares no code with the library.

#include "support/exact_geometry.hpp"
#include "support/runner.hpp"

namespace testing {

/// A playground's exact geometry, movers included.
class ExactPlayground {
 public:
  /// The playground must outlive it.
  explicit ExactPlayground(const support::Playground& playground);

  /// Whether nothing reaches deeper than `depth` into the body at that time.
  [[nodiscard]] bool fits(const Body& body, const Vec3d& feet, double time, double depth) const;
  [[nodiscard]] const ExactGeometry& level() const { return level_; }

 private:
  const support::Playground& playground_;
  ExactGeometry level_;
  std::vector<ExactGeometry> movers_;
};

/// Whether some input puts a copy of the runner in its controller's hands, half a metre from where it is now.
/// It tries eight directions with each of the buttons, and leaves the world's time as it was.
[[nodiscard]] bool can_get_free(support::World& world, const support::Runner& runner,
                                const ledgework::ParkourSetup& setup, support::RunnerScratch& scratch);

}  // namespace testing
