#pragma once

// Asks a ledge query of one world through each set of questions that a host may answer, and counts what it asks.

#include <ledgework/trace/capsule_queries.hpp>
#include <ledgework/traversal/ledge.hpp>

#include <array>
#include <functional>

namespace testing {

enum class Route { batch, rays, many_rays, capsules, overlaps_only, sweep_only };

inline constexpr std::array all_routes = {Route::batch,    Route::rays,          Route::many_rays,
                                          Route::capsules, Route::overlaps_only, Route::sweep_only};

[[nodiscard]] constexpr const char* to_string(Route route) {
  constexpr std::array names = {"batch", "rays", "many_rays", "capsules", "overlaps_only", "sweep_only"};
  return names[static_cast<std::size_t>(route)];
}

/// Whether the route can know that a body touches nothing, however thin.
[[nodiscard]] constexpr bool has_exact_clearance(Route route) {
  return route != Route::rays && route != Route::many_rays;
}

template <std::floating_point T>
struct World {
  std::function<std::optional<ledgework::RayHit<T>>(const ledgework::Ray<T>&)> cast;
  /// Covers `ledge_bounds` of the query. It also answers the capsule queries.
  ledgework::TriangleBatch<T> batch;
  int rays = 0;
  int capsule_queries = 0;
};

/// A host with only the member functions that its route allows.
template <std::floating_point T, Route route>
struct RouteHost {
  using Hit = std::optional<ledgework::RayHit<T>>;

  Hit operator()(const ledgework::Ray<T>& ray) const {
    ++world.rays;
    return world.cast(ray);
  }

  void cast_many(std::span<const ledgework::Ray<T>> rays, std::span<Hit> hits) const
      requires(route == Route::many_rays || route == Route::capsules) {
    for (std::size_t i = 0; i < rays.size(); ++i) hits[i] = (*this)(rays[i]);
  }

  bool overlaps(const ledgework::Capsule<T>& capsule) const
      requires(route == Route::capsules || route == Route::overlaps_only) {
    ++world.capsule_queries;
    return ledgework::overlaps(world.batch, capsule);
  }

  std::optional<T> sweep(const ledgework::Capsule<T>& capsule, const ledgework::Vec3<T>& direction, T length) const
      requires(route == Route::capsules || route == Route::sweep_only) {
    ++world.capsule_queries;
    return ledgework::sweep(world.batch, capsule, direction, length);
  }

  World<T>& world;
};

/// Zeroes the world's counts and calls `ask` with the batch or the route's host.
template <std::floating_point T, std::invocable<const ledgework::TriangleBatch<T>&> Ask>
auto ask_by(Route route, World<T>& world, const Ask& ask) {
  world.rays = 0;
  world.capsule_queries = 0;
  switch (route) {
    case Route::rays:
      return ask(RouteHost<T, Route::rays>{world});
    case Route::many_rays:
      return ask(RouteHost<T, Route::many_rays>{world});
    case Route::capsules:
      return ask(RouteHost<T, Route::capsules>{world});
    case Route::overlaps_only:
      return ask(RouteHost<T, Route::overlaps_only>{world});
    case Route::sweep_only:
      return ask(RouteHost<T, Route::sweep_only>{world});
    case Route::batch:
      break;
  }
  return ask(world.batch);
}

template <std::floating_point T>
[[nodiscard]] ledgework::LedgeResult<T> find_ledge_by(Route route, World<T>& world,
                                                      const ledgework::LedgeQuery<T>& query,
                                                      const ledgework::LedgeSettings<T>& settings) {
  return ask_by(route, world, [&](const auto& host) { return ledgework::find_ledge(host, query, settings); });
}

/// Every ledge that the query lists, best first.
template <std::floating_point T>
[[nodiscard]] std::vector<ledgework::Ledge<T>> find_ledges_by(Route route, World<T>& world,
                                                              const ledgework::LedgeQuery<T>& query,
                                                              const ledgework::LedgeSettings<T>& settings) {
  constexpr std::size_t plenty = 16;
  std::vector<ledgework::Ledge<T>> ledges(plenty);
  ledges.resize(ask_by(route, world, [&](const auto& host) -> std::size_t {
    return ledgework::find_ledges(host, query, settings, std::span(ledges));
  }));
  return ledges;
}

}  // namespace testing
