#pragma once

#include <ledgework/traversal/detail/ray_cage.hpp>
#include <ledgework/traversal/detail/ray_settling.hpp>

namespace ledgework::detail {

/// Where a body has come to rest, and how tall it can be there.
template <std::floating_point T>
struct Rest {
  Vec3<T> place;
  T height;
};

/// Whether an upright body fits, passes and rests, by the best queries that the host has.
/// A body's place is its lowest point, in query space.
template <std::floating_point T>
class BodyRoom {
 public:
  using Ends = typename RayCage<T>::Ends;

  BodyRoom(LocalTracer<T>& tracer, const LedgeRules<T>& rules) : tracer_(tracer), rules_(rules), cage_(tracer, rules) {}

  /// A body that moves straight up or down is one taller body. `ends` says what rays can leave out.
  bool fits(const Vec3<T>& place, T height, Ends ends = Ends::both) {
    const Capsule<T> body = capsule(place, height);
    const bool free = tracer_.has_capsules() ? !tracer_.overlaps(body) : cage_.is_column_free(body.a, body.b, ends);
    draw_body(place, height, free ? Ink::clear : Ink::blocked);
    return free;
  }

  /// Whether a crouched body can make a level motion between two places where it fits.
  bool passes(const Vec3<T>& from, const Vec3<T>& to) {
    const Vec3<T> motion = to - from;
    // Over so short a way, the bodies at the two ends cover all that lies between.
    if (motion.squaredNorm() < squared(rules_.grain)) return true;
    const Capsule<T> body = capsule(from, rules_.crouch_height);
    bool free = false;
    if (tracer_.has_sweep()) {
      free = !tracer_.sweep_overlaps(body, motion);
    } else {
      free = tracer_.has_overlap() ? is_free_in_steps(body, motion) : cage_.is_tube_free(body.a, body.b, motion);
    }
    tracer_.draw_line(from, to, free ? Ink::clear : Ink::blocked);
    return free;
  }

  /// The same for a motion from over a top to one radius before its edge.
  bool passes_edge(const Vec3<T>& from, const Vec3<T>& to) {
    const Ray<T> way = LocalTracer<T>::between(from, to);
    const T to_edge = way.length - T(0.9) * rules_.radius;
    return (tracer_.has_capsules() || cage_.is_floor_free(from + rise(rules_.radius), way.direction, to_edge)) &&
           passes(from, to);
  }

  /// Whether nothing that rays have met so far is in the way of a crouched body's level motion. It asks the host
  /// nothing.
  bool may_pass(const Vec3<T>& from, const Vec3<T>& to) {
    const Capsule<T> body = capsule(from, rules_.crouch_height);
    return cage_.avoids_blockers(body.a, body.b, to - from);
  }

  /// Lets a body down over `ground`: standing, or else `least_height` tall. Nothing if neither fits near the ground.
  std::optional<Rest<T>> set_down(const Touch<T>& ground, T least_height) {
    const T slope_lift = rules_.radius / ground.normal.y() - rules_.radius;
    const T most = greater(rules_.most_lift, slope_lift + rules_.grain);
    if (!tracer_.has_capsules()) return set_down_by_rays(ground, least_height, most);
    // On level ground the first guess nearly always holds.
    const Vec3<T> guess = ground.point + rise(slope_lift);
    if (slope_lift < rules_.grain / T(2) && fits(guess, rules_.height)) return Rest<T>{guess, rules_.height};

    const std::optional<T> lift =
        tracer_.has_sweep() ? lift_by_sweep(ground.point, most) : lift_by_overlaps(ground.point, most);
    if (!lift) return std::nullopt;
    const Vec3<T> place = ground.point + rise(*lift);
    if ((*lift > T(2) * rules_.grain && !is_borne(place)) || !fits(place, least_height)) return std::nullopt;
    return Rest<T>{place, least_height < rules_.height && !fits(place, rules_.height) ? least_height : rules_.height};
  }

  void draw_body(const Vec3<T>& place, T height, Ink ink) const {
    if (!tracer_.draws()) return;
    const Capsule<T> body = capsule(place, height);
    constexpr int half_turn = 6;
    for (const Vec3<T>& level : {Vec3<T>(Vec3<T>::UnitX()), Vec3<T>(Vec3<T>::UnitZ())}) {
      Vec3<T> last = body.a + level * rules_.radius;
      for (int i = 0; i < 2 * (half_turn + 1); ++i) {
        const bool upper = i <= half_turn;
        const T angle = pi<T> * static_cast<T>(upper ? i : i - 1) / T(half_turn);
        const Vec3<T> next =
            (upper ? body.b : body.a) + (level * std::cos(angle) + rise(std::sin(angle))) * rules_.radius;
        tracer_.draw_line(last, next, ink);
        last = next;
      }
    }
  }

 private:
  [[nodiscard]] Capsule<T> capsule(const Vec3<T>& place, T height) const {
    return {place + rise(rules_.radius), place + rise(greater(height - rules_.radius, rules_.radius)),
            rules_.firm_radius};
  }

  bool is_free_in_steps(const Capsule<T>& body, const Vec3<T>& motion) {
    const T length = motion.norm();
    const int count = step_count(length, rules_.radius / T(3), 128);
    // Wide enough to fill the hollows between one capsule and the next.
    const T radius = std::sqrt(squared(body.radius) + squared(length / static_cast<T>(2 * count)));
    for (int i = 0; i < count; ++i) {
      const Vec3<T> offset = motion * ((static_cast<T>(i) + T(0.5)) / static_cast<T>(count));
      if (tracer_.overlaps({body.a + offset, body.b + offset, radius})) return false;
    }
    return true;
  }

  /// The swept ball is smaller than the body by the skin, which this gives back.
  [[nodiscard]] T without_skin(T lift) const { return greater(lift + rules_.radius - rules_.firm_radius, 0); }

  std::optional<T> lift_by_sweep(const Vec3<T>& ground, T most) {
    const Capsule<T> ball = capsule(ground + rise(most), T(0));
    const std::optional<T> fall = tracer_.sweep(ball, -Vec3<T>::UnitY(), most + rules_.skin);
    if (fall && *fall <= T(0)) return std::nullopt;
    return fall ? without_skin(most - *fall) : T(0);
  }

  std::optional<T> lift_by_overlaps(const Vec3<T>& ground, T most) {
    if (tracer_.overlaps(capsule(ground + rise(most), T(0)))) return std::nullopt;
    T blocked = -rules_.skin;
    T free = most;
    while (free - blocked > rules_.grain / T(2)) {
      const T middle = (blocked + free) / T(2);
      (tracer_.overlaps(capsule(ground + rise(middle), T(0))) ? blocked : free) = middle;
    }
    return without_skin(free);
  }

  /// A body that only grazes something at its side would slip past it.
  bool is_borne(const Vec3<T>& place) {
    Capsule<T> ball = capsule(place - rise(T(3) * rules_.grain + rules_.skin), T(0));
    ball.radius -= rules_.grain / T(2);
    return tracer_.overlaps(ball);
  }

  std::optional<Rest<T>> set_down_by_rays(const Touch<T>& ground, T least_height, T most) {
    RaySettling<T> settling(tracer_, rules_, ground);
    std::optional<T> lift = settling.find_lift(most);
    T height = rules_.height;
    for (int attempt = 0; lift && attempt < 3; ++attempt) {
      const Vec3<T> place = ground.point + rise(*lift);
      if (fits(place, height, Ends::resting)) return Rest<T>{place, height};
      const T blocked_at = cage_.blocker().y() - place.y();
      if (blocked_at < rules_.radius / T(2)) {
        // A stone's peak lay between the rays that set the body down.
        lift = settling.lift_past(cage_.blocker());
      } else if (height > least_height && blocked_at > least_height - rules_.radius) {
        height = least_height;
      } else {
        break;
      }
    }
    return std::nullopt;
  }

  LocalTracer<T>& tracer_;
  const LedgeRules<T>& rules_;
  RayCage<T> cage_;
};

}  // namespace ledgework::detail
