#pragma once

// Random fights, judged from outside: by the drawn poses, and by a ledger of the events.

#include "support/fight_figure.hpp"

#include <ledgework/melee/move_source.hpp>

namespace testing {

/// Moves for the mannequin's fight clips. Each attack is named for its clip, and has the end function "end_" and that.
/// The lists are "attacks", "blows", "reactions" and "deaths".
[[nodiscard]] ledgework::MoveSetSource trial_moves();

struct ContactTrial {
  int count = 200;
  std::uint32_t seed = 1;
  /// The target stands 0.2 to 0.4 m back on 1 m cover, and not on a slope of up to 30 degrees. Kicks are left out.
  bool on_cover = false;
  /// With false the attacker neither slides nor bends.
  bool aims = true;
};

struct Contacts {
  int missed = 0;
  /// Metres, over the blows that landed: the distance from the drawn strike to the struck point, plus that from there
  /// to the drawn body.
  double worst = 0;
  double mean = 0;
  /// The first miss, or else the worst blow.
  std::string worst_case = {};
};

/// Each blow in turn, from 0.9 to 2.2 m, with both facing any way, at 20 to 240 updates a second.
[[nodiscard]] Contacts judge_contacts(const support::FightBody& attacker, const support::FightBody& defender,
                                      const ContactTrial& trial);

struct Endings {
  int started = 0;
  int interrupted = 0;
  /// End functions that were missed, repeated or wrong, and events that came after one.
  int lost = 0;
  /// Updates after which one side of a pair was without the other, or a place was not finite.
  int broken = 0;
  /// By `MoveEnding`.
  std::array<int, 9> by_ending = {};
};

/// Six fighters brawl, and are cancelled, killed, removed, reloaded and rolled back, until so many moves were cut
/// short.
[[nodiscard]] Endings judge_endings(const support::FightBody& body, int interrupted, std::uint32_t seed);

}  // namespace testing
