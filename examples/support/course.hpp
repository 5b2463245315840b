#pragma once

#include "support/level.hpp"

namespace support {

/// A yard of 34 by 26 m with its ground at y = 0: walls, rails, windows, roofs, slopes, planks and rubble.
[[nodiscard]] Level make_course();

}  // namespace support
