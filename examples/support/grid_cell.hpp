#pragma once

#include <ledgework/core/math.hpp>

#include <array>

namespace support {

/// A cube of a grid, which sorts.
using GridCell = std::array<int, 3>;

[[nodiscard]] inline GridCell cell_of(const ledgework::Vec3f& point, float size) {
  const Eigen::Array3i cell = (point.array() / size).floor().cast<int>();
  return {cell.x(), cell.y(), cell.z()};
}

}  // namespace support
