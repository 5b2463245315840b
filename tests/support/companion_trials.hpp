#pragma once

// A host for a companion, and players who wander to a goal, for her tests and her figure.

#ifdef LEDGEWORK_HAS_RECAST

#include "support/image.hpp"
#include "support/nav_mesh.hpp"

#include <ledgework/life/companion.hpp>
#include <ledgework/trace/triangle_mesh.hpp>

namespace testing {

/// Carries out go_to, halt and teleport along the mesh, gaining and losing speed as a runner does.
struct Walker {
  ledgework::Actor actor = {};
  std::optional<ledgework::Vec3f> target = {};
  float speed = 0;

  void take(const ledgework::Intent& intent);
  void advance(ledgework::DetourNavigator& navigator, float dt);
};

/// A level with its collision and its navigation mesh.
struct CompanionLevel {
  explicit CompanionLevel(support::Level shape);

  support::Level level;
  ledgework::TriangleMeshf world;
  support::NavMesh mesh;
  ledgework::DetourNavigator navigator;
};

/// A player and a companion. It is a plain value, so a copy is a snapshot.
struct CompanionStage {
  ledgework::CompanionRules rules = {};
  ledgework::Companion companion = {};
  Walker her = {{.id = 2}};
  Walker player = {{.id = 1}};
  /// Its actors are filled in from the walkers.
  ledgework::CompanionSense sense = {.look = ledgework::Vec3f(0, 0, 1)};
  ledgework::Parameters facts = {};
  /// From the player's head back to the camera. 0 is first person.
  float boom = 0;

  /// 60 degrees high and 16 to 9. The boom stops short of walls.
  [[nodiscard]] ledgework::CameraView camera(const CompanionLevel& level) const;
  /// Moves both, updates her, and hands her intents to her walker. Shots last for one step.
  void step(CompanionLevel& level, float dt);
};

/// One moment of a run.
struct WanderSample {
  ledgework::Vec3f player = ledgework::Vec3f(0, 0, 0);
  ledgework::Vec3f look = ledgework::Vec3f(0, 0, 1);
  ledgework::Vec3f companion = ledgework::Vec3f(0, 0, 0);
  bool is_seen = false;
};

/// Times are in seconds.
struct WanderTally {
  int runs = 0;
  int arrivals = 0;
  int teleports = 0;
  int seen_teleports = 0;
  double time = 0;
  /// Her head or chest is on screen, with nothing in the way.
  double seen = 0;
  /// The same for somebody who walks after the player and stops 2 m short.
  double follower_seen = 0;
  /// Her walk to the goal is shorter than the player's.
  double goal_side = 0;
  /// The player's walk to the goal is not getting shorter.
  double astray = 0;
  /// Metres walked.
  double her_way = 0;
  double player_way = 0;

  WanderTally& operator+=(const WanderTally& other);
};

struct WanderSettings {
  ledgework::CompanionSettings companion = {};
  float boom = 3;
  float dt = 1.0F / 30;
  /// The walk from start to goal is from this to four times this.
  float shortest = 25;
};

/// A player goes from a random place to a random goal in legs, each at 1.4 to 4 m/s: 55 % on for 3 to 8 s, 30 % off to
/// a place 3 to 8 m away in any direction, and 15 % standing for 2 to 4 s to look any way. The player takes no notice
/// of her. The camera sways 15 degrees round the way that they walk and turns at up to 180 degrees a second.
[[nodiscard]] WanderTally wander(CompanionLevel& level, std::uint32_t seed, const WanderSettings& settings = {},
                                 std::vector<WanderSample>* samples = nullptr);

/// A run from above.
[[nodiscard]] support::Image draw_wander(const CompanionLevel& level, std::span<const WanderSample> samples);

}  // namespace testing

#endif
