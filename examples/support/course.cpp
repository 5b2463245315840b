#include "support/course.hpp"

#include "support/solids.hpp"

#include <random>

namespace support {
namespace {

using ledgework::Quatf;
using ledgework::radians;
using ledgework::Vec3f;

/// From a step to a wall that is too high.
Level graded_walls() {
  Level part;
  float x = 0;
  for (const float height : {0.3F, 0.7F, 1.2F, 1.7F, 2.2F, 3.0F}) {
    add_box(part, {x, 0, 0}, {x + 1.6F, height, 1.4F});
    x += 2.6F;
  }
  return part;
}

Level rail(int spans) {
  constexpr float span = 1.5F;
  Level part;
  for (int i = 0; i <= spans; ++i) {
    const float x = span * static_cast<float>(i);
    add_box(part, {x - 0.05F, 0, -0.04F}, {x + 0.05F, 0.92F, 0.04F});
  }
  const float length = span * static_cast<float>(spans);
  add_box(part, {-0.1F, 0.92F, -0.06F}, {length + 0.1F, 1, 0.06F});
  add_box(part, {0, 0.45F, -0.02F}, {length, 0.52F, 0.02F});
  return part;
}

/// Its eaves are in reach and its roof can be walked on.
Level cottage() {
  Level part;
  add_pierced_wall(part, {{0, 0, 3.7F}, {3, 2.1F, 4}}, {{0.9F, 0, 0}, {2.1F, 1.9F, 0}});
  add_pierced_wall(part, {{3, 0, 3.7F}, {6, 2.1F, 4}}, {{3.8F, 0.6F, 0}, {5.2F, 1.9F, 0}});
  add_box(part, {0, 0, 0}, {6, 2.1F, 0.3F});
  add_box(part, {0, 0, 0.3F}, {0.3F, 2.1F, 3.7F});
  add_box(part, {5.7F, 0, 0.3F}, {6, 2.1F, 3.7F});
  add_box(part, {-0.15F, 2.1F, -0.15F}, {6.15F, 2.2F, 4.15F});
  add_gable(part, {-0.15F, 2.2F, -0.15F}, {6.15F, 3.3F, 4.15F});
  add_box(part, {1, 2.6F, 1}, {1.7F, 4.1F, 1.7F});
  return part;
}

/// Terraces, each a climb above the last, up to battlements.
Level keep() {
  Level part;
  add_box(part, {0, 0, 0}, {10, 2.1F, 7.5F});
  add_box(part, {0, 2.1F, 0}, {7, 3.7F, 5.5F});
  add_box(part, {0, 3.7F, 0}, {4.2F, 5.8F, 3.6F});
  for (const float x : {0.0F, 1.7F, 3.4F}) add_box(part, {x, 5.8F, 0}, {x + 0.8F, 6.7F, 0.5F});
  for (const float z : {1.4F, 2.8F}) add_box(part, {0, 5.8F, z}, {0.5F, 6.7F, z + 0.8F});
  Level steps;
  add_stairs(steps, {0, 0, 0}, {1.6F, 2.1F, 3.6F}, 12);
  add_part(part, steps, {2.2F, 0, 11.1F}, yaw(radians(180.0F)));
  return part;
}

/// A deep sill to crouch on, a thin one to vault, and a slot that only takes the hands.
Level ruined_wall() {
  Level part;
  add_pierced_wall(part, {{0, 0, 0}, {3, 3.4F, 1}}, {{0.8F, 1, 0}, {2.2F, 2.4F, 0}});
  add_pierced_wall(part, {{3, 0, 0.6F}, {6, 3.1F, 1}}, {{3.7F, 0.9F, 0}, {5.3F, 2.6F, 0}});
  add_pierced_wall(part, {{6, 0, 0}, {9, 3.4F, 1}}, {{6.5F, 2.1F, 0}, {8.5F, 2.5F, 0}});
  return part;
}

/// A deck of planks with seams between them, and a ramp up to it.
Level scaffold() {
  Level part;
  for (int i = 0; i < 8; ++i) {
    const float x = 0.5F * static_cast<float>(i);
    add_box(part, {x, 1.96F, 0}, {x + 0.49F, 2.02F, 2});
  }
  for (const float x : {0.2F, 3.65F}) {
    for (const float z : {0.2F, 1.65F}) add_box(part, {x, 0, z}, {x + 0.15F, 1.96F, z + 0.15F});
  }
  Level slope;
  add_ramp(slope, {0, 0, 0}, {2, 2.02F, 4.5F});
  add_part(part, slope, {8.5F, 0, 0}, yaw(radians(-90.0F)));
  return part;
}

Level crates() {
  Level part;
  add_turned_box(part, {0, 0.6F, 0}, {2.4F, 1.2F, 2.2F}, yaw(0.3F));
  add_turned_box(part, {-0.4F, 1.7F, -0.3F}, {1, 1, 1}, yaw(0.7F));
  add_turned_box(part, {2.6F, 0.45F, 1}, {1, 0.9F, 1}, yaw(-0.4F));
  return part;
}

Level rubble() {
  std::minstd_rand random(11);
  const auto between = [&](float low, float high) {
    return low + (high - low) * static_cast<float>(random() % 1000) / 1000;
  };
  Level part;
  for (int i = 0; i < 14; ++i) {
    // A sunflower spiral, with the largest stones in the middle.
    const auto turn = static_cast<float>(i);
    const Vec3f place = yaw(2.4F * turn) * Vec3f(0.8F * std::sqrt(turn), 0, 0);
    const float size = between(1.6F, 2.0F) - 0.1F * turn;
    const Quatf tilt(Eigen::AngleAxisf(between(-0.3F, 0.3F), Vec3f::UnitX()));
    add_turned_box(part, place + Vec3f(0, 0.3F * size, 0), Vec3f(1.1F, 1, 0.9F) * size, yaw(between(0, 3)) * tilt);
  }
  return part;
}

}  // namespace

Level make_course() {
  Level course;
  add_box(course, {-17, -0.3F, -13}, {17, 0, 13});
  add_part(course, keep(), {-15.5F, 0, -11.5F});
  add_part(course, ruined_wall(), {-3.5F, 0, -11});
  add_part(course, cottage(), {8.5F, 0, -11});
  add_part(course, scaffold(), {-3, 0, -4.5F});
  add_part(course, rubble(), {11.5F, 0, -0.5F});
  add_part(course, crates(), {-7.5F, 0, 1.5F});
  add_column(course, {2.5F, 0, 2.5F}, 1.5F, 1.1F, 8);
  add_column(course, {2.5F, 1.1F, 2.5F}, 0.25F, 2.4F, 8);
  add_part(course, graded_walls(), {-0.5F, 0, 10.5F}, yaw(radians(180.0F)));
  add_part(course, rail(4), {2.5F, 0, 11});
  add_part(course, rail(3), {15, 0, 6}, yaw(radians(-90.0F)));
  add_box(course, {6, 0, 6.5F}, {12, 0.9F, 6.9F});
  return course;
}

}  // namespace support
