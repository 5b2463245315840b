#include "support/film.hpp"

#include "support/lettering.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <stdexcept>

#ifdef LEDGEWORK_HAS_GIF
#include <gif_lib.h>
#endif

namespace support {

Image strip(std::span<const Shot> shots, int columns) {
  const int count = static_cast<int>(shots.size());
  if (columns <= 0) columns = std::max(count, 1);
  int width = 1;
  int height = 1;
  for (const Shot& shot : shots) {
    width = std::max(width, shot.image.width());
    height = std::max(height, shot.image.height());
  }
  Image sheet(columns * width, std::max((count + columns - 1) / columns, 1) * height, {246, 247, 249});
  int cell = 0;
  for (const Shot& shot : shots) {
    Image labelled = shot.image;
    draw_text(labelled, 8, 6, shot.label, {.size = width < 300 ? 1 : 2});
    sheet.paste(labelled, cell % columns * width, cell / columns * height);
    ++cell;
  }
  return sheet;
}

#ifdef LEDGEWORK_HAS_GIF

namespace film {

/// The palette's last entry is transparent: a pixel that is as it was in the frame before.
constexpr int unchanged = 255;

/// The pixels whose colours agree in the top six bits of each part.
struct Shade {
  std::array<double, 3> sum = {};
  double count = 0;
  double distance = 1e9;  // squared, to its entry
  GifPixelType entry = 0;
};

static std::size_t shade_of(Colour colour) {
  return static_cast<std::size_t>((colour.red >> 2) << 12 | (colour.green >> 2) << 6 | colour.blue >> 2);
}

/// One palette for all frames, so that nothing flickers. Each entry goes to the shade that is worst served so far.
struct Palette {
  explicit Palette(std::span<const Image> frames) {
    for (const Image& frame : frames) {
      for (int y = 0; y < frame.height(); ++y) {
        for (int x = 0; x < frame.width(); ++x) add(frame.at(x, y));
      }
    }
    std::vector<Shade*> used;
    for (Shade& shade : shades) {
      if (shade.count > 0) used.push_back(&shade);
    }
    const auto need = [](const Shade* shade) { return shade->distance * std::sqrt(shade->count); };
    for (std::size_t entry = 0; entry < unchanged; ++entry) {
      const Shade& worst =
          **std::max_element(used.begin(), used.end(), [&](auto* a, auto* b) { return need(a) < need(b); });
      const auto part = [&](std::size_t k) { return static_cast<GifByteType>(worst.sum[k] / worst.count + 0.5); };
      colours[entry] = {part(0), part(1), part(2)};
      for (Shade* shade : used) {
        double distance = 0;
        for (std::size_t k = 0; k < 3; ++k) {
          distance += std::pow(shade->sum[k] / shade->count - worst.sum[k] / worst.count, 2);
        }
        if (distance >= shade->distance) continue;
        shade->distance = distance;
        shade->entry = static_cast<GifPixelType>(entry);
      }
    }
  }

  void add(Colour colour) {
    Shade& shade = shades[shade_of(colour)];
    shade.sum = {shade.sum[0] + colour.red, shade.sum[1] + colour.green, shade.sum[2] + colour.blue};
    ++shade.count;
  }
  [[nodiscard]] GifPixelType entry(Colour colour) const { return shades[shade_of(colour)].entry; }

  std::vector<Shade> shades = std::vector<Shade>(1 << 18);
  std::array<GifColorType, 256> colours = {};
};

static void require(int status) {
  if (status != GIF_OK) throw std::runtime_error("giflib could not encode the frames");
}

static int append(GifFileType* file, const GifByteType* bytes, int count) {
  static_cast<std::string*>(file->UserData)->append(bytes, bytes + count);
  return count;
}

static void put_header(GifFileType* file, const Image& first, Palette& palette) {
  const ColorMapObject map = {256, 8, false, palette.colours.data()};
  EGifSetGifVersion(file, true);
  require(EGifPutScreenDesc(file, first.width(), first.height(), 8, 0, &map));
  constexpr std::array<GifByteType, 3> loop_for_ever = {1, 0, 0};
  require(EGifPutExtensionLeader(file, APPLICATION_EXT_FUNC_CODE));
  require(EGifPutExtensionBlock(file, 11, "NETSCAPE2.0"));
  require(EGifPutExtensionBlock(file, 3, loop_for_ever.data()));
  require(EGifPutExtensionTrailer(file));
}

static void put_frame(GifFileType* file, const Image& frame, const Image* before, const Palette& palette, int delay) {
  const GraphicsControlBlock control = {DISPOSE_DO_NOT, false, delay, unchanged};
  std::array<GifByteType, 4> packed = {};
  EGifGCBToExtension(&control, packed.data());
  require(EGifPutExtension(file, GRAPHICS_EXT_FUNC_CODE, 4, packed.data()));
  require(EGifPutImageDesc(file, 0, 0, frame.width(), frame.height(), false, nullptr));
  std::vector<GifPixelType> row(static_cast<std::size_t>(frame.width()));
  for (int y = 0; y < frame.height(); ++y) {
    GifPixelType last = unchanged;
    for (int x = 0; x < frame.width(); ++x) {
      const GifPixelType entry = palette.entry(frame.at(x, y));
      // A run of one colour packs better than a run that is broken by transparency.
      if (entry != last) last = before != nullptr && palette.entry(before->at(x, y)) == entry ? unchanged : entry;
      row[static_cast<std::size_t>(x)] = last;
    }
    require(EGifPutLine(file, row.data(), frame.width()));
  }
}

}  // namespace film

bool can_write_gif() { return true; }

std::string gif(std::span<const Image> frames, float frames_per_second) {
  if (frames.empty()) throw std::invalid_argument("a GIF needs a frame");
  if (!(frames_per_second >= 0.01F && frames_per_second <= 50)) {
    throw std::invalid_argument("a GIF plays from 0.01 to 50 frames a second");
  }
  for (const Image& frame : frames) {
    if (frame.width() != frames[0].width() || frame.height() != frames[0].height() ||
        std::min(frame.width(), frame.height()) < 1 || std::max(frame.width(), frame.height()) > 65535) {
      throw std::invalid_argument("the frames of a GIF need one size, from 1 to 65535 pixels each way");
    }
  }
  film::Palette palette(frames);
  std::string bytes;
  const auto finish = [](GifFileType* opened) { EGifCloseFile(opened, nullptr); };
  std::unique_ptr<GifFileType, decltype(finish)> file(EGifOpen(&bytes, film::append, nullptr), finish);
  film::require(file ? GIF_OK : GIF_ERROR);
  film::put_header(file.get(), frames[0], palette);
  const auto start = [&](std::size_t i) {
    return static_cast<int>(std::lround(100 * static_cast<float>(i) / frames_per_second));
  };
  for (std::size_t i = 0; i < frames.size(); ++i) {
    film::put_frame(file.get(), frames[i], i > 0 ? &frames[i - 1] : nullptr, palette, start(i + 1) - start(i));
  }
  file.reset();
  return bytes;
}

#else

bool can_write_gif() { return false; }

std::string gif(std::span<const Image> /*frames*/, float /*frames_per_second*/) {
  throw std::runtime_error("this build has no giflib, which writes GIFs");
}

#endif

}  // namespace support
