#pragma once

#include <ledgework/traversal/detail/feelers.hpp>

namespace ledgework::detail {

/// The edge of a step, as seen from the feet.
struct Riser {
  /// Level, unit, square to the edge, pointing onto the top.
  Vec3f forward = Vec3f(0, 0, 0);
  /// From the body's axis, along `forward`.
  float distance = 0;
  float height = 0;

  /// How far the feet must be raised for a round foot to clear it, after coming `nearer`.
  [[nodiscard]] float lift(float radius, float nearer) const {
    const float left = greater(distance - nearer, 0.0F);
    return left < radius ? greater(height - radius + std::sqrt(squared(radius) - squared(left)), 0.0F) : 0;
  }

  void pass(const Vec3f& level, float rise) {
    distance -= level.dot(forward);
    height -= rise;
  }

  friend bool operator==(const Riser&, const Riser&) = default;
};

/// The step to take, and the one after it if they are stairs.
struct StepPlan {
  Riser first = {};
  std::optional<Riser> second = {};
  Vec3f travel = Vec3f(0, 0, 0);
  Surface surface = {};

  /// How far over the feet the body passes the first edge: on stairs, on the straight line that clears them all.
  [[nodiscard]] float crest(float radius) const {
    return first.height + radius * (std::sqrt(1 + squared(slope())) - 1);
  }
  [[nodiscard]] float slope() const {
    if (!second) return 0;
    // The second edge may be askew, so measure to it along the first one's direction.
    const float tread = second->distance / greater(second->forward.dot(first.forward), 0.5F) - first.distance;
    const float rise = second->height - first.height;
    return rise / greater(tread, rise / steepest);
  }

  static constexpr float steepest = 1.5F;
};

class StepSearch {
 public:
  /// From the ground, a step may lie at the top of a ramp. From the air, it must be within a step of the feet.
  enum class Start { ground, air };

  StepSearch(const Feelers& feel, const StepSettings& settings, Start start)
      : feel_(feel), settings_(settings), start_(start), knee_(feel.shape.step_height + feel.shape.skin) {}

  /// The step that is due within `lead_time` and the next `dt`.
  [[nodiscard]] std::optional<StepPlan> plan(float lead_time, float dt) const {
    const float radius = feel_.shape.radius;
    const float run_up = greater(feel_.speed * (lead_time + dt), run_per_rise * knee_);
    const std::optional<Found> found = next(Vec3f(0, 0, 0), run_up + radius, run_up + radius / least_squareness);
    if (!found) return {};
    const Riser& riser = found->riser;
    const float squareness = riser.forward.dot(feel_.forward);
    const float approach = feel_.speed * squareness;
    const float lead =
        clamped(run_per_rise * riser.height, approach * (lead_time + dt), approach * (4 * lead_time + dt));
    if (approach < settings_.min_speed || riser.distance - radius > lead + feel_.shape.skin) return {};

    StepPlan result = {riser, after(riser), feel_.forward, found->surface};
    if (has_room(result)) return result;
    // Stairs between walls still lead straight on.
    result.travel = riser.forward;
    return squareness < 0.999F && has_room(result) ? std::optional(result) : std::nullopt;
  }

  /// The next edge of a flight of stairs.
  [[nodiscard]] std::optional<Riser> after(const Riser& riser) const {
    const float squareness = greater(riser.forward.dot(feel_.forward), least_squareness);
    const float ahead = greater(riser.distance, 0.0F) / squareness;
    const float range = 3 * feel_.shape.radius / squareness;
    const std::optional<Found> found = next(feel_.at(ahead, 0, riser.height), 1.5F * feel_.shape.radius, range);
    return found ? std::optional(found->riser) : std::nullopt;
  }

  /// The direction along a wall that the body is pushed against, if there is one.
  [[nodiscard]] std::optional<Vec3f> slide() const {
    if (!wall_ || wall_->distance * -wall_->normal.dot(feel_.forward) > 1.25F * feel_.shape.radius) return {};
    return flattened(feel_.forward, feel_.outward(*wall_));
  }

 private:
  /// An edge that is met at under 15 degrees is slid along.
  static constexpr float least_squareness = 0.25F;
  /// A smooth rise clears the round foot's own curve if it starts this many times its height before the touch.
  static constexpr float run_per_rise = 1.5F;

  struct Found {
    Riser riser = {};
    Surface surface = {};
  };
  struct Tread {
    float ahead = 0;
    float height = 0;
    Surface surface = {};
  };

  /// From a place on the ground. A face is felt for as far as `range`; a slab with none, or what lies beyond a ramp, is
  /// felt from above, at `probe` and at the front of the capsule.
  [[nodiscard]] std::optional<Found> next(const Vec3f& from, float probe, float range) const {
    const float radius = feel_.shape.radius;
    const auto face = feel_.cast(from + feel_.at(0, 0, settings_.min_height), feel_.forward, range);
    if (face && !feel_.is_floor(*face)) {
      if (!wall_) wall_ = face;
      return behind(from, *face);
    }
    if (face && start_ == Start::ground) {
      if (auto found = up_ramp(from + feel_.at(face->distance, 0, settings_.min_height), *face, range - face->distance))
        return found;
    }
    for (const float ahead : {1.2F * radius, probe}) {
      const std::optional<Tread> top = tread(from, ahead);
      if (!top || room_ahead(from, ahead) < ahead) continue;
      if (auto found = edge_of(from, *top)) return found;
    }
    return {};
  }

  /// The step whose face has been hit.
  [[nodiscard]] std::optional<Found> behind(const Vec3f& from, const RayHitf& face) const {
    const float radius = feel_.shape.radius;
    const float inset = 1 / greater(-feel_.outward(face).dot(feel_.forward), least_squareness);
    const float room = room_ahead(from, face.distance + radius * inset);
    // Of a moulding, take the top; behind a bevel, look farther in.
    std::optional<Tread> top;
    for (const float share : {0.1F, 0.45F, 0.95F}) {
      const float ahead = face.distance + share * radius * inset;
      if (ahead >= room || (top && share > 0.5F)) break;
      const std::optional<Tread> other = tread(from, ahead);
      if (other && (!top || other->height > top->height + settings_.min_height)) top = other;
    }
    if (!top) return {};
    return edge_of(from, *top);
  }

  /// The step that ends a ramp, from a place on the ramp.
  [[nodiscard]] std::optional<Found> up_ramp(const Vec3f& from, const RayHitf& ramp, float range) const {
    const float slope = -ramp.normal.dot(feel_.forward) / ramp.normal.dot(feel_.shape.up);
    const Vec3f way = feel_.at(1, 0, slope).normalized();
    const float level_share = way.dot(feel_.forward);
    auto face = feel_.cast(from + feel_.at(0, 0, settings_.min_height), way, range / level_share);
    if (!face || feel_.is_floor(*face)) return {};
    const float back = feel_.shape.radius / 3;
    const Vec3f foot = from + way * face->distance - feel_.forward * back;
    face->distance = back;
    return behind(foot, *face);
  }

  [[nodiscard]] float room_ahead(const Vec3f& from, float length) const {
    const auto hit = feel_.cast(from + feel_.at(0, 0, knee_), feel_.forward, length);
    return hit ? hit->distance : length;
  }

  [[nodiscard]] std::optional<Tread> tread(const Vec3f& from, float ahead) const {
    const auto hit = feel_.down(from + feel_.at(ahead, 0, knee_), knee_ - settings_.min_height);
    if (!hit || hit->distance <= 0 || !feel_.is_floor(*hit)) return {};
    return Tread{ahead, knee_ - hit->distance, hit->surface};
  }

  /// Where a tread begins. A ramp that leads up to it is no step.
  [[nodiscard]] std::optional<Found> edge_of(const Vec3f& from, const Tread& top) const {
    const float skin = feel_.shape.skin;
    for (const float under : {skin / 2, settings_.min_height}) {
      const auto face = feel_.cast(from + feel_.at(0, 0, top.height - under), feel_.forward, top.ahead + skin);
      if (!face) break;
      if (feel_.is_floor(*face) || face->distance <= 0) continue;
      const Vec3f forward = -feel_.outward(*face);
      if (forward.dot(feel_.forward) < least_squareness) return {};
      const Vec3f edge = from + feel_.at(face->distance, 0, top.height);
      return Found{{forward, edge.dot(forward), edge.dot(feel_.shape.up)}, top.surface};
    }
    return {};
  }

  /// Whether the body can be over the edge, and get there from half way up.
  [[nodiscard]] bool has_room(const StepPlan& plan) const {
    const float squareness = plan.first.forward.dot(plan.travel);
    const Vec3f over = feel_.feet + feel_.shape.up * plan.crest(feel_.shape.radius);
    const float before = greater(plan.first.distance - feel_.shape.radius, 0.0F);
    return feel_.world.passes(over + plan.travel * (before / squareness),
                              over + plan.travel * (plan.first.distance / squareness), feel_.shape.height);
  }

  const Feelers& feel_;
  const StepSettings& settings_;
  Start start_;
  float knee_;
  /// The first face that was met.
  mutable std::optional<RayHitf> wall_;
};

/// `gravity` tells whether a rising body will clear the edge by itself; at zero, every rising body is left alone.
[[nodiscard]] inline std::optional<StepPlan> plan_step(Surroundings& world, const SteeringQuery& query,
                                                       const StepSettings& settings, float gravity) {
  if (!settings.enabled) return {};
  const Feelers feel(world, query.body.feet, query.velocity);
  const float rising = query.body.velocity.dot(feel.shape.up);
  const bool airborne = !query.body.ground;
  if (feel.speed <= greater(settings.min_speed, feel.shape.skin) || settings.min_height >= feel.shape.step_height ||
      !are_magnitudes({settings.min_height, settings.min_speed, settings.lead_time, settings.rise_speed,
                       settings.max_fall_speed}) ||
      settings.rise_speed <= 0 || (airborne && (!settings.in_air || -rising > settings.max_fall_speed))) {
    return {};
  }
  const float coming = airborne && rising > 0 ? squared(rising) : 0;
  if (coming > 2 * gravity * feel.shape.step_height) return {};

  // In the air there is nothing to push off from until the edge is near.
  const float lead_time = airborne ? settings.lead_time / 2 : settings.lead_time;
  const auto start = airborne ? StepSearch::Start::air : StepSearch::Start::ground;
  const StepSearch search(feel, settings, start);
  std::optional<StepPlan> plan = search.plan(lead_time, query.dt);
  if (const std::optional<Vec3f> slide = plan ? std::nullopt : search.slide()) {
    const Feelers sliding(world, query.body.feet, *slide * feel.speed);
    if (sliding.speed > settings.min_speed) plan = StepSearch(sliding, settings, start).plan(lead_time, query.dt);
  }
  return plan && coming <= 2 * gravity * plan->first.height ? plan : std::nullopt;
}

}  // namespace ledgework::detail
