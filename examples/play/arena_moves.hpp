#pragma once

// The arena's script: what the sandbox asks of it, and the last good set that it gave.

#include "options.hpp"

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
  ArenaMoves(Script script, ledgework::MoveCatalogue catalogue);

  /// A bad script leaves the set as it was, and gives `fault` its file, line and field.
  void reload(Script script);

  [[nodiscard]] const ledgework::MoveSet& set() const { return set_; }
  /// The last one that was tried.
  [[nodiscard]] const Script& script() const { return script_; }
  [[nodiscard]] const std::string& fault() const { return fault_; }

 private:
  ledgework::MoveCatalogue catalogue_;
  ledgework::MoveSet set_;
  Script script_;
  std::string fault_;
};

}  // namespace play
