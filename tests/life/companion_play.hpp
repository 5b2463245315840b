#pragma once

#include "support/companion_trials.hpp"
#include "support/exact_geometry.hpp"
#include "support/levels.hpp"
#include "support/solids.hpp"

#include <doctest/doctest.h>

#include <functional>

namespace companion_test {

using namespace ledgework;
using testing::CompanionLevel;
using Boxes = std::vector<Boundsf>;

const Vec3f up(0, 1, 0);

inline support::Level shape_of(const Boxes& boxes, float half_width = 12) {
  support::Level level;
  support::add_box(level, {-half_width, -1, -40}, {half_width, 0, 20});
  for (const Boundsf& box : boxes) support::add_box(level, box.lower, box.upper);
  return level;
}

inline CompanionLevel level_of(const Boxes& boxes, float half_width = 12) {
  return CompanionLevel(shape_of(boxes, half_width));
}

inline CompanionLevel& open_ground() {
  static CompanionLevel level = level_of({});
  return level;
}

/// A low wall that hides from the north, a crate that hides from the east, and a tall block.
inline CompanionLevel& yard() {
  static CompanionLevel level =
      level_of({{{2, 0, 2}, {5, 1.1F, 2.4F}}, {{-5, 0, -3}, {-3, 1.2F, -1}}, {{-9, 0, 6}, {-6, 4, 9}}});
  return level;
}

inline CompanionSource source() {
  return {.supplies = {{"ammo", {Condition::at_most("ammo", 2)}, 0, 10, "catch"},
                       {"medkit", {Condition::at_most("health", 0.3F)}, 1, 10}},
          .calls = {{"look out"},
                    {"behind you", ThreatBearing::behind},
                    {"at your back", ThreatBearing::behind},
                    {"up there", ThreatBearing::above},
                    {"sniper", ThreatBearing::any, "sniper"}},
          .wait_lines = {"this way", "come on"}};
}

/// The player stands at the origin and looks along +Z.
struct Play : testing::CompanionStage {
  CompanionLevel* level;
  std::vector<Intent> asked;
  std::vector<float> times;
  float time = 0;
  float dt = 1.0F / 30;

  Play(CompanionLevel& where, const Vec3f& her_feet) : level(&where) {
    rules = *CompanionRules::build(source());
    companion = Companion(7);
    her.actor.feet = her_feet;
    facts = {{"ammo", 30.0F}, {"health", 1.0F}};
  }

  void run(float seconds, const std::function<void()>& after_each = {}) {
    for (long left = std::max(std::lround(seconds / dt), 1L); left > 0; --left) {
      step(*level, dt);
      time += dt;
      asked.insert(asked.end(), companion.intents().begin(), companion.intents().end());
      times.resize(asked.size(), time);
      if (after_each) after_each();
    }
  }

  /// When it was asked for.
  [[nodiscard]] std::vector<float> when(IntentKind kind, Name name = {}) const {
    std::vector<float> found;
    for (std::size_t i = 0; i < asked.size(); ++i) {
      if (asked[i].kind == kind && (!name || asked[i].name == name)) found.push_back(times[i]);
    }
    return found;
  }
  [[nodiscard]] std::size_t count(IntentKind kind, Name name = {}) const { return when(kind, name).size(); }
  [[nodiscard]] const Vec3f& feet() const { return her.actor.feet; }
  [[nodiscard]] bool is_hidden_from(const Threat& threat) const {
    return testing::ExactGeometry(level->level).blocks(threat.eye.cast<double>(), (feet() + 0.9F * up).cast<double>());
  }
};

}  // namespace companion_test
