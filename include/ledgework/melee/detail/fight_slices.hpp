#pragma once

// Cuts an update into slices that end at every event and every impact, so that all happens in the order of time.

#include <ledgework/melee/detail/fight_moves.hpp>
#include <ledgework/melee/detail/fight_strides.hpp>
#include <ledgework/melee/impact.hpp>

#include <tuple>

namespace ledgework::detail {

class FightSlices {
 public:
  FightSlices(FightState& state, const FightAssets& assets)
      : state_(state), senses_{state, assets}, moves_(state, assets) {}

  void play(float dt) {
    state_.scratch.strides.resize(state_.slots.size());
    settle();
    for (double left = dt; left > 0;) {
      const float seconds = slice_of(static_cast<float>(left));
      for (const FighterSlot& slot : state_.slots) {
        const FighterBody self = senses_.body_of(&slot);
        if (self) stride_of(slot) = StridePlanner(senses_, self, seconds).plan();
      }
      state_.scratch.blows.clear();
      for (const FighterSlot& slot : state_.slots) sweep(senses_.body_of(&slot), seconds);
      float share = 1;
      for (const FightBlow& blow : state_.scratch.blows) share = lesser(share, blow.impact.share);
      share = greater(share, lesser(shortest / seconds, 1));
      for (FighterSlot& slot : state_.slots) advance(slot, seconds, share);
      for (FightEvent& event : state_.events) event.age += seconds * share;
      left = seconds * share >= static_cast<float>(left) ? 0 : left - seconds * share;
      land_blows(share + shortest / seconds);
      settle();
    }
  }

 private:
  /// Seconds. The shortest keeps time passing among moves that start each other at once.
  static constexpr float longest = 1.0F / 59;
  static constexpr float shortest = 5e-5F;

  [[nodiscard]] FightStride& stride_of(const FighterSlot& slot) { return state_.scratch.strides[slot.id.index]; }

  void settle() {
    for (FighterSlot& slot : state_.slots) moves_.settle(slot);
  }

  /// Up to the next thing that is due.
  [[nodiscard]] float slice_of(float left) const {
    const float most = left / std::ceil(left / longest);
    float seconds = most;
    for (const FighterSlot& slot : state_.slots) {
      const auto stop_at_cues = [&](const MoveRun& run, const MovePlay& play, float wait) {
        if (!play || (!slot.is_alive() && !run.is_open)) return;
        seconds = lesser(seconds, wait + play.duration - play.time);
        for (const MoveCue& cue : run.cues()) {
          if (!cue.is_played) seconds = lesser(seconds, cue.from > play.time ? wait + cue.from - play.time : 0);
        }
      };
      if (!slot.is_used) continue;
      HitStopf clock = slot.status.stop;
      const float paused = clock.body_speed() > 0 ? 0 : most - clock.update({.dt = most});
      if (paused > 0) seconds = lesser(seconds, paused);
      stop_at_cues(slot.run, slot.status.play, paused);
      stop_at_cues(slot.flinch, slot.status.flinch, 0);
    }
    return clamped(seconds, shortest, most);
  }

  [[nodiscard]] FighterMoment moment_after(const FighterBody& body) {
    FighterMoment moment = body.moment();
    const FightStride& stride = stride_of(*body.slot);
    moment.time = stride.time;
    moment.placement = stride.placement;
    moment.bend = stride.bend;
    moment.pelvis_raise = stride.pelvis_raise;
    return moment;
  }

  /// A capsule that goes from one place to another.
  [[nodiscard]] static HitShapef moving(const Capsulef& from, const Capsulef& to) {
    const Vec3f half = (from.b - from.a) / 2;
    return {Capsulef{-half, half, from.radius},
            {{from.a + half}, {(to.a + to.b) / 2, shortest_turn<float>(half, to.b - to.a)}}};
  }

  /// Holds all that a strike sweeps in a step, with room for its arc.
  [[nodiscard]] static Spheref bounds_of(const SwingPathf& path, const SwingStepf& step) {
    const auto shape_at = [&](float time, const Transformf& attacker, const Transformf& correction) {
      const Transformf place = similarity::chain(attacker, correction);
      const Capsulef shape = path.at(time);
      return Capsulef{place.point(shape.a), place.point(shape.b), shape.radius * place.scale.x()};
    };
    const Capsulef from = shape_at(step.from, step.attacker.from, step.correction.from);
    const Capsulef half = shape_at((step.from + step.to) / 2, step.attacker.from, step.correction.from);
    const Capsulef to = shape_at(step.to, step.attacker.to, step.correction.to);
    return {(half.a + half.b) / 2,
            (half.b - half.a).norm() / 2 + half.radius + 2 * (displacement(from, half) + displacement(half, to))};
  }

  /// A wall may lie between the attacker and the point, or between the point and a target whose arm pokes through it.
  [[nodiscard]] bool is_in_the_open(const FighterBody& self, const FighterBody& target, const Vec3f& point) const {
    const auto is_clear_from = [&](const FighterBody& body) {
      const float low = lesser(senses_.assets.settings.step_height, body.height() / 2);
      const float level = clamped(senses_.up().dot(point - body.feet()), low, body.height() * 0.9F);
      return senses_.footing(self).is_clear(body.feet() + senses_.up() * level, point);
    };
    return is_clear_from(self) && is_clear_from(target);
  }

  void sweep_target(const FighterBody& self, const FighterBody& target, std::size_t place, const ArmStepf& step,
                    const Spheref& bounds) {
    const MoveCue& cue = self.slot->run.room[place];
    const SwingPathf& path = self.moment().clip.strikes[self.rig->find_strike(cue.name)];
    const FighterMoment from = target.moment();
    const FighterMoment to = moment_after(target);
    for (std::size_t part = 0; part < from.rig.parts.size(); ++part) {
      const Capsulef before = from.part(part);
      const Capsulef after = to.part(part);
      const float gap = (nearest_on_segment(before.a, before.b, bounds.centre) - bounds.centre).norm() - before.radius;
      if (gap > bounds.radius + 2 * displacement(before, after)) continue;
      HitShapef body = moving(before, after);
      body.motion = step.part_of(body.motion);
      std::optional<Impactf> impact = first_impact_within(path, step.swing, body, cue.from, cue.until);
      if (!impact || !is_in_the_open(self, target, impact->point)) continue;
      impact->share = step.first + (step.last - step.first) * impact->share;
      std::vector<FightBlow>& blows = state_.scratch.blows;
      const auto known = std::find_if(blows.begin(), blows.end(), [&](const FightBlow& blow) {
        return blow.attacker == self.slot->id && blow.target == target.slot->id && blow.cue == place;
      });
      if (known == blows.end()) {
        blows.push_back({self.slot->id, target.slot->id, place, *impact});
      } else if (impact->share < known->impact.share) {
        known->impact = *impact;
      }
    }
  }

  void sweep(const FighterBody& self, float seconds) {
    if (!self || !self.slot->status.play) return;
    const FighterSlot& slot = *self.slot;
    const FighterMoment from = self.moment();
    const FighterMoment to = moment_after(self);
    for (std::size_t place = 0; place < slot.run.cues().size(); ++place) {
      const MoveCue& cue = slot.run.room[place];
      if (!cue.is_blow() || cue.from > to.time || cue.until < slot.status.stop.arm_time(from.time)) continue;
      const std::size_t strike = self.rig->find_strike(cue.name);
      if (strike >= self.rig->strikes.size()) continue;
      const std::size_t carriers = self.rig->strikes[strike].carriers;
      const auto search = [&](const ArmStepf& step) {
        const Spheref bounds = bounds_of(from.clip.strikes[strike], step.swing);
        for (const FighterSlot& other : state_.slots) {
          if (!senses_.is_around(other, bounds.centre, bounds.radius)) continue;
          const FighterBody target = senses_.living(other.id);
          if (target && are_foes(slot, other) && slot.travel.can_hit(place, other.id)) {
            sweep_target(self, target, place, step, bounds);
          }
        }
        return std::optional<HitStopCuef>();
      };
      HitStopf clock = slot.status.stop;
      std::ignore = clock.update(
          {from.time, seconds, {from.placement, to.placement}, {from.correction(carriers), to.correction(carriers)}},
          search);
    }
  }

  /// Plays a share of what was planned.
  void advance(FighterSlot& slot, float seconds, float share) {
    const FighterBody self = senses_.body_of(&slot);
    if (!self) return;
    FighterStatus& status = slot.status;
    const FightStride& stride = stride_of(slot);
    const FighterMoment before = self.moment();
    slot.fighter.placement = similarity::between(before.placement, stride.placement, share);
    status.bend = similarity::between<float>({.rotation = status.bend}, {.rotation = stride.bend}, share).rotation;
    status.pelvis_raise = std::lerp(status.pelvis_raise, stride.pelvis_raise, share);
    slot.travel.slid += stride.slid * share;
    slot.travel.lift += (stride.lift - slot.travel.lift) * share;
    slot.travel.turn_left -= stride.turned * share;

    HitStopQueryf query = {0, seconds * share, {before.placement, slot.fighter.placement}};
    if (status.stop.runs(HitStopKind::lock)) {
      const std::size_t carriers = before.rig.spine.size();
      query.correction = {before.correction(carriers), self.moment().correction(carriers)};
    }
    const float played = status.stop.update(query);
    if (status.play) status.play.time = lesser(status.play.time + played, status.play.duration);
    if (status.flinch) status.flinch.time = lesser(status.flinch.time + query.dt, status.flinch.duration);
    slot.press_age = slot.pressed ? slot.press_age + played : 0;
    if (status.mode == FighterMode::held) slot.travel.is_on_its_feet = self.moment().is_on_its_feet();
  }

  /// Two who strike each other at the same moment are both hit.
  void land_blows(float share) {
    auto& landed = state_.scratch.landed;
    landed.clear();
    for (const FightBlow& blow : state_.scratch.blows) {
      FighterSlot& slot = *state_.find(blow.attacker);
      if (blow.impact.share > share || !slot.travel.can_hit(blow.cue, blow.target)) continue;
      const std::uint32_t key = MoveTravel::hit_key(blow.cue, blow.target);
      slot.travel.hits[slot.travel.hit_count++] = key;
      const MoveCue& cue = slot.run.room[blow.cue];
      FightEvent event = event_of(FightEventKind::damage, slot, slot.run, slot.status.play, MoveRun::most_cues + key);
      event.other = blow.target;
      event.name = cue.name;
      event.amount = cue.amount;
      event.point = blow.impact.point;
      event.normal = blow.impact.normal;
      event.velocity = blow.impact.velocity - blow.impact.target_velocity;
      event.axis = blow.impact.axis;
      landed.emplace_back(event, cue);
    }
    // No event of a move may come after its end, so all the damage is told before anyone reacts.
    for (const auto& [event, cue] : landed) state_.events.push_back(event);
    for (const auto& [event, cue] : landed) moves_.react(event, cue);
  }

  FightState& state_;
  FightSenses senses_;
  FightMoves moves_;
};

}  // namespace ledgework::detail
