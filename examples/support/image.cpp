#include "support/image.hpp"

#include <stb_image_write.h>

#include <algorithm>
#include <new>

namespace support {

Colour mix(Colour from, Colour to, float share) {
  const auto channel = [share](float a, float b) { return static_cast<std::uint8_t>(a + (b - a) * share + 0.5F); };
  return {channel(from.red, to.red), channel(from.green, to.green), channel(from.blue, to.blue)};
}

Image::Image(int width, int height, Colour fill) : width_(width), height_(height), pixels_(index(0, height), fill) {}

void Image::paste(const Image& other, int x, int y) {
  for (int row = std::max(y, 0); row < std::min(y + other.height_, height_); ++row) {
    for (int column = std::max(x, 0); column < std::min(x + other.width_, width_); ++column) {
      at(column, row) = other.at(column - x, row - y);
    }
  }
}

std::string Image::png() const {
  static_assert(sizeof(Colour) == 3);
  std::string bytes;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), static_cast<std::size_t>(size));
  };
  if (stbi_write_png_to_func(append, &bytes, width_, height_, 3, pixels_.data(), 0) == 0) throw std::bad_alloc();
  return bytes;
}

}  // namespace support
