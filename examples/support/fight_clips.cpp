#include "support/fight_clips.hpp"

#include "support/fight_keys.hpp"
#include "support/mannequin.hpp"

#include <ledgework/anim/additive.hpp>

#include <cmath>

namespace support {
namespace fight {

struct Strike {
  const char* name = "";
  const char* shape = "";
  /// In frames, and in metres from the start.
  float contact = 0;
  float distance = 0;
  Keys keys = {};
};

static Foot lead_foot(float z) { return {0.13F, z + 0.18F, -0.1F}; }
/// The rear foot of a guard at `z`, up on its ball by `pitch`.
static Foot rear_foot(float z, float pitch = 0) { return {-0.15F, z - 0.2F, -0.6F, pitch}; }

// clang-format off
static std::vector<Strike> unarmed_strikes() {
  const Arm left = carried({-0.04F, 0.04F, 0.23F});
  const Arm right = carried({-0.1F, 0.05F, 0.2F});
  const Point out = {1, -0.5F, 0};
  const Point level = {1, 0, -0.3F};
  return {
    {"jab", "left_fist", 6, 1.05F, {guard(0),
      {3, {0, 0.9F, 0.05F}, {-0.4F, 0.05F, 0.15F}, carried({0.03F, 0.02F, 0.26F})},
      {7, {0, 0.88F, 0.18F}, {-0.95F, 0.1F, 0.15F}, Arm{{-0.07F, 0.19F, 0.5F}, out}, right, lead_foot(0.22F),
       rear_foot(0, 0.3F)},
      guard(15, 0, 0.22F)}},
    {"cross", "right_fist", 7, 1.1F, {guard(0),
      {3, {0, 0.89F, 0.02F}, {-0.7F, 0.05F, 0.15F}},
      {8, {0.02F, 0.87F, 0.2F}, {0.7F, 0.15F, 0.2F}, left, Arm{{-0.14F, 0.2F, 0.49F}, out}, lead_foot(0.25F),
       rear_foot(0, 0.55F)},
      {10, {0.02F, 0.87F, 0.22F}, {0.7F, 0.15F, 0.2F}},
      guard(18, 0, 0.25F)}},
    {"hook", "left_fist", 9, 1.05F, {guard(0),
      {5, {0.05F, 0.86F, 0.08F}, {0.3F, 0.1F, 0.25F, -0.15F}, Arm{{0.3F, -0.02F, 0.15F}, {0.6F, -0.5F, -1}}, right,
       lead_foot(0.22F)},
      {9, {0, 0.89F, 0.2F}, {-0.65F, 0.1F, 0.15F}, Arm{{0, 0.16F, 0.44F}, level}, {}, {}, rear_foot(0, 0.35F)},
      {12, {-0.02F, 0.89F, 0.21F}, {-1.2F, 0.1F, 0.15F}, Arm{{-0.3F, 0.12F, 0.26F}, {0.6F, 0, 0.8F}}},
      guard(21, 0, 0.22F)}},
    {"uppercut", "right_fist", 10, 1, {guard(0),
      {6, {-0.03F, 0.78F, 0.1F}, {-0.8F, 0.2F, 0.35F, 0.2F}, left, Arm{{0.04F, -0.36F, 0.12F}, {0.3F, -0.3F, -1}},
       lead_foot(0.25F)},
      {10, {0, 0.88F, 0.23F}, {0.45F, 0.1F, 0.1F}, {}, Arm{{-0.14F, -0.02F, 0.4F}, {0.2F, -1, 0}}, {},
       rear_foot(0, 0.6F)},
      {13, {0, 0.93F, 0.26F}, {0.8F, 0, -0.1F, -0.1F}, {}, Arm{{-0.12F, 0.32F, 0.3F}, {0.2F, -1, 0.6F}}, {},
       rear_foot(0, 0.9F)},
      guard(24, 0, 0.25F)}},
    {"kick", "right_foot", 11, 1.3F, {guard(0),
      {4, {0.04F, 0.9F, 0.12F}, {-0.3F, 0.05F, 0.1F}, {}, {}, Foot{0.1F, 0.3F, 0.2F}, rear_foot(0, 0.4F)},
      {8, {0.07F, 0.93F, 0.27F}, {0.1F, -0.15F, 0.25F}, left, right, {}, Foot{-0.06F, 0.52F, 0, -0.2F, 0.58F}},
      {12, {0.06F, 0.92F, 0.4F}, {0.35F, -0.5F, 0.3F}, {}, loose({0.15F, -0.42F, -0.1F}), {},
       Foot{-0.02F, 1.24F, 0, -1.1F, 0.92F}},
      {17, {0.06F, 0.92F, 0.3F}, {0.1F, -0.15F, 0.2F}, {}, right, {}, Foot{-0.1F, 0.5F, -0.1F, 0.2F, 0.45F}},
      {22, {0.03F, 0.9F, 0.2F}, {-0.35F, 0.05F, 0.15F}, {}, {}, {}, rear_foot(0.15F)},
      guard(27, 0, 0.15F)}},
    {"whiff", "right_fist", 9, 1.15F, {guard(0),
      {5, {-0.02F, 0.89F, 0}, {-1, 0, 0.1F}, {}, Arm{{0.28F, 0.06F, 0.02F}, {0.5F, -0.6F, -1}}},
      {9, {0.02F, 0.86F, 0.2F}, {0.4F, 0.15F, 0.2F}, left, Arm{{-0.04F, 0.2F, 0.49F}, level}, lead_foot(0.35F),
       rear_foot(0, 0.5F)},
      {14, {0.06F, 0.8F, 0.36F}, {1.2F, 0.35F, 0.45F}, loose({0.25F, -0.3F, -0.15F}),
       Arm{{-0.4F, -0.15F, 0.2F}, {0.5F, 0, 1}}, {}, rear_foot(0, 0.9F), {0.5F, 0.5F}},
      {20, {0.03F, 0.86F, 0.37F}, {0.4F, 0.2F, 0.3F}, left, right, {}, rear_foot(0.35F)},
      guard(27, 0, 0.35F)}}};
}

static std::vector<Strike> sword_strikes() {
  const auto ready = [](float frame, float z) { return guard(frame, 0, z, Weapon::sword); };
  const Arm back = loose({0.2F, -0.35F, -0.1F});
  const Arm raised = {{0.2F, 0.25F, 0.05F}, {1, -0.6F, 0.2F}, {0.3F, 0.6F, -0.8F}};
  const Arm falling = {{0.2F, 0.18F, 0.36F}, {0.7F, -1, 0}, {0.6F, 0.8F, 0.15F}};
  const Arm cutting = {{-0.02F, -0.08F, 0.5F}, {0.7F, -1, 0}, {0.1F, 0.25F, 1}};
  const Arm through = {{-0.3F, -0.3F, 0.3F}, {0.5F, -0.8F, 0.5F}, {-0.9F, -0.25F, 0.4F}};
  return {
    {"sword_cut", "sword", 11, 1.6F, {ready(0, 0),
      {6, {-0.02F, 0.91F, -0.02F}, {-0.95F, 0, 0}, {}, raised},
      {9, {0, 0.88F, 0.1F}, {-0.3F, 0.05F, 0.1F}, {}, falling},
      {11, {0, 0.85F, 0.2F}, {0.3F, 0.12F, 0.2F}, back, cutting, lead_foot(0.3F), rear_foot(0, 0.5F)},
      {15, {0.02F, 0.83F, 0.25F}, {0.9F, 0.2F, 0.3F}, {}, through},
      ready(27, 0.3F)}},
    {"sword_backhand", "sword", 10, 1.6F, {ready(0, 0),
      {5, {0.02F, 0.89F, 0.03F}, {0.8F, 0.05F, 0.15F}, back,
       Arm{{-0.32F, -0.06F, 0.2F}, {0.3F, -0.5F, 1}, {-0.7F, 0.5F, -0.5F}}},
      {8, {0, 0.87F, 0.13F}, {0.6F, 0.1F, 0.15F}, {},
       Arm{{-0.24F, -0.08F, 0.4F}, {0.8F, -0.5F, 0.4F}, {-1, 0.2F, 0.3F}}},
      {10, {0, 0.85F, 0.2F}, {0.25F, 0.12F, 0.15F}, {}, Arm{{-0.08F, -0.08F, 0.51F}, {1, -0.5F, 0}, {-0.3F, 0.1F, 1}},
       lead_foot(0.3F), rear_foot(0, 0.5F)},
      {14, {-0.02F, 0.85F, 0.24F}, {-0.6F, 0.1F, 0.1F}, {},
       Arm{{0.42F, -0.08F, 0.28F}, {0.4F, -0.6F, -0.8F}, {0.8F, 0.2F, 0.5F}}},
      ready(24, 0.3F)}},
    {"sword_thrust", "sword", 10, 2, {ready(0, 0),
      {6, {0, 0.88F, -0.03F}, {-1, 0, 0.1F}, {}, Arm{{0.1F, -0.3F, -0.04F}, {0.4F, 0, -1}, {-0.1F, 0.15F, 1}}},
      {11, {0, 0.79F, 0.34F}, {0.75F, 0.2F, 0.2F}, back, Arm{{-0.1F, -0.08F, 0.51F}, {0.4F, -1, 0}, {-0.05F, 0.1F, 1}},
       lead_foot(0.45F), rear_foot(0, 0.7F)},
      {14, {0, 0.79F, 0.36F}, {0.75F, 0.2F, 0.2F}},
      ready(24, 0.45F)}},
    {"sword_whiff", "sword", 11, 1.6F, {ready(0, 0),
      {6, {-0.02F, 0.91F, -0.02F}, {-1.05F, 0, -0.05F}, {}, raised},
      {9, {0, 0.88F, 0.1F}, {-0.3F, 0.05F, 0.1F}, {}, falling},
      {11, {0, 0.84F, 0.22F}, {0.3F, 0.15F, 0.2F}, back, cutting, lead_foot(0.4F), rear_foot(0, 0.5F)},
      {17, {0.06F, 0.78F, 0.38F}, {1.35F, 0.3F, 0.4F}, {},
       Arm{{-0.4F, -0.28F, 0.1F}, {0.2F, -0.6F, 1}, {-0.9F, -0.3F, -0.3F}}, {}, rear_foot(0, 0.9F), {0.6F, 0.4F}},
      {25, {0.03F, 0.86F, 0.4F}, {0.5F, 0.15F, 0.25F}, {},
       Arm{{-0.15F, -0.3F, 0.33F}, {0.6F, -1, 0}, {-0.7F, 0.4F, 0.6F}}, {}, rear_foot(0.4F)},
      ready(33, 0.4F)}}};
}

static std::vector<Strike> club_strikes() {
  const auto ready = [](float frame, float z) { return guard(frame, 0, z, Weapon::club); };
  const Arm back = loose({0.22F, -0.33F, -0.1F});
  const Arm ahead = loose({0.05F, 0, 0.42F});
  const Arm dropping = loose({0.2F, -0.3F, 0.16F});
  const Arm overhead = {{0.04F, 0.42F, -0.04F}, {0.7F, 0, 0.8F}, {0, -0.1F, -1}};
  const Arm over = {{0, 0.44F, 0.26F}, {0.7F, -0.6F, 0.6F}, {-0.05F, 1, -0.15F}};
  const Arm down = {{-0.1F, 0.14F, 0.5F}, {0.6F, -1, 0}, {-0.05F, 0.5F, 0.9F}};
  return {
    {"club_swing", "club", 15, 1.5F, {ready(0, 0),
      {9, {-0.04F, 0.88F, -0.05F}, {-1.35F, 0, 0.05F}, ahead,
       Arm{{0.34F, -0.04F, -0.2F}, {0, -1, -0.4F}, {-0.1F, 0.6F, -0.9F}}},
      {13, {0, 0.85F, 0.12F}, {-0.4F, 0.08F, 0.1F}, dropping,
       Arm{{0.36F, -0.1F, 0.3F}, {0.2F, -1, -0.5F}, {1, 0.25F, -0.1F}}, lead_foot(0.3F)},
      {15, {0, 0.84F, 0.2F}, {0.3F, 0.12F, 0.15F}, back,
       Arm{{0.04F, -0.08F, 0.51F}, {0.4F, -1, -0.2F}, {0.3F, 0.15F, 1}}, {}, rear_foot(0, 0.5F)},
      {20, {0.04F, 0.84F, 0.25F}, {1.2F, 0.15F, 0.25F}, {},
       Arm{{-0.38F, -0.12F, 0.22F}, {0.2F, -1, 0.6F}, {-1, 0.2F, -0.15F}}},
      {27, {0.02F, 0.88F, 0.28F}, {0.3F, 0.1F, 0.2F}, {},
       Arm{{-0.05F, -0.22F, 0.36F}, {0.5F, -1, 0}, {-0.4F, 0.9F, 0.3F}}},
      ready(33, 0.3F)}},
    {"club_smash", "club", 18, 1.5F, {ready(0, 0),
      {11, {0, 0.93F, -0.05F}, {-0.7F, -0.1F, -0.25F}, ahead, overhead},
      {16, {0, 0.9F, 0.12F}, {-0.1F, 0.05F, 0}, dropping, over},
      {18, {0, 0.85F, 0.22F}, {0.35F, 0.15F, 0.2F}, back, down, lead_foot(0.35F), rear_foot(0, 0.5F)},
      {22, {0, 0.77F, 0.28F}, {0.5F, 0.35F, 0.45F}, {},
       Arm{{-0.1F, -0.38F, 0.34F}, {0.6F, -0.5F, -0.7F}, {-0.1F, -0.3F, 1}}, {}, {}, {0, 0.3F}},
      {26, {0, 0.78F, 0.28F}, {0.45F, 0.33F, 0.42F}, {}, {}, {}, {}, {0, 0.3F}},
      ready(39, 0.35F)}},
    {"club_whiff", "club", 15, 1.5F, {ready(0, 0),
      {9, {0, 0.93F, -0.05F}, {-0.7F, -0.1F, -0.25F}, ahead, overhead},
      {13, {0, 0.9F, 0.12F}, {-0.1F, 0.05F, 0}, dropping, over},
      {15, {0, 0.84F, 0.22F}, {0.35F, 0.15F, 0.2F}, back, down, lead_foot(0.45F), rear_foot(0, 0.5F)},
      {20, {0, 0.7F, 0.36F}, {0.55F, 0.55F, 0.55F}, {},
       Arm{{-0.08F, -0.44F, 0.28F}, {0.6F, -0.3F, -0.8F}, {-0.1F, -0.55F, 0.85F}}, {}, rear_foot(0, 0.9F), {0, 0.7F}},
      {29, {0, 0.72F, 0.35F}, {0.45F, 0.52F, 0.55F}, {}, {}, {}, {}, {0, 0.4F}},
      ready(42, 0.45F)}}};
}

/// Thrown back from a blow, and down at `frame`.
static Keys falling_back(float frame) {
  const Arm flung = loose({0.25F, 0.05F, 0.35F});
  const Arm falling = {{0.36F, -0.18F, 0.2F}, {0.8F, 0.1F, -0.6F}, {}, 0.3F, Axes::chest};
  Key bounce = on_back(frame, 0, -0.95F);
  bounce.left_foot = Foot{0.18F, -0.2F, 0.2F, -1.2F, 0.3F};
  bounce.right_foot = Foot{-0.16F, -0.25F, -0.2F, -1, 0.2F};
  return {guard(0),
    {4, {0, 0.9F, -0.14F}, {-0.2F, -0.2F, -0.35F}, flung, flung, {}, {}, {0, -0.7F}},
    {0.55F * frame, {0, 0.62F, -0.55F}, {0, -0.65F, 0.1F}, {}, {}, Foot{0.15F, 0.05F, 0.1F, -0.6F, 0.1F}, {},
     {0, -0.5F}},
    {0.82F * frame, {0, 0.16F, -0.86F}, {0, -1.15F, 0.3F}, falling, falling, Foot{0.17F, -0.08F, 0.2F, -1, 0.2F}, {},
     {0, -0.7F}},
    bounce, on_back(frame + 6, 0, -1)};
}

static Keys falling_forward() {
  const Arm flung = loose({0.25F, -0.25F, 0.12F});
  const Arm limp = loose({0.08F, -0.5F, 0.08F});
  const Foot left = {0.13F, -0.12F, 0, 1.35F};
  const Foot right = {-0.15F, -0.16F, -0.1F, 1.35F};
  const Arm spread = {{0.3F, 0.22F, 0.07F}, {1, -0.6F, -0.2F}, {}, 0.2F, Axes::chest};
  return {guard(0),
    {4, {0, 0.9F, 0.14F}, {-0.2F, 0.05F, -0.45F}, flung, flung, {}, rear_foot(0, 0.5F), {0, -0.6F}},
    {15, {0, 0.53F, 0.38F}, {0, 0.05F, 0.1F}, limp, limp, left, right, {0, 0.2F}},
    {21, {0, 0.5F, 0.45F}, {0, 0.3F, 0.3F}, {}, {}, {}, {}, {0, 0.7F}},
    {27, {0, 0.38F, 0.76F}, {0, 1.1F, 0.15F}, loose({0.22F, -0.05F, 0.3F}), loose({0.2F, -0.3F, 0.2F}), {}, {},
     {0, 1.1F}},
    {32, {0, 0.14F, 0.93F}, {0, 1.55F, 0}, spread, loose({0.16F, -0.5F, 0.02F}), {}, {}, {0, 1.4F}},
    {45, {0, 0.13F, 0.94F}, {0, 1.56F, 0}, {}, {}, {}, {}, {0, 1.45F}}};
}

static Keys staggering() {
  const Arm flung = loose({0.28F, -0.1F, 0.3F});
  return {guard(0),
    {4, {0, 0.89F, -0.16F}, {-0.2F, -0.15F, -0.3F}, flung, flung, {}, {}, {0, -0.5F}},
    {11, {0.03F, 0.86F, -0.48F}, {0.3F, -0.1F, -0.1F}, loose({0.4F, 0.05F, 0.15F}), {}, Foot{0.15F, -0.72F, 0.3F}, {},
     {0.2F, -0.2F}},
    {19, {-0.02F, 0.82F, -0.92F}, {-0.5F, 0.25F, 0.35F}, loose({0.2F, -0.25F, 0.3F}), {}, {}, rear_foot(-1), {0, 0.4F}},
    guard(30, 0, -1)};
}

static Keys stunned() {
  const Arm limp = {{0.05F, -0.5F, 0.08F}, {0.4F, 0, -1}, {}, 0.3F};
  const auto sway = [&](float frame, float side, float bow) {
    return Key{frame, {0.06F * side, 0.86F, -0.03F}, {0.2F * side - 0.3F, 0.1F, bow, -0.2F * side}, limp, limp, {}, {},
     {0.3F * side, bow + 0.15F, -0.35F * side}};
  };
  return {guard(0), sway(7, -0.5F, -0.2F), sway(18, 1, 0.45F), sway(29, -1, 0.3F), sway(40, 0.9F, 0.15F),
   sway(50, -0.6F, 0.4F), guard(60)};
}
// clang-format on

/// The body as a blow drives it along (x, z), bent by `force`. The feet and the hips stay.
static Key jolted(float frame, float x, float z, float force) {
  Key key = guard(frame);
  key.trunk.twist += 0.5F * force * x;
  key.trunk.curl += 0.5F * force * z;
  key.trunk.tilt -= 0.45F * force * x;
  key.head = {0.6F * force * x, 0.1F + 0.7F * force * z, -0.55F * force * x};
  key.left_arm = carried({0.04F + 0.12F * force, 0.03F - 0.18F * force, 0.3F});
  key.right_arm = carried({-0.13F + 0.2F * force, 0.05F - 0.18F * force, 0.24F});
  return key;
}

/// A step along (x, z), led by the foot on that side.
static Keys reeling(float x, float z) {
  constexpr float step = 0.35F;
  const Key last = guard(18, step * x, step * z);
  Keys keys = {guard(0), jolted(3, x, z, 1), jolted(9, x, z, 0.6F), last};
  keys[1].hips = {0.08F * x, 0.89F, 0.08F * z};
  keys[2].hips = {0.22F * x, 0.84F, 0.22F * z};
  if (x + z > 0) {
    keys[2].left_foot = last.left_foot;
  } else {
    keys[2].right_foot = last.right_foot;
  }
  return keys;
}

static Keys flinching(float x, float z) {
  Key peak = jolted(3, x, z, 0.65F);
  // A twist would turn the pelvis, and an additive must leave the legs to the clip under it.
  peak.trunk.twist = guard(0).trunk.twist;
  return {guard(0), peak, guard(12)};
}

static Keys bobbing(Weapon weapon) {
  Keys keys;
  for (int beat = 0; beat <= 4; ++beat) {
    keys.push_back(guard(15 * static_cast<float>(beat), 0, 0, weapon));
    if (beat % 2 == 0) continue;
    keys.back().hips.y -= 0.02F;
    keys.back().trunk.curl += 0.03F;
    keys.back().trunk.twist += beat == 1 ? 0.06F : -0.06F;
  }
  return keys;
}

static std::vector<FightClip> make_clips() {
  const ledgework::Skeleton skeleton = make_mannequin_skeleton();
  std::vector<FightClip> clips;
  const auto add = [&](const std::string& name, const Keys& keys, Carry carry) -> FightClip& {
    clips.push_back({.animation = bake_keys(skeleton, name, keys), .carry = carry});
    return clips.back();
  };
  add("guard", bobbing(Weapon::none), Carry::on_guard);
  add("sword_guard", bobbing(Weapon::sword), Carry::wielded);
  add("club_guard", bobbing(Weapon::club), Carry::wielded);
  for (const auto strikes : {unarmed_strikes, sword_strikes, club_strikes}) {
    for (const Strike& strike : strikes()) {
      FightClip& clip = add(strike.name, strike.keys, strikes == unarmed_strikes ? Carry::stowed : Carry::wielded);
      if (strike.shape == std::string_view("right_foot")) clip.carry = Carry::on_guard;
      clip.shape = strike.shape;
      clip.contact = strike.contact / fight_frame_rate;
      clip.target = {0, 0, strike.distance};
    }
  }
  ledgework::Pose reference;
  sample(clips.front().animation.clip, 0, reference);
  const auto add_side = [&](const std::string& side, float x, float z) {
    add("hit_" + side, reeling(x, z), Carry::on_guard);
    FightClip& flinch = add("flinch_" + side, flinching(x, z), Carry::on_guard);
    flinch.animation = {make_additive_clip(flinch.animation.clip, reference)};
    flinch.additive = true;
  };
  add_side("front", 0, -1);
  add_side("back", 0, 1);
  add_side("left", -1, 0);
  add_side("right", 1, 0);
  add("stagger", staggering(), Carry::on_guard);
  add("stun", stunned(), Carry::stowed);
  Keys down = falling_back(18);
  down.push_back(on_back(34, 0, -1));
  add("knockdown", then_rising(down, 66), Carry::stowed);
  down = falling_back(22);
  down.push_back(on_back(45, 0, -1));
  add("death_front", down, Carry::stowed);
  add("death_back", falling_forward(), Carry::stowed);
  add_pairs(skeleton, clips);
  return clips;
}

}  // namespace fight

std::span<const FightClip> mannequin_fight_clips() {
  static const std::vector<FightClip> clips = fight::make_clips();
  return clips;
}

std::span<const FightShape> mannequin_attack_shapes() {
  using ledgework::Role;
  using ledgework::Vec3f;
  const auto held = [](float from, float to, float radius) {
    const Vec3f grip(-0.085F, -0.03F, 0);
    const Vec3f way(-std::sin(fight::weapon_cant), 0, std::cos(fight::weapon_cant));
    return ledgework::Capsulef{grip + from * way, grip + to * way, radius};
  };
  static const std::vector<FightShape> shapes = {
      {"left_fist", Role::left_hand, {{0.07F, -0.015F, 0}, {0.07F, -0.015F, 0}, 0.05F}},
      {"right_fist", Role::right_hand, {{-0.07F, -0.015F, 0}, {-0.07F, -0.015F, 0}, 0.05F}},
      {"right_foot", Role::right_foot, {{0, -0.035F, -0.02F}, {0, -0.04F, 0.15F}, 0.045F}},
      {"sword", Role::right_hand, held(0.1F, 0.88F, 0.018F)},
      {"club", Role::right_hand, held(0.38F, 0.7F, 0.055F)}};
  return shapes;
}

std::span<const FightShape> mannequin_hit_shapes() {
  using ledgework::Role;
  const ledgework::Capsulef thigh = {{0, -0.03F, 0}, {0, -0.4F, 0}, 0.075F};
  const ledgework::Capsulef shin = {{0, -0.03F, 0}, {0, -0.41F, 0}, 0.05F};
  static const std::vector<FightShape> shapes = {{"head", Role::head, {{0, 0.04F, 0.015F}, {0, 0.1F, 0.005F}, 0.095F}},
                                                 {"chest", Role::upper_chest, {{0, -0.06F, 0}, {0, 0.03F, 0}, 0.14F}},
                                                 {"belly", Role::hips, {{0, 0, 0}, {0, 0.22F, 0}, 0.125F}},
                                                 {"left_thigh", Role::left_upper_leg, thigh},
                                                 {"right_thigh", Role::right_upper_leg, thigh},
                                                 {"left_shin", Role::left_lower_leg, shin},
                                                 {"right_shin", Role::right_lower_leg, shin}};
  return shapes;
}

}  // namespace support
