#pragma once

#include <ledgework/traversal/detail/feelers.hpp>

namespace ledgework::detail {

/// Finds the edges beside a body from two cuts across its way, and limits its speed toward them.
class Balancer {
 public:
  Balancer(const Feelers& feel, const BalanceSettings& settings, float dt)
      : feel_(feel),
        settings_(settings),
        dt_(dt),
        look_(greater(feel.speed * (settings.look_time + dt), feel.shape.radius)),
        width_(settings.margin + look_ * std::tan(lesser(settings.max_angle, radians(60.0F)))) {}

  /// Nothing if the input needs no correction.
  [[nodiscard]] std::optional<Vec3f> velocity() const {
    if (ground(look_, settings_.margin, 0) && ground(look_, -settings_.margin, 0)) return {};
    const std::optional<Cut> here = cut(0);
    if (!here) return {};
    if (!here->edge[0] && !here->edge[1]) return onto_beam();
    const std::array<std::optional<Rim>, 2> rims = rims_from(*here);

    float margin = settings_.margin;
    if (rims[0] && rims[1]) margin = lesser(margin, (rims[0]->gap + rims[1]->gap) / 2);
    // Headings are angles toward `side`. Each rim rules out those on its own side of a limit.
    float heading = 0;
    for (std::size_t i = 0; i < 2; ++i) {
      if (!rims[i] || std::abs(rims[i]->angle) > settings_.max_angle) continue;
      const float allowed = settling_speed(rims[i]->gap - margin, settings_.look_time, dt_) / feel_.speed;
      const float limit = std::asin(clamped(allowed, -most_inward, 1)) - rims[i]->angle;
      heading = way(i) * lesser(way(i) * heading, limit);
    }
    return turned(heading);
  }

 private:
  /// Share of the speed with which a body inside the margin is led back.
  static constexpr float most_inward = 0.25F;
  static constexpr int most_strides = 16;
  /// Finds an edge to 1/128 of a stride.
  static constexpr int halvings = 7;

  /// Where the ground ends toward `side` and away from it, each measured in its own direction.
  struct Cut {
    std::array<std::optional<float>, 2> edge = {};
  };
  /// An edge: its distance from the axis, and the angle at which the input runs toward it.
  struct Rim {
    float gap = 0;
    float angle = 0;
  };

  [[nodiscard]] static float way(std::size_t i) { return i == 0 ? 1.0F : -1.0F; }

  [[nodiscard]] std::optional<Vec3f> turned(float heading) const {
    if (heading == 0) return {};
    return Vec3f(feel_.at(std::cos(heading), std::sin(heading), 0) * feel_.speed);
  }

  /// From open ground, toward a beam that starts within a radius of the line of travel.
  [[nodiscard]] std::optional<Vec3f> onto_beam() const {
    const Cut beam = cut(look_).value_or(Cut{});
    if (!beam.edge[0] || !beam.edge[1]) return {};
    const float margin = lesser(settings_.margin, (*beam.edge[0] + *beam.edge[1]) / 2);
    const float aside = clamped(0.0F, margin - *beam.edge[1], *beam.edge[0] - margin);
    // The corner of a roof also has two edges, but it narrows to nothing.
    if (!ground(look_ + 2 * feel_.shape.radius, (*beam.edge[0] - *beam.edge[1]) / 2, 0)) return {};
    const float share = settling_speed(aside, settings_.look_time / 2, dt_) / feel_.speed;
    return turned(std::asin(clamped(share, -most_inward, most_inward)));
  }

  /// The height of the ground at a place, unless it has dropped away from `level`.
  [[nodiscard]] std::optional<float> ground(float ahead, float aside, float level) const {
    const float waist = feel_.shape.height / 2;
    const auto hit = feel_.down(feel_.at(ahead, aside, level + waist), waist + settings_.min_drop);
    if (!hit || (hit->distance > waist + feel_.shape.skin && !feel_.is_floor(*hit))) return {};
    return level + waist - hit->distance;
  }

  /// Starts from the ground that is nearest to the line of travel: a capsule can stand with its axis past an edge.
  [[nodiscard]] std::optional<Cut> cut(float ahead) const {
    constexpr int tries = 8;
    for (int i = 0; i <= 2 * tries; ++i) {
      const int count = i % 2 == 0 ? -i / 2 : (i + 1) / 2;
      const float aside = feel_.shape.radius * static_cast<float>(count) / tries;
      if (const auto level = ground(ahead, aside, 0)) {
        return Cut{{edge(ahead, aside, *level, 1), edge(ahead, -aside, *level, -1)}};
      }
    }
    return {};
  }

  /// Walks sideways to a drop. A wall ends the walk, and a crack that the foot would bridge does not.
  [[nodiscard]] std::optional<float> edge(float ahead, float from, float level, float sign) const {
    const float radius = feel_.shape.radius;
    const auto wall =
        feel_.cast(feel_.at(ahead, sign * from, feel_.shape.height / 2), feel_.side * sign, width_ + radius);
    const float end = from + (wall ? wall->distance - radius / 2 : width_ + radius);
    const float stride = greater(radius, width_ / most_strides);
    for (int i = 0; i <= most_strides && from < end; ++i) {
      float length = lesser(stride, end - from);
      if (const auto next = ground(ahead, sign * (from + length), level)) {
        from += length;
        level = lesser(*next, level + length);
        continue;
      }
      for (int halving = 0; halving < halvings; ++halving) {
        length /= 2;
        if (ground(ahead, sign * (from + length), level)) from += length;
      }
      if (!ground(ahead, sign * (from + radius * 0.7F), level)) return from + length / 2;
      from += radius * 0.7F;
    }
    return {};
  }

  /// The second cut lies ahead, or behind where the edge ends before that.
  [[nodiscard]] std::array<std::optional<Rim>, 2> rims_from(const Cut& here) const {
    std::array<std::optional<Rim>, 2> rims = {};
    for (const float ahead : {feel_.shape.radius, -feel_.shape.radius}) {
      const Cut other = cut(ahead).value_or(Cut{});
      for (std::size_t i = 0; i < 2; ++i) {
        if (!here.edge[i] || !other.edge[i]) continue;
        const float angle = std::atan((*here.edge[i] - *other.edge[i]) / ahead);
        // An edge that turns away sharply is the end of this one.
        if (angle > -settings_.max_angle) rims[i] = Rim{*here.edge[i] * std::cos(angle), angle};
      }
      if (rims[0] || rims[1]) break;
    }
    return rims;
  }

  const Feelers& feel_;
  const BalanceSettings& settings_;
  float dt_;
  float look_;
  /// No edge farther to the side can matter.
  float width_;
};

[[nodiscard]] inline Vec3f balanced_velocity(Surroundings& world, const SteeringQuery& query,
                                             const BalanceSettings& settings) {
  if (!settings.enabled || !query.body.ground || query.jumping) return query.velocity;
  const Feelers feel(world, query.body.feet, query.velocity);
  if (feel.speed <= feel.shape.skin ||
      !are_magnitudes({settings.min_drop, settings.margin, settings.max_angle, settings.look_time})) {
    return query.velocity;
  }
  return Balancer(feel, settings, query.dt).velocity().value_or(query.velocity);
}

}  // namespace ledgework::detail
