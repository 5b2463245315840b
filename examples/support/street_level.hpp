#pragma once

#include "support/image.hpp"
#include "support/world.hpp"

namespace support {

/// Something on the street that can be used or looked at.
struct StreetFeature {
  /// `bench`, `window`, `wall`, `stall`, `fountain`, `poster`, `corner` (open ground for a scene) or `cover`.
  std::string kind;
  /// Where a character stands to use it, on walkable ground, and which way it faces there. A seat is just behind.
  ledgework::Vec3f feet = ledgework::Vec3f(0, 0, 0);
  ledgework::Vec3f facing = ledgework::Vec3f(0, 0, 1);
  /// The middle of what there is to see.
  ledgework::Vec3f sight = ledgework::Vec3f(0, 0, 0);
};

/// A way over the road, which runs along X.
struct StreetCrossing {
  /// The middles of its two kerbs.
  ledgework::Vec3f a = ledgework::Vec3f(0, 0, 0);
  ledgework::Vec3f b = ledgework::Vec3f(0, 0, 0);
  float width = 5;
  /// Where its two lamps hang.
  std::array<ledgework::Vec3f, 2> lamps = {a, b};
};

struct StreetPaint {
  Level shape;
  Colour colour;
};

/// A road with two pavements at a height of 0, from -60 to 60 along X. West of 0 is the `market`, with a square to the
/// north (-Z), and east of it the `docks`, with a yard of crates to the south. Alleys lead to a lane behind each row.
struct StreetLevel {
  /// All that is solid. Its stations are `street`, `square`, `crossing`, `alley` and `yard`.
  Playground playground;
  /// The same without the road but for its crossings, to build a navigation mesh from.
  Level walkable;
  /// All of it and its markings by colour, to draw.
  std::vector<StreetPaint> paints;
  std::vector<StreetFeature> features;
  std::vector<StreetCrossing> crossings;
};

[[nodiscard]] StreetLevel make_street_level();

}  // namespace support
