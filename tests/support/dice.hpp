#pragma once

#include <cstdint>
#include <random>

namespace testing {

/// Seeded numbers that are the same on every platform, which the standard distributions are not.
class Dice {
 public:
  explicit Dice(std::uint32_t seed) : engine_(seed) {}

  /// Evenly spread from `low` up to `high`.
  double between(double low, double high) { return low + (high - low) * (static_cast<double>(engine_()) * 0x1p-32); }

 private:
  std::mt19937 engine_;
};

}  // namespace testing
