// The small questions that a ledge query asks of a batch, on each timed level.

#include "support/levels.hpp"
#include "support/sites.hpp"

#include <ledgework/trace/capsule_queries.hpp>
#include <ledgework/trace/carpet.hpp>
#include <ledgework/trace/triangle_mesh.hpp>

#include <benchmark/benchmark.h>

namespace batch_bench {

using namespace ledgework;
using testing::Site;

Boundsf region_at(const Site& site) { return {site.feet - Vec3f(2, 2, 2), site.feet + Vec3f(2, 4, 2)}; }
Vec3f ahead_of(const Site& site, float distance, float height) {
  return site.feet + site.forward * distance + Vec3f(0, height, 0);
}
Capsulef body_at(const Site& site, float distance, float height) {
  return {ahead_of(site, distance, height + 0.3F), ahead_of(site, distance, height + 1.5F), 0.29F};
}

struct Place {
  testing::NamedLevel named;
  TriangleMeshf mesh;
  std::vector<Site> sites;
  /// One for each site.
  std::vector<TriangleBatchf> batches;

  explicit Place(testing::NamedLevel level)
      : named(std::move(level)),
        mesh(named.level.vertices, named.level.triangles),
        sites(testing::obstacle_sites(named.level, 256)),
        batches(sites.size()) {
    for (std::size_t i = 0; i < sites.size(); ++i) mesh.gather(region_at(sites[i]), batches[i]);
  }
};

/// The level that the case's argument picks.
const Place& place_of(benchmark::State& state) {
  static const std::vector<Place> places = [] {
    std::vector<Place> loaded;
    for (testing::NamedLevel& level : testing::timed_levels()) loaded.emplace_back(std::move(level));
    return loaded;
  }();
  const Place& place = places[static_cast<std::size_t>(state.range(0)) % places.size()];
  state.SetLabel(place.named.name);
  return place;
}

/// Asks eight times at each site, each time a little farther ahead.
void ask_everywhere(benchmark::State& state, std::invocable<const TriangleBatchf&, const Site&, float> auto ask) {
  constexpr int asks = 8;
  const Place& place = place_of(state);
  while (state.KeepRunningBatch(static_cast<std::int64_t>(place.sites.size()) * asks)) {
    for (std::size_t i = 0; i < place.sites.size(); ++i) {
      for (int step = 0; step < asks; ++step) {
        auto answer = ask(place.batches[i], place.sites[i], 0.15F * static_cast<float>(step));
        benchmark::DoNotOptimize(answer);
      }
    }
  }
}

void batch_ray(benchmark::State& state) {
  ask_everywhere(state, [](const TriangleBatchf& batch, const Site& site, float ahead) {
    return cast_ray(batch, {ahead_of(site, ahead, 2.3F), -Vec3f::UnitY(), 2.5F});
  });
}

void batch_column_of_16(benchmark::State& state) {
  std::array<std::optional<RayHitf>, 16> hits;
  ask_everywhere(state, [&](const TriangleBatchf& batch, const Site& site, float ahead) {
    cast_carpet(batch, {ahead_of(site, -ahead / 4, 0.4F), site.forward, {0, 0, 0}, {0, 0.12F, 0}, 1.3F, 1, 16}, hits);
    return hits.data();
  });
}

void batch_overlaps(benchmark::State& state) {
  ask_everywhere(state, [](const TriangleBatchf& batch, const Site& site, float ahead) {
    return overlaps(batch, body_at(site, ahead / 2, 0.4F));
  });
}

void batch_sweep_overlaps(benchmark::State& state) {
  ask_everywhere(state, [](const TriangleBatchf& batch, const Site& site, float ahead) {
    return sweep_overlaps(batch, body_at(site, 0, ahead), site.forward * 0.6F);
  });
}

void batch_sweep(benchmark::State& state) {
  ask_everywhere(state, [](const TriangleBatchf& batch, const Site& site, float ahead) {
    return sweep(batch, body_at(site, 0, ahead), site.forward, 1);
  });
}

void mesh_ray(benchmark::State& state) {
  const TriangleMeshf& mesh = place_of(state).mesh;
  ask_everywhere(state, [&](const TriangleBatchf&, const Site& site, float ahead) {
    return mesh({ahead_of(site, ahead, 2.3F), -Vec3f::UnitY(), 2.5F});
  });
}

void mesh_gather(benchmark::State& state) {
  const Place& place = place_of(state);
  TriangleBatchf batch;
  while (state.KeepRunningBatch(static_cast<std::int64_t>(place.sites.size()))) {
    for (const Site& site : place.sites) {
      place.mesh.gather(region_at(site), batch);
      benchmark::DoNotOptimize(batch);
    }
  }
  double triangles = 0;
  for (const TriangleBatchf& gathered : place.batches) triangles += static_cast<double>(gathered.size());
  state.counters["triangles"] = triangles / static_cast<double>(place.batches.size());
}

void batch_add(benchmark::State& state) {
  const Place& place = place_of(state);
  const auto& [vertices, triangles] = place.named.level;
  TriangleBatchf batch;
  while (state.KeepRunningBatch(static_cast<std::int64_t>(triangles.size()))) {
    batch.reset(place.mesh.bounds());
    for (const auto& [a, b, c] : triangles) batch.add(vertices[a], vertices[b], vertices[c]);
    benchmark::DoNotOptimize(batch);
  }
}

/// Copies of the level side by side, to a million triangles.
void mesh_build_million(benchmark::State& state) {
  const Place& place = place_of(state);
  const Vec3f size = place.mesh.bounds().upper - place.mesh.bounds().lower;
  support::Level large;
  for (int copy = 0; large.triangles.size() < 1'000'000; ++copy) {
    const auto first = static_cast<std::uint32_t>(large.vertices.size());
    const Vec3f shift = Eigen::Vector3i(copy % 6, 0, copy / 6).cast<float>().cwiseProduct(size);
    for (const Vec3f& vertex : place.named.level.vertices) large.vertices.emplace_back(vertex + shift);
    for (const auto& [a, b, c] : place.named.level.triangles)
      large.triangles.push_back({first + a, first + b, first + c});
  }
  large.triangles.resize(1'000'000);
  for ([[maybe_unused]] auto step : state) {
    TriangleMeshf mesh(large.vertices, large.triangles);
    benchmark::DoNotOptimize(mesh);
  }
}

BENCHMARK(batch_add)->DenseRange(0, 2);
BENCHMARK(batch_ray)->DenseRange(0, 2);
BENCHMARK(batch_column_of_16)->DenseRange(0, 2);
BENCHMARK(batch_overlaps)->DenseRange(0, 2);
BENCHMARK(batch_sweep_overlaps)->DenseRange(0, 2);
BENCHMARK(batch_sweep)->DenseRange(0, 2);
BENCHMARK(mesh_ray)->DenseRange(0, 2);
BENCHMARK(mesh_gather)->DenseRange(0, 2);
BENCHMARK(mesh_build_million)->Arg(2)->Unit(benchmark::kMillisecond);

}  // namespace batch_bench
