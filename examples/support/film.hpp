#pragma once

// Motion on a page: a strip of pictures, or an animated GIF.

#include "support/image.hpp"

#include <span>
#include <string>
#include <vector>

namespace support {

struct Shot {
  Image image;
  /// Written at its top left.
  std::string label = {};
};

/// The shots in rows of `columns`, or in one row for 0. Each cell is as large as the largest shot.
[[nodiscard]] Image strip(std::span<const Shot> shots, int columns = 0);

/// Whether this build has giflib. Without it, say that the GIF is skipped.
[[nodiscard]] bool can_write_gif();

/// The bytes of a GIF that loops. Its delays are hundredths of a second, so 20, 25 and 50 frames a second play evenly.
/// Throws without giflib, without frames, if their sizes differ, or for a rate that is not from 0.01 to 50.
[[nodiscard]] std::string gif(std::span<const Image> frames, float frames_per_second = 25);

}  // namespace support
