// Times a whole ledge query on a batch, gathering included, beside the carpet of rays that it replaces.

#include "ledge_options.hpp"
#include "support/course.hpp"
#include "support/figures.hpp"
#include "support/levels.hpp"
#include "support/sites.hpp"

#include <ledgework/trace/triangle_mesh.hpp>
#include <ledgework/traversal/ledge.hpp>

#ifdef LEDGEWORK_HAS_EMBREE
#include "support/embree_level.hpp"
#endif

#include <algorithm>
#include <cstdio>

namespace ledge_bench {

using ledgework::LedgeQueryf;
using ledgework::Vec3f;

const ledgework::LedgeSettingsf settings;

/// One query at each site of a level.
class Queries {
 public:
  explicit Queries(const support::Level& level) : mesh_(level.vertices, level.triangles) {
    const auto count = bench::number_option("LEDGEWORK_SITES", 1000);
    for (const testing::Site& site : testing::obstacle_sites(level, count, bench::number_option("LEDGEWORK_SEED", 1))) {
      queries_.push_back({site.feet, site.forward});
    }
  }

  [[nodiscard]] const std::vector<LedgeQueryf>& all() const { return queries_; }

  [[nodiscard]] double microseconds_each(double seconds) const {
    return 1e6 * seconds / static_cast<double>(queries_.size());
  }

  void gather() {
    for (const LedgeQueryf& query : queries_) {
      mesh_.gather(ledgework::ledge_bounds(query, settings), batch_);
      benchmark::DoNotOptimize(batch_);
    }
  }

  void gather_and_find() {
    for (const LedgeQueryf& query : queries_) {
      mesh_.gather(ledgework::ledge_bounds(query, settings), batch_);
      benchmark::DoNotOptimize(ledgework::find_ledge(batch_, query, settings));
    }
  }

 private:
  ledgework::TriangleMesh<float> mesh_;
  ledgework::TriangleBatchf batch_;
  std::vector<LedgeQueryf> queries_;
};

void gather_and_find_on_course(benchmark::State& state) {
  const support::Level course = support::make_course();
  Queries queries(course);
  while (state.KeepRunningBatch(static_cast<benchmark::IterationCount>(queries.all().size())))
    queries.gather_and_find();
}
BENCHMARK(gather_and_find_on_course)->Name("ledge/gather_and_find/course")->Unit(benchmark::kMicrosecond);

#ifdef LEDGEWORK_HAS_EMBREE

/// Casts 8 columns 12 cm apart by 32 rows 8 cm apart, 1.3 m long, a ray at a time, with no adapter between.
void cast_carpets(RTCScene scene, const std::vector<LedgeQueryf>& queries) {
  for (const LedgeQueryf& query : queries) {
    const Vec3f side = settings.up.cross(query.forward);
    for (int row = 0; row < 32; ++row) {
      for (int column = 0; column < 8; ++column) {
        const Vec3f origin = query.feet + 0.12F * (static_cast<float>(column) - 3.5F) * side +
                             0.08F * (static_cast<float>(row) + 0.5F) * settings.up;
        RTCRayHit cast;
        cast.ray = {origin.x(), origin.y(), origin.z(), 0, query.forward.x(), query.forward.y(), query.forward.z(), 0,
                    1.3F,       ~0U,        0,          0};
        cast.hit.geomID = RTC_INVALID_GEOMETRY_ID;
        cast.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
        ledgework::detail::embree_intersect(scene, cast);
        benchmark::DoNotOptimize(cast.ray.tfar);
      }
    }
  }
}

/// Embree gets its fastest scene: of high quality, and not robust.
bench::Comparison time_beside_rays(const support::Level& level, Queries& queries) {
  const testing::EmbreeLevel embree(level, RTC_SCENE_FLAG_NONE, RTC_BUILD_QUALITY_HIGH);
  return bench::compare([&] { queries.gather_and_find(); }, [&] { cast_carpets(embree.scene(), queries.all()); });
}

#else

bench::Comparison time_beside_rays(const support::Level& /*level*/, Queries& queries) {
  return {.ours = bench::time_of([&] { queries.gather_and_find(); })};
}

#endif

void measure(bench::Report& report) {
  if (!bench::wants_part("timing")) return;
  const std::vector<testing::NamedLevel> levels = testing::all_levels(bench::option("LEDGEWORK_LEVEL"));
  std::printf("%-21s %9s %9s %9s %12s %7s\n", "microseconds a site", "gather", "query", "both", "256 rays", "ratio");
  std::vector<double> speedups;
  for (const auto& [name, level] : levels) {
    Queries queries(level);
    if (queries.all().empty()) continue;
    const double gather = bench::time_of([&] { queries.gather(); }, 0.1);
    const bench::Comparison times = time_beside_rays(level, queries);
    std::printf("%-21s %9.2f %9.2f %9.2f %12.2f %7.2f\n", name.c_str(), queries.microseconds_each(gather),
                queries.microseconds_each(times.ours - gather), queries.microseconds_each(times.ours),
                queries.microseconds_each(times.peer), times.speedup());
    if (times.peer > 0 && (testing::is_timed_level(name) || levels.size() == 1)) speedups.push_back(times.speedup());
  }
  if (speedups.empty()) return report.skip("ledge.query_vs_rays", "it needs Embree and a level");
  report.figure("ledge.query_vs_rays", *std::min_element(speedups.begin(), speedups.end()), "x");
}

const bench::FigureGroup figures("ledge", measure);

}  // namespace ledge_bench
