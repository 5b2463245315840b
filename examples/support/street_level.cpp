#include "support/street_level.hpp"

#include "support/solids.hpp"

namespace support {
namespace street_building {

using ledgework::Vec3f;

constexpr float half_length = 60;
/// Along Z from the middle of the road: the kerb, the shop fronts, their backs and the far side of the lane.
constexpr float kerb = 4;
constexpr float front = 10;
constexpr float back = 21;
constexpr float edge = 25;
constexpr float road_top = -0.12F;

enum class Paint : std::uint8_t {
  road,
  paving,
  stripe,
  market,
  docks,
  wall,
  glass,
  wood,
  metal,
  water,
  poster,
  awning
};
constexpr std::array<Colour, 12> colours = {{{88, 92, 100},
                                             {214, 212, 206},
                                             {240, 240, 236},
                                             {206, 172, 140},
                                             {146, 158, 174},
                                             {170, 166, 160},
                                             {130, 190, 220},
                                             {150, 108, 68},
                                             {60, 66, 74},
                                             {96, 160, 210},
                                             {214, 90, 120},
                                             {200, 84, 70}}};

/// Builds one half of the street. `side` is -1 to the north of the road and 1 to the south, and multiplies every Z.
struct Builder {
  StreetLevel& street;
  float side = 1;

  [[nodiscard]] Vec3f at(float x, float y, float z) const { return {x, y, z * side}; }
  [[nodiscard]] Level& shape(Paint paint) const { return street.paints[static_cast<std::size_t>(paint)].shape; }

  void box_in(Level& level, const Vec3f& a, const Vec3f& b) const {
    const Vec3f one = at(a.x(), a.y(), a.z());
    const Vec3f other = at(b.x(), b.y(), b.z());
    add_box(level, one.cwiseMin(other), one.cwiseMax(other));
  }
  void marking(Paint paint, const Vec3f& a, const Vec3f& b) const { box_in(shape(paint), a, b); }
  void solid(Paint paint, const Vec3f& a, const Vec3f& b) const {
    for (Level* level : {&shape(paint), &street.playground.level, &street.walkable}) box_in(*level, a, b);
  }
  void column(Paint paint, float x, float z, float radius, float height) const {
    for (Level* level : {&shape(paint), &street.playground.level, &street.walkable}) {
      add_column(*level, at(x, 0, z), radius, height, radius > 1 ? 16 : 6);
    }
  }
  /// Keeps walkers from a place, so that the mesh has no island inside a solid or on top of it.
  void fill(float x0, float z0, float x1, float z1, float height) const {
    for (float y = 1; y < height + 1; y += 1) {
      const float top = std::min(y, height);
      box_in(street.walkable, {x0, top - 0.05F, z0}, {x1, top, z1});
    }
  }

  /// `toward` is 1 to face away from the road, and -1 to face it.
  void feature(const char* kind, float x, float z, float toward, const Vec3f& sight) const {
    street.features.push_back({kind, at(x, 0, z), at(0, 0, toward), at(sight.x(), sight.y(), sight.z())});
  }
  void corner(float x, float z) const { feature("corner", x, z, -1, {x, 1.5F, z}); }

  /// For two, who stand at `z` before they sit.
  void bench(float x, float z, float toward) const {
    solid(Paint::wood, {x - 0.95F, 0, z - toward * 0.33F}, {x + 0.95F, 0.45F, z - toward * 0.7F});
    solid(Paint::wood, {x - 0.95F, 0, z - toward * 0.7F}, {x + 0.95F, 0.9F, z - toward * 0.78F});
    // Higher than a step, whichever way the voxels fall.
    box_in(street.walkable, {x - 0.95F, 0, z - toward * 0.4F}, {x + 0.95F, 0.9F, z - toward * 0.78F});
    for (const float seat : {-0.45F, 0.45F})
      feature("bench", x + seat, z, toward, {x + seat, 0.5F, z - toward * 0.45F});
  }

  void stall(float x, float z) const {
    solid(Paint::wood, {x - 1.2F, 0, z}, {x + 1.2F, 0.9F, z + 1});
    marking(Paint::awning, {x - 1.4F, 2.4F, z - 0.2F}, {x + 1.4F, 2.46F, z + 1.2F});
    for (const float post : {-1.2F, 1.14F})
      marking(Paint::metal, {x + post, 0.9F, z + 0.9F}, {x + post + 0.06F, 2.4F, z + 0.96F});
    feature("stall", x, z - 0.55F, 1, {x, 1, z + 0.4F});
  }

  /// With a place to crouch at each long side.
  void cover(Paint paint, float x, float z) const {
    solid(paint, {x - 1, 0, z - 0.4F}, {x + 1, 1.1F, z + 0.4F});
    for (const float toward : {-1.0F, 1.0F}) feature("cover", x, z - toward * 0.95F, toward, {x, 1.1F, z});
  }

  /// A row of shops, about 7 m each, with a window and then a poster, a bench or a bare wall to lean on.
  void block(float x0, float x1) const {
    const int shops = static_cast<int>(std::round((x1 - x0) / 7));
    const float width = (x1 - x0) / static_cast<float>(shops);
    for (int i = 0; i < shops; ++i) {
      const float x = x0 + width * static_cast<float>(i);
      const int variety = static_cast<int>(x + 2 * half_length + 7 * side) / 7;
      const float height = 5 + static_cast<float>(variety * 2 % 3);
      solid(x < 0 ? Paint::market : Paint::docks, {x, 0, front}, {x + width, height, back});
      fill(x, front, x + width, back, height);
      marking(Paint::glass, {x + 0.7F, 0.7F, front - 0.04F}, {x + 3.5F, 2.5F, front});
      marking(Paint::awning, {x + 0.5F, 2.7F, front - 0.5F}, {x + 3.7F, 2.76F, front});
      feature("window", x + 2.1F, front - 0.7F, 1, {x + 2.1F, 1.4F, front - 0.05F});
      const float beside = x + (3.7F + width) / 2;
      if (variety % 3 == 0) bench(beside, front - 0.8F, -1);
      if (variety % 3 == 1) feature("wall", beside, front - 0.45F, -1, {beside, 1.4F, front - 0.05F});
      if (variety % 3 == 2) {
        marking(Paint::poster, {beside - 0.5F, 1.1F, front - 0.03F}, {beside + 0.5F, 2.4F, front});
        feature("poster", beside, front - 1.1F, 1, {beside, 1.7F, front - 0.05F});
      }
    }
    feature("wall", (x0 + x1) / 2, back + 0.45F, 1, {(x0 + x1) / 2, 1.4F, back + 0.05F});
    corner(x0 + width, back + 2.4F);
  }

  void ground() const {
    solid(Paint::paving, {-half_length, -1, kerb}, {half_length, 0, edge});
    solid(Paint::wall, {-half_length, 0, edge}, {half_length, 3, edge + 0.5F});
    for (const float x : {-half_length - 0.5F, half_length}) solid(Paint::wall, {x, -1, 0}, {x + 0.5F, 3, edge + 0.5F});
  }

  void square() const {
    column(Paint::wall, -31, 17, 2, 0.7F);
    fill(-32.4F, 15.6F, -29.6F, 18.4F, 0.7F);
    add_column(shape(Paint::water), at(-31, 0.7F, 17), 1.7F, 0.02F, 16);
    column(Paint::wall, -31, 17, 0.25F, 1.9F);
    for (const float toward : {-1.0F, 1.0F}) feature("fountain", -31, 17 - toward * 2.6F, toward, {-31, 1.5F, 17});
    for (const float x : {-40.0F, -35.5F, -26.5F, -22.0F}) stall(x, 23);
    for (const float x : {-37.0F, -25.0F}) {
      bench(x, 18.5F, -1);
      corner(x, 13.5F);
    }
    for (const float x : {-41.5F, -20.5F}) cover(Paint::wall, x, 15.5F);
  }

  void yard() const {
    for (const auto& [x, z] :
         {std::pair(22.0F, 14.0F), {27.0F, 19.0F}, {31.0F, 13.0F}, {36.0F, 18.0F}, {40.5F, 13.5F}}) {
      cover(Paint::wood, x, z);
    }
    stall(31, 23);
    bench(24, 24.2F, -1);
    for (const float x : {22.0F, 40.5F}) corner(x, 19.5F);
  }
};

void add_crossing(StreetLevel& street, float x) {
  const Builder south = {street};
  StreetCrossing crossing = {{x, 0, -kerb}, {x, 0, kerb}};
  const float half = crossing.width / 2;
  south.box_in(street.walkable, {x - half, -1, -kerb}, {x + half, road_top, kerb});
  for (int stripe = 0; stripe < 8; ++stripe) {
    const float z = static_cast<float>(stripe) - kerb + 0.25F;
    south.marking(Paint::stripe, {x - half, road_top, z}, {x + half, road_top + 0.01F, z + 0.5F});
  }
  for (const float side : {-1.0F, 1.0F}) {
    const Builder builder = {street, side};
    const float post = x + side * (half + 1);
    // In the gutter, where it is in nobody's way.
    builder.marking(Paint::metal, {post - 0.05F, road_top, kerb - 0.1F}, {post + 0.05F, 2.5F, kerb});
    crossing.lamps[side < 0 ? 0 : 1] = builder.at(post, 2.65F, kerb - 0.05F);
  }
  street.crossings.push_back(crossing);
}

}  // namespace street_building

StreetLevel make_street_level() {
  using namespace street_building;
  StreetLevel street;
  for (const Colour colour : colours) street.paints.push_back({{}, colour});
  const Builder north = {street, -1};
  const Builder south = {street, 1};
  for (Level* level : {&south.shape(Paint::road), &street.playground.level}) {
    add_box(*level, {-half_length, -1, -kerb}, {half_length, road_top, kerb});
  }
  for (const Builder& half : {north, south}) half.ground();
  for (const auto& [x0, x1] : {std::pair(-56.0F, -44.0F), {-18.0F, -2.0F}, {2.0F, 28.0F}, {32.0F, 56.0F}}) {
    north.block(x0, x1);
    south.block(-x1, -x0);
  }
  north.square();
  south.yard();
  for (const float x : {-45.0F, -15.0F, 15.0F, 45.0F}) street_building::add_crossing(street, x);
  for (const Builder& half : {north, south}) {
    for (const float x : {-54.0F, -30.0F, 0.0F, 30.0F, 54.0F}) half.corner(x, 5.6F);
    for (const float x : {-23.0F, 7.0F, 37.0F}) half.cover(Paint::wall, x * half.side, 5.7F);
  }
  street.playground.stations = {{"street", {-8, 0, -7.5F}, {-1, 0, 0}},
                                {"square", {-31, 0, -11}, {0, 0, -1}},
                                {"crossing", {-15, 0, -7}, {0, 0, 1}},
                                {"alley", {0, 0, -18}, {0, 0, 1}},
                                {"yard", {31, 0, 9}, {0, 0, 1}}};
  return street;
}

}  // namespace support
