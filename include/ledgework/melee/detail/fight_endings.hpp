#pragma once

// How moves end. Every way goes through `close_run`, which sends the one `ended` event. None needs an asset.

#include <ledgework/melee/detail/fight_state.hpp>

namespace ledgework::detail {

/// `place` tells apart the events of one play.
[[nodiscard]] inline FightEvent event_of(FightEventKind kind, const FighterSlot& slot, const MoveRun& run,
                                         const MovePlay& play, std::uint64_t place = 0) {
  return {.kind = kind,
          .id = hashed(hashed(play.id, static_cast<std::uint64_t>(kind)), place),
          .move = play.move,
          .play = play.id,
          .fighter = slot.id,
          .other = slot.status.other,
          .time = play.time,
          .duration = play.duration,
          .point = run.point,
          .axis = run.axis};
}

inline void close_run(FightState& state, FighterSlot& slot, MoveRun& run, const MovePlay& play, MoveEnding ending) {
  if (run.is_open) {
    FightEvent event = event_of(FightEventKind::ended, slot, run, play);
    event.name = run.on_end;
    event.ending = ending;
    state.events.push_back(event);
  }
  run = {};
}

inline void end_flinch(FightState& state, FighterSlot& slot, MoveEnding ending) {
  close_run(state, slot, slot.flinch, slot.status.flinch, ending);
  slot.status.flinch = {};
}

/// Parts a pair and lets both play on alone. Returns the partner, if there was one.
inline FighterSlot* part_pair(FightState& state, FighterSlot& slot) {
  if (!slot.is_paired()) return nullptr;
  FighterSlot* partner = state.find(slot.status.other);
  for (FighterSlot* side : {&slot, partner}) {
    if (side == nullptr) continue;
    const bool was_held = side->status.mode == FighterMode::held;
    side->status.mode = was_held ? FighterMode::reacting : FighterMode::attacking;
    if (was_held) side->run = {};
  }
  return partner;
}

/// Ends the move and gives control back. An attacker that loses its defender ends too, and so does a defender that is
/// on its feet. One that is in the air or on the ground plays on until it is up.
inline void end_move(FightState& state, FighterSlot& slot, MoveEnding ending) {
  const bool was_held = slot.status.mode == FighterMode::held;
  FighterSlot* partner = part_pair(state, slot);
  close_run(state, slot, slot.run, slot.status.play, ending);
  slot.fighter.placement.translation -= slot.travel.lift;
  slot.travel = {};
  slot.status = {.mode = slot.is_alive() ? FighterMode::free : FighterMode::dead,
                 .flinch = slot.status.flinch,
                 .bend = slot.status.bend,
                 .pelvis_raise = slot.status.pelvis_raise};
  if (partner != nullptr && ending != MoveEnding::finished && (was_held || partner->travel.is_on_its_feet)) {
    end_move(state, *partner, MoveEnding::partner_lost);
  }
}

}  // namespace ledgework::detail
