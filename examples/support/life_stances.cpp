#include "support/life_stances.hpp"

#include "support/mannequin_gait.hpp"

#include <algorithm>
#include <cmath>

namespace support {
namespace living {

using ledgework::Vec3f;

/// A sine that has `count` periods as the phase goes from 0 to 1.
static float sway(float phase, float count = 1) { return std::sin(2 * ledgework::pi<float> * count * phase); }

/// From 0 to 1 and back, `count` times.
static float pulse(float phase, float count = 1) { return 0.5F - 0.5F * sway(phase + 0.25F / count, count); }

static float ramp(float phase, float from, float to) {
  const float u = std::clamp((phase - from) / (to - from), 0.0F, 1.0F);
  return u * u * (3 - 2 * u);
}

/// A hand in the chest's space, given as the left one. There the shoulder is at (0.19, 0.09, 0), and the eyes are
/// 0.33 up.
static void hold(Stance& stance, float side, const HandPlace& hand) {
  const ledgework::Transformf chest = chest_of(stance);
  const Vec3f flip(side, 1, 1);
  const auto turned = [&](const Vec3f& way) { return chest.vector(way.cwiseProduct(flip)); };
  // g++ 12 miscompiles a braced list that is assigned straight to a conditional.
  HandPlace& held = side > 0 ? stance.left_hand : stance.right_hand;
  held = {chest.point(hand.wrist.cwiseProduct(flip)), turned(hand.elbow), turned(hand.fingers), turned(hand.palm),
          hand.grip};
}

static Stance with_both(Stance stance, const HandPlace& hand) {
  for (const float side : {1.0F, -1.0F}) hold(stance, side, hand);
  return stance;
}

static Stance hanging(Stance stance, float swing = -0.08F, float bend = 0.35F, float grip = 0.25F) {
  stance.left_hand = hanging_arm(stance, 1, swing, bend, grip);
  stance.right_hand = hanging_arm(stance, -1, swing, bend, grip);
  return stance;
}

static Stance with_right(const Stance& body, const HandPlace& hand) {
  Stance stance = hanging(body);
  hold(stance, -1, hand);
  return stance;
}

/// Breathing, with its weight on the left leg at a `shift` of 1.
static Stance standing(float phase, float shift, const Lean& torso = {}, const Lean& head = {}) {
  const float breath = pulse(phase, 2);
  return {.hips = {0.06F * shift, 0.968F - 0.008F * shift * shift, 0},
          .pelvis = {.roll = 0.06F * shift},
          .torso = {torso.yaw, torso.pitch - 0.025F * breath, torso.roll - 0.1F * shift},
          .head = head,
          .shrug = 0.02F * breath};
}

static Stance folded(Stance stance) {
  hold(stance, 1, {{-0.07F, -0.13F, 0.19F}, {1, -0.8F, 0.3F}, {-1, 0.2F, -0.3F}, {0, 0, -1}, 0.5F});
  hold(stance, -1, {{-0.06F, -0.19F, 0.17F}, {1, -0.8F, 0.3F}, {-1, 0.2F, -0.3F}, {0, 0, -1}, 0.5F});
  return stance;
}

static Stance hands_behind(const Stance& stance) { return with_both(stance, {{0.06F, -0.38F, -0.17F}, {1, 0, -0.6F}}); }

static Stance hunched(Stance stance, float shrug) {
  stance.shrug = shrug;
  return stance;
}

// Base poses.

static Stance calm(float p) { return hanging(standing(p, 0.3F * sway(p))); }

static Stance happy(float p) {
  return hands_behind(standing(p, 0.6F * sway(p), {0.12F * sway(p), -0.12F}, {0, -0.1F}));
}

static Stance sombre(float p) {
  Stance stance = with_right(hunched(standing(p, 0.2F * sway(p), {0, 0.28F}, {0, 0.55F}), -0.08F),
                             {{-0.12F, -0.19F, 0.14F}, {1, -0.8F, 0.4F}, {-1, 0, -0.4F}, {0, 0, -1}, 0.6F});
  stance.left_hand = hanging_arm(stance, 1, 0.2F, 0.15F);
  return stance;
}

static Stance afraid(float p) {
  Stance stance = hunched(standing(p, 0, {0.1F * sway(p), 0.25F}, {0.5F * sway(p), 0.1F}), 0.25F);
  stance.hips = {0, 0.92F + 0.004F * sway(p, 6), -0.04F};
  return with_both(stance, {{0.07F, 0, 0.2F}, {0.5F, -1, 0}, {-0.3F, 1, 0.2F}, {-1, 0, 0}, 0.8F});
}

static Stance angry(float p) {
  return with_both(hunched(standing(p, 0.15F * sway(p), {0, 0.08F}, {0, 0.18F}), 0.1F),
                   {{0.21F, -0.29F, 0.02F}, {1, 0, -0.4F}, {-0.4F, -0.7F, 0.5F}, {-1, 0, 0}, 1});
}

// At a spot.

static Stance seated(float p, float pitch, const Lean& head) {
  Stance stance = {.hips = {0, seat_height + 0.11F, 0.03F - seat_behind},
                   .pelvis = {.pitch = -0.15F},
                   .torso = {.pitch = pitch - 0.03F * pulse(p, 2)},
                   .head = head,
                   .left_foot = {{0.13F, 0, 0.04F}, 0.15F},
                   .right_foot = {{-0.13F, 0, -0.02F}, -0.15F}};
  const float z = 0.2F + 0.2F * pitch - seat_behind;
  stance.left_hand = {{0.14F, seat_height + 0.19F, z}, {1, 0, -1}, {0, -0.1F, 1}, {0, -1, 0}};
  stance.right_hand = {{-0.14F, seat_height + 0.19F, z}, {-1, 0, -1}, {0, -0.1F, 1}, {0, -1, 0}};
  return stance;
}

static Stance sit(float p) { return seated(p, 0.15F, {0.25F * sway(p)}); }
static Stance sit_slumped(float p) { return seated(p, 0.95F, {0, 0.8F}); }

static Stance lean(float p) {
  return folded({.hips = {0, 0.92F, 0.2F - seat_behind},
                 .pelvis = {.pitch = -0.25F},
                 .torso = {.pitch = 0.14F - 0.02F * pulse(p, 2)},
                 .head = {0.3F * sway(p)},
                 .left_foot = {{0.06F, 0, 0}, 0.15F},
                 .right_foot = {{-0.12F, 0, -0.2F}, -0.2F, 0.7F}});
}

static Stance window_shop(float p) {
  Stance stance = standing(p, 0.5F * sway(p), {0.15F * sway(p), 0.25F}, {0.45F * sway(p), 0.2F});
  stance.pelvis.pitch = 0.15F;
  stance.hips.z() = -0.06F;
  return hands_behind(stance);
}

static Stance browse(float p) {
  return with_right(standing(p, 0.4F, {0.15F * sway(p), 0.25F}, {0.25F * sway(p), 0.5F}),
                    {{0.14F - 0.08F * sway(p), -0.14F, 0.3F + 0.12F * pulse(p, 2)}, {0.5F, -1, -0.5F}});
}

static Stance phone(float p) {
  return with_right(standing(p, 0.7F * sway(p), {}, {0.2F * sway(p), 0.1F, 0.12F}),
                    {{0.12F, 0.19F, 0.09F}, {0.4F, -1, 0.6F}, {-0.1F, 1, -0.4F}, {-1, 0, 0}, 0.5F});
}

static Stance reading(float p) {
  return with_both(standing(p, -0.5F, {0, 0.08F}, {0.15F * sway(p, 2), 0.4F}),
                   {{0.21F, -0.1F, 0.27F}, {0.5F, -1, -0.3F}, {-0.2F, 0.5F, 1}, {-1, 0, 0}, 0.6F});
}

static Stance shelter(float p) {
  return folded(hunched(standing(p, 0.3F * sway(p, 2), {0, 0.12F}, {0.2F, 0.1F - 0.6F * pulse(p)}), 0.22F));
}

static Stance watching(float p) { return folded(standing(p, 0.6F + 0.2F * sway(p), {0, -0.05F})); }
static Stance listening(float p) { return hanging(standing(p, -0.6F, {}, {0, 0.12F * pulse(p, 2), 0.08F})); }

static Stance talk(float p) {
  return with_right(standing(p, 0.4F * sway(p), {0.08F * sway(p, 2)}, {0, 0.05F * sway(p, 5)}),
                    {{0.2F + 0.06F * sway(p, 2), -0.22F + 0.05F * sway(p, 5), 0.25F},
                     {0.4F, -1, -0.6F},
                     {0.2F, 0.2F, 1},
                     {-0.7F, 0.7F, 0}});
}

/// On a fiddle.
static Stance busk(float p) {
  Stance stance = standing(p, sway(p), {0.25F * sway(p), -0.05F}, {0.45F, 0.15F, -0.25F});
  stance.right_foot.pitch = -0.3F * pulse(p, 4);
  hold(stance, 1, {{0.3F, 0.08F, 0.36F}, {0, -1, 0}, {0, 1, 0.3F}, {-1, 0, -0.5F}, 0.6F});
  hold(stance, -1, {{0.08F + 0.13F * sway(p, 3), 0.05F - 0.08F * sway(p, 3), 0.33F}, {1, -0.6F, 0}});
  return stance;
}

static Stance sweeping(float p) {
  Stance stance = standing(p, 0.5F * sway(p), {0.35F * sway(p), 0.35F}, {0.2F * sway(p), 0.6F});
  hold(stance, 1, {{-0.02F, -0.28F, 0.33F}, {1, -0.5F, -0.5F}, {-1, 0, 0.3F}, {0, 0, -1}, 1});
  hold(stance, -1, {{0.06F, -0.06F, 0.2F}, {1, -0.5F, -0.5F}, {-1, 0, 0.3F}, {0, 0, -1}, 1});
  return stance;
}

static Stance carry_umbrella(float p) {
  return with_right(standing(p, 0), {{0.15F, -0.08F, 0.24F}, {0.4F, -1, -0.3F}, {-0.4F, 0, 1}, {-1, 0, -0.4F}, 1});
}

static Stance aiming(float p) {
  return with_right(standing(p, 0), {{0.12F, 0.1F, 0.54F}, {1, -1, 0}, {0, 0, 1}, {-1, 0, 0}, 1});
}

// In cover. The top of the head is under 1.1 m, but for a peek.

static Stance squatting(float height, float pitch, const Lean& head) {
  return {.hips = {0, height, -0.14F},
          .pelvis = {.pitch = 0.35F},
          .torso = {.pitch = pitch},
          .head = head,
          .left_foot = {{0.15F, 0, 0.1F}, 0.25F},
          .right_foot = {{-0.14F, 0, -0.16F}, -0.2F, 0.7F}};
}

static Stance on_knees(const Stance& stance) { return with_both(stance, {{0.12F, -0.2F, 0.33F}, {1, -0.5F, -0.5F}}); }

static Stance covering_head(const Stance& stance) {
  return with_both(hunched(stance, 0.3F),
                   {{0.12F, 0.32F, 0.12F}, {0.5F, -0.4F, 1}, {-0.5F, 0.6F, -0.6F}, {-1, -0.5F, 0}});
}

static Stance crouch(float p) { return on_knees(squatting(0.38F, 0.5F - 0.04F * pulse(p, 2), {0.3F * sway(p), 0.2F})); }
static Stance cower(float p) { return covering_head(squatting(0.36F, 0.7F + 0.02F * sway(p, 6), {0, 1.2F})); }
static Stance peek(float p) { return on_knees(squatting(0.72F, 0.15F, {0.45F * sway(p), -0.05F})); }
static Stance flinch(float /*p*/) { return covering_head(standing(0, 0, {0.25F, 0.55F}, {0.3F, 0.8F})); }

// Fidgets.

static Stance shift(float p) { return hanging(standing(p, 1.3F * sway(p), {0.1F * sway(p)})); }

static Stance stretch(float p) {
  return with_both(hunched(standing(p, 0, {0, -0.25F, 0.2F * sway(p)}, {0, -0.4F}), 0.3F),
                   {{0.2F, 0.64F, 0.1F}, {1, 0, 0.3F}, {0, 1, 0}, {0, 0, 1}, 0.8F});
}

static Stance check_watch(float p) {
  Stance stance = hanging(standing(p, 0.3F, {0, 0.08F}, {0.15F, 0.55F}));
  hold(stance, 1, {{0.03F, -0.04F, 0.3F}, {1, -0.5F, 0}, {-1, 0, 0.3F}, {0, -1, 0}, 0.8F});
  return stance;
}

static Stance scratch(float p) {
  return with_right(standing(p, -0.3F, {}, {0, 0.2F, -0.12F}),
                    {{0.16F, 0.28F + 0.015F * sway(p, 6), 0}, {1, 0, 0.6F}, {-0.5F, 1, -0.2F}, {-1, 0, 0}, 0.5F});
}

static Stance bounce(float p) {
  Stance stance = standing(p, 0, {0, -0.1F}, {0, -0.1F});
  stance.hips += Vec3f(0, 0.06F, 0.03F) * pulse(p, 3);
  stance.left_foot.pitch = stance.right_foot.pitch = 0.55F * pulse(p, 3);
  return hanging(stance, 0.25F * sway(p, 3));
}

static Stance sigh(float p) {
  const float out = ramp(p, 0.35F, 0.65F);
  return hanging(hunched(standing(0, 0, {0, 0.45F * out - 0.12F}, {0, 0.85F * out - 0.2F}), 0.22F - 0.32F * out));
}

static Stance glance(float p) { return hanging(standing(p, 0, {0.45F * sway(p)}, {1.3F * sway(p)})); }

static Stance stamp(float p) {
  Stance stance = hunched(standing(p, 0.8F, {0, 0.15F}, {0, 0.25F}), 0.15F);
  stance.right_foot.sole.y() = 0.16F * (ramp(p, 0.2F, 0.45F) - ramp(p, 0.48F, 0.56F));
  return hanging(stance, -0.2F, 0.3F + 5 * stance.right_foot.sole.y(), 1);
}

// Gestures.

static Stance waving(float p) {
  const float swing = sway(p, 4);
  return with_right(standing(p, 0.2F, {}, {0, -0.05F, 0.08F}),
                    {{0.38F + 0.08F * swing, 0.33F, 0.17F}, {1, -1, 0}, {0.5F * swing, 1, 0}, {0, 0, 1}, 0});
}

static Stance nod(float p) { return hanging(standing(0, 0, {}, {0, 0.2F + 0.25F * sway(p, 2)})); }
static Stance shake_head(float p) { return hanging(standing(0, 0, {}, {0.45F * sway(p, 3), 0.1F})); }

static Stance shrug(float /*p*/) {
  return with_both(hunched(standing(0, 0, {}, {0, 0, 0.18F}), 0.3F),
                   {{0.36F, -0.13F, 0.2F}, {0, -1, -0.5F}, {0.8F, 0.1F, 0.6F}, {0, 1, 0}, 0.05F});
}

static Stance pointing(float /*p*/) {
  return with_right(standing(0, 0, {0.15F}),
                    {{0.25F, 0.18F, 0.54F}, {1, -1, 0}, {0.1F, 0.15F, 1}, {-0.5F, -1, 0}, 0.2F});
}

static Stance explain(float p) {
  return with_both(standing(p, 0, {0, 0.05F}, {0, 0.06F * sway(p, 3)}),
                   {{0.14F + 0.14F * pulse(p), -0.15F + 0.04F * sway(p, 3), 0.28F},
                    {0.5F, -1, -0.5F},
                    {0.2F, 0.2F, 1},
                    {-1, 0.6F, 0},
                    0.1F});
}

static Stance beckon(float p) {
  const float in = pulse(p, 3);
  return with_right(standing(p, 0), {{0.22F, 0.02F + 0.12F * in, 0.42F - 0.18F * in},
                                     {0.3F, -1, 0},
                                     {0, 0.4F + in, 1 - 1.3F * in},
                                     {0, 1 - in, -0.3F - in}});
}

static Stance laugh(float p) {
  const float back = 0.4F * ramp(p, 0.4F, 0.7F) - 0.22F + 0.04F * sway(p, 8);
  return with_right(hunched(standing(0, 0, {0, back}, {0, 1.6F * back}), 0.1F + 0.05F * sway(p, 8)),
                    {{0.08F, -0.24F, 0.15F}, {1, -0.3F, -0.3F}, {-1, 0, 0}, {0, 0, -1}});
}

static Stance clap(float p) {
  return with_both(standing(p, 0),
                   {{0.025F + 0.08F * pulse(p, 6), -0.05F, 0.27F}, {1, -1, -0.3F}, {0, 0.6F, 1}, {-1, 0, 0}, 0});
}

/// Underarm. It lets go halfway.
static Stance toss(float p) {
  const float through = ramp(p, 0.3F, 0.55F);
  Stance stance = hanging(standing(0, 0, {0.6F * through - 0.35F, 0.2F - 0.2F * through}));
  stance.right_hand = hanging_arm(stance, -1, 2.1F * through - 0.8F, 0.4F, 0.8F - 0.8F * through);
  return stance;
}

constexpr auto stances = std::to_array<LifeStance>({
    {"calm", 4, Upper::head, calm},
    {"happy", 4, Upper::head, happy},
    {"sombre", 5, Upper::trunk, sombre},
    {"afraid", 2, Upper::trunk, afraid},
    {"angry", 3, Upper::head, angry},
    {"sit", 8, Upper::head, sit},
    {"sit_slumped", 5, Upper::head, sit_slumped},
    {"lean", 8, Upper::both_arms, lean},
    {"window_shop", 7, Upper::both_arms, window_shop},
    {"browse", 5, Upper::right_arm, browse},
    {"phone", 6, Upper::right_arm, phone},
    {"read", 6, Upper::both_arms, reading},
    {"shelter", 5, Upper::trunk, shelter},
    {"watch", 5, Upper::both_arms, watching},
    {"listen", 4, Upper::head, listening},
    {"talk", 4, Upper::right_arm, talk},
    {"busk", 3, Upper::both_arms, busk},
    {"sweep", 1.6F, Upper::trunk, sweeping},
    {"carry_umbrella", 4, Upper::right_arm, carry_umbrella},
    {"aim", 4, Upper::right_arm, aiming},
    {"crouch", 4, Upper::trunk, crouch},
    {"cower", 1.5F, Upper::trunk, cower},
    {"peek", 1.8F, Upper::head, peek, crouch},
    {"flinch", 0.8F, Upper::trunk, flinch, calm, 0.14F},
    {"fidget_shift", 3, Upper::head, shift, calm},
    {"fidget_stretch", 3, Upper::trunk, stretch, calm, 0.9F},
    {"fidget_watch", 2.2F, Upper::left_arm, check_watch, calm},
    {"fidget_scratch", 2.4F, Upper::right_arm, scratch, calm, 0.6F},
    {"fidget_bounce", 1.8F, Upper::both_arms, bounce, calm},
    {"fidget_sigh", 2.8F, Upper::trunk, sigh, calm, 0.7F},
    {"fidget_glance", 2.2F, Upper::head, glance, calm},
    {"fidget_stamp", 1.3F, Upper::both_arms, stamp, calm, 0.3F},
    {"wave", 1.8F, Upper::right_arm, waving, calm},
    {"nod", 1.1F, Upper::head, nod, calm, 0.2F},
    {"shake_head", 1.4F, Upper::head, shake_head, calm, 0.2F},
    {"shrug", 1.3F, Upper::both_arms, shrug, calm},
    {"point", 1.7F, Upper::right_arm, pointing, calm},
    {"explain", 2.2F, Upper::both_arms, explain, calm},
    {"beckon", 1.9F, Upper::right_arm, beckon, calm},
    {"laugh", 2, Upper::trunk, laugh, calm, 0.3F},
    {"clap", 2.2F, Upper::both_arms, clap, calm},
    {"toss", 1.1F, Upper::right_arm, toss, calm, 0.3F},
});

}  // namespace living

std::span<const LifeStance> life_stances() { return living::stances; }

}  // namespace support
