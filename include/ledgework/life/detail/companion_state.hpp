#pragma once

#include <ledgework/core/detail/hash.hpp>
#include <ledgework/life/companion_rules.hpp>
#include <ledgework/life/detail/companion_scene.hpp>

namespace ledgework::detail {

/// Up to 16 things that she must not repeat until a time each. A new one takes the place of the soonest to end.
struct CompanionHolds {
  std::array<std::uint64_t, 16> ids = {};
  std::array<double, 16> ends = {};

  friend bool operator==(const CompanionHolds&, const CompanionHolds&) = default;

  [[nodiscard]] double end_of(std::uint64_t id) const {
    for (std::size_t i = 0; i < ids.size(); ++i) {
      if (ids[i] == id) return ends[i];
    }
    return 0;
  }

  void hold(std::uint64_t id, double end) {
    std::size_t slot = 0;
    for (std::size_t i = 0; i < ids.size() && ids[slot] != id; ++i) {
      if (ids[i] == id || ends[i] < ends[slot]) slot = i;
    }
    ids[slot] = id;
    ends[slot] = end;
  }
};

/// Every time is in seconds on the clock `now`.
struct CompanionState {
  std::uint64_t seed = 0;
  std::uint32_t last_id = 0;
  double now = 0;
  double next_thought = 0;
  CompanionMode mode = CompanionMode::waiting;
  /// She has taken herself back from whatever kept her busy, and the host has yet to say that it let go.
  bool has_left_off = false;

  /// The player's last place on the mesh, the level way that they have been looking, and when they last moved.
  bool has_footing = false;
  Vec3f footing = Vec3f(0, 0, 0);
  Vec3f heading = Vec3f(0, 0, 0);
  double player_moved = 0;
  CompanionWalk golden = {};

  /// What she was last asked to do. With no order, the next one is given whatever it is.
  bool has_order = false;
  Vec3f target = Vec3f(0, 0, 0);
  Vec3f facing = Vec3f(0, 0, 0);
  float speed = 0;
  /// Where and when she last made headway, and when she was last near enough to the player.
  Vec3f headway_place = Vec3f(0, 0, 0);
  double headway = 0;
  double together = 0;
  /// A place that she could not get to.
  Vec3f shunned = Vec3f(0, 0, 0);
  double shunned_until = 0;
  double next_beckon = 0;
  double look_ends = 0;
  std::uint32_t beckons = 0;

  bool in_combat = false;
  double combat_ends = 0;
  double next_dodge = 0;
  double next_search = 0;
  double next_cower = 0;
  double next_peek = 0;
  double peek_ends = 0;
  double flinch_ends = 0;
  std::uint32_t peeks = 0;
  /// Where a near shot came from that no listed threat fired.
  Vec3f shooter = Vec3f(0, 0, 0);
  double shooter_until = 0;

  double next_line = 0;
  CompanionHolds said = {};
  CompanionHolds called = {};
  Name tossing = {};
  double toss_leaves = 0;
  double next_toss = 0;
  CompanionHolds supplied = {};

  friend bool operator==(const CompanionState&, const CompanionState&) = default;

  template <class Self, class Visitor>
  requires std::same_as<std::remove_const_t<Self>, CompanionState>
  static void list_fields(Self& self, Visitor& visit) {
    visit("seed", self.seed);
    visit("last_id", self.last_id);
    visit("now", self.now);
    visit("next_thought", self.next_thought);
    visit("mode", self.mode);
    visit("has_left_off", self.has_left_off);
    visit("has_footing", self.has_footing);
    visit("footing", self.footing);
    visit("heading", self.heading);
    visit("player_moved", self.player_moved);
    visit("golden_corners", self.golden.corners);
    visit("golden_count", self.golden.count);
    visit("golden_length", self.golden.length);
    visit("has_order", self.has_order);
    visit("target", self.target);
    visit("facing", self.facing);
    visit("speed", self.speed);
    visit("headway_place", self.headway_place);
    visit("headway", self.headway);
    visit("together", self.together);
    visit("shunned", self.shunned);
    visit("shunned_until", self.shunned_until);
    visit("next_beckon", self.next_beckon);
    visit("look_ends", self.look_ends);
    visit("beckons", self.beckons);
    visit("in_combat", self.in_combat);
    visit("combat_ends", self.combat_ends);
    visit("next_dodge", self.next_dodge);
    visit("next_search", self.next_search);
    visit("next_cower", self.next_cower);
    visit("next_peek", self.next_peek);
    visit("peek_ends", self.peek_ends);
    visit("flinch_ends", self.flinch_ends);
    visit("peeks", self.peeks);
    visit("shooter", self.shooter);
    visit("shooter_until", self.shooter_until);
    visit("next_line", self.next_line);
    visit("said_ids", self.said.ids);
    visit("said_ends", self.said.ends);
    visit("called_ids", self.called.ids);
    visit("called_ends", self.called.ends);
    visit("tossing", self.tossing);
    visit("toss_leaves", self.toss_leaves);
    visit("next_toss", self.next_toss);
    visit("supplied_ids", self.supplied.ids);
    visit("supplied_ends", self.supplied.ends);
  }
};

/// More than one update can ask for.
using CompanionIntents = FixedList<Intent, 16>;

/// What the parts of one update share.
struct CompanionTurn {
  const CompanionSource& source;
  CompanionScene& scene;
  CompanionState& state;
  CompanionIntents& intents;

  /// Sums of `dt` are rounded, and without the slack a timer could run one update long.
  [[nodiscard]] bool is_due(double time) const { return state.now + 1e-4 >= time; }
  [[nodiscard]] double after(float seconds) const { return state.now + static_cast<double>(seconds); }

  /// From 0 up to 1. It depends on the count and not on how often she was updated.
  [[nodiscard]] float chance(Name purpose, std::uint64_t count) const {
    return share_of_hash(hashed(hashed(state.seed, purpose.id), count));
  }

  void ask(Intent intent) {
    intent.actor = scene.sense.self.id;
    intent.id = ++state.last_id;
    intents.push_back(intent);
  }

  void gesture(Name clip, const Vec3f& toward) {
    if (clip) ask({.kind = IntentKind::gesture, .name = clip, .facing = scene.way(toward - scene.sense.self.feet)});
  }

  void say(Name line, const Vec3f& about) {
    if (!line) return;
    ask({.kind = IntentKind::say, .name = line, .place = about, .other = scene.sense.player.id});
    state.next_line = after(scene.settings.call_interval);
  }

  void look_at(const Vec3f& place, ActorId other, float seconds) {
    ask({.kind = IntentKind::look_at, .place = place, .other = other});
    state.look_ends = after(seconds);
  }
};

}  // namespace ledgework::detail
