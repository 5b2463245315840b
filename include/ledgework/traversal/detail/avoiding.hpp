#pragma once

#include <ledgework/traversal/detail/feelers.hpp>

namespace ledgework::detail {

/// Feels ahead at waist height, then turns along a wall or steps round a corner.
class Avoider {
 public:
  Avoider(const Feelers& feel, const AvoidSettings& settings, const SteeringQuery& query)
      : feel_(feel),
        settings_(settings),
        query_(query),
        waist_(feel.shape.height / 2),
        half_width_(feel.shape.radius + settings.clearance),
        look_(half_width_ + feel.speed * (settings.look_time + query.dt)) {}

  /// Nothing if the input needs no correction.
  [[nodiscard]] std::optional<Vec3f> velocity() const {
    std::optional<Touch> first;
    for (const float share : {0.0F, 0.5F, -0.5F, 0.99F, -0.99F}) {
      const float aside = share * feel_.shape.radius;
      const auto hit = ahead(aside, look_);
      if (hit && (!first || hit->distance < first->hit.distance)) first = Touch{*hit, aside};
    }
    if (!first || is_stair(*first)) return {};

    const Vec3f out = feel_.outward(first->hit);
    const float angle = std::asin(clamped(-out.dot(feel_.forward), 0, 1));
    if (query_.grabbing && angle >= pi<float> / 2 - feel_.shape.max_approach && has_top(*first)) return {};
    const float distance = -out.dot(feel_.at(first->hit.distance, first->aside, 0));
    if (angle <= settings_.max_angle && goes_on(distance, angle)) return steadied(along_wall(out, distance, angle));
    // What stands in the middle of the way and has a top may be what the player is running at.
    if (ahead(0, first->hit.distance + 2 * feel_.shape.radius) && has_top(*first)) return {};
    return steadied(sidestep(*first));
  }

 private:
  /// Most side speed of a sidestep, as a share of the forward speed.
  static constexpr float most_aside = 0.55F;
  /// A wall at less of an angle is followed without asking where it ends.
  static constexpr float grazing = radians(10.0F);
  static constexpr int most_lanes = 32;
  static constexpr int halvings = 4;

  struct Touch {
    RayHitf hit = {};
    float aside = 0;
  };

  [[nodiscard]] std::optional<RayHitf> ahead(float aside, float length) const {
    const auto hit = feel_.cast(feel_.at(0, aside, waist_), feel_.forward, length);
    return hit && !feel_.is_floor(*hit) ? hit : std::nullopt;
  }

  /// Railings and rocks answer differently in each update, so a turn that the body has made is given up gradually.
  [[nodiscard]] std::optional<Vec3f> steadied(const std::optional<Vec3f>& goal) const {
    const Vec3f& moving = query_.body.velocity;
    const auto turn_of = [&](const Vec3f& way) { return std::atan2(way.dot(feel_.side), way.dot(feel_.forward)); };
    const float made = turn_of(moving);
    const bool rides = query_.body.ground && query_.body.ground->surface.body != 0;
    if (rides || std::abs(made) > settings_.max_angle || moving.dot(feel_.forward) < feel_.speed / 4) return goal;
    const float kept = made - settling_speed(made, settings_.look_time, query_.dt) * query_.dt;
    const float wanted = goal ? turn_of(*goal) : 0;
    if (wanted * kept < 0 || std::abs(wanted) >= std::abs(kept)) return goal;
    return Vec3f(feel_.at(std::cos(kept), std::sin(kept), 0) * feel_.speed);
  }

  /// A riser has ground within a step under it.
  [[nodiscard]] bool is_stair(const Touch& touch) const {
    const Vec3f before = feel_.at(touch.hit.distance, touch.aside, waist_) + touch.hit.normal * (2 * feel_.shape.skin);
    const auto ground = feel_.down(before, feel_.shape.step_height);
    return ground && feel_.is_floor(*ground);
  }

  /// Whether it ends within a climb's reach.
  [[nodiscard]] bool has_top(const Touch& touch) const {
    const Vec3f above = feel_.at(0, touch.aside, feel_.shape.max_height + feel_.shape.hand_room);
    const float rise = feel_.shape.max_height + feel_.shape.hand_room - waist_;
    // Under a ceiling there is no telling, and a sill may be there.
    return feel_.cast(feel_.at(0, touch.aside, waist_), feel_.shape.up, rise) ||
           !feel_.cast(above, feel_.forward, touch.hit.distance + feel_.shape.hand_room);
  }

  /// Whether the wall is still there where the line of travel meets it: at a door or a corner it is not.
  [[nodiscard]] bool goes_on(float distance, float angle) const {
    return angle < grazing || ahead(0, distance / std::sin(angle) + feel_.shape.radius / 2);
  }

  [[nodiscard]] std::optional<Vec3f> along_wall(const Vec3f& out, float distance, float angle) const {
    const float inward = settling_speed(greater(distance - half_width_, 0.0F), settings_.look_time, query_.dt);
    if (inward >= feel_.speed * std::sin(angle)) return {};
    const Vec3f along = unit_or<float>(flattened(feel_.forward, out), feel_.forward);
    return Vec3f(along * std::sqrt(squared(feel_.speed) - squared(inward)) - out * inward);
  }

  [[nodiscard]] std::optional<Vec3f> sidestep(const Touch& touch) const {
    const std::optional<float> one = shift_past(touch, 1);
    const std::optional<float> other = shift_past(touch, -1);
    if (!one && !other) return {};
    const float shift = one && (!other || *one <= *other + feel_.shape.skin) ? *one : -*other;
    const float knee = feel_.shape.step_height;
    if (!feel_.down(feel_.at(0, shift, knee), 2 * knee)) return {};
    // To be past it by the time that the front of the capsule arrives.
    const float time = greater((touch.hit.distance - feel_.shape.radius) / feel_.speed, settings_.look_time / 8);
    const float aside = clamped(shift / greater(time, query_.dt), -most_aside * feel_.speed, most_aside * feel_.speed);
    return feel_.at(feel_.speed, aside, 0);
  }

  /// How far to one side the nearest way lies that is as wide as the body.
  [[nodiscard]] std::optional<float> shift_past(const Touch& touch, float sign) const {
    const float radius = feel_.shape.radius;
    // A lane is open only past the plane of the face, or a wall that slants away would seem to end.
    const float slant = touch.hit.normal.dot(feel_.side) / greater(-touch.hit.normal.dot(feel_.forward), 0.25F);
    const auto is_shut = [&](float offset) {
      const float farther = greater(slant * (sign * offset - touch.aside), 0.0F);
      return ahead(sign * offset, touch.hit.distance + 2 * radius + farther).has_value();
    };
    const auto wall = feel_.cast(feel_.at(0, 0, waist_), feel_.side * sign, settings_.max_shift + half_width_);
    const float limit = wall ? lesser(settings_.max_shift, wall->distance - radius) : settings_.max_shift;
    float blocked = sign * touch.aside;
    float lane = blocked;
    for (int i = 0; i < most_lanes && blocked + radius <= limit; ++i) {
      lane = lesser(lane + radius / 3, blocked + 2 * radius);
      if (is_shut(lane)) {
        blocked = lane;
      } else if (lane >= blocked + 2 * radius) {
        float stride = radius / 3;
        for (int halving = 0; halving < halvings; ++halving) {
          stride /= 2;
          if (is_shut(blocked + stride)) blocked += stride;
        }
        return blocked + half_width_;
      }
    }
    return {};
  }

  const Feelers& feel_;
  const AvoidSettings& settings_;
  const SteeringQuery& query_;
  float waist_;
  float half_width_;
  float look_;
};

[[nodiscard]] inline Vec3f avoiding_velocity(Surroundings& world, const SteeringQuery& query,
                                             const AvoidSettings& settings) {
  if (!settings.enabled || !query.body.ground || query.jumping) return query.velocity;
  const Feelers feel(world, query.body.feet, query.velocity);
  if (feel.speed <= greater(feel.shape.skin, settings.min_speed) ||
      !are_magnitudes(
          {settings.min_speed, settings.max_angle, settings.max_shift, settings.clearance, settings.look_time})) {
    return query.velocity;
  }
  return Avoider(feel, settings, query).velocity().value_or(query.velocity);
}

}  // namespace ledgework::detail
