#include "support/figures.hpp"
#include "support/mannequin.hpp"

#include <ledgework/anim/humanoid.hpp>
#include <ledgework/melee/hit_stop_pose.hpp>

namespace hit_stop_bench {

using namespace ledgework;

constexpr float dt = 1.0F / 60;

void update(benchmark::State& state, float duration) {
  HitStopQueryf query = {0.44F, dt, {{}, {{0, 0, dt}}}};
  for ([[maybe_unused]] auto pass : state) {
    HitStopf stop;
    stop.start({HitStopKind::lock, duration});
    benchmark::DoNotOptimize(query);
    benchmark::DoNotOptimize(stop);
    benchmark::DoNotOptimize(stop.update(query));
    benchmark::DoNotOptimize(stop);
  }
}
BENCHMARK_CAPTURE(update, idle, 0.0F)->Name("hit_stop/update_idle");
BENCHMARK_CAPTURE(update, locked, 0.1F)->Name("hit_stop/update_locked");

/// Sampling the clip is included.
void pose_arm(benchmark::State& state) {
  const Rig rig = support::make_mannequin();
  const Clip& clip = *rig.find_clip("sword_slash");
  const Humanoid roles = *map_humanoid(rig.skeleton);
  const LimbJointsf joints = {roles[Role::right_upper_arm], roles[Role::right_lower_arm], roles[Role::right_hand]};
  const ArmPathf path = bake_arm(rig.skeleton, clip, joints);
  HitStopf stop;
  stop.start({HitStopKind::lock});
  const float first = stop.update({0.4F, 0.05F, {{}, {{0, 0, 0.05F}}}});
  Pose pose;
  int frame = 0;
  for ([[maybe_unused]] auto pass : state) {
    const float time = first + dt * static_cast<float>(frame++ % 16);
    sample(clip, time, pose);
    benchmark::DoNotOptimize(apply_hit_stop(PosedSkeleton{rig.skeleton, pose}, joints, path, stop, time));
  }
}
BENCHMARK(pose_arm)->Name("hit_stop/pose_arm");

}  // namespace hit_stop_bench
