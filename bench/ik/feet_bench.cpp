// Times the solvers that work on a whole pose, on the mannequin.

#include "support/course.hpp"
#include "support/figures.hpp"
#include "support/mannequin.hpp"

#include <ledgework/anim/humanoid.hpp>
#include <ledgework/ik/feet.hpp>
#include <ledgework/trace/triangle_mesh.hpp>

namespace feet_bench {

using namespace ledgework;

struct Walker {
  Rig rig = support::make_mannequin();
  Humanoid roles = *map_humanoid(rig.skeleton);
  Pose pose = rig.skeleton.rest();
  PosedSkeleton posed = {rig.skeleton, pose};
  std::array<Legf, 2> legs = {
      measure_leg(posed, {roles[Role::left_upper_leg], roles[Role::left_lower_leg], roles[Role::left_foot]},
                  roles[Role::left_toes]),
      measure_leg(posed, {roles[Role::right_upper_leg], roles[Role::right_lower_leg], roles[Role::right_foot]},
                  roles[Role::right_toes])};
};

/// Sampling the clip and casting the rays are included.
void plant(benchmark::State& state) {
  Walker walker;
  const support::Level course = support::make_course();
  const TriangleMeshf mesh(course.vertices, course.triangles);
  const Clip& walk = *walker.rig.find_clip("walk");
  std::array<Footf, 2> feet;
  constexpr float dt = 1.0F / 60;
  int frame = 0;
  for ([[maybe_unused]] auto pass : state) {
    const float time = dt * static_cast<float>(frame++ % 600);
    sample(walk, std::fmod(time, walk.duration()), walker.pose);
    const FeetQueryf query = {{{0, 0, support::mannequin_walk_speed * time - 7}}};
    benchmark::DoNotOptimize(
        plant_feet(walker.posed, walker.roles[Role::hips], walker.legs, feet, mesh, query, FootSettingsf{}, dt));
  }
}
BENCHMARK(plant)->Name("feet/plant_two");

void reach_on_pose(benchmark::State& state) {
  Walker walker;
  int frame = 0;
  for ([[maybe_unused]] auto pass : state) {
    const Vec3f target(0.1F, 0.2F, 0.01F * static_cast<float>(frame++ % 32));
    benchmark::DoNotOptimize(
        reach(walker.posed, walker.legs[0].limb, {.target = target, .rotation = Quatf::Identity()}));
  }
}
BENCHMARK(reach_on_pose)->Name("feet/reach_on_pose");

}  // namespace feet_bench
