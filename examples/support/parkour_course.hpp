#pragma once

#include "support/world.hpp"

#include <string_view>

namespace support {

/// A yard with its ground at y = 0 and a station for every feature of parkour. Each station faces +Z.
[[nodiscard]] Playground make_parkour_course();

/// Null if the playground has none of that name.
[[nodiscard]] const Station* find_station(const Playground& playground, std::string_view name);

}  // namespace support
