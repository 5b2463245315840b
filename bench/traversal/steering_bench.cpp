#include <ledgework/trace/triangle_mesh.hpp>
#include <ledgework/traversal/auto_step.hpp>
#include <ledgework/traversal/steering.hpp>
#include <ledgework/traversal/wall_run.hpp>
#include <ledgework/traversal/wall_touch.hpp>

#include "support/course.hpp"
#include "support/sites.hpp"

#include <benchmark/benchmark.h>

namespace steering_bench {

using namespace ledgework;

enum class Aid { balance, avoid, step, wall_run, wall_touch };

/// One call at 6 m/s on the built-in course, on a host that only casts rays: in the open, or facing an obstacle.
void steering_aid(benchmark::State& state, Aid aid) {
  const support::Level level = support::make_course();
  const TriangleMeshf mesh(level.vertices, level.triangles);
  const auto sites = state.range(0) == 0 ? testing::open_sites(level, 512) : testing::obstacle_sites(level, 512);
  double rays = 0;
  const auto cast = [&](const Rayf& ray) {
    ++rays;
    return mesh(ray);
  };
  std::size_t next = 0;
  for ([[maybe_unused]] auto step : state) {
    const testing::Site& site = sites[next++ % sites.size()];
    SteeringQuery query = {.body = {site.feet, 6 * site.forward}, .velocity = 6 * site.forward};
    if (aid != Aid::wall_run) query.body.ground = Ground{};
    if (aid == Aid::balance) benchmark::DoNotOptimize(keep_balance(cast, query));
    if (aid == Aid::avoid) benchmark::DoNotOptimize(avoid_walls(cast, query));
    if (aid == Aid::step) benchmark::DoNotOptimize(find_step(cast, query));
    if (aid == Aid::wall_run) benchmark::DoNotOptimize(find_wall_run(cast, query));
    if (aid == Aid::wall_touch) benchmark::DoNotOptimize(touch_walls(cast, query, site.forward, {}));
  }
  state.counters["rays"] = benchmark::Counter(rays, benchmark::Counter::kAvgIterations);
}
BENCHMARK_CAPTURE(steering_aid, balance, Aid::balance)->ArgName("obstacle")->DenseRange(0, 1)->MinTime(0.1);
BENCHMARK_CAPTURE(steering_aid, avoid, Aid::avoid)->ArgName("obstacle")->DenseRange(0, 1)->MinTime(0.1);
BENCHMARK_CAPTURE(steering_aid, step, Aid::step)->ArgName("obstacle")->DenseRange(0, 1)->MinTime(0.1);
BENCHMARK_CAPTURE(steering_aid, wall_run, Aid::wall_run)->ArgName("obstacle")->DenseRange(0, 1)->MinTime(0.1);
BENCHMARK_CAPTURE(steering_aid, wall_touch, Aid::wall_touch)->ArgName("obstacle")->DenseRange(0, 1)->MinTime(0.1);

}  // namespace steering_bench
