#include "support/mannequin_gait.hpp"

#include "support/mannequin.hpp"

#include <algorithm>
#include <cmath>

namespace support {
namespace mannequin_gait {

using ledgework::Vec3f;

/// A cosine with a period of 1.
static float wave(float phase) { return std::cos(2 * ledgework::pi<float> * phase); }

static float ease(float from, float to, float value) {
  const float u = std::clamp((value - from) / (to - from), 0.0F, 1.0F);
  return u * u * (3 - 2 * u);
}

/// Times are shares of the cycle, from the foot's landing.
struct Gait {
  float speed;
  float period;
  /// How long the foot is down, and when its heel starts to rise.
  float contact;
  float heel_rise;
  /// Where it lands, ahead of the hips and to their side.
  float ahead;
  float aside;
  float landing_pitch;
  float leaving_pitch;
  float lift;
};

constexpr Gait walking = {mannequin_walk_speed, 1, 0.6F, 0.3F, 0.33F, 0.08F, -0.3F, 0.9F, 0.05F};
constexpr Gait running = {mannequin_run_speed, 0.7F, 0.3F, 0.12F, 0.25F, 0.06F, -0.12F, 0.9F, 0.24F};

static FootPlace step(const Gait& gait, float side, float phase) {
  phase -= std::floor(phase);
  const float stride = gait.speed * gait.period;
  // Over the ground the foot stands, then eases one stride ahead. The body leaves it behind at a steady speed.
  FootPlace foot = {{side * gait.aside, 0, gait.ahead - stride * phase}, side * 0.06F};
  if (phase < gait.contact) {
    const float risen = std::max(phase - gait.heel_rise, 0.0F) / (gait.contact - gait.heel_rise);
    foot.pitch = gait.landing_pitch * (1 - ease(0, gait.contact / 5, phase)) + gait.leaving_pitch * risen * risen;
    return foot;
  }
  const float u = (phase - gait.contact) / (1 - gait.contact);
  const float arc = 6.75F * u * (1 - u) * (1 - u);  // peaks at 1, a third of the way
  foot.sole += Vec3f(0, gait.lift * (arc + 0.8F * u * u * (1 - u)), stride * ease(0, 1, u));
  foot.pitch = std::lerp(gait.leaving_pitch, gait.landing_pitch, ease(0.1F, 0.95F, u)) + 0.3F * arc * (1 - u);
  return foot;
}

static Stance walk(float time) {
  const float phase = time / walking.period;
  Stance stance = {.hips = {0.018F * wave(phase - 0.3F), 0.951F - 0.019F * wave(2 * (phase - 0.02F)), 0},
                   .pelvis = {-0.1F * wave(phase), 0.03F, 0.035F * wave(phase - 0.2F)},
                   .torso = {0.19F * wave(phase), 0.02F, -0.045F * wave(phase - 0.2F)},
                   .left_foot = step(walking, 1, phase),
                   .right_foot = step(walking, -1, phase + 0.5F)};
  stance.left_hand = hanging_arm(stance, 1, -0.06F - 0.3F * wave(phase), 0.42F - 0.16F * wave(phase - 0.06F));
  stance.right_hand = hanging_arm(stance, -1, -0.06F + 0.3F * wave(phase), 0.42F + 0.16F * wave(phase - 0.06F));
  return stance;
}

static Stance run(const Gait& gait, float time) {
  const float phase = time / gait.period;
  const float swing = wave(phase + 0.12F);
  Stance stance = {.hips = {0.01F * wave(phase - 0.15F), 0.925F - 0.033F * wave(2 * (phase - 0.14F)), 0},
                   .pelvis = {-0.12F * swing, 0.14F, 0.04F * wave(phase - 0.14F)},
                   .torso = {0.34F * swing, 0.05F, -0.04F * wave(phase - 0.14F)},
                   .head = {.pitch = 0.06F},
                   .left_foot = step(gait, 1, phase),
                   .right_foot = step(gait, -1, phase + 0.5F)};
  stance.left_hand = hanging_arm(stance, 1, -0.1F - 0.6F * swing, 1.55F - 0.2F * swing, 0.8F);
  stance.right_hand = hanging_arm(stance, -1, -0.1F + 0.6F * swing, 1.55F + 0.2F * swing, 0.8F);
  return stance;
}

}  // namespace mannequin_gait

HandPlace hanging_arm(const Stance& stance, float side, float swing, float bend, float grip) {
  using ledgework::Vec3f;
  const ledgework::Transformf chest = chest_of(stance);
  const Vec3f upper = Vec3f(side * 0.15F, -std::cos(swing), std::sin(swing)).normalized();
  const Vec3f lower = Vec3f(side * (0.12F - 0.2F * bend), -std::cos(swing + bend), std::sin(swing + bend)).normalized();
  return {.wrist = chest.point(Vec3f(side * 0.19F, 0.088F, 0) + 0.29F * upper + 0.27F * lower),
          .elbow = chest.vector(upper - lower),
          .grip = grip};
}

ledgework::Clip make_walk_clip(const ledgework::Skeleton& skeleton) {
  return bake_stances(skeleton, "walk", mannequin_gait::walking.period, mannequin_gait::walk);
}

ledgework::Clip make_run_clip(const ledgework::Skeleton& skeleton, const std::string& name, float stride) {
  mannequin_gait::Gait gait = mannequin_gait::running;
  // A foot covers the same ground while it is down, so a longer stride is more of a flight.
  const float longer = stride / (gait.speed * gait.period);
  gait.speed *= longer;
  gait.contact /= longer;
  gait.heel_rise /= longer;
  gait.lift *= longer;
  const auto stance = [&](float time) { return mannequin_gait::run(gait, time); };
  return bake_stances(skeleton, name, gait.period, stance, 100);
}

}  // namespace support
