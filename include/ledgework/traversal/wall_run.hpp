#pragma once

// Running along walls, and jumping off them.

#include <ledgework/traversal/detail/feelers.hpp>

namespace ledgework {
namespace detail {

/// The wall in a level direction, if it is nearly upright and reaches from the knees to the shoulders.
[[nodiscard]] inline std::optional<RunnableWall> upright_wall(const Feelers& feel, const Vec3f& toward, float length) {
  constexpr float most_lean = 0.35F;  // the sine of 20 degrees
  std::optional<RunnableWall> wall;
  for (const float share : {0.7F, 0.25F}) {
    const auto hit = feel.cast(feel.at(0, 0, share * feel.shape.height), toward, length);
    if (!hit || hit->distance <= 0 || !hit->surface.climbable || std::abs(hit->normal.dot(feel.shape.up)) > most_lean)
      return {};
    const Vec3f normal = feel.outward(*hit);
    const float distance = -hit->distance * toward.dot(normal);
    if (wall && distance >= wall->distance) continue;
    wall = RunnableWall{normal, unit_or<float>(flattened(feel.forward, normal), feel.forward), distance, hit->surface};
  }
  return wall;
}

/// `spent` is the normal of a wall that may not be used, or zero.
[[nodiscard]] inline std::optional<RunnableWall> wall_to_run(Surroundings& world, const SteeringQuery& query,
                                                             const WallRunSettings& settings, const Vec3f& spent) {
  // Without the jump button, the input must lean this far toward the wall; with it, it may lean this far away.
  constexpr float lean = radians(8.0F);
  if (!settings.enabled || query.body.ground) return {};
  const Feelers feel(world, query.body.feet, query.velocity);
  if (feel.speed < greater(settings.min_speed, feel.shape.skin) ||
      -query.body.velocity.dot(feel.shape.up) > settings.max_fall_speed ||
      !are_magnitudes({settings.min_speed, settings.max_angle, settings.reach, settings.clearance,
                       settings.gravity_share, settings.max_time, settings.max_fall_speed, settings.push_speed,
                       settings.stride})) {
    return {};
  }
  const float reach = feel.shape.radius + settings.reach;
  std::optional<RunnableWall> best;
  for (const float sign : {1.0F, -1.0F}) {
    const auto wall =
        upright_wall(feel, feel.side * sign, reach / std::cos(lesser(settings.max_angle, radians(75.0F))));
    if (!wall || wall->distance > reach || wall->normal.dot(spent) > std::cos(radians(45.0F))) continue;
    const float angle = std::asin(clamped(-wall->normal.dot(feel.forward), -1, 1));
    if (angle > settings.max_angle || angle < (query.jumping ? -lean : lean)) continue;
    if (query.body.velocity.dot(wall->along) < settings.min_speed || (best && best->distance <= wall->distance))
      continue;
    // A post or the last of a wall is not worth a run.
    const Vec3f chest = feel.at(0, 0, 0.7F * feel.shape.height);
    const float length = 3 * feel.shape.radius;
    if (!feel.cast(chest, wall->along, length) &&
        feel.cast(chest + wall->along * length, -wall->normal, reach + feel.shape.radius)) {
      best = wall;
    }
  }
  return best;
}

}  // namespace detail

/// The wall on which an airborne body can start to run, if any. The player must steer toward it, or be `jumping`.
/// Nothing comes of a number that is not finite or a setting that is negative.
template <RayCaster<float> Caster>
[[nodiscard]] std::optional<RunnableWall> find_wall_run(Caster&& cast, const SteeringQuery& query,
                                                        const LedgeSettingsf& shape = {},
                                                        const WallRunSettings& settings = {}) {
  return detail::ask_steering(cast, query, shape, std::optional<RunnableWall>(), [&](detail::Surroundings& world) {
    return detail::wall_to_run(world, query, settings, Vec3f(0, 0, 0));
  });
}

}  // namespace ledgework
