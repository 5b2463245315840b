// How high a blow lands on slopes, read from the posed skeleton.

#include "support/figures.hpp"
#include "support/levels.hpp"
#include "support/mannequin.hpp"
#include "support/rig_file.hpp"

#include <ledgework/anim/humanoid.hpp>
#include <ledgework/ik/feet.hpp>
#include <ledgework/melee/slope.hpp>

namespace slope_bench {

using namespace ledgework;

constexpr float frame_time = 1.0F / 60;

/// A plane through the origin that rises along +Z, for rays that point straight down.
struct Incline {
  float gradient = 0;

  std::optional<RayHitf> operator()(const Rayf& ray) const {
    const float distance = ray.origin.y() - gradient * ray.origin.z();
    if (distance < 0 || distance > ray.length) return std::nullopt;
    return RayHitf{distance, {0, 1, -gradient}};
  }
};

struct Fencer {
  Fencer(const Rig& rig, const char* clip_name)
      : skeleton(rig.skeleton), clip(*rig.find_clip(clip_name)), roles(*map_humanoid(rig.skeleton)) {
    Pose pose = skeleton.rest();
    const PosedSkeleton rest{skeleton, pose};
    legs = {measure_leg(rest, {roles[Role::left_upper_leg], roles[Role::left_lower_leg], roles[Role::left_foot]},
                        roles[Role::left_toes]),
            measure_leg(rest, {roles[Role::right_upper_leg], roles[Role::right_lower_leg], roles[Role::right_foot]},
                        roles[Role::right_toes])};
    // In a T-pose with the palms down, a blade in the fist points forward.
    const int hand = roles[Role::right_hand];
    sword = {hand, {Vec3f::Zero(), detail::preimage(model_transform(rest, hand).linear, Vec3f(0, 0, 0.9F)), 0.02F}};
    const SwingPathf path = bake_swing(skeleton, clip, sword, 0, clip.duration());
    // The middle of the attack is where the tip is furthest ahead.
    for (int i = 0; i < 200; ++i) {
      const float time = clip.duration() * static_cast<float>(i) / 200;
      if (path.at(time).b.z() > path.at(middle).b.z()) middle = time;
    }
  }

  /// For a mark that is `along` the blade, from 0 at the hand to 1 at the tip.
  [[nodiscard]] SlopeBlow blow(float along) const {
    const std::array spine = {roles[Role::spine], roles[Role::chest], roles[Role::upper_chest]};
    return *SlopeBlow::build(skeleton, clip, spine, sword, {middle, sword.joint, sword.local.b * along});
  }

  /// Plays the attack with planted feet. Returns the point of the blade that is nearest to an upright target at the
  /// mark when the blow lands, less where it is wanted.
  [[nodiscard]] Vec3f miss(const SlopeBlow& marked, const Incline& ground, const SlopeSettings& settings) const {
    Pose pose;
    const PosedSkeleton posed{skeleton, pose};
    std::array<Footf, 2> feet;
    SlopeAttack attack;
    for (int left = static_cast<int>(middle / frame_time); left >= 0; --left) {
      const float time = middle - frame_time * static_cast<float>(left);
      sample(clip, time, pose);
      const float raise =
          plant_feet(posed, roles[Role::hips], legs, feet, ground, FeetQueryf{}, FootSettingsf{}, frame_time);
      attack.update(posed, marked, ground, {.time = time, .pelvis_raise = raise}, settings, frame_time);
    }
    const Vec3f wanted = marked.point() + Vec3f(0, ground.gradient * marked.point().z(), 0);
    const Capsulef blade = sword.on(model_transform(posed, sword.joint));
    const Vec3f level = (blade.b - blade.a).cwiseProduct(Vec3f(1, 0, 1));
    const float share = std::clamp(level.dot(wanted - blade.a) / level.squaredNorm(), 0.0F, 1.0F);
    return blade.a + (blade.b - blade.a) * share - wanted;
  }

  /// How far the tip of the corrected path is from the bent pose's, half way between frames, in the attack window.
  [[nodiscard]] float drift(const SlopeBlow& marked, const Incline& ground) const {
    const SwingPathf path = bake_swing(skeleton, clip, sword, 0, clip.duration());
    Pose pose;
    const PosedSkeleton posed{skeleton, pose};
    const auto bend_at = [&](float time) {
      sample(clip, time, pose);
      return SlopeAttack().update(posed, marked, ground, {.time = time}, {}, 0);
    };
    float worst = 0;
    for (int step = -20; step <= 20; ++step) {
      const float time = middle + 0.004F * static_cast<float>(step);
      const Transformf from = bend_at(time - frame_time / 2);
      const Transformf to = bend_at(time + frame_time / 2);
      const Transformf between = {(from.translation + to.translation) / 2, from.rotation.slerp(0.5F, to.rotation)};
      bend_at(time);
      worst =
          std::max(worst, (between.point(path.at(time).b) - sword.on(model_transform(posed, sword.joint)).b).norm());
    }
    return worst;
  }

  const Skeleton& skeleton;
  const Clip& clip;
  Humanoid roles;
  std::array<Legf, 2> legs;
  AttackShape sword;
  float middle = 0;
};

/// The worst height error, in centimetres.
float worst_error(const bench::Report& report, const Fencer& fencer, float along) {
  const SlopeBlow blow = fencer.blow(along);
  float bent = 0;
  float unbent = 0;
  float level = 0;
  for (int degrees = -30; degrees <= 30; ++degrees) {
    const Incline ground = {std::tan(radians(static_cast<float>(degrees)))};
    const Vec3f miss = 100 * fencer.miss(blow, ground, {});
    bent = std::max(bent, std::abs(miss.y()));
    level = std::max(level, std::hypot(miss.x(), miss.z()));
    unbent = std::max(unbent, 100 * std::abs(fencer.miss(blow, ground, {.max_bend = 0}).y()));
  }
  report.note("\"" + fencer.clip.name() + (along < 1 ? "\", marked at mid-blade: " : "\", marked at the tip: ") +
              std::to_string(bent) + " cm with the bend and " + std::to_string(unbent) +
              " cm without; it falls short by up to " + std::to_string(level) + " cm");
  return bent;
}

float worst_error(const bench::Report& report, const Fencer& fencer) {
  const float steepest = std::tan(radians(30.0F));
  const float drift = std::max(fencer.drift(fencer.blow(1), {steepest}), fencer.drift(fencer.blow(1), {-steepest}));
  report.note("Between frames the corrected path is within " + std::to_string(1000 * drift) + " mm of the bent pose");
  const float at_tip = worst_error(report, fencer, 1);
  return std::max(at_tip, worst_error(report, fencer, 0.5F));
}

void measure(bench::Report& report) {
  const Rig mannequin = support::make_mannequin();
  float worst = worst_error(report, Fencer(mannequin, "sword_slash"));
  if (const Result<Rig> real = support::load_rig(testing::data_dir() / "characters" / "quaternius_universal.glb")) {
    worst = std::max(worst, worst_error(report, Fencer(*real, "Sword_Attack")));
  } else {
    report.note("Only the mannequin was measured: " + real.error().message());
  }
  report.figure("impact.slope_error", worst, "cm");
}

void slope_update(benchmark::State& state) {
  const Rig rig = support::make_mannequin();
  const Fencer fencer(rig, "sword_slash");
  const SlopeBlow blow = fencer.blow(1);
  Pose pose;
  SlopeAttack attack;
  for ([[maybe_unused]] auto pass : state) {
    sample(fencer.clip, blow.time(), pose);
    benchmark::DoNotOptimize(
        attack.update(PosedSkeleton{rig.skeleton, pose}, blow, Incline{0.4F}, {.time = blow.time()}, {}, frame_time));
  }
}
BENCHMARK(slope_update)->Name("impact/sample_and_slope_update");

const bench::FigureGroup figures("impact", measure);

}  // namespace slope_bench
