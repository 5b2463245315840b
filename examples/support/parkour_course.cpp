#include "support/parkour_course.hpp"

#include "support/solids.hpp"

#include <algorithm>
#include <cmath>

namespace support {
namespace {

using ledgework::PlaceKind;
using ledgework::Vec3f;

/// Lays stations out in rows. Each is built in its own space, with its obstacle's front at z = 0.
class StationYard {
 public:
  static constexpr int columns = 8;
  static constexpr float lane = 9;
  static constexpr float depth = 26;

  /// Begins the next station.
  void station(const char* name, const Vec3f& feet = Vec3f(0, 0, -4)) {
    const int index = static_cast<int>(playground_.stations.size());
    const int row = index / columns;
    origin_ = Vec3f(static_cast<float>(index % columns) * lane, 0, static_cast<float>(row) * depth);
    playground_.stations.push_back({name, origin_ + feet});
  }

  void box(const Vec3f& lower, const Vec3f& upper) { add_box(playground_.level, origin_ + lower, origin_ + upper); }
  void part(const Level& shape) { add_part(playground_.level, shape, origin_); }

  /// A platform 3 m wide that ends at z = 0, with a ramp up to its back.
  void tower(float height, float length = 4) {
    box({-1.5F, 0, -length}, {1.5F, height, 0});
    add_ramp(playground_.level, origin_ + Vec3f(-1.5F, 0, -length - 1.4F * height),
             origin_ + Vec3f(1.5F, height, -length));
  }

  void place(PlaceKind kind, const Vec3f& a, const Vec3f& b, const Vec3f& out = Vec3f(0, 0, 0)) {
    playground_.places.push_back({kind, origin_ + a, origin_ + b, out});
  }

  void mover(Mover added) {
    added.home += origin_;
    playground_.movers.push_back(std::move(added));
  }

  [[nodiscard]] Playground finish() {
    add_box(playground_.level, {-lane, -1, -16}, {lane * columns, 0, origin_.z() + depth});
    return std::move(playground_);
  }

 private:
  Playground playground_;
  Vec3f origin_ = Vec3f(0, 0, 0);
};

/// Over a hanging body's reach from the ground, and too shallow to stand on.
constexpr float sill_height = 2.25F;
constexpr float sill_depth = 0.18F;

/// A block too tall to climb, with a sill all round it.
Level silled_block(float left, float front, float right, float back) {
  Level shape;
  add_box(shape, {left, 0, front}, {right, sill_height, back});
  add_box(shape, {left + sill_depth, sill_height, front + sill_depth}, {right - sill_depth, 5, back - sill_depth});
  return shape;
}

Level plain_block(const Vec3f& lower, const Vec3f& upper) {
  Level shape;
  add_box(shape, lower, upper);
  return shape;
}

void add_climb_stations(StationYard& yard) {
  struct Block {
    const char* name;
    float height;
    /// Of the edge, from its middle to its end at +X, which is the runner's left.
    float rise;
  };
  for (const Block& block :
       {Block{"climb_knee", 0.6F, 0}, Block{"climb_waist", 1.05F, 0}, Block{"climb_chest", 1.55F, 0},
        Block{"climb_overhead", 2.05F, 0}, Block{"climb_left_low", 1, 0.6F}, Block{"climb_left_high", 1.8F, 0.6F},
        Block{"climb_right_low", 1, -0.6F}, Block{"climb_right_high", 1.8F, -0.6F}}) {
    yard.station(block.name);
    const std::array<Vec3f, 4> front = {Vec3f(-2, 0, 0), Vec3f(2, 0, 0), Vec3f(2, block.height + block.rise, 0),
                                        Vec3f(-2, block.height - block.rise, 0)};
    Level shape;
    add_prism(shape, front, {0, 0, 4});
    yard.part(shape);
  }
}

void add_hang_stations(StationYard& yard) {
  yard.station("window");
  Level house;
  add_pierced_wall(house, {{-2, 0, 0}, {2, 2.6F, 0.3F}}, {{-0.7F, 1, 0}, {0.7F, 2.35F, 0}});
  yard.part(house);
  yard.box({-2, 2.6F, 0}, {2, 2.8F, 4});
  yard.box({-1.7F, 0, 0.3F}, {1.7F, 1, 4});
  for (const float x : {-2.0F, 1.7F}) yard.box({x, 0, 0.3F}, {x + 0.3F, 2.6F, 4});

  // A sill with a seam of 1 cm and then a gap of 0.8 m toward +X, and a block at leg height toward -X.
  yard.station("hang");
  yard.box({-3.5F, 0, sill_depth}, {3.5F, 5, 1});
  for (const auto& [from, to] : {std::pair(-3.5F, 0.8F), std::pair(0.81F, 1.9F), std::pair(2.7F, 3.5F)}) {
    yard.box({from, sill_height - 0.3F, 0}, {to, sill_height, sill_depth});
  }
  yard.box({-3.2F, 0, -0.7F}, {-2.4F, 0.9F, sill_depth});

  // An outer corner toward -X and an inner one toward +X.
  yard.station("shimmy");
  yard.part(silled_block(-1, 0, 3, 2));
  yard.part(silled_block(1.2F, -1.8F, 3, 1));

  yard.station("lower", {0, 3, -3});
  yard.tower(3);

  yard.station("vault");
  yard.box({-2, 0, 0}, {2, 1, 0.3F});
  yard.box({-2, 0.85F, 5}, {2, 0.95F, 5.1F});
  for (const float x : {-2.0F, 1.9F}) yard.box({x, 0, 5}, {x + 0.1F, 0.85F, 5.1F});

  yard.station("moving_climb");
  yard.mover({plain_block({-1.5F, 0, -1.5F}, {1.5F, 1.4F, 1.5F}), {0, 0, 1.5F}, {1, 0, 0.5F}, 8, 0.2F});
  yard.station("moving_hang");
  yard.mover({silled_block(-1.5F, -1.5F, 1.5F, 1.5F), {0, 0, 1.5F}, {0.8F, 0, 0.4F}, 9, -0.15F});
  // It never rises clear of the ground, so nobody gets under it.
  yard.station("lift");
  yard.mover({plain_block({-1.5F, -3, 0}, {1.5F, 0, 3}), {0, 1.5F, 0}, {0, 1.2F, 0}, 10});
  yard.box({-1.5F, 0, 3.05F}, {1.5F, 4, 6});
}

void add_running_stations(StationYard& yard) {
  yard.station("gaps", {0, 1.5F, -6});
  yard.tower(1.5F, 7);
  yard.box({-1.5F, 0, 2.5F}, {1.5F, 1.5F, 6.5F});
  yard.box({-1.5F, 0, 10}, {1.5F, 1.5F, 13});

  yard.station("wall_run");
  yard.box({0.45F, 0, -1}, {1, 5, 12});

  yard.station("wall_touch");
  for (const float x : {-0.95F, 0.65F}) yard.box({x, 0, 0}, {x + 0.3F, 4, 8});

  yard.station("beam", {0, 2, -3});
  yard.tower(2);
  yard.box({-0.12F, 1.8F, 0}, {0.12F, 2, 7});
  yard.box({-1.5F, 0, 7}, {1.5F, 2, 10});

  yard.station("avoid");
  for (int post = 0; post < 3; ++post) {
    const float x = post % 2 == 0 ? 0.1F : -1.1F;
    yard.box({x, 0, 4 * static_cast<float>(post)}, {x + 0.8F, 4, 4 * static_cast<float>(post) + 0.8F});
  }

  yard.station("steps");
  for (int kerb = 0; kerb < 3; ++kerb) {
    const auto n = static_cast<float>(kerb);
    yard.box({-2, 0, 2.8F * n}, {2, 0.18F + 0.1F * n, 2.8F * n + 1.2F});
  }
  Level stairs;
  add_stairs(stairs, {-2, 0, 8.5F}, {2, 1.2F, 10.9F}, 6);
  yard.part(stairs);
  yard.box({-2, 0, 10.9F}, {2, 1.2F, 13});
}

void add_ways_down(StationYard& yard) {
  // A skip full of something soft.
  yard.station("soft_landing", {0, 5, -3});
  yard.tower(5);
  yard.box({-2, 0, 1}, {2, 0.6F, 7});
  yard.place(PlaceKind::soft, {-2, 0.5F, 1}, {2, 1.2F, 7});

  yard.station("car_roof", {0, 5, -3});
  yard.tower(5);
  yard.mover({.shape = plain_block({-1.2F, 0, 1}, {1.2F, 1.4F, 6.5F}), .softness = 0.6F});

  yard.station("water", {0, 4, -3});
  yard.tower(4);
  for (const float x : {-3.5F, 2.7F}) yard.box({x, 0, 0.8F}, {x + 0.8F, 2.5F, 7});
  for (const float z : {0.0F, 7.0F}) yard.box({-3.5F, 0, z}, {3.5F, 2.5F, z + 0.8F});
  yard.place(PlaceKind::water, {-2.7F, 0, 0.8F}, {2.7F, 2.2F, 7});

  yard.station("ladder", {0, 5, -3});
  yard.tower(5);
  yard.place(PlaceKind::ladder, {0, 0, 0.05F}, {0, 5, 0.05F}, {0, 0, 1});

  yard.station("pipe", {0, 5, -3});
  yard.tower(5);
  yard.place(PlaceKind::pipe, {0, 0, 1}, {0, 7, 1});

  yard.station("zipline", {0, 4, -3});
  yard.tower(4);
  yard.place(PlaceKind::zipline, {0, 6.3F, -0.5F}, {0, 2.8F, 13});

  yard.station("roll", {0, 4, -3});
  yard.tower(4);
}

/// Crates that get in the way: one along the foot of a wall, and one over its top.
void add_crossing_station(StationYard& yard) {
  yard.station("crossing");
  yard.box({-2, 0, 0}, {2, 2, 3});
  yard.mover({plain_block({-0.4F, 0, -0.8F}, {0.4F, 1, -0.02F}), {0, 0, 0}, {3, 0, 0}, 9});
  yard.mover({plain_block({-0.4F, 2, 0}, {0.4F, 3, 0.8F}), {0, 0, 0}, {-1.6F, 0, 0}, 7});
}

}  // namespace

Playground make_parkour_course() {
  StationYard yard;
  add_climb_stations(yard);
  add_hang_stations(yard);
  add_running_stations(yard);
  add_ways_down(yard);
  add_crossing_station(yard);
  return yard.finish();
}

const Station* find_station(const Playground& playground, std::string_view name) {
  const auto found = std::find_if(playground.stations.begin(), playground.stations.end(),
                                  [&](const Station& station) { return station.name == name; });
  return found != playground.stations.end() ? &*found : nullptr;
}

}  // namespace support
