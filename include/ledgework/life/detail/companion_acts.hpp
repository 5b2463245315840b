#pragma once

// What a companion does wherever she is: flinching, calling out threats and tossing supplies.

#include <ledgework/life/detail/companion_state.hpp>

#include <utility>

namespace ledgework::detail {

/// A near shot also ends a peek, and tells her of a shooter whom the host has not listed.
inline void flinch_at_shots(CompanionTurn& turn) {
  constexpr float flinch_time = 0.6F;
  constexpr float shooter_memory = 4;
  const CompanionScene& scene = turn.scene;
  const CompanionSettings& s = scene.settings;
  CompanionState& state = turn.state;
  std::pair<float, Vec3f> nearest = {s.flinch_distance, Vec3f(0, 0, 0)};
  for (const Gunshot& shot : scene.sense.shots) {
    if (!is_finite((shot.to - shot.from).squaredNorm())) continue;
    const std::pair<float, Vec3f> pass = scene.gap_to(shot.from, shot.to, scene.sense.self.feet);
    if (pass.first >= s.flinch_distance) continue;
    const auto is_from = [&](const Vec3f& eye) { return (shot.from - eye).norm() < s.eye_height; };
    // The player's muzzle beside her is not a shot that passes her.
    if (is_from(scene.player_eye()) && pass.second == shot.from) continue;
    if (pass.first < nearest.first) nearest = pass;
    bool is_known = is_from(scene.player_eye());
    for (const Threat& threat : scene.threats) is_known = is_known || is_from(threat.eye);
    if (is_known) continue;
    state.shooter = shot.from;
    state.shooter_until = turn.after(shooter_memory);
  }
  if (nearest.first >= s.flinch_distance) return;
  state.next_peek = greater(state.next_peek, turn.after(s.peek_interval / 2));
  if (!turn.is_due(state.peek_ends)) state.peek_ends = state.next_cower = state.look_ends = state.now;
  // A throw is seen through, or steady fire would keep the player from what they need most then.
  if (!turn.is_due(state.flinch_ends) || state.tossing) return;
  state.flinch_ends = turn.after(flinch_time);
  turn.gesture(turn.source.flinch_clip, nearest.second);
}

[[nodiscard]] inline ThreatBearing bearing_of_threat(const CompanionScene& scene, const Vec3f& look, const Vec3f& eye) {
  const Vec3f offset = eye - scene.player_eye();
  const float rise = offset.dot(scene.settings.up);
  if (rise > scene.settings.eye_height && rise > 0.5F * scene.level(offset).norm()) return ThreatBearing::above;
  const float ahead = scene.way(offset).dot(look);
  return ahead > 0.7F ? ThreatBearing::ahead : ahead < -0.5F ? ThreatBearing::behind : ThreatBearing::flank;
}

/// No name if none fits.
[[nodiscard]] inline Name threat_line(const CompanionTurn& turn, Name kind, ThreatBearing bearing) {
  const auto fit = [&](const ThreatCallSource& call) {
    const bool fits = (call.kind.empty() || Name(call.kind) == kind) &&
                      (call.bearing == ThreatBearing::any || call.bearing == bearing);
    return fits ? 1 + (call.kind.empty() ? 0 : 2) + (call.bearing == ThreatBearing::any ? 0 : 1) : 0;
  };
  // Of the best fits, the one that she said longest ago.
  Name line;
  std::pair<int, double> best = {0, 0};
  for (const ThreatCallSource& call : turn.source.calls) {
    const std::pair<int, double> rank = {fit(call), -turn.state.said.end_of(Name(call.line).id)};
    if (rank.first == 0 || (line && rank <= best)) continue;
    best = rank;
    line = call.line;
  }
  return line;
}

/// Of the threats that she could see and the player cannot, the one nearest to the player.
inline void call_out_threat(CompanionTurn& turn, const Vec3f& look) {
  const CompanionScene& scene = turn.scene;
  CompanionState& state = turn.state;
  if (!turn.is_due(state.next_line)) return;
  const Threat* worst = nullptr;
  Name line;
  for (const Threat& threat : scene.threats) {
    const auto range = [&](const Threat& each) { return (each.eye - scene.player_eye()).squaredNorm(); };
    if (!turn.is_due(state.called.end_of(threat.id)) || (worst != nullptr && range(threat) >= range(*worst))) continue;
    const Name fitting = threat_line(turn, threat.kind, bearing_of_threat(scene, look, threat.eye));
    if (!fitting || !scene.is_clear(scene.eye(scene.sense.self.feet), threat.eye)) continue;
    // The view says yes when in doubt, and need not know of walls.
    if (scene.host.view.in_view(threat.eye, 0) && scene.is_clear(scene.player_eye(), threat.eye)) continue;
    worst = &threat;
    line = fitting;
  }
  if (worst == nullptr) return;
  state.called.hold(worst->id, turn.after(scene.settings.call_memory));
  state.said.hold(line.id, turn.after(1));
  turn.say(line, worst->eye);
  turn.look_at(worst->eye, worst->id, 1);
}

/// What the player needs most, of what she has ready.
[[nodiscard]] inline const SupplySource* needed_supply(const CompanionTurn& turn, const Parameters& facts) {
  const SupplySource* best = nullptr;
  for (const SupplySource& supply : turn.source.supplies) {
    if (best != nullptr && supply.priority <= best->priority) continue;
    if (first_unmet(supply.conditions, facts) != nullptr) continue;
    if (turn.is_due(turn.state.supplied.end_of(Name(supply.name).id))) best = &supply;
  }
  return best;
}

inline void start_toss(CompanionTurn& turn, const SupplySource& supply) {
  const CompanionScene& scene = turn.scene;
  CompanionState& state = turn.state;
  if (state.tossing || state.mode == CompanionMode::dodging || !turn.is_due(state.next_toss)) return;
  if (!scene.toss_rise(scene.sense.self.feet)) return;
  state.tossing = supply.name;
  state.toss_leaves = turn.after(scene.settings.toss_delay);
  turn.gesture(turn.source.toss_clip, scene.sense.player.feet);
  turn.say(supply.line, scene.player_eye());
  turn.look_at(scene.player_eye(), scene.sense.player.id, scene.settings.toss_delay + 0.5F);
}

/// She keeps the supply if the need has passed, or the way has shut, while her arm went back.
inline void finish_toss(CompanionTurn& turn, const Parameters& facts) {
  constexpr float recovery = 1.5F;
  const CompanionScene& scene = turn.scene;
  CompanionState& state = turn.state;
  if (!state.tossing || !turn.is_due(state.toss_leaves)) return;
  const Name name = std::exchange(state.tossing, Name());
  state.next_toss = turn.after(recovery);
  for (const SupplySource& supply : turn.source.supplies) {
    if (Name(supply.name) != name || first_unmet(supply.conditions, facts) != nullptr) continue;
    const std::optional<float> rise = scene.toss_rise(scene.sense.self.feet);
    if (!rise) break;
    state.supplied.hold(name.id, turn.after(supply.cooldown));
    const Actor& player = scene.sense.player;
    turn.ask({.kind = IntentKind::toss, .name = name, .place = player.feet, .amount = *rise, .other = player.id});
    return;
  }
  turn.ask({.kind = IntentKind::gesture});
}

}  // namespace ledgework::detail
