#pragma once

// A host for every system of life, with no window: pedestrians, a player and a companion on the street.

#if defined(LEDGEWORK_HAS_RECAST) && defined(LEDGEWORK_HAS_LUA)

#include "support/acting.hpp"
#include "support/camera.hpp"
#include "support/street_level.hpp"

#include <ledgework/core/result.hpp>
#include <ledgework/life/intent.hpp>

namespace support {

enum class StreetRole : std::uint8_t { pedestrian, player, companion, threat };

/// All that is needed to draw somebody.
struct StreetPerson {
  ledgework::Actor actor = {};
  StreetRole role = StreetRole::pedestrian;
  Acting acting = {};
  /// Which of its neighbourhood's residents it is.
  ledgework::Name kind = {};
  ledgework::Name emotion = {};
  bool waits_at_crossing = false;
  bool in_interaction = false;
  bool holds_spot = false;
  bool reacts = false;
};

struct StreetInput {
  /// The player's wish, level, in metres a second.
  ledgework::Vec3f velocity = ledgework::Vec3f(0, 0, 0);
  /// Walks the player to the goal instead.
  bool walks_to_goal = false;
  /// Nobody appears or vanishes in its view. With none, it is the street's own, behind the player.
  std::optional<Camera> camera = {};
  float aspect = 16.0F / 9;
  /// These two last while they are set. In combat, threats appear out of view, close in and shoot at the player.
  bool rain = false;
  bool combat = false;
  /// These two are presses, for one update.
  bool greet = false;
  bool gunshot = false;
};

/// A shot, or a tossed supply, which has a name.
struct StreetFlight {
  ledgework::Vec3f from = ledgework::Vec3f(0, 0, 0);
  ledgework::Vec3f to = ledgework::Vec3f(0, 0, 0);
  ledgework::Name supply = {};
  /// From 0 to 1.
  float progress = 0;
};

/// Counts since the start.
struct StreetTally {
  int spawned = 0;
  int removed = 0;
  int teleports = 0;
  int interactions = 0;
  int spots_used = 0;
  int lines = 0;
  int reactions = 0;
  int tosses = 0;
  int goals = 0;
};

struct StreetSettings {
  /// The Lua file, and its text if that has been read already.
  std::string script = {};
  std::optional<std::string> text = {};
  /// The most, apart from up to 8 more in the casts of scenes. The neighbourhoods say how many are wanted.
  int pedestrians = 200;
  std::uint64_t seed = 1;
  /// Where the player starts.
  std::string station = "street";
};

/// The same settings and inputs give the same run. Detour's crowd is part of it, so it cannot be copied.
class Street {
 public:
  /// The street starts out populated.
  [[nodiscard]] static ledgework::Result<std::unique_ptr<Street>> open(const StreetSettings& settings);

  Street() = default;
  Street(const Street&) = delete;
  Street& operator=(const Street&) = delete;
  virtual ~Street() = default;

  virtual void update(const StreetInput& input, float dt) = 0;
  /// Puts a new script in force, and everybody carries on. After an error the old one stays.
  [[nodiscard]] virtual ledgework::Result<bool> reload(const std::string& path, const std::string& text) = 0;

  /// The player, the companion, and then the others, in an order that may change.
  [[nodiscard]] virtual std::span<const StreetPerson> people() const = 0;
  [[nodiscard]] virtual std::span<const StreetFlight> flights() const = 0;
  [[nodiscard]] virtual const StreetLevel& level() const = 0;
  /// For rays, as from a camera.
  [[nodiscard]] virtual const World& world() const = 0;
  /// Whether the lights of this one of the level's crossings say walk.
  [[nodiscard]] virtual bool may_cross(std::size_t crossing) const = 0;
  /// Where the player is bound, which changes on arrival, and the corners of the way there.
  [[nodiscard]] virtual ledgework::Vec3f goal() const = 0;
  [[nodiscard]] virtual std::span<const ledgework::Vec3f> golden_path() const = 0;
  /// The one that the last update used.
  [[nodiscard]] virtual Camera camera() const = 0;
  /// The player's, from 0 to 1.
  [[nodiscard]] virtual float health() const = 0;
  [[nodiscard]] virtual const StreetTally& tally() const = 0;
  /// The words of a line, or how the script spells any other name, or nothing.
  [[nodiscard]] virtual std::string_view text_of(ledgework::Name name) const = 0;
};

}  // namespace support

#endif
