#pragma once

// Hands that touch walls in passing.

#include <ledgework/traversal/detail/feelers.hpp>

namespace ledgework {
namespace detail {

/// Where one hand would lie, with the weight that it should come to.
[[nodiscard]] inline HandGoal wall_under_hand(const Feelers& feel, float sign, const WallTouchSettings& settings) {
  // The hand leads the shoulder by this share of its way out to the side.
  constexpr float lead = 0.45F;
  // The weight is full until this share of the reach is left.
  constexpr float soft_share = 0.3F;
  const Vec3f shoulder = feel.at(0, 0, settings.height_share * feel.shape.height);
  const Vec3f arm = feel.at(lead, sign, 0) * (feel.shape.radius + settings.reach);
  const float length = arm.norm();
  const auto hit = feel.cast(shoulder, arm / length, length);
  if (!hit || hit->distance <= 0 || -sign * hit->normal.dot(feel.side) < std::cos(radians(50.0F))) return {};
  const float spare = (1 - hit->distance / length) * (feel.shape.radius + settings.reach);
  return {feel.feet + shoulder + arm * (hit->distance / length), hit->normal,
          clamped(spare / greater(soft_share * settings.reach, feel.shape.skin), 0, 1)};
}

inline void move_hands_to_walls(Surroundings& world, const SteeringQuery& query, const Vec3f& facing,
                                const WallTouchSettings& settings, std::array<HandGoal, 2>& hands) {
  const Feelers feel(world, query.body.feet, facing);
  const bool usable = are_magnitudes(
      {settings.reach, settings.height_share, settings.min_speed, settings.fade_time, settings.slide_speed});
  const bool passing = usable && settings.enabled && feel.speed > 0 && query.velocity.norm() >= settings.min_speed &&
                       flattened(query.body.velocity, feel.shape.up).norm() >= settings.min_speed;
  const float change = usable && query.dt < settings.fade_time ? query.dt / settings.fade_time : 1;
  const float radius = feel.shape.radius;
  const Vec3f travel = query.body.velocity * query.dt;
  for (std::size_t i = 0; i < hands.size(); ++i) {
    HandGoal& hand = hands[i];
    HandGoal goal = passing ? wall_under_hand(feel, i == 0 ? 1 : -1, settings) : HandGoal{};
    if (hand.weight > 0) {
      // A hand that is on a wall slides to its place, and lets go before it takes another wall.
      hand.point += flattened(travel, hand.normal);
      const Vec3f offset = goal.point - hand.point;
      const float slack = travel.norm() / 2;
      if (std::abs(offset.dot(goal.normal)) > radius / 4 + slack || offset.norm() > 2 * radius + slack) goal.weight = 0;
      const float slide = settings.slide_speed * query.dt;
      if (goal.weight > 0 && offset.norm() > slide) goal.point = hand.point + offset.normalized() * slide;
    }
    if (goal.weight > 0) hand = {goal.point, goal.normal, hand.weight};
    hand.weight += clamped(goal.weight - hand.weight, -change, change);
  }
}

/// For `walk`, `air`, `step` and `wall_run`. It also fades the hands that another move has left.
inline void touch_walls(ParkourFrame& frame, const WallTouchSettings& settings) {
  move_hands_to_walls(frame.world, steering_query(frame, false), frame.status.facing, settings, frame.status.hands);
}

}  // namespace detail

/// The hands of the last update, moved on by this one: each slides along a wall that is beside it, and lets go where
/// there is none. The first is on the side of `up.cross(facing)`. A weight changes by at most `dt / fade_time`.
/// A query that is not finite leaves them as they are.
template <RayCaster<float> Caster>
[[nodiscard]] std::array<HandGoal, 2> touch_walls(Caster&& cast, const SteeringQuery& query, const Vec3f& facing,
                                                  std::array<HandGoal, 2> hands, const LedgeSettingsf& shape = {},
                                                  const WallTouchSettings& settings = {}) {
  if (!detail::is_finite(facing.squaredNorm())) return hands;
  return detail::ask_steering(cast, query, shape, hands, [&](detail::Surroundings& world) {
    detail::move_hands_to_walls(world, query, facing, settings, hands);
    return hands;
  });
}

}  // namespace ledgework
