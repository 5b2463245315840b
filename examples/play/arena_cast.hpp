#pragma once

// Who fights in the arena, and where each stands at the start.

#include "picture.hpp"

namespace play {

/// A kind of fighter. `name` and `weapon` are values of the script's `class` and `weapon` facts.
struct FighterClass {
  const char* name = "";
  const char* weapon = "fists";
  int team = 1;
  float health = 100;
  /// The mannequin's size, where 1 is 1.8 m.
  float size = 1;
  Colour colour = {};
};

inline constexpr FighterClass player_class = {"player", "fists", 1, 200, 1, {70, 125, 225}};
inline constexpr FighterClass ally_class = {"ally", "fists", 1, 200, 0.95F, {70, 185, 120}};
inline constexpr FighterClass thug_class = {"thug", "fists", 2, 80, 1, {215, 75, 60}};
inline constexpr FighterClass brute_class = {"brute", "club", 2, 160, 1.14F, {125, 65, 145}};

/// In the order in which the player takes them up.
inline constexpr std::array<const char*, 3> weapon_names = {"fists", "sword", "club"};

/// Where a fighter starts, in metres from the player. It faces the player.
struct Spawn {
  std::string_view station = {};
  const FighterClass* kind = nullptr;
  float left = 0;
  float ahead = 0;
};

/// A station that has no line here, as on a level from a file, gets those of the first.
inline constexpr std::array<Spawn, 17> spawns = {{{"brawl", &thug_class, 0.5F, 5},
                                                  {"brawl", &thug_class, -4, 7},
                                                  {"brawl", &brute_class, 2, 10},
                                                  {"brawl", &ally_class, -2.5F, 1},
                                                  {"duel", &thug_class, 0, 2},
                                                  {"brute", &brute_class, 0, 2},
                                                  {"wall", &thug_class, 0, 1.7F},
                                                  {"stairs", &thug_class, 0, 2},
                                                  {"slope", &thug_class, 0, 2},
                                                  {"cover", &thug_class, 0, 2.05F},
                                                  {"pane", &thug_class, 0, 1.2F},
                                                  {"corridor", &thug_class, 0, 2},
                                                  {"corridor", &thug_class, 0, 7},
                                                  {"corridor", &brute_class, -4, -3.5F},
                                                  {"rescue", &thug_class, 0, -2},
                                                  {"rescue", &ally_class, -3, -11},
                                                  {"rescue", &brute_class, 0, 13}}};

}  // namespace play
