#pragma once

// The host's own half of the street: its level, bodies, lights, camera, player and gunmen. No system of life is here.

#if defined(LEDGEWORK_HAS_RECAST) && defined(LEDGEWORK_HAS_LUA)

#include "support/nav_mesh.hpp"
#include "support/street.hpp"

#include <ledgework/adapters/detour_crowd.hpp>
#include <ledgework/life/companion_sense.hpp>
#include <ledgework/life/view.hpp>

namespace support {

inline constexpr ledgework::ActorId street_player = 1;
inline constexpr ledgework::ActorId street_companion = 2;

/// A population keeps a few of its places for casts.
[[nodiscard]] inline int street_places(const StreetSettings& settings) {
  return settings.pedestrians + std::min(settings.pedestrians / 10, 8);
}

/// A `Navigator` that offers no place to stand in the road, though its paths cross it.
struct Pavements {
  ledgework::DetourNavigator& mesh;
  /// From the middle of the road.
  float kerb = 0;

  [[nodiscard]] std::optional<ledgework::Vec3f> nearest_point(ledgework::Vec3f place) const {
    place.z() = std::copysign(std::max(std::abs(place.z()), kerb), place.z());
    return mesh.nearest_point(place);
  }
  [[nodiscard]] std::optional<ledgework::NavBorder> nearest_border(const ledgework::Vec3f& place, float radius) const {
    return mesh.nearest_border(place, radius);
  }
  [[nodiscard]] std::size_t path(const ledgework::Vec3f& from, const ledgework::Vec3f& to,
                                 std::span<ledgework::Vec3f> out) const {
    return mesh.path(from, to, out);
  }
};

class StreetStage {
 public:
  [[nodiscard]] static ledgework::Result<std::unique_ptr<StreetStage>> open(const StreetSettings& settings);
  StreetStage(StreetLevel made, NavMesh built, ledgework::DetourCrowd walkers, std::uint64_t seed);

  /// Changes the lights, walks everybody, and then moves the camera and fights.
  void update(const StreetInput& input, float dt);

  /// Of the last update's camera.
  [[nodiscard]] ledgework::OccludedView view() const;
  [[nodiscard]] bool is_clear(const ledgework::Vec3f& from, const ledgework::Vec3f& to) const;
  [[nodiscard]] bool may_cross(std::size_t crossing) const;
  [[nodiscard]] Pavements pavements() { return {navigator, std::abs(level.crossings.front().a.z()) + 0.4F}; }
  /// From 0 to 1.
  [[nodiscard]] float roll();
  /// A walkable place between two distances from another, more often on the same side of the road.
  [[nodiscard]] ledgework::Vec3f place_around(const ledgework::Vec3f& centre, float least, float most);
  /// The navigation mesh floats a little over the ground.
  [[nodiscard]] ledgework::Vec3f grounded(const ledgework::Vec3f& feet) const;
  /// Hands an intent to the crowd. A walk to somewhere off the mesh, as in a panic, goes to the nearest pavement.
  void move(ledgework::Intent intent);

  StreetLevel level;
  std::unique_ptr<World> world;
  NavMesh mesh;
  ledgework::DetourNavigator navigator;
  ledgework::DetourCrowd crowd;

  Camera camera;
  ledgework::Vec3f goal = ledgework::Vec3f(0, 0, 0);
  int goals_reached = 0;
  float health = 1;
  /// Of the player's gun, or zero.
  ledgework::Vec3f aim = ledgework::Vec3f(0, 0, 0);
  std::vector<ledgework::Threat> threats;
  /// Of the last update, and who fired each.
  std::vector<ledgework::Gunshot> shots;
  std::vector<ledgework::ActorId> shooters;
  std::vector<StreetFlight> flights;

 private:
  struct Gunman {
    ledgework::ActorId id = 0;
    /// Seconds until he next moves or fires.
    float wait = 0;
  };

  [[nodiscard]] const ledgework::Actor& player() const { return *crowd.actor(street_player); }
  [[nodiscard]] bool is_seen(const ledgework::Vec3f& feet) const;
  void walk_player(const StreetInput& input);
  void follow_player(const StreetInput& input, float dt);
  void fight(const StreetInput& input, float dt);
  void act(const Gunman& gunman, bool is_fighting);
  void fire(ledgework::ActorId shooter, const ledgework::Vec3f& from, const ledgework::Vec3f& toward);

  /// All over the walkable area, a metre apart.
  std::vector<ledgework::Vec3f> places_;
  std::vector<Gunman> gunmen_;
  ledgework::ActorId last_gunman_ = street_companion;
  ledgework::Vec3f heading_ = ledgework::Vec3f(0, 0, 1);
  float aspect_ = StreetInput().aspect;
  double time_ = 0;
  std::uint64_t dice_;
};

}  // namespace support

#endif
