#include "support/dice.hpp"
#include "support/levels.hpp"
#include "support/nav_mesh.hpp"

#ifdef LEDGEWORK_HAS_RECAST

#include <ledgework/life/smart_terrain.hpp>

#include <doctest/doctest.h>

#include <map>

namespace spot_walk_test {

using namespace ledgework;

TEST_CASE("on a real level, those who follow the navigation mesh reach their spots within their leases") {
  const std::vector<testing::NamedLevel> levels = testing::timed_levels("recast_dungeon");
  const support::NavMesh mesh = *support::NavMesh::build(levels.at(0).level, {.cell = 0.2F});
  DetourNavigator navigator(mesh.detour());
  const support::Level ground = mesh.surface();
  testing::Dice dice(4);
  const auto anywhere = [&] {
    const auto& face = ground.triangles[static_cast<std::size_t>(dice.between(0, double(ground.triangles.size())))];
    return Vec3f((ground.vertices[face[0]] + ground.vertices[face[1]] + ground.vertices[face[2]]) / 3);
  };
  std::vector<SpotSource> spots;
  std::vector<Actor> actors;
  for (int i = 0; i < 150; ++i) spots.push_back({.name = std::to_string(i), .feet = anywhere(), .clip = "sit"});
  for (ActorId id = 1; id <= 30; ++id) actors.push_back({id, anywhere()});
  const SpotSet set = *SpotSet::build(spots);

  std::array<Vec3f, 128> corners;
  const auto has_short_path = [&](ActorId id, const SpotSource& spot) {
    const std::size_t count = navigator.path(actors[id - 1].feet, spot.feet, corners);
    float length = 0;
    for (std::size_t i = 1; i < count; ++i) length += (corners[i] - corners[i - 1]).norm();
    return count > 0 && length < 20;
  };
  SmartTerrain terrain;
  std::vector<std::vector<Vec3f>> routes(actors.size());
  std::map<SpotEventKind, int> counts;
  for (int frame = 0; frame < 1200; ++frame) {
    for (Actor& actor : actors) {
      std::vector<Vec3f>& route = routes[actor.id - 1];
      for (float stride = 0.14F; stride > 0 && !route.empty();) {
        const Vec3f left = route.back() - actor.feet;
        actor.feet += left.normalized() * std::min(left.norm(), stride);
        stride -= left.norm();
        if (stride >= 0) route.pop_back();
      }
    }
    const std::array requests = {SpotRequest{actors[static_cast<std::size_t>(frame) % actors.size()].id}};
    terrain.update(set, {actors, requests}, {}, 0.1F, has_short_path);
    for (const SpotEvent& event : terrain.events()) ++counts[event.kind];
    for (const Intent& intent : terrain.intents()) {
      if (intent.kind != IntentKind::go_to) continue;
      const std::size_t count = navigator.path(actors[intent.actor - 1].feet, intent.place, corners);
      routes[intent.actor - 1].assign(corners.rend() - static_cast<std::ptrdiff_t>(count), corners.rend());
    }
  }
  CHECK(counts[SpotEventKind::finished] > 100);
  CHECK(counts[SpotEventKind::expired] == 0);
}

}  // namespace spot_walk_test

#endif
