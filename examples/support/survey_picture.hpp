#pragma once

#include "support/image.hpp"
#include "support/ledge_runs.hpp"
#include "support/level.hpp"

namespace support {

/// Told apart with any common colour blindness.
inline constexpr Colour climb_colour = {0, 158, 115};
inline constexpr Colour hang_colour = {0, 98, 220};
inline constexpr Colour vault_colour = {240, 110, 0};

/// The level and its ledges from the front, from behind and from above, under a title and a legend. Ledges behind
/// walls and under roofs show through as thin lines.
[[nodiscard]] Image draw_survey(const Level& level, std::span<const LedgeRun> ledges, const std::string& title);

}  // namespace support
