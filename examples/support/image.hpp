#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace support {

/// In sRGB.
struct Colour {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;

  friend bool operator==(const Colour&, const Colour&) = default;
};

/// `from` at a `share` of 0, and `to` at 1.
[[nodiscard]] Colour mix(Colour from, Colour to, float share);

/// Pixels in rows, from the top left.
class Image {
 public:
  Image(int width, int height, Colour fill = {255, 255, 255});

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] Colour& at(int x, int y) { return pixels_[index(x, y)]; }
  [[nodiscard]] const Colour& at(int x, int y) const { return pixels_[index(x, y)]; }

  /// Copies `other` so that its top left lands on (x, y), as for a contact sheet. What does not fit is cut off.
  void paste(const Image& other, int x, int y);

  /// The bytes of a PNG file.
  [[nodiscard]] std::string png() const;

 private:
  [[nodiscard]] std::size_t index(int x, int y) const {
    return static_cast<std::size_t>(y) * static_cast<std::size_t>(width_) + static_cast<std::size_t>(x);
  }

  int width_;
  int height_;
  std::vector<Colour> pixels_;
};

}  // namespace support
