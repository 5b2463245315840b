#pragma once

#include <ledgework/core/detail/fixed_list.hpp>
#include <ledgework/melee/detail/pair_probe.hpp>

namespace ledgework::detail {

/// Tests the room for both bodies, and between them, over the whole of a placed move.
class PairRoom {
 public:
  /// In radii: how far a wall may be from flat.
  static constexpr float wall_roughness = 0.2F;

  PairRoom(const PairProbe& probe, const PairPlacement& placement) : probe_(probe), placement_(placement) {}

  [[nodiscard]] PairFault find_fault() const {
    if (const PairFault fault = fault_between()) return fault;
    // The one who is thrown is the likelier to be blocked.
    for (const FightRole role : {FightRole::defender, FightRole::attacker}) {
      if (const PairFault fault = fault_of(role, 1)) return fault;
      // The whole body is held off the wall, so a slim one tests what lies between.
      if (probe_.move.anchor != PairAnchor::wall) continue;
      if (const PairFault fault = fault_of(role, 0.4F)) return fault;
    }
    return {};
  }

 private:
  struct Stance {
    Vec3f feet;
    float lift;
    Capsulef body;
  };

  /// In radii: how far the straight pieces that are tested may stray from the path.
  static constexpr float stray = 0.04F;
  static constexpr int skin_points = 55;

  [[nodiscard]] static Capsulef part_way(const Capsulef& from, const Capsulef& to, float share) {
    return {from.a + (to.a - from.a) * share, from.b + (to.b - from.b) * share,
            from.radius + (to.radius - from.radius) * share};
  }
  [[nodiscard]] static float gap(const Capsulef& from, const Capsulef& to) {
    return greater((to.a - from.a).norm(), (to.b - from.b).norm()) + std::abs(to.radius - from.radius);
  }
  [[nodiscard]] static Vec3f middle(const Capsulef& body) { return body.a + (body.b - body.a) / 2; }

  [[nodiscard]] PairFault fault_of(FightRole role, float girth) const {
    FixedList<Capsulef, PairProbe::most_steps + 1> path;
    for (int step = 0; step <= probe_.steps(); ++step) path.push_back(stance(role, probe_.time_of(step), girth).body);
    const Capsulef& last = path[path.size() - 1];
    if (const PairFault fault = fault_at(path[0], Vec3f::Zero(), 1)) return fault;
    if (const PairFault fault = fault_along({path.begin(), path.size()})) return fault;
    return fault_at(last, last.a - path[0].a, 1);
  }

  /// The body is kept clear of what it is meant to touch: the ground, and the wall of a wall move.
  [[nodiscard]] Stance stance(FightRole role, float time, float girth = 1) const {
    const PairSettings& settings = probe_.settings;
    const PairMove& move = probe_.move;
    Transformf root = level_pair_root(placement_, move, role, time);
    const float lift = pair_lift(placement_, move, role, time, root.translation);
    root.translation += probe_.rise(lift);
    Capsulef body = {root.translation + probe_.rise(settings.radius),
                     root.translation + probe_.rise(settings.height - settings.radius), settings.radius};
    if (const std::span<const Capsulef> keys = move.part(role).bodies; !keys.empty()) {
      const float place = time / move.duration * static_cast<float>(keys.size() - 1);
      const std::size_t key = lesser(static_cast<std::size_t>(place), keys.size() - 1);
      const Capsulef own = part_way(keys[key], keys[lesser(key + 1, keys.size() - 1)], place - static_cast<float>(key));
      body = {root.point(own.a), root.point(own.b),
              greater(own.radius * root.scale.cwiseAbs().maxCoeff(), settings.radius / 4)};
    }
    for (Vec3f* end : {&body.a, &body.b}) {
      const float height = (*end - placement_.point.translation).dot(settings.up) - lift;
      *end += probe_.rise(greater(settings.step_height + body.radius - height, 0));
      if (move.anchor != PairAnchor::wall) continue;
      const Vec3f out = probe_.wall_normal(placement_.point);
      const float depth = (*end - placement_.point.point(move.wall_point)).dot(out);
      // On the way in, the plane may run through open ground, far from the wall itself.
      *end += out * greater(body.radius * girth + 1.2F * wall_roughness * settings.radius - depth, 0) *
              (1 - pair_entry_left(placement_, time));
    }
    return {root.translation, lift, {body.a, body.b, body.radius * girth}};
  }

  /// Two clear paths may still run on either side of a pane, or on different floors.
  [[nodiscard]] PairFault fault_between() const {
    const PairSettings& settings = probe_.settings;
    Capsulef tested;
    bool have_met = false;
    for (int step = 0; step <= probe_.steps(); ++step) {
      const float time = probe_.time_of(step);
      if (time < placement_.blend_time) continue;
      const Stance one = stance(FightRole::attacker, time);
      const Stance other = stance(FightRole::defender, time);
      const Capsulef link = {middle(one.body), middle(other.body)};
      if (have_met && gap(tested, link) < settings.radius / 2) continue;
      if (have_met && probe_.level(one.feet - other.feet).norm() > 4 * settings.radius) continue;
      if (std::abs(one.lift - other.lift) > settings.max_height_gap) return {PairRefusal::uneven_ground};
      // From the defender, whose side is known to be outside of any solid.
      if (probe_.cast(link.b, link.a) || probe_.cast(other.body.b, one.body.b)) return {PairRefusal::parted};
      tested = link;
      have_met = true;
    }
    return {};
  }

  /// Splits the path where it strays most from straight, until no piece does.
  [[nodiscard]] PairFault fault_along(std::span<const Capsulef> path) const {
    const Capsulef& from = path.front();
    const Capsulef& to = path.back();
    const float length_squared = (to.a - from.a).squaredNorm() + (to.b - from.b).squaredNorm();
    float worst = stray * probe_.settings.radius;
    std::size_t split = 0;
    for (std::size_t i = 1; i + 1 < path.size(); ++i) {
      const float along = (path[i].a - from.a).dot(to.a - from.a) + (path[i].b - from.b).dot(to.b - from.b);
      const float off = gap(path[i], part_way(from, to, along > 0 ? along / greater(length_squared, along) : 0));
      if (off <= worst) continue;
      worst = off;
      split = i;
    }
    if (split > 0) {
      const PairFault fault = fault_along(path.first(split + 1));
      return fault ? fault : fault_along(path.subspan(split));
    }
    const PairFault fault = fault_on_piece(from, to);
    probe_.draw.line(middle(from), middle(to), fault ? Ink::blocked : Ink::clear);
    return fault;
  }

  /// Between bodies half a radius apart, nothing reaches deeper than a 30th of the radius.
  [[nodiscard]] PairFault fault_on_piece(const Capsulef& from, const Capsulef& to) const {
    const bool is_exact = probe_.host.overlaps != nullptr;
    const Vec3f motion = middle(to) - middle(from);
    for (int i = 0; !is_exact && i < 2 + skin_points; ++i) {
      if (const auto hit = probe_.cast(point_of(from, i), point_of(to, i))) return probe_.blocked_by(*hit, motion);
    }
    const int count = static_cast<int>(clamped(std::ceil(2 * gap(from, to) / lesser(from.radius, to.radius)), 1, 2048));
    for (int i = 1; i <= count; ++i) {
      const Capsulef body = part_way(from, to, static_cast<float>(i) / static_cast<float>(count));
      // A few spokes find what is edge on to the motion.
      if (const PairFault fault = fault_at(body, motion, 7, i)) return fault;
    }
    return {};
  }

  /// With rays alone, it casts every `stride`th spoke from the axis to the skin.
  [[nodiscard]] PairFault fault_at(const Capsulef& body, const Vec3f& motion, int stride, int phase = 0) const {
    if (probe_.host.overlaps == nullptr) return fault_on_spokes(body, motion, stride, phase % stride);
    if (!probe_.host.overlaps(probe_.host.host, body)) return {};
    // An overlap does not tell where it is, so longer spokes look for the nearest face.
    PairFault fault = {PairRefusal::blocked, probe_.way(-motion)};
    float least = largest<float>;
    for (int i = 0; i < skin_points; ++i) {
      const Vec3f point = point_of({body.a, body.b, body.radius * 1.5F}, 2 + i);
      const Vec3f core = nearest_on_segment(body.a, body.b, point);
      const auto hit = probe_.cast(core, point);
      if (!hit || (hit->point - core).norm() >= least) continue;
      least = (hit->point - core).norm();
      fault = probe_.blocked_by(*hit, motion);
    }
    return fault;
  }

  [[nodiscard]] PairFault fault_on_spokes(const Capsulef& body, const Vec3f& motion, int stride, int first) const {
    if (const auto hit = probe_.cast(body.a, body.b)) return probe_.blocked_by(*hit, motion);
    for (int i = first; i < skin_points; i += stride) {
      const Vec3f point = point_of(body, 2 + i);
      if (const auto hit = probe_.cast(nearest_on_segment(body.a, body.b, point), point))
        return probe_.blocked_by(*hit, motion);
      // A net to the spiral's nearest neighbours finds a corner that pokes in between the spokes.
      for (const int next : {i + 5, i + 8}) {
        const auto hit = next < skin_points ? probe_.cast(point, point_of(body, 2 + next)) : std::nullopt;
        if (hit) return probe_.blocked_by(*hit, motion);
      }
    }
    return {};
  }

  /// The two ends of the axis, and then a golden spiral over the skin. No two of its points share a height or a
  /// bearing, so that posts and rails much thinner than the gaps between points are still met.
  [[nodiscard]] Vec3f point_of(const Capsulef& body, int index) const {
    if (index < 2) return index == 0 ? body.a : body.b;
    constexpr float golden_angle = 2.39996323F;
    const Vec3f& up = probe_.settings.up;
    const float length = (body.b - body.a).norm();
    const Vec3f axis = unit_or<float>(body.b - body.a, up);
    const float along = (length + 2 * body.radius) * (static_cast<float>(index) - 1.5F) / skin_points - body.radius;
    const float beyond = along - clamped(along, 0, length);
    const float width = std::sqrt(greater(squared(body.radius) - squared(beyond), 0));
    const Vec3f side = shortest_turn(up, axis) * any_perpendicular(up);
    const float angle = golden_angle * static_cast<float>(index);
    return body.a + axis * along + (side * std::cos(angle) + axis.cross(side) * std::sin(angle)) * width;
  }

  const PairProbe& probe_;
  const PairPlacement& placement_;
};

}  // namespace ledgework::detail
