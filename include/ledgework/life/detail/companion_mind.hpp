#pragma once

// One update of a companion. She reacts in every update, and chooses places five times a second.

#include <ledgework/life/detail/companion_acts.hpp>
#include <ledgework/life/detail/companion_cover.hpp>
#include <ledgework/life/detail/companion_lead.hpp>

namespace ledgework::detail {

/// Whether the player has walked on from a place: it is neither before them nor toward their goal, or it is far off.
[[nodiscard]] inline bool is_left_behind(const CompanionSettings& s, const CompanionState& state, const Vec3f& player,
                                         const Vec3f& place) {
  const Vec3f offset = place - player;
  if (offset.norm() > s.leash) return true;
  return offset.dot(state.heading) < -s.lead_distance / 2 && goal_share(s, state.golden, place) <= 0;
}

class CompanionMind {
 public:
  CompanionMind(CompanionTurn& turn, const Parameters& facts)
      : turn_(turn),
        scene_(turn.scene),
        s_(turn.scene.settings),
        state_(turn.state),
        facts_(facts),
        feet_(turn.scene.sense.self.feet) {}

  void update(float dt) {
    watch_player(dt);
    flinch_at_shots(turn_);
    const bool has_turned = watch_fight();
    const bool was_busy = state_.mode == CompanionMode::busy;
    const bool is_busy = !state_.has_left_off && may_stay_busy();
    state_.has_left_off = scene_.sense.busy && !is_busy;
    if (is_busy != was_busy) {
      state_.mode = is_busy ? CompanionMode::busy : CompanionMode::waiting;
      state_.has_order = false;
    }
    if (!is_busy) dodge();
    if (turn_.is_due(state_.next_thought) || has_turned || (was_busy && !is_busy)) think();
    finish_toss(turn_, facts_);
    if (is_down()) stay_down();
    if (state_.look_ends > 0 && turn_.is_due(state_.look_ends)) {
      state_.look_ends = 0;
      turn_.ask({.kind = IntentKind::look_away});
    }
  }

 private:
  // In seconds.
  static constexpr double thought_time = 0.2;
  /// A glance shorter than this hardly moves the cone.
  static constexpr float heading_time = 0.15F;
  /// A player who has stood for this long has stopped.
  static constexpr double stop_time = 1;
  static constexpr double stuck_time = 2;
  static constexpr float shun_time = 6;
  static constexpr float search_time = 1;
  static constexpr float cower_time = 30;

  [[nodiscard]] bool is_moving() const {
    return state_.has_order && (state_.mode == CompanionMode::leading || state_.mode == CompanionMode::dodging ||
                                state_.mode == CompanionMode::taking_cover);
  }
  [[nodiscard]] bool is_down() const {
    return state_.mode == CompanionMode::hiding || state_.mode == CompanionMode::exposed;
  }
  [[nodiscard]] bool is_stuck() const { return is_moving() && turn_.is_due(state_.headway + stuck_time); }
  [[nodiscard]] bool has_player_stopped() const { return turn_.is_due(state_.player_moved + stop_time); }
  [[nodiscard]] Vec3f kept_place() const { return is_moving() ? state_.target : feet_; }
  [[nodiscard]] float chance_now(Name purpose) const {
    return turn_.chance(purpose, static_cast<std::uint64_t>(state_.next_thought / thought_time + 0.5));
  }
  [[nodiscard]] Vec3f look() const {
    const Vec3f facing = unit_or(scene_.way(scene_.sense.player.facing), any_perpendicular(s_.up));
    return unit_or(scene_.way(scene_.sense.look), facing);
  }

  void watch_player(float dt) {
    const Vec3f wanted = look();
    const Vec3f heading = unit_or(scene_.way(state_.heading), wanted);
    const float angle = std::atan2(heading.cross(wanted).dot(s_.up), heading.dot(wanted));
    state_.heading = scene_.turned(heading, angle * (1 - std::exp(-dt / heading_time)));
    if (scene_.velocity_of(scene_.sense.player).norm() > s_.walk_speed / 5) state_.player_moved = state_.now;
    if (!is_moving() || (feet_ - state_.headway_place).norm() > s_.radius) {
      state_.headway_place = feet_;
      state_.headway = state_.now;
    }
  }

  /// Whether a fight began or ended.
  bool watch_fight() {
    if (!turn_.is_due(state_.shooter_until)) scene_.heed({.eye = state_.shooter});
    if (!scene_.threats.empty()) state_.combat_ends = turn_.after(s_.calm_time);
    const bool in_combat = !scene_.threats.empty() || !turn_.is_due(state_.combat_ends);
    if (in_combat == state_.in_combat) return false;
    state_.in_combat = in_combat;
    state_.next_search = 0;
    if (state_.mode != CompanionMode::dodging && state_.mode != CompanionMode::busy) {
      state_.mode = CompanionMode::waiting;
      state_.has_order = false;
    }
    return true;
  }

  [[nodiscard]] bool may_stay_busy() const {
    return scene_.sense.busy && !state_.in_combat && !scene_.is_in(scene_.player_fire, feet_) &&
           !is_left_behind(s_, state_, scene_.sense.player.feet, feet_);
  }

  void dodge() {
    if (!turn_.is_due(state_.next_dodge) || !scene_.is_in(scene_.player_fire, feet_)) return;
    if (is_moving() && !scene_.is_in(scene_.player_fire, state_.target) && !is_stuck()) {
      // One who is running across the line is out of it soonest by running on.
      constexpr float crossing_time = 0.4F;
      const Vec3f soon = feet_ + scene_.velocity_of(scene_.sense.self) * crossing_time;
      if (state_.mode == CompanionMode::dodging || !scene_.is_in(scene_.player_fire, soon)) return;
    }
    state_.next_dodge = state_.now + thought_time;
    if (const std::optional<Vec3f> place = find_sidestep(scene_)) {
      go(CompanionMode::dodging, *place, s_.run_speed);
    } else {
      get_down(CompanionMode::exposed);
    }
  }

  void think() {
    state_.next_thought = (std::floor((state_.now + 1e-4) / thought_time) + 1) * thought_time;
    find_golden_path();
    const SupplySource* supply = needed_supply(turn_, facts_);
    if (supply != nullptr) start_toss(turn_, *supply);
    call_out_threat(turn_, look());
    if (state_.mode == CompanionMode::busy) {
      state_.together = state_.now;
      return;
    }
    const CompanionWalk to_player = state_.has_footing ? scene_.walk(feet_, state_.footing) : CompanionWalk();
    if (teleport(to_player)) return;
    if (is_stuck() && turn_.is_due(state_.shunned_until - static_cast<double>(shun_time) + stuck_time)) {
      state_.shunned = state_.target;
      state_.shunned_until = turn_.after(shun_time);
    }
    if (!turn_.is_due(state_.shunned_until)) scene_.shunned = state_.shunned;
    const bool is_in_fire = scene_.is_in(scene_.player_fire, feet_);
    if (is_in_fire && (state_.mode == CompanionMode::dodging || state_.mode == CompanionMode::exposed)) return;
    if (state_.in_combat) return fight(to_player, supply != nullptr && !state_.tossing);
    lead(to_player);
  }

  /// While the player climbs or jumps, she goes by where they last stood.
  void find_golden_path() {
    const Vec3f& player = scene_.sense.player.feet;
    const std::optional<Vec3f> footing = scene_.on_mesh(player);
    if (footing && scene_.is_clear(scene_.chest(player), scene_.chest(*footing))) {
      state_.footing = *footing;
      state_.has_footing = true;
    }
    const std::optional<Vec3f>& goal = scene_.sense.goal;
    state_.golden =
        state_.has_footing && goal && is_finite(*goal) ? scene_.walk(state_.footing, *goal) : CompanionWalk();
    if (state_.golden.length < s_.personal_space) state_.golden = {};
  }

  bool teleport(const CompanionWalk& to_player) {
    const bool is_lost =
        !to_player || to_player.length > s_.teleport_distance || (is_stuck() && to_player.length > s_.leash);
    if (!is_lost) state_.together = state_.now;
    if (!is_lost || !turn_.is_due(state_.together + static_cast<double>(s_.teleport_delay))) return false;
    if (state_.tossing || scene_.may_be_seen(feet_)) return false;
    const std::optional<Vec3f> place = find_teleport(scene_, state_.golden, state_.heading, chance_now("teleport"));
    if (!place) return false;
    turn_.ask({.kind = IntentKind::teleport, .place = *place, .facing = state_.heading});
    turn_.ask({.kind = IntentKind::halt});
    state_.mode = CompanionMode::waiting;
    state_.has_order = false;
    state_.together = state_.now;
    state_.next_search = 0;
    return true;
  }

  void lead(const CompanionWalk& to_player) {
    if (!to_player) return wait();
    // The cone of a player who has stopped to look round counts for less than the way on.
    const float cone_worth = state_.golden && has_player_stopped() ? lesser(s_.goal_pull / 3, 1) : 1;
    const float loyalty = is_moving() ? 0.12F : 0.35F;
    const std::optional<Vec3f> found =
        LeadSearch(scene_, state_.golden, state_.footing, state_.heading, cone_worth).find(kept_place(), loyalty);
    if (!found && to_player.length <= s_.lead_distance) return wait();
    const Vec3f place = found.value_or(state_.footing);
    if (scene_.is_at(place, 1.5F * s_.radius)) return wait();
    // She keeps the player's pace, and makes up the rest of the way briskly only while she is out of the cone.
    const float pace = scene_.velocity_of(scene_.sense.player).norm();
    const float gap = greater((place - feet_).norm(), to_player.length - s_.leash);
    const bool is_seen = cone_share(s_, state_.heading, feet_ - scene_.sense.player.feet) > 0.5F;
    const float hurry = has_player_stopped() ? 0.5F : is_seen ? 0.6F : 3;
    go(CompanionMode::leading, place, clamped(pace + hurry * gap - s_.walk_speed / 2, s_.walk_speed, s_.run_speed));
  }

  void go(CompanionMode mode, const Vec3f& place, float speed) {
    const bool is_same = is_moving() && (place - state_.target).norm() < s_.radius / 2 &&
                         std::abs(speed - state_.speed) < 0.15F * state_.speed;
    state_.mode = mode;
    if (is_same) return;
    state_.has_order = true;
    state_.target = place;
    state_.speed = speed;
    state_.peek_ends = 0;
    turn_.ask({.kind = IntentKind::go_to, .place = place, .amount = speed});
  }

  /// Turns her only when she is well off, so that she does not swivel after the player.
  void halt(CompanionMode mode, const Vec3f& facing) {
    const bool is_same =
        state_.has_order && !is_moving() && (state_.mode == mode || (is_down() && mode != CompanionMode::waiting));
    state_.mode = mode;
    if (is_same && (is_down() || facing.isZero() || facing.dot(state_.facing) > 0.5F)) return;
    state_.has_order = true;
    state_.facing = facing;
    state_.target = feet_;
    turn_.ask({.kind = IntentKind::halt, .facing = facing});
  }

  void wait() {
    const bool is_new = state_.mode != CompanionMode::waiting || !state_.has_order;
    const Vec3f to_player = scene_.way(scene_.sense.player.feet - feet_);
    // She does not spin round for a player who is still coming on.
    halt(CompanionMode::waiting, has_player_stopped() ? to_player : Vec3f(0, 0, 0));
    const bool shows_the_way = state_.golden.length > s_.lead_distance && goal_share(s_, state_.golden, feet_) > 0;
    if (is_new || !shows_the_way) state_.next_beckon = turn_.after(s_.patience);
    if (!turn_.is_due(state_.next_beckon) || !turn_.is_due(state_.next_line) || state_.tossing) return;
    state_.next_beckon = turn_.after(s_.patience);
    turn_.gesture(turn_.source.beckon_clip, scene_.sense.player.feet);
    const std::vector<std::string>& lines = turn_.source.wait_lines;
    if (!lines.empty()) turn_.say(lines[state_.beckons++ % lines.size()], state_.golden.at(s_.lead_distance));
    turn_.look_at(scene_.player_eye(), scene_.sense.player.id, 2);
  }

  void fight(const CompanionWalk& to_player, bool must_toss) {
    const bool was_dodging = state_.mode == CompanionMode::dodging;
    const bool has_arrived = !is_moving() || scene_.is_at(state_.target, s_.radius / 2) ||
                             (scene_.is_at(state_.target, 2 * s_.radius) && turn_.is_due(state_.headway + 0.5));
    if (scene_.threats.empty()) {
      if (has_arrived) get_down(is_down() ? state_.mode : CompanionMode::exposed);
      return;
    }
    // A host may move her out for a peek, and takes a moment to bring her back.
    const bool is_leaning =
        is_down() && !turn_.is_due(state_.peek_ends + 0.5) && scene_.is_at(state_.target, 3 * s_.radius);
    const Vec3f here = is_leaning ? state_.target : feet_;
    const Vec3f place = has_arrived ? here : state_.target;
    // One who is cut off from the player still looks for cover, round herself.
    const Vec3f centre = to_player ? state_.footing : feet_;
    const bool is_hidden = is_hidden_place(scene_, place);
    const bool is_sound = is_hidden && scene_.threat_distance(place) >= s_.danger_distance &&
                          !scene_.is_in(scene_.player_fire, place) && (place - centre).norm() <= s_.leash &&
                          !is_stuck() && (!must_toss || scene_.toss_rise(place));
    const bool is_lost_now = !is_sound && state_.mode == CompanionMode::hiding && !is_hidden;
    const bool is_unplaced = was_dodging || (!is_moving() && !is_down());
    if (is_unplaced || is_lost_now || (!is_sound && turn_.is_due(state_.next_search))) {
      state_.next_search = turn_.after(search_time);
      const std::optional<Vec3f> found = CoverSearch(scene_, centre, must_toss).find(place, chance_now("cover"));
      const Vec3f next = found.value_or((feet_ - centre).norm() > s_.leash ? centre : place);
      if (next != here && !scene_.is_at(next, s_.radius / 2))
        return go(CompanionMode::taking_cover, next, s_.run_speed);
    } else if (!has_arrived) {
      return;
    }
    get_down(is_hidden_place(scene_, here) ? CompanionMode::hiding : CompanionMode::exposed);
  }

  void get_down(CompanionMode mode) {
    if (!is_down()) {
      state_.next_cower = state_.now;
      plan_peek();
    }
    halt(mode, scene_.threats.empty() ? Vec3f(0, 0, 0) : scene_.way(scene_.threats[0].eye - feet_));
  }

  void plan_peek() { state_.next_peek = turn_.after(s_.peek_interval * (0.5F + turn_.chance("peek", state_.peeks++))); }

  void stay_down() {
    if (state_.mode == CompanionMode::hiding && turn_.is_due(state_.next_peek) && turn_.is_due(state_.peek_ends) &&
        !state_.tossing) {
      peek();
    }
    if (!turn_.is_due(state_.next_cower)) return;
    state_.next_cower = turn_.after(cower_time);
    const Name clip = turn_.source.cower_clip;
    if (clip) play(clip, state_.target, state_.facing, cower_time + 1);
  }

  void play(Name clip, const Vec3f& place, const Vec3f& facing, float seconds) {
    turn_.ask({.kind = IntentKind::play, .name = clip, .place = place, .facing = facing, .amount = seconds});
  }

  void peek() {
    plan_peek();
    const Name clip = turn_.source.peek_clip;
    for (const Threat& threat : scene_.threats) {
      const std::optional<Vec3f> eye = find_peek(scene_, threat);
      if (!eye || !clip || scene_.is_in(scene_.player_fire, feet_ + scene_.level(*eye - feet_))) continue;
      state_.peek_ends = state_.next_cower = turn_.after(s_.peek_time);
      play(clip, feet_ + scene_.level(*eye - feet_), scene_.way(threat.eye - feet_), s_.peek_time);
      turn_.look_at(threat.eye, threat.id, s_.peek_time);
      return;
    }
  }

  CompanionTurn& turn_;
  CompanionScene& scene_;
  const CompanionSettings& s_;
  CompanionState& state_;
  const Parameters& facts_;
  Vec3f feet_;
};

}  // namespace ledgework::detail
