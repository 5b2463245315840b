#pragma once

// The arena's script: what the sandbox asks of it, and the last good set that it gave.

#include "live_script.hpp"

#include <ledgework/melee/move_set.hpp>

namespace play {

/// The lists that the sandbox starts by name.
inline constexpr const char* attack_list = "attack";
inline constexpr const char* grapple_list = "grapple";
inline constexpr const char* death_list = "deaths";

/// What a script may name in a `call` or as `on_end`. `Bout::call` runs them.
inline constexpr std::array<const char*, 4> script_functions = {"stun", "finish_off", "slow_motion", "normal_speed"};

class ArenaMoves {
 public:
  /// A script with no path is the arena's own. Throws with the cause if it is bad.
  ArenaMoves(Script first, ledgework::MoveCatalogue catalogue);

  /// A bad one leaves the set as it was, and `script` shows its file, line and field.
  void reload(const Script& fresh) { script.note(fresh, take(fresh)); }

  [[nodiscard]] const ledgework::MoveSet& set() const { return set_; }

  LiveScript script;

 private:
  /// The fault, if there is one.
  std::string take(const Script& fresh);

  ledgework::MoveCatalogue catalogue_;
  ledgework::MoveSet set_;
};

}  // namespace play
