#include "support/lettering.hpp"

#include <stb_easy_font.h>

#include <array>

namespace support {
namespace {

/// As stb_easy_font writes it. A letter is a few rectangles of four corners each.
struct GlyphCorner {
  float x = 0;
  float y = 0;
  float z = 0;
  std::uint32_t colour = 0;
};

}  // namespace

int draw_text(Image& image, int x, int y, std::string_view text, const TextStyle& style) {
  const auto pixels = [&](float units) { return static_cast<int>(units) * style.size; };
  for (const char letter : text) {
    std::array<char, 2> glyph = {letter < ' ' || letter > '~' ? '?' : letter, '\0'};
    std::array<GlyphCorner, 256> corners;
    const int strokes = stb_easy_font_print(0, 0, glyph.data(), nullptr, corners.data(), sizeof corners);
    for (std::size_t i = 0; i < static_cast<std::size_t>(strokes); ++i) {
      const GlyphCorner& low = corners[4 * i];
      const GlyphCorner& high = corners[4 * i + 2];
      image.paste(Image(pixels(high.x - low.x), pixels(high.y - low.y), style.colour), x + pixels(low.x),
                  y + pixels(low.y));
    }
    x += stb_easy_font_width(glyph.data()) * style.size;
  }
  return x;
}

int draw_legend(Image& image, int x, int y, std::span<const LegendEntry> entries, const TextStyle& style) {
  for (const LegendEntry& entry : entries) {
    image.paste(Image(12 * style.size, 5 * style.size, entry.colour), x, y + style.size);
    x = draw_text(image, x + 16 * style.size, y, entry.label, style) + 14 * style.size;
  }
  return x;
}

}  // namespace support
