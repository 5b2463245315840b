#include "support/mannequin_clips.hpp"

#include "support/mannequin_gait.hpp"
#include "support/stance.hpp"

#include <algorithm>
#include <cmath>

namespace support {
namespace mannequin_clips {

using ledgework::Transformf;
using ledgework::Vec3f;

/// A cosine with a period of 1.
static float wave(float phase) { return std::cos(2 * ledgework::pi<float> * phase); }

static Stance at_ease(float breath, float sway) {
  Stance stance = {.hips = {0.02F * sway, 0.97F, 0},
                   .pelvis = {.roll = 0.02F * sway},
                   .torso = {0.03F * sway, -0.05F * breath, -0.035F * sway},
                   .head = {0.08F * sway, -0.03F * breath},
                   .shrug = 0.04F * breath};
  stance.left_hand = hanging_arm(stance, 1, -0.08F, 0.35F);
  stance.right_hand = hanging_arm(stance, -1, -0.08F, 0.35F);
  return stance;
}

/// From 0 to 1 and back, in a period of 1.
static float swell(float phase) { return 0.5F - 0.5F * wave(phase); }

static Stance carry(float time) {
  Stance stance = {.hips = {0.012F * wave(time / 2 - 0.25F), 0.96F, -0.02F},
                   .torso = {.pitch = -0.08F - 0.03F * swell(time / 2)}};
  const Transformf chest = chest_of(stance);
  const auto hold = [&](float side) {
    return HandPlace{chest.point({side * 0.215F, -0.26F, 0.27F}),
                     {side * 0.5F, -1, -0.6F},
                     chest.vector({0, -0.2F, 1}),
                     chest.vector({-side, 0, 0}),
                     0.05F};
  };
  stance.left_hand = hold(1);
  stance.right_hand = hold(-1);
  return stance;
}

/// Both hands on a rifle whose origin is at its grip and whose barrel lies along +Z.
static Stance rifle(float time, const Vec3f& grip, const Lean& barrel, const Lean& head) {
  const float breath = swell(time / 2);
  Stance stance = {.hips = {0, 0.94F, 0},
                   .pelvis = {-0.5F, 0.05F},
                   .torso = {-0.2F, 0.08F - 0.02F * breath},
                   .head = head,
                   .left_foot = {{0.12F, 0, 0.17F}, -0.15F},
                   .right_foot = {{-0.15F, 0, -0.17F}, -0.75F}};
  const Transformf weapon = {grip + Vec3f(0, 0.006F * breath, 0), barrel.turn()};
  stance.right_hand = {weapon.point({-0.03F, -0.01F, -0.08F}),
                       {-1, -1, -0.3F},
                       weapon.vector({0, 0.3F, 1}),
                       weapon.vector({1, 0, 0}),
                       0.9F};
  stance.left_hand = {weapon.point({0.05F, 0, 0.2F}),
                      {0.4F, -1, 0},
                      weapon.vector({-0.7F, 0.1F, 0.7F}),
                      weapon.vector({0, 1, 0}),
                      0.7F};
  return stance;
}

/// From over the right shoulder, down across the front. The blade leaves the fist on the side of the thumb.
static std::vector<StanceKey> slash_keys() {
  const auto key = [](float time, float turn, float lunge, const HandPlace& hand) {
    Stance stance = {.hips = {0, 0.93F - 0.3F * std::abs(lunge), lunge},
                     .pelvis = {0.4F * turn, 0.05F},
                     .torso = {0.6F * turn, 0.05F + 1.5F * lunge},
                     .right_hand = hand,
                     .left_foot = {{0.15F, 0, -0.2F}, 0.45F},
                     .right_foot = {{-0.13F, 0, 0.24F}, 0}};
    stance.left_hand = hanging_arm(stance, 1, -0.1F - 0.4F * turn, 1.2F, 0.7F);
    return StanceKey{time, stance};
  };
  const HandPlace guard = {{-0.22F, 1.1F, 0.33F}, {-0.5F, -1, -0.5F}, {0.1F, -0.3F, 1}, {1, 0, -0.1F}, 1};
  return {
      key(0, 0.1F, 0, guard),
      key(0.3F, -0.7F, -0.05F, {{-0.4F, 1.66F, -0.02F}, {-1, -0.5F, 0.3F}, {-0.3F, 0.9F, 0.3F}, {0.8F, 0.1F, 0.5F}, 1}),
      key(0.39F, -0.2F, 0.03F, {{-0.36F, 1.58F, 0.38F}, {-1, -0.8F, 0}, {0.1F, 0.3F, 1}, {0.7F, 0.7F, -0.2F}, 1}),
      key(0.46F, 0.4F, 0.1F, {{-0.08F, 1.24F, 0.67F}, {-0.7F, -1, 0}, {0.6F, -0.6F, 0.5F}, {0.7F, 0.7F, 0}, 1}),
      key(0.6F, 0.85F, 0.12F, {{0.24F, 0.99F, 0.48F}, {-0.7F, -1, 0.3F}, {0.5F, -0.8F, -0.2F}, {0.6F, 0.5F, -0.6F}, 1}),
      key(1, 0.1F, 0, guard)};
}

}  // namespace mannequin_clips

std::vector<ledgework::Clip> make_mannequin_clips(const ledgework::Skeleton& skeleton) {
  namespace made = mannequin_clips;
  constexpr float slow_keys = 10;
  const auto idle = [](float time) {
    return made::at_ease(0.4F * made::swell(time / 2), made::wave(time / 4 - 0.25F));
  };
  const auto breathe = [](float time) { return made::at_ease(1.5F * made::swell(time / 2), 0); };
  const auto aim = [](float time) { return made::rifle(time, {-0.11F, 1.39F, 0.25F}, {}, {0, 0.15F, 0.15F}); };
  const auto low = [](float time) { return made::rifle(time, {-0.13F, 1.17F, 0.19F}, {0.5F, 0.55F}, {}); };
  const std::vector<StanceKey> slash = made::slash_keys();
  return {bake_stances(skeleton, "idle", 4, idle, slow_keys),
          make_walk_clip(skeleton),
          make_run_clip(skeleton, "run"),
          bake_stances(skeleton, "carry", 2, made::carry, slow_keys),
          bake_stances(skeleton, "rifle_aim", 2, aim, slow_keys),
          bake_stances(skeleton, "rifle_low", 2, low, slow_keys),
          bake_stances(skeleton, "sword_slash", slash.back().time, [&](float time) { return stance_at(slash, time); }),
          bake_stances(skeleton, "breathe", 2, breathe, slow_keys)};
}

}  // namespace support
