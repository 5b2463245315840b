#pragma once

// Labels for finished pictures. Places are in pixels from the top left.

#include "support/image.hpp"

#include <span>
#include <string_view>

namespace support {

struct TextStyle {
  Colour colour = {40, 46, 56};
  /// A line is 12 times this many pixels high.
  int size = 2;
};

/// Writes one line, with '?' for whatever is not printable ASCII. Returns the x at which it ends.
int draw_text(Image& image, int x, int y, std::string_view text, const TextStyle& style = {});

struct LegendEntry {
  Colour colour;
  std::string label;
};

/// A row of swatches, each followed by its label. Returns the x at which it ends.
int draw_legend(Image& image, int x, int y, std::span<const LegendEntry> entries, const TextStyle& style = {});

}  // namespace support
