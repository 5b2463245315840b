#include "support/fight_keys.hpp"

#include <cmath>

namespace support::fight {

/// The attacker's half and the defender's.
using Halves = std::array<Half, 2>;

constexpr float facing_back = ledgework::pi<float>;

/// Both hands on the partner, each on its own side. `point` is the left hand's.
static std::vector<Hold> both_hands(float from, float to, const Point& point) {
  return {{1, from, to, point}, {-1, from, to, {-point.x, point.y, point.z}}};
}

/// Off the ground and turned over by `pitch`, with the knees a little bent.
static Key tumbling(float frame, const Point& hips, float pitch) {
  const auto foot = [&](float side, float length, float lag) {
    return Foot{hips.x + 0.14F * side, hips.z - length * std::sin(pitch + lag), 0, pitch + 0.3F,
                hips.y - length * std::cos(pitch + lag) - 0.05F};
  };
  const Arm flung = loose({0.28F, 0.1F, 0.3F});
  return {frame, hips, {0, pitch, 0.2F}, flung, flung, foot(1, 0.76F, -0.15F), foot(-1, 0.7F, 0.1F), {0, pitch + 0.2F}};
}

// clang-format off
/// By the throat, until the one who is held shoves the other off.
static Halves grab() {
  const Arm reaching = {{-0.05F, 0, 0.42F}, {1, -0.8F, 0}, {}, 0.3F};
  const Arm flung = loose({0.3F, -0.1F, 0.25F});
  Keys holder = {guard(0),
    {10, {0, 0.88F, 0.27F}, {0, 0.1F, 0.15F}, reaching, reaching, Foot{0.17F, 0.46F, 0},
     Foot{-0.15F, -0.2F, -0.6F, 0.6F}}};
  Keys held = {guard(0),
    {8, {0, 0.91F, 0.02F}, {-0.3F, 0, 0}},
    {15, {0, 0.92F, 0.14F}, {0, -0.05F, -0.15F}, carried({0, -0.1F, 0.25F}), carried({0, -0.1F, 0.25F}), {},
     Foot{-0.17F, -0.05F, -0.4F}, {0, -0.35F}}};
  float side = 1;
  for (const float frame : {22.0F, 33.0F, 43.0F, 54.0F, 63.0F}) {
    holder.push_back({frame, {0.05F * side, 0.87F, 0.29F + 0.02F * side}, {0.2F * side, 0.12F, 0.15F, -0.1F * side}, {},
     {}, {}, Foot{-0.17F, 0, -0.5F}, {0, 0.15F}});
    held.push_back({frame + 1, {-0.06F * side, 0.89F, 0.13F - 0.02F * side},
     {0.25F * side, -0.05F, -0.15F, 0.16F * side}, {}, {}, {}, {}, {0.4F * side, -0.35F, 0.15F * side}});
    side = -side;
  }
  holder.insert(holder.end(), {
    {72, {0, 0.88F, 0.28F}, {0, 0.1F, 0.1F}},
    {77, {0, 0.89F, 0.08F}, {0, -0.1F, -0.3F}, flung, flung, {}, {}, {0, -0.35F}},
    {83, {0, 0.85F, -0.16F}, {-0.3F, 0.05F, 0.1F}, {}, {}, Foot{0.13F, -0.07F, -0.1F}},
    guard(90, 0, -0.25F)});
  const Arm pushing = {{-0.04F, -0.02F, 0.52F}, {1, -0.8F, 0}, {}, 0.1F};
  held.insert(held.end(), {
    {71, {0, 0.84F, 0.1F}, {0, 0.05F, 0.1F}},
    {76, {0, 0.86F, 0.2F}, {0, 0.2F, 0.2F}, pushing, pushing},
    guard(90)});
  return {{{"grab", -0.55F, 0, holder, both_hands(10, 70, {-0.1F, 0.14F, 0.1F})},
           {"grabbed", 0.55F, facing_back, held, both_hands(17, 68, {-0.2F, 0.06F, 0.33F})}}};
}

/// The attacker ducks, heaves the other over its right shoulder and turns to see it land.
static Halves throw_over() {
  const Arm low = {{0.02F, -0.1F, 0.42F}, {1, -0.8F, 0}, {}, 0.4F};
  const Arm high = {{0.05F, 0.45F, 0.05F}, {1, 0, 0.5F}, {}, 0.3F};
  const float around = -facing_back;
  const Keys thrower = {guard(0),
    {9, {0.1F, 0.68F, 0.24F}, {0, 0.45F, 0.4F}, low, low, Foot{0.27F, 0.42F, 0.1F}, Foot{-0.15F, -0.2F, -0.6F, 0.7F}},
    {14, {0.12F, 0.68F, 0.3F}, {-0.1F, 0.3F, 0.3F}, {}, {}, {}, Foot{-0.1F, 0.12F, -0.6F}},
    {21, {0.14F, 0.92F, 0.28F}, {-0.6F, -0.05F, -0.25F, -0.15F}, high, high, {}, {}, {-0.4F, -0.6F}},
    {29, {0.1F, 0.86F, 0.24F}, {-0.7F, 0.1F, 0.25F}, loose({0, -0.1F, 0.42F}), loose({0.2F, -0.1F, 0.4F}),
     Foot{0.05F, 0.48F, -1.3F}, Foot{-0.1F, 0.12F, -1.5F}, {-1, 0.4F}, -1.2F},
    {38, {0.05F, 0.88F, 0.36F}, {-0.4F, 0.1F, 0.25F}, {}, {}, Foot{0.05F, 0.48F, -2.2F}, Foot{0.25F, 0.5F, -3},
     {-0.5F, 0.4F}, -2.4F},
    guard(48, 0.1F, 0.3F, Weapon::none, around), guard(75, 0.1F, 0.3F, Weapon::none, around)};
  const auto landed = [](float frame, float z) {
    Key key = on_back(frame, 0.1F, z);
    for (float* pitch : {&key.trunk.pitch, &key.head.pitch}) *pitch += 2 * facing_back;
    key.left_foot = Foot{0.3F, z + 0.98F, 0.25F, 2 * facing_back - 1.2F};
    key.right_foot = Foot{-0.06F, z + 0.88F, -0.2F, 2 * facing_back - 0.9F};
    return key;
  };
  const Keys thrown = {guard(0),
    {9, {0, 0.92F, 0.05F}, {-0.2F, 0.05F, 0.1F}, loose({0.15F, -0.05F, 0.3F}), loose({0.15F, -0.05F, 0.3F}), {}, {},
     {0, 0.4F}},
    tumbling(14, {0.1F, 1.2F, 0.22F}, 0.8F), tumbling(18, {0.14F, 1.68F, 0.55F}, 1.65F),
    tumbling(21, {0.16F, 1.85F, 0.98F}, 2.45F), tumbling(24, {0.14F, 1.62F, 1.5F}, 3.3F),
    tumbling(27, {0.12F, 1, 1.98F}, 4), tumbling(30, {0.1F, 0.2F, 2.35F}, 4.55F),
    landed(35, 2.5F), landed(45, 2.5F)};
  return {{{"throw", -0.5F, 0, thrower, both_hands(10, 18, {-0.14F, -0.22F, 0.12F})},
           {"thrown", 0.5F, facing_back, then_rising(thrown, 75)}}};
}

/// A knee to the body, and an uppercut that lifts the other off its feet.
static Halves finisher() {
  const Arm reaching = {{-0.05F, 0, 0.42F}, {1, -0.8F, 0}, {}, 0.3F};
  const Arm cover = carried({-0.04F, 0.04F, 0.23F});
  const Keys winner = {guard(0),
    {8, {0, 0.9F, 0.16F}, {0, 0.08F, 0.12F}, reaching, reaching, Foot{0.13F, 0.28F, 0}},
    {13, {0.02F, 0.89F, 0.1F}, {-0.2F, 0.1F, 0.15F}, {}, {}, {}, Foot{-0.15F, -0.2F, -0.4F, 0.6F}, {0, 0.4F}},
    {18, {0.05F, 0.95F, 0.24F}, {0.2F, -0.25F, 0.3F}, {}, {}, {}, Foot{-0.04F, 0.42F, 0, 0.9F, 0.56F}, {0, 0.5F}},
    {25, {0, 0.88F, 0.12F}, {-0.4F, 0.05F, 0.15F}, cover, cover, {}, Foot{-0.15F, -0.1F, -0.6F}},
    {32, {-0.03F, 0.74F, 0.1F}, {-0.9F, 0.2F, 0.35F, 0.2F}, {}, Arm{{0.04F, -0.38F, 0.08F}, {0.3F, -0.3F, -1}}},
    {36, {0, 0.88F, 0.22F}, {0.45F, 0.1F, 0.1F}, {}, Arm{{-0.14F, -0.02F, 0.4F}, {0.2F, -1, 0}}, {},
     Foot{-0.15F, -0.1F, -0.6F, 0.6F}},
    {40, {0, 0.96F, 0.25F}, {0.9F, -0.05F, -0.15F, -0.15F}, {}, Arm{{-0.08F, 0.48F, 0.2F}, {0.2F, -1, 0.8F}}, {},
     Foot{-0.15F, -0.1F, -0.6F, 0.9F}, {0, -0.2F}},
    {48, {0, 0.94F, 0.23F}, {0.7F, 0, -0.05F, -0.1F}, {}, {}, {}, {}, {0, 0.2F}},
    guard(66, 0, 0.1F)};
  const Arm clutching = carried({-0.1F, -0.3F, 0.17F});
  const Arm limp = {{0.05F, -0.5F, 0.08F}, {0.4F, 0, -1}, {}, 0.3F};
  const Keys loser = {guard(0),
    {8, {0, 0.91F, 0.02F}, {-0.2F, 0.05F, 0.1F}, loose({0.15F, -0.25F, 0.2F}), loose({0.15F, -0.25F, 0.2F})},
    {17, {0, 0.86F, -0.02F}, {0, 0.6F, 0.5F}, {}, {}, {}, {}, {0, 0.9F}},
    {20, {0, 0.91F, -0.12F}, {0, 0.55F, 0.65F}, clutching, clutching, {}, {}, {0, 1.1F}},
    {30, {0, 0.88F, -0.02F}, {0, 0.15F, 0.3F}, limp, limp, {}, {}, {0, 0.3F, 0.2F}},
    {36, {0, 0.89F, 0}, {0, 0.1F, 0.2F}, {}, {}, {}, {}, {0, 0.15F}},
    {39, {0, 1.05F, -0.15F}, {0, -0.3F, -0.35F}, {}, {}, Foot{0.13F, 0.12F, 0, 0.3F, 0.15F},
     Foot{-0.15F, -0.1F, -0.2F, 0.4F, 0.1F}, {0, -1.1F}},
    tumbling(44, {0, 0.98F, -0.65F}, -1.15F), tumbling(50, {0, 0.2F, -1.15F}, -1.68F),
    on_back(55, 0, -1.28F), on_back(66, 0, -1.28F)};
  return {{{"finisher", -0.5F, 0, winner, both_hands(8, 19, {-0.15F, 0.17F, 0.04F})},
           {"finished", 0.5F, facing_back, loser}}};
}

/// The attacker runs the other backward into a wall, whose foot is the shared point.
static Halves wall_slam() {
  const Arm pushing = {{-0.04F, 0, 0.42F}, {1, -0.8F, 0}, {}, 0.2F};
  const Keys driver = {guard(0),
    {6, {0, 0.87F, 0.24F}, {0, 0.15F, 0.15F}, pushing, pushing, Foot{0.14F, 0.48F, 0},
     Foot{-0.15F, -0.2F, -0.4F, 0.7F}},
    {12, {0, 0.86F, 0.62F}, {0.1F, 0.25F, 0.15F}, {}, {}, Foot{0.14F, 0.48F, 0, 0.3F}, Foot{-0.15F, 0.78F, -0.2F}},
    {18, {0, 0.83F, 1.02F}, {-0.1F, 0.3F, 0.15F}, {}, {}, Foot{0.16F, 1.24F, 0}, Foot{-0.15F, 0.78F, -0.2F, 0.4F}},
    {26, {0, 0.84F, 1.02F}, {-0.1F, 0.27F, 0.15F}},
    {36, {0, 0.88F, 0.72F}, {-0.3F, 0.05F, 0.15F}, carried({0.04F, 0, 0.3F}), carried({-0.1F, 0, 0.22F}),
     Foot{0.13F, 0.63F, -0.1F}, Foot{-0.15F, 0.78F, -0.2F}},
    guard(46, 0, 0.45F), guard(60, 0, 0.45F)};
  const Arm flung = loose({0.25F, -0.15F, 0.3F});
  const Arm flat = {{0.36F, -0.25F, 0}, {0.6F, -1, 0}, {}, 0.1F};
  const Arm limp = {{0.06F, -0.48F, 0.14F}, {1, 0, -0.3F}, {}, 0.3F};
  const Keys slammed = {guard(0),
    {6, {0, 0.91F, -0.02F}, {-0.2F, 0, 0}},
    {12, {0, 0.9F, -0.4F}, {0, -0.1F, 0}, flung, flung, Foot{0.15F, -0.52F, 0.1F}, {}, {0, 0.25F}},
    {18, {0, 0.95F, -0.84F}, {0, 0, -0.04F}, flat, flat, {}, Foot{-0.17F, -0.72F, -0.3F}, {0, -0.15F}},
    {26, {0, 0.92F, -0.85F}, {0, 0, 0.03F}, {}, {}, {}, {}, {0.2F, 0.5F}},
    {38, {0, 0.62F, -0.85F}, {0, 0.1F, 0.45F, 0.1F}, limp, limp, {}, {}, {0, 0.9F, 0.2F}},
    {46, {0, 0.66F, -0.8F}, {0, 0.3F, 0.45F}, {}, {}, {}, {}, {0, 0.6F}},
    guard(60, 0, -0.55F)};
  return {{{"wall_slam", -1.9F, 0, driver, both_hands(7, 26, {-0.12F, 0.03F, 0.17F})},
           {"wall_slammed", -1, facing_back, slammed}}};
}

/// From behind, the ally hauls a grappler off by the shoulders and flings it down to the left.
static Halves rescue() {
  const Arm reaching = {{-0.02F, 0, 0.42F}, {1, -0.8F, 0}, {}, 0.3F};
  const Keys ally = {guard(0),
    {8, {0, 0.88F, 0.3F}, {0, 0.15F, 0.15F}, reaching, reaching, Foot{0.1F, 0.5F, 0}, Foot{-0.15F, -0.2F, -0.6F, 0.7F}},
    {14, {-0.14F, 0.85F, 0.18F}, {0.3F, -0.05F, 0.05F}, {}, {}, {}, Foot{-0.42F, 0.1F, 0.3F}, {0.3F}},
    {21, {-0.26F, 0.8F, 0.02F}, {1.2F, 0.15F, 0.4F}, {}, {}, Foot{-0.17F, -0.17F, 0.9F}, {}, {1.2F, 0.4F}},
    {28, {-0.28F, 0.8F, 0}, {1.3F, 0.2F, 0.45F}, loose({0.1F, -0.2F, 0.4F}), loose({0, -0.2F, 0.42F}), {}, {},
     {1.5F, 0.7F}},
    {40, {-0.45F, 0.88F, 0.05F}, {-0.2F, 0.05F, 0.2F}, {}, {}, {}, Foot{-0.75F, 0.15F, 0.9F}, {0.3F, 0.4F}, 1.3F},
    guard(54, -0.55F, 0, Weapon::none, facing_back / 2)};
  const Arm flung = loose({0.3F, 0, 0.3F});
  const Keys grappler = {
    {0, {0, 0.88F, 0}, {0, 0.1F, 0.15F}, reaching, reaching, Foot{0.17F, 0.18F, 0}, Foot{-0.17F, -0.25F, -0.5F}},
    {8, {0, 0.88F, 0}, {0, 0.08F, 0.1F}},
    {14, {0.12F, 0.87F, -0.16F}, {0.1F, -0.25F, -0.2F}, flung, flung, {}, {}, {0, -0.4F}},
    {21, {0.4F, 0.64F, -0.5F}, {0.1F, -0.7F, 0}, {}, {}, Foot{0.55F, 0.02F, 0.2F, -0.5F}, Foot{0.2F, -0.15F, -0.2F},
     {0, -0.5F}},
    on_back(28, 0.55F, -0.8F), on_back(32, 0.55F, -0.82F)};
  return {{{"rescue", -0.5F, 0, ally, both_hands(8, 19, {0.17F, 0.13F, -0.11F})},
           {"rescued", 0.5F, 0, then_rising(grappler, 54)}}};
}
// clang-format on

void add_pairs(const ledgework::Skeleton& skeleton, std::vector<FightClip>& clips) {
  for (const auto make : {grab, throw_over, finisher, wall_slam, rescue}) {
    const Halves halves = make();
    clips.push_back({.animation = bake_half(skeleton, halves[0], halves[1]), .partner = halves[1].name});
    clips.push_back({.animation = bake_half(skeleton, halves[1], halves[0])});
  }
}

}  // namespace support::fight
