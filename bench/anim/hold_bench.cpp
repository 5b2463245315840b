// How far the off hand strays from its socket, with and without each kind of hold, and what a hold costs.

#include "support/figures.hpp"
#include "support/hold_scene.hpp"

#include <cstdio>

namespace hold_bench {

using namespace ledgework;

constexpr int phases = 240;
constexpr int mixes = 10;

/// The worst of each, in metres.
struct Drift {
  double uncorrected = 0;
  double by_target = 0;
  double by_sockets = 0;
  double by_grips = 0;
  double drawn_in = 0;
  /// Of a target track from the authored hand, in one clip alone.
  double track = 0;
};

void note_worst(double& worst, double value) { worst = value <= worst ? worst : value; }

void measure_pose(const testing::HoldScene& scene, const Pose& blended, const Socketsf& sockets, Hand lead,
                  Drift& drift) {
  const HoldJointsf& joints = scene.rig.joints;
  const HoldArm<float>& off = joints[other_hand(lead)];
  note_worst(drift.uncorrected, scene.distance(blended, off.limb.end, off.target));

  Pose pose = blended;
  const PosedSkeleton posed = {scene.rig.skeleton, pose};
  note_worst(drift.drawn_in, hold_by_target(posed, joints, {.lead = lead}).drawn_in.norm());
  note_worst(drift.by_target, scene.distance(pose, off.limb.end, off.target));

  pose = blended;
  const Affinef object = hold_by_sockets(posed, joints, sockets, {.lead = lead}).object;
  for (const Hand hand : {Hand::left, Hand::right}) {
    const Vec3d socket = object.point(sockets[hand].translation).cast<double>();
    note_worst(drift.by_sockets, (scene.model(pose, joints[hand].limb.end).translation() - socket).norm());
  }

  pose = blended;
  hold_by_grips(posed, joints, {.lead = lead});
  for (const HoldArm<float>& arm : {joints.left, joints.right}) {
    note_worst(drift.by_grips, scene.distance(pose, arm.limb.end, arm.grip));
  }
}

Drift measure_drift(const testing::HoldScene& scene) {
  const HoldJointsf& joints = scene.rig.joints;
  Pose start = scene.pose_of(scene.first, 0);
  const PosedSkeleton posed = {scene.rig.skeleton, start};
  const Socketsf sockets = measure_sockets(posed, joints, model_transform(posed, joints.attach));
  Drift drift;
  for (int i = 0; i <= phases; ++i) {
    const float phase = static_cast<float>(i) / phases;
    for (const Clip* clip : {&scene.first, &scene.second}) {
      note_worst(drift.track, scene.distance(scene.pose_of(*clip, phase), joints.left.limb.end, joints.left.target));
    }
    for (int mix = 0; mix <= mixes; ++mix) {
      const Pose blended = scene.blended(phase, static_cast<float>(mix) / mixes);
      for (const Hand lead : {Hand::left, Hand::right}) measure_pose(scene, blended, sockets, lead, drift);
    }
  }
  return drift;
}

void measure(bench::Report& report) {
  double corrected = 0;
  double uncorrected = 0;
  for (const testing::HoldCast& cast :
       testing::has_real_holds() ? testing::real_holds : std::vector{testing::mannequin_hold}) {
    const Drift drift = measure_drift({cast});
    report.note(cast.name + ": " + cast.first + " and " + cast.second + ", plus " + cast.additive);
    std::array<char, 200> line = {};
    std::snprintf(line.data(), line.size(),
                  "  mm: uncorrected %.1f, by target %.4f, by sockets %.4f, by grips %.4f; drawn in %.1f; track %.2f",
                  drift.uncorrected * 1e3, drift.by_target * 1e3, drift.by_sockets * 1e3, drift.by_grips * 1e3,
                  drift.drawn_in * 1e3, drift.track * 1e3);
    report.note(line.data());
    for (const double each : {drift.by_target, drift.by_sockets, drift.by_grips}) note_worst(corrected, each);
    note_worst(uncorrected, drift.uncorrected);
  }
  report.figure("hold.drift", corrected * 1e3, "mm");
  report.figure("hold.drift_uncorrected", uncorrected * 1e3, "mm");
}
const bench::FigureGroup figures("hold", measure);

/// The time includes copying the pose.
template <std::invocable<const PosedSkeleton&, const HoldJointsf&> Hold>
void time_hold(benchmark::State& state, Hold hold) {
  static const testing::HoldScene scene = {testing::mannequin_hold};
  std::vector<Pose> poses;
  for (int i = 0; i < 64; ++i) {
    poses.push_back(scene.blended(static_cast<float>(i) / 64, static_cast<float>(i % 7) / 6));
  }
  Pose pose = poses[0];
  std::size_t next = 0;
  for ([[maybe_unused]] auto iteration : state) {
    pose = poses[next++ % poses.size()];
    benchmark::DoNotOptimize(hold(PosedSkeleton{scene.rig.skeleton, pose}, scene.rig.joints));
  }
}

void by_target(benchmark::State& state) {
  time_hold(state, [](const PosedSkeleton& pose, const HoldJointsf& joints) { return hold_by_target(pose, joints); });
}
BENCHMARK(by_target)->Name("hold/by_target");

void by_grips(benchmark::State& state) {
  time_hold(state, [](const PosedSkeleton& pose, const HoldJointsf& joints) { return hold_by_grips(pose, joints); });
}
BENCHMARK(by_grips)->Name("hold/by_grips");

}  // namespace hold_bench
