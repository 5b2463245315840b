#pragma once

#include <ledgework/traversal/detail/ledge_rules.hpp>

namespace ledgework::detail {

/// How far a query's rays and bodies can go along a unit direction of query space.
template <std::floating_point T>
[[nodiscard]] T ledge_extent(const Vec3<T>& direction, const LedgeRules<T>& rules) {
  const T level = level_length(direction);
  const T across = std::abs(direction.x());
  // The most that an edge's forward, which is within `max_approach` of z, can point along `direction` and against it.
  const T cosine = greater(rules.least_approach_cosine, 0);
  const T sine = std::sqrt(T(1) - squared(cosine));
  const auto facing = [&](T ahead) { return ahead >= level * cosine ? level : ahead * cosine + across * sine; };

  const T body = rules.radius + rules.margin;
  const T onward = greater(rules.deepest_stand + rules.hand_room, rules.deepest_landing) * facing(direction.z());
  const T back = rules.loosest_hang * facing(-direction.z());
  const T aside = greater(rules.side_step + rules.hand_room, body + rules.hand_room / T(2));
  const T moves = greater(greater(onward, back), 0) + (aside + body) * level;
  const T edges = (rules.min_width + T(3) * rules.radius) * level;
  const T grabs = rules.radius * across + greater(rules.reach * direction.z(), 0);

  const T highest_stand = rules.max_height + rules.most_step_on_top + rules.radius * (T(1) + rules.steepest) / T(2);
  const T top = greater(highest_stand, rules.step_height) + rules.height + rules.radius;
  const T bottom = greater(greater(rules.vault_drop, rules.hang_drop - rules.step_height), 0) + rules.radius;
  return grabs + greater(moves, edges) + greater(top * direction.y(), -bottom * direction.y());
}

template <std::floating_point T>
[[nodiscard]] Bounds<T> ledge_region(const QuerySpace<T>& space, const LedgeRules<T>& rules) {
  Bounds<T> region{space.origin, space.origin};
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3<T> direction(space.side[axis], space.up[axis], space.forward[axis]);
    region.lower[axis] -= ledge_extent<T>(-direction, rules);
    region.upper[axis] += ledge_extent<T>(direction, rules);
  }
  return region;
}

}  // namespace ledgework::detail
