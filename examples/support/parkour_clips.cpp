#include "support/parkour_clips.hpp"

#include "support/mannequin_gait.hpp"
#include "support/parkour_climbs.hpp"

#include <ledgework/anim/bake.hpp>
#include <ledgework/ik/pose_accessor.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace support {
namespace parkour_clips {

using ledgework::Clip;
using ledgework::Pose;
using ledgework::Quatf;
using ledgework::RootMotion;
using ledgework::Skeleton;
using ledgework::Transformf;
using ledgework::Vec3f;

/// Metres in one loop.
constexpr float shimmy_stride = 0.4F;
constexpr float wall_stride = 3;

/// A sine with a period of 1.
static float wave(float phase) { return std::sin(2 * ledgework::pi<float> * phase); }

static float ease(float from, float to, float value) {
  const float u = std::clamp((value - from) / (to - from), 0.0F, 1.0F);
  return u * u * (3 - 2 * u);
}

/// Both functions take a share of the duration.
static RootMotion travel(float duration, const std::function<Vec3f(float)>& root_at) {
  constexpr int spans = 48;
  std::vector<Transformf> places;
  for (int k = 0; k <= spans; ++k) places.push_back({root_at(static_cast<float>(k) / spans) - root_at(0)});
  return {std::move(places), duration};
}

static Clip bake(const Skeleton& skeleton, const std::string& name, float duration,
                 const std::function<void(float, Pose&)>& pose_at) {
  constexpr float keys = 48;
  auto clip = ledgework::bake_clip(skeleton, name, duration, keys / duration,
                                   [&](float time, Pose& pose) { pose_at(time / duration, pose); });
  if (!clip) throw std::runtime_error(clip.error().message());
  return *std::move(clip);
}

/// Turns the whole body about a point.
static void tip(const Skeleton& skeleton, Pose& pose, const Vec3f& pivot, const Quatf& turn) {
  const int hips = skeleton.find("hips");
  const Transformf local = pose.local(hips);
  pose.set_local(hips, {pivot + turn * Vec3f(local.translation - pivot), turn * local.rotation});
}

static Stance hang(float phase) {
  Stance stance = hang_stance();
  stance.hips += Vec3f(0.012F * wave(phase), 0.006F * wave(2 * phase), 0);
  stance.left_foot.sole += Vec3f(0.02F * wave(phase - 0.1F), 0, 0.015F * wave(phase + 0.25F));
  stance.right_foot.sole += Vec3f(0.02F * wave(phase - 0.1F), 0, -0.015F * wave(phase + 0.25F));
  return stance;
}

/// To the left. The left hand reaches out in the first half, and the right follows in the second.
static Stance shimmy(float phase) {
  Stance stance = hang_stance();
  const float apart = ease(0, 0.5F, phase) - ease(0.5F, 1, phase);
  stance.hips += Vec3f(-0.04F * wave(phase), 0.03F + 0.02F * apart, -0.02F);
  stance.pelvis.roll = 0.1F * wave(phase);
  stance.torso.roll = -0.06F * wave(phase);
  stance.left_hand.wrist.x() += shimmy_stride * (ease(0, 0.5F, phase) - phase - 0.25F);
  stance.right_hand.wrist.x() += shimmy_stride * (ease(0.5F, 1, phase) - phase + 0.25F);
  stance.left_foot.sole += Vec3f(0.14F * apart, 0.06F + 0.05F * wave(phase), -0.04F);
  stance.right_foot.sole += Vec3f(-0.1F * apart, 0.08F - 0.05F * wave(phase), 0);
  return stance;
}

static Stance with_arms(Stance stance, const Vec3f& left, const Vec3f& right) {
  stance.left_hand = free_hand(stance, 1, left);
  stance.right_hand = free_hand(stance, -1, right);
  return stance;
}

/// Rising, at the top and falling.
static Stance air(float phase) {
  const auto key = [](float time, float bow, const FootPlace& left, const FootPlace& right, const Vec3f& left_hand,
                      const Vec3f& right_hand) {
    const Stance stance = {.pelvis = {.pitch = bow}, .torso = {.pitch = bow}, .left_foot = left, .right_foot = right};
    return StanceKey{time, with_arms(stance, left_hand, right_hand)};
  };
  const std::array keys = {key(0, 0.04F, {{0.1F, 0.3F, 0.05F}, 0.1F, 0.4F}, {{-0.1F, 0.05F, -0.3F}, -0.1F, 0.9F},
                               {0.1F, -0.38F, -0.2F}, {0.05F, -0.15F, 0.25F}),
                           key(0.5F, 0.08F, {{0.1F, 0.32F, 0.08F}, 0.1F, 0.3F}, {{-0.1F, 0.28F, -0.28F}, -0.1F, 0.9F},
                               {0.25F, -0.3F, -0.08F}, {0.2F, -0.2F, 0.2F}),
                           key(1, 0.04F, {{0.12F, 0.05F, 0.08F}, 0.1F, 0.15F}, {{-0.12F, 0.1F, -0.1F}, -0.1F, 0.5F},
                               {0.36F, -0.15F, 0.1F}, {0.36F, -0.12F, 0.12F})};
  return stance_at(keys, phase);
}

/// A breaststroke with the head out of the water.
static Stance swim(float phase) {
  const float drawn = 0.5F + 0.5F * wave(phase + 0.6F);
  const auto leg = [&](float side) {
    const float aside = 0.16F + 0.09F * wave(phase + 0.4F);
    return FootPlace{{side * aside, 0.5F + 0.25F * drawn, -1.14F + 0.35F * drawn}, side * 0.35F * drawn, 1.5F};
  };
  const Stance stance = {.hips = {0, 1.1F + 0.025F * wave(phase), -0.3F},
                         .pelvis = {.pitch = 0.9F},
                         .torso = {.pitch = -0.25F - 0.1F * wave(phase)},
                         .left_foot = leg(1),
                         .right_foot = leg(-1)};
  const Vec3f stroke(0.06F + 0.18F * wave(phase), -0.16F, 0.32F + 0.16F * wave(phase + 0.25F));
  return with_arms(stance, stroke, stroke);
}

/// Facing a ladder or pipe, with the hands and the insides of the feet on it.
static Stance slide(float phase) {
  Stance stance = {.hips = {0.004F * wave(phase), 0.9F, -0.12F},
                   .pelvis = {.pitch = 0.1F},
                   .torso = {.pitch = 0.1F},
                   .left_foot = {{0.17F, 0.14F, 0.1F}, 0.45F, -0.2F},
                   .right_foot = {{-0.17F, 0.14F, 0.1F}, -0.45F, -0.2F}};
  return with_arms(stance, {-0.04F, 0.08F, 0.32F}, {-0.04F, 0.08F, 0.32F});
}

static Stance zipline(float phase) {
  Stance stance = {.hips = {0.015F * wave(phase), 1, 0.08F},
                   .pelvis = {.pitch = -0.3F},
                   .torso = {.pitch = 0.2F},
                   .shrug = 0.35F,
                   .left_foot = {{0.08F + 0.04F * wave(phase - 0.1F), 0.4F, 0.52F}, 0.1F, -0.2F},
                   .right_foot = {{-0.08F + 0.04F * wave(phase - 0.1F), 0.33F, 0.42F}, -0.1F, -0.1F}};
  stance = with_arms(stance, {-0.1F, 0.5F, 0.08F}, {-0.1F, 0.5F, 0.08F});
  stance.left_hand.elbow = {1, 0, 0.3F};
  stance.right_hand.elbow = {-1, 0, 0.3F};
  stance.left_hand.grip = stance.right_hand.grip = 0.9F;
  return stance;
}

/// A crouch, a tuck that turns over once on the ground, and a crouch again.
static void roll(const Skeleton& skeleton, float phase, Pose& pose) {
  const auto crouch = [](float hips, float bow, float nod, const Vec3f& hand) {
    return with_arms({.hips = {0, hips, -0.2F * bow},
                      .pelvis = {.pitch = 0.4F * bow},
                      .torso = {.pitch = bow},
                      .head = {.pitch = nod},
                      .left_foot = {{0.14F, 0, 0}, 0.2F},
                      .right_foot = {{-0.14F, 0, -0.05F}, -0.2F}},
                     hand, hand);
  };
  const Stance tuck = crouch(0.36F, 1.3F, 2.3F, {0.05F, -0.3F, 0.02F});
  const std::array<StanceKey, 4> keys = {{{0, crouch(0.78F, 0.45F, 0.2F, {0.1F, -0.3F, 0.3F})},
                                          {0.22F, tuck},
                                          {0.68F, tuck},
                                          {1, crouch(0.8F, 0.35F, 0.1F, {0.1F, -0.35F, 0.2F})}}};
  pose_mannequin(skeleton, stance_at(keys, phase), pose);
  tip(skeleton, pose, {0, 0.4F, 0}, Lean{.pitch = 2 * ledgework::pi<float> * ease(0.08F, 0.88F, phase)}.turn());
  const auto under = [&](const char* joint, const Vec3f& centre, float radius) {
    return model_transform(ledgework::PosedSkeleton{skeleton, pose}, skeleton.find(joint)).point(centre).y() - radius;
  };
  const Vec3f origin = Vec3f::Zero();
  const float lowest =
      std::min({under("head", {0, 0.1F, 0}, 0.1F), under("upper_chest", origin, 0.12F), under("chest", origin, 0.11F),
                under("spine", origin, 0.1F), under("hips", origin, 0.12F), under("left_toes", origin, 0.02F),
                under("right_toes", origin, 0.02F), under("left_foot", origin, 0.08F),
                under("left_hand", origin, 0.06F), under("left_lower_arm", origin, 0.04F)});
  Transformf hips = pose.local(skeleton.find("hips"));
  hips.translation.y() -= lowest;
  pose.set_local(skeleton.find("hips"), hips);
}

/// A run that leans away from a wall on the left, or with a `side` of -1 on the right.
static Clip wall_run(const Skeleton& skeleton, const Clip& run, float side) {
  return bake(skeleton, "wall_run", run.duration(), [&](float phase, Pose& pose) {
    sample(run, phase * run.duration(), pose);
    tip(skeleton, pose, {0, 0.62F, 0}, Lean{.roll = side * 0.33F}.turn());
    const int chest = skeleton.find("chest");
    Transformf local = pose.local(chest);
    local.rotation = Lean{.roll = -side * 0.3F}.turn() * local.rotation;
    pose.set_local(chest, local);
  });
}

/// A name is only a hash, so the text is found again here.
static std::string name_of(const ledgework::ClimbVariant& variant) {
  for (const char* name :
       {"climb_knee", "climb_waist", "climb_chest", "climb_overhead", "climb_left_low", "climb_left_high",
        "climb_right_low", "climb_right_high", "reach_hang", "pull_up", "vault"}) {
    if (variant.name == name) return name;
  }
  throw std::runtime_error("the mannequin has no clip for a variant of the default climb table");
}

}  // namespace parkour_clips

ledgework::ClimbTable mannequin_climb_table() {
  ledgework::ClimbTable table = ledgework::default_climb_table();
  for (ledgework::ClimbVariant& variant : table) {
    // The mannequin's vault pushes off before the legs come through.
    if (variant.kind == ledgework::ClimbKind::vault) variant.release = 0.36F;
    const ClimbKeys keys = climb_keys(variant);
    variant.root = parkour_clips::travel(variant.duration, [&](float phase) { return keys.root_at(phase); });
  }
  return table;
}

std::vector<ledgework::ParkourClip> make_parkour_clips(const ledgework::Skeleton& skeleton) {
  namespace made = parkour_clips;
  using ledgework::ParkourClock;
  using ledgework::Vec3f;
  std::vector<ledgework::ParkourClip> clips;
  const auto add = [&](const std::string& name, float duration, ParkourClock clock,
                       const std::function<Stance(float)>& stance, const ledgework::RootMotion& root = {}) {
    const auto pose_at = [&](float phase, ledgework::Pose& pose) { pose_mannequin(skeleton, stance(phase), pose); };
    clips.push_back({made::bake(skeleton, name, duration, pose_at), clock, {}, root});
  };
  const auto straight = [](float duration, const Vec3f& to) { return ledgework::RootMotion({{}, {to}}, duration); };
  for (const ledgework::ClimbVariant& variant : mannequin_climb_table()) {
    const ClimbKeys keys = climb_keys(variant);
    const auto forward = [&](float phase) { return keys.in_place_at(phase); };
    add(made::name_of(variant), variant.duration, ParkourClock::phase, forward, variant.root);
    if (variant.kind != ledgework::ClimbKind::from_hang) continue;
    const auto backward = [&](float phase) { return keys.in_place_at(1 - phase); };
    add("lower", variant.duration, ParkourClock::phase, backward,
        made::travel(variant.duration, [&](float phase) { return keys.root_at(1 - phase); }));
  }
  add("hang", 3, ParkourClock::looped_time, made::hang, straight(3, Vec3f::Zero()));
  for (const char* name : {"shimmy", "corner"}) {
    add(name, 0.6F, ParkourClock::looped_phase, made::shimmy, straight(0.6F, {made::shimmy_stride, 0, 0}));
  }
  add("air", 1, ParkourClock::fall, made::air);
  add("swim", 1.4F, ParkourClock::looped_phase, made::swim);
  add("slide", 0.3F, ParkourClock::looped_time, made::slide);
  add("zipline", 1.6F, ParkourClock::looped_time, made::zipline);
  const auto roll = [&](float phase, ledgework::Pose& pose) { made::roll(skeleton, phase, pose); };
  clips.push_back({made::bake(skeleton, "roll", 0.7F, roll), ParkourClock::phase, {}, straight(0.7F, {0, 0, 2.4F})});
  const ledgework::Clip run = make_run_clip(skeleton, "run", made::wall_stride);
  clips.push_back({made::wall_run(skeleton, run, 1), ParkourClock::looped_phase, made::wall_run(skeleton, run, -1),
                   straight(run.duration(), {0, 0, made::wall_stride})});
  return clips;
}

}  // namespace support
