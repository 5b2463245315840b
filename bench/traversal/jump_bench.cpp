#include <ledgework/trace/triangle_mesh.hpp>
#include <ledgework/traversal/jump_sense.hpp>

#include "support/course.hpp"
#include "support/dice.hpp"
#include "support/sites.hpp"

#include <benchmark/benchmark.h>

namespace jump_bench {

using namespace ledgework;

/// One update, with a press in every tenth and the ground coming and going.
void jump_update(benchmark::State& state) {
  testing::Dice dice(1);
  std::vector<JumpSensef> senses(4096);
  for (std::size_t i = 0; i < senses.size(); ++i) {
    senses[i] = {dice.between(0, 1) < 0.1, i % 64 < 40, 6, static_cast<float>(dice.between(0, 3))};
  }
  JumpAssistf assist;
  JumpSettingsf settings;
  benchmark::DoNotOptimize(settings);
  std::size_t next = 0;
  for ([[maybe_unused]] auto step : state) {
    benchmark::DoNotOptimize(assist.update(senses[next++ % senses.size()], settings, 1.0F / 60));
  }
}
BENCHMARK(jump_update);

/// One `sense_jump` beside the obstacles of the built-in course, its rays included.
void jump_sense(benchmark::State& state, bool grounded) {
  const support::Level level = support::make_course();
  const TriangleMeshf mesh(level.vertices, level.triangles);
  const std::vector<testing::Site> sites = testing::obstacle_sites(level, 512);
  double rays = 0;
  const auto cast = [&](const Rayf& ray) {
    ++rays;
    return mesh(ray);
  };
  const Vec3f lift(0, grounded ? 0.0F : 0.5F, 0);
  std::size_t next = 0;
  for ([[maybe_unused]] auto step : state) {
    const testing::Site& site = sites[next++ % sites.size()];
    benchmark::DoNotOptimize(sense_jump<float>(cast, {site.feet + lift, 6 * site.forward, false, grounded}, {}));
  }
  state.counters["rays"] = benchmark::Counter(rays, benchmark::Counter::kAvgIterations);
}
BENCHMARK_CAPTURE(jump_sense, grounded, true);
BENCHMARK_CAPTURE(jump_sense, airborne, false);

}  // namespace jump_bench
