#pragma once

#include <ledgework/core/math.hpp>

#include <array>
#include <cstdint>
#include <vector>

namespace support {

/// Unmarked collision geometry in world space, in metres, with +Y up.
struct Level {
  std::vector<ledgework::Vec3f> vertices;
  std::vector<std::array<std::uint32_t, 3>> triangles;
};

}  // namespace support
