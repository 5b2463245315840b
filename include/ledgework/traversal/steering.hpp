#pragma once

// Two corrections to a walker's input. Neither keeps any state. Each gives the input back in the air, while the player
// is jumping, and when a setting is negative or not finite. A query that is not finite gives zero.

#include <ledgework/traversal/detail/avoiding.hpp>
#include <ledgework/traversal/detail/balancing.hpp>

namespace ledgework {

/// The wanted velocity, turned along a wall that it meets at a glancing angle, or with the side speed that takes the
/// body round a corner. It is never slower than the input.
template <RayCaster<float> Caster>
[[nodiscard]] Vec3f avoid_walls(Caster&& cast, const SteeringQuery& query, const LedgeSettingsf& shape = {},
                                const AvoidSettings& settings = {}) {
  return detail::ask_steering(cast, query, shape, Vec3f(0, 0, 0), [&](detail::Surroundings& world) {
    return detail::avoiding_velocity(world, query, settings);
  });
}

/// The wanted velocity, turned so that the body stays on a beam or beside a drop. It keeps its speed.
/// Give it the result of `avoid_walls`, so that it has the last word.
template <RayCaster<float> Caster>
[[nodiscard]] Vec3f keep_balance(Caster&& cast, const SteeringQuery& query, const LedgeSettingsf& shape = {},
                                 const BalanceSettings& settings = {}) {
  return detail::ask_steering(cast, query, shape, Vec3f(0, 0, 0), [&](detail::Surroundings& world) {
    return detail::balanced_velocity(world, query, settings);
  });
}

namespace detail {

/// The input after both. A player who holds `drop` wants to reach an edge, and is not kept from it.
[[nodiscard]] inline Vec3f steered_velocity(const ParkourFrame& frame, const BalanceSettings& balance,
                                            const AvoidSettings& avoid, bool jumping) {
  SteeringQuery query = steering_query(frame, jumping);
  query.velocity = avoiding_velocity(frame.world, query, avoid);
  return frame.input.drop ? query.velocity : balanced_velocity(frame.world, query, balance);
}

}  // namespace detail
}  // namespace ledgework
