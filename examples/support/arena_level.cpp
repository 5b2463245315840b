#include "support/arena_level.hpp"

#include "support/solids.hpp"

#include <cmath>

namespace support {

Playground make_arena() {
  using ledgework::Vec3f;
  constexpr float half = 14;
  constexpr float wall_height = 3;
  Playground arena;
  Level& level = arena.level;
  add_box(level, {-half - 0.5F, -1, -half - 0.5F}, {half + 0.5F, 0, half + 0.5F});
  for (const float edge : {-half - 0.5F, half}) {
    add_box(level, {edge, 0, -half - 0.5F}, {edge + 0.5F, wall_height, half + 0.5F});
    add_box(level, {-half, 0, edge}, {half, wall_height, edge + 0.5F});
  }

  // A terrace, with stairs and a slope up to it.
  constexpr float terrace = 1.8F;
  add_box(level, {3, 0, 10}, {half, terrace, half});
  add_stairs(level, {3, 0, 6}, {7, terrace, 10}, 12);
  add_ramp(level, {9, 0, 10 - terrace / std::tan(ledgework::radians(25.0F))}, {half, terrace, 10});

  // Cover, with a step behind it by which to get on top.
  add_box(level, {-11, 0, 4}, {-7, 1, 5.4F});
  add_stairs(level, {-12.6F, 0, 2.4F}, {-11, 1, 4}, 5);
  add_box(level, {-12.6F, 0, 4}, {-11, 1, 5.4F});
  add_box(level, {5, 0, -2}, {7.4F, 1, -1.3F});

  add_box(level, {-8.01F, 0, -11}, {-7.99F, 2.2F, -5});
  add_box(level, {11.3F, 0, -11}, {11.8F, wall_height, -3});
  add_box(level, {11.3F, wall_height, -11}, {half + 0.5F, wall_height + 0.3F, -3});
  for (const Vec3f& base : {Vec3f(-4, 0, 6), Vec3f(5, 0, -8)}) add_column(level, base, 0.45F, wall_height, 12);

  arena.stations = {{"brawl", {0, 0, -3}},        {"duel", {0, 0, -1}},
                    {"brute", {0, 0, -1}},        {"wall", {-3, 0, half - 3}},
                    {"stairs", {5, 0, 5.5F}},     {"slope", {11.5F, 0, 5.8F}},
                    {"cover", {-9, 0, 2.3F}},     {"pane", {-7.2F, 0, -8}, {1, 0, 0}},
                    {"corridor", {12.9F, 0, -9}}, {"rescue", {0, 0, -1}}};
  return arena;
}

}  // namespace support
