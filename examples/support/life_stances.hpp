#pragma once

// What the life clips are baked from.

#include "support/life_clips.hpp"
#include "support/stance.hpp"

namespace support {

struct LifeStance {
  const char* name = "";
  /// In seconds.
  float length = 0;
  Upper upper = Upper::trunk;
  /// At a phase from 0 to 1.
  Stance (*at)(float phase) = nullptr;
  /// What it leaves over `rise` seconds, and returns to. A loop has none.
  Stance (*rest)(float phase) = nullptr;
  float rise = 0.45F;
};

[[nodiscard]] std::span<const LifeStance> life_stances();

}  // namespace support
