#pragma once

// The ways between a hang and the top over it.

#include <ledgework/core/detail/fixed_list.hpp>
#include <ledgework/traversal/detail/edge_march.hpp>

namespace ledgework::detail {

/// The ledge at `edge`, as a body that hangs with its feet at `feet` finds it.
[[nodiscard]] inline std::optional<Ledgef> ledge_over(Surroundings& world, const Vec3f& feet, const Vec3f& forward,
                                                      const Vec3f& edge) {
  LedgeSettingsf settings = world.shape();
  const float leeway = settings.radius;
  const Vec3f to_edge = edge - feet;
  settings.max_height = to_edge.dot(settings.up) + leeway;
  settings.reach = flattened(to_edge, settings.up).norm() + leeway;
  settings.vault_height = 0;
  // The view picks the edge over a sill in front of the legs.
  const Vec3f look = to_edge - settings.up * (0.9F * settings.height);
  const LedgeResultf found = world.find_ledge({.feet = feet, .forward = forward, .look = look}, settings);
  return found.ledge && (found.ledge->grab - edge).norm() < 1.5F * leeway ? found.ledge : std::nullopt;
}

[[nodiscard]] inline std::optional<Ledgef> pull_up_from(Surroundings& world, const HangPose& pose) {
  const std::optional<Ledgef> ahead = ledge_over(world, pose.feet, pose.facing, pose.grab);
  if (ahead && ahead->can_climb) return ahead;
  if (!pose.at_corner) return std::nullopt;
  // At a corner each hand has an edge of its own.
  for (const HandGoal& hand : pose.hands) {
    const std::optional<Ledgef> ledge = ledge_over(world, pose.feet, hand.point - pose.feet, hand.point);
    if (ledge && ledge->can_climb) return ledge;
  }
  return std::nullopt;
}

/// Where the ground ends within `reach`, to within a third of a radius, nearest first. A dip may come before the edge.
[[nodiscard]] inline FixedList<Vec3f, 3> brinks_ahead(const Surroundings& world, const LedgeRules<float>& rules,
                                                      const Vec3f& feet, const Vec3f& direction, float reach) {
  FixedList<Vec3f, 3> brinks;
  const float pace = rules.radius / 3;
  const int paces = step_count(reach, pace, 3 * most_radii_ahead);
  std::optional<Vec3f> last;
  int misses = 0;
  // A capsule can rest on an edge with its axis beyond it, and one miss can be a seam.
  for (int i = -3; i <= paces + 1; ++i) {
    const float height = rules.step_height + (last ? rules.up.dot(*last - feet) : 0);
    const Vec3f over = feet + direction * (pace * static_cast<float>(i)) + rules.up * height;
    const std::optional<TopTouch> top = top_under(world, rules, over, 2 * rules.step_height);
    misses = top ? 0 : misses + 1;
    if (top) last = top->point;
    if (last && misses == 2) brinks.push_back(*last);
  }
  return brinks;
}

/// Rolls the capsule's lower end round the edge at the hang's gap, and higher if something is in the way.
[[nodiscard]] inline std::optional<Lowering> way_down_to(Surroundings& world, const LedgeRules<float>& rules,
                                                         const Vec3f& feet, const Ledgef& ledge) {
  constexpr float eighth = 0.4142F;  // half a side of an octagon about a unit circle
  const float gap = ledge.forward.dot(ledge.grab - ledge.hang);
  const float out = clamped(ledge.forward.dot(ledge.grab - feet), eighth * gap, gap);
  for (const float height : {rules.height, rules.crouch_height}) {
    for (const float extra : {0.0F, rules.radius / 3, rules.radius}) {
      const float lift = rules.margin + extra;
      const LedgePath<float> path = {
          feet, feet + rules.up * lift, ledge.grab - ledge.forward * out + rules.up * lift,
          ledge.grab - ledge.forward * gap + rules.up * (eighth * gap - rules.radius + extra), ledge.hang};
      std::size_t leg = 1;
      while (leg < path.size() && world.passes(path[leg - 1], path[leg], height)) ++leg;
      if (leg == path.size()) return Lowering{ledge, path, height};
    }
  }
  return std::nullopt;
}

[[nodiscard]] inline std::optional<Lowering> lowering_toward(Surroundings& world, const HangSettings& settings,
                                                             const Vec3f& feet, const Vec3f& toward) {
  if (!are_valid(world.shape()) || !is_finite(feet) || !is_finite(toward)) return std::nullopt;
  const LedgeRules<float> rules(world.shape());
  const Vec3f direction = unit_or<float>(flattened(toward, rules.up), Vec3f(0, 0, 0));
  if (direction.isZero()) return std::nullopt;
  for (const Vec3f& brink : brinks_ahead(world, rules, feet, direction, settings.lower_reach)) {
    // It looks back from where it would hang. From further out, an edge that it meets at a slant is clear of the body.
    for (const float out : {1.4F * rules.radius, 2.4F * rules.radius}) {
      const auto ledge = ledge_over(world, brink + direction * out - rules.up * rules.hang_drop, -direction, brink);
      if (ledge && ledge->can_hang) return way_down_to(world, rules, feet, *ledge);
    }
  }
  return std::nullopt;
}

/// The point at a share of a path's length.
[[nodiscard]] inline Vec3f along_lowering(const LedgePath<float>& path, float share) {
  float left = 0;
  for (std::size_t i = 1; i < path.size(); ++i) left += (path[i] - path[i - 1]).norm() * share;
  for (std::size_t i = 1; i < path.size() && share < 1; ++i) {
    const float length = (path[i] - path[i - 1]).norm();
    if (left < length) return path[i - 1] + (path[i] - path[i - 1]) * (left / length);
    left -= length;
  }
  return path.back();
}

}  // namespace ledgework::detail
