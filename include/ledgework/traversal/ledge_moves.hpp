#pragma once

// The last stage of a ledge query: which moves an edge has room for, along their whole way.

#include <ledgework/traversal/detail/ledge_lane.hpp>
#include <ledgework/traversal/ledge_edges.hpp>

namespace ledgework {
namespace detail {

/// Finds the moves of one edge. Its ledge is in query space.
template <std::floating_point T>
class MoveFinder {
 public:
  MoveFinder(LedgeContext<T>& context, const LedgeEdge<T>& edge)
      : context_(context),
        tracer_(context.tracer),
        room_(context.room),
        rules_(context.rules),
        edge_(edge),
        line_(line_through(edge.start, edge.end, edge.grab, edge.forward)) {
    ledge_.start = edge.start;
    ledge_.end = edge.end;
    ledge_.forward = edge.forward;
    ledge_.grab = edge.grab;
    ledge_.surface = edge.surface;
  }

  Ledge<T> find() {
    context_.refuse(LedgeRefusal::no_room);
    // The body goes over at the grab if it can, though not at the very end of the edge, and else a little to one side.
    const T from = line_.distance_of(edge_.start);
    const T to = line_.distance_of(edge_.end);
    const T end_gap = lesser(rules_.hand_room / T(2), (to - from) / T(2));
    FixedList<T, 4> shifts;
    if (const std::optional<T> shift = shift_from_walls(clamped(T(0), from + end_gap, to - end_gap))) {
      shifts.push_back(clamped(*shift, from, to));
    }
    for (const T wanted : {T(0), -rules_.side_step, rules_.side_step}) {
      const T shift = clamped(wanted, from + end_gap, to - end_gap);
      bool is_new = true;
      for (const T other : shifts) is_new = is_new && std::abs(shift - other) > rules_.margin;
      if (is_new) shifts.push_back(shift);
    }
    for (const T shift : shifts) {
      if (ledge_.can_climb || ledge_.can_vault || tracer_.exhausted()) break;
      try_going_over(line_.at(shift));
    }
    ledge_.can_hang = !tracer_.exhausted() && try_hang() && !tracer_.exhausted();
    return ledge_;
  }

 private:
  /// A line over the edge, high enough to pass over any top that a climb may end on.
  struct Lane {
    Vec3<T> lip;
    T sky;
    /// How far beyond the edge it is free.
    T depth;
    LedgeLane<T> way;
  };

  /// In a corner or a window: the nearest place along the edge that clears the walls, if `shift` does not.
  std::optional<T> shift_from_walls(T shift) {
    const T usual = rules_.radius + rules_.margin;
    const Vec3<T> lip = line_.at(shift);
    const Vec3<T> over = lip + edge_.forward * (T(2) * rules_.grain) + rise(rules_.crouch_height / T(2));
    const Vec3<T> before =
        at_height<T>(lip - edge_.forward * usual, greater(lip.y() - rules_.margin, rules_.step_height + rules_.radius));
    T back = T(2) * usual;
    T onward = back;
    for (const Vec3<T>& from : {over, before}) {
      back = tracer_.cast(from, -beside(edge_.forward), back).distance;
      onward = tracer_.cast(from, beside(edge_.forward), onward).distance;
    }
    if (lesser(back, onward) >= rules_.firm_radius || back + onward < T(2) * rules_.firm_radius) return std::nullopt;
    const T gap = lesser(usual, (back + onward) / T(2));
    return shift + clamped(back < onward ? gap - back : onward - gap, -usual, usual);
  }

  void try_going_over(const Vec3<T>& lip) {
    const T least_room = greater(rules_.crouch_height, T(2) * rules_.radius) - T(2) * rules_.skin - rules_.grain * T(3);
    const Vec3<T> foot = lip - edge_.forward * rules_.grain + rise(T(2) * rules_.grain);
    if (tracer_.cast_up(foot, least_room).hit) return;
    const T sky = foot.y() + lesser(rules_.most_step_on_top + rules_.radius, least_room);
    const T wanted = greater(rules_.deepest_stand, rules_.deepest_landing) + rules_.radius + rules_.margin;
    const Touch<T> ahead = tracer_.cast(at_height(foot, sky), edge_.forward, wanted);
    // An edge that climbs to one side lifts the body by more than its own height.
    const T lift = rules_.radius * (line_.along.norm() - T(1));
    Lane lane{lip, sky, ahead.distance - rules_.grain, {context_, lip, edge_.forward, lift}};
    ledge_.can_climb = try_climb(lane) && !tracer_.exhausted();
    ledge_.can_vault = !tracer_.exhausted() && !lane.way.is_shut() && try_vault(lane) && !tracer_.exhausted();
    doubts_near_side_ = doubts_near_side_ || lane.way.has_met_obstacle();
  }

  Touch<T> ground_at(const Lane& lane, T depth, T lowest) {
    return tracer_.cast_down(at_height<T>(lane.lip + edge_.forward * depth, lane.sky), lane.sky - lowest);
  }

  bool try_climb(Lane& lane) {
    const T shallowest = rules_.hand_room + rules_.grain / T(2);
    const T deepest = lane.depth - rules_.radius + rules_.skin;
    const T usual = rules_.radius + rules_.margin;
    const T lowest = lane.lip.y() - rules_.most_step_on_top;
    // On a shallow top, the body is better off away from the far edge.
    const bool is_deep = lane.depth < usual + rules_.hand_room || ground_at(lane, usual + rules_.hand_room, lowest).hit;
    const T shallow = T(0.6) * usual;
    FixedList<T, 5> tried;
    for (const T wanted :
         {is_deep ? usual : shallow, is_deep ? shallow : usual, shallowest, rules_.deepest_stand, T(1.4) * usual}) {
      const T depth = greater(lesser(wanted, deepest - rules_.margin), shallowest);
      bool is_new = depth <= deepest;
      for (const T other : tried) is_new = is_new && std::abs(depth - other) > rules_.grain;
      if (!is_new) continue;
      tried.push_back(depth);
      const Touch<T> ground = ground_at(lane, depth, lowest);
      if (!rules_.is_walkable(ground) || ground.point.y() > lane.lip.y() + rules_.most_step_on_top) continue;
      if (is_plainly_shut(lane)) break;
      if (try_stand(lane, ground)) return true;
      if (lane.way.is_shut() || tracer_.exhausted()) break;
    }
    return false;
  }

  /// With rays alone a stand costs a hundred of them, so a near side that looks shut is tried first.
  bool is_plainly_shut(Lane& lane) {
    if (tracer_.has_capsules()) return false;
    const Vec3<T> from = at_height<T>(lane.lip - edge_.forward * (rules_.radius + rules_.margin), lane.sky);
    const bool looks_open = !doubts_near_side_ &&
                            !tracer_.cast_up(from, lane.lip.y() + rules_.crouch_height - lane.sky).hit &&
                            !tracer_.cast_down(from, lane.sky - rules_.step_height).hit;
    if (looks_open || lane.way.try_near_side()) return false;
    context_.refuse(LedgeRefusal::way_blocked);
    return true;
  }

  bool try_stand(Lane& lane, const Touch<T>& ground) {
    const std::optional<Rest<T>> stand = room_.set_down(ground, rules_.crouch_height);
    const auto path = stand ? lane.way.find_way(stand->place, stand->height, largest<T>) : std::nullopt;
    if (!path || tracer_.exhausted()) return false;
    ledge_.crouched = stand->height < rules_.height;
    ledge_.stand = stand->place;
    ledge_.climb_path = *path;
    return true;
  }

  bool try_vault(Lane& lane) {
    const T beyond = rules_.vault_depth + rules_.grain / T(2);
    if (edge_.grab.y() > rules_.vault_height + rules_.slack || lane.depth < T(2) * rules_.radius) return false;
    // The obstacle has ended where the ground is a step lower again. A ray back from there finds its far face.
    const T fallen = lane.lip.y() - rules_.step_height;
    const T probe_depth = lesser(beyond, lane.depth - rules_.radius);
    if (ground_at(lane, probe_depth, fallen).hit) return false;
    const Vec3<T> behind = lane.lip + edge_.forward * probe_depth - rise(rules_.grain);
    const Touch<T> back = tracer_.cast(behind, -edge_.forward, probe_depth);
    const T thickness = back.hit ? probe_depth - back.distance : T(0);

    for (const T wanted : {thickness + rules_.radius + rules_.margin,
                           thickness + T(1.5) * rules_.radius + rules_.margin, rules_.deepest_landing}) {
      const T depth = lesser(lesser(wanted, rules_.deepest_landing), lane.depth - rules_.radius);
      if (depth < thickness + rules_.firm_radius) break;
      const Touch<T> ground = ground_at(lane, depth, -rules_.vault_drop);
      if (!rules_.is_walkable(ground) || ground.point.y() > fallen) continue;
      const std::optional<Rest<T>> landing = room_.set_down(ground, rules_.height);
      const T highest = rules_.vault_height + rules_.margin;
      const auto path = landing ? lane.way.find_way(landing->place, rules_.height, highest) : std::nullopt;
      if (path && !tracer_.exhausted()) {
        ledge_.landing = landing->place;
        ledge_.vault_path = *path;
        return true;
      }
      if (lane.way.is_shut() || depth < wanted) break;
    }
    return false;
  }

  bool try_hang() {
    const T usual = rules_.radius + rules_.margin;
    // A body does not hang with its feet even a skin deep in the floor.
    const T least_drop = rules_.hang_drop - T(0.2) * rules_.skin;
    if (tracer_.cast_down(edge_.grab - edge_.forward * usual, least_drop).hit || !has_hand_room()) return false;
    if (hangs_at(usual) || hangs_at(rules_.radius + rules_.slack)) return true;

    // A wall that leans or bulges, or a moulding on it, holds the body further out.
    return hangs_at(usual + rules_.margin) || hangs_at(usual + T(2) * rules_.margin) || hangs_at(rules_.loosest_hang);
  }

  bool hangs_at(T gap) {
    const Vec3<T> hands = edge_.grab - edge_.forward * gap;
    const Vec3<T> place = hands - rise(rules_.hang_drop);
    if (!room_.fits(place, rules_.height)) return false;
    // Rays may have reached the edge through a crack in something that the body cannot pass.
    const Vec3<T> chest = rise(rules_.crouch_height - rules_.radius);
    if (!ledge_.can_climb && tracer_.cast_between(chest, hands - rise(rules_.radius)).hit) return false;
    ledge_.hang = place;
    return true;
  }

  /// Whether the space over the edge is free for `hand_room`, up from the top and onto it.
  bool has_hand_room() {
    const T room = rules_.hand_room - lesser(rules_.skin, rules_.hand_room) / T(4);
    const Vec3<T> onto = along_plane(edge_.normal, edge_.forward);
    const Vec3<T> front = edge_.grab - edge_.forward * rules_.grain;
    const Vec3<T> low = front + rise(room * T(0.35));
    if (tracer_.cast_between(low, front + rise(room)).hit) return false;
    for (const Vec3<T>& from : {low, Vec3<T>(front + rise(room))}) {
      if (tracer_.cast_between(from, at_height(edge_.grab, from.y()) + onto * room).hit) return false;
    }
    const T half = rules_.hand_room / T(2);
    const Vec3<T> centre = edge_.grab + onto * half + rise(half / edge_.normal.y());
    const T radius = half - lesser(T(0.9) * rules_.skin, half / T(2));
    if (tracer_.has_capsules()) return !tracer_.overlaps({centre, centre, radius});
    const Vec3<T> side = line_.along * radius;
    return !tracer_.cast_between(centre, centre + side).hit && !tracer_.cast_between(centre, centre - side).hit &&
           !tracer_.cast_down(centre, radius).hit;
  }

  LedgeContext<T>& context_;
  LocalTracer<T>& tracer_;
  BodyRoom<T>& room_;
  const LedgeRules<T>& rules_;
  const LedgeEdge<T>& edge_;
  EdgeLine<T> line_;
  Ledge<T> ledge_;
  bool doubts_near_side_ = false;
};

}  // namespace detail

/// Stage 6: the moves that an edge has room for, as a ledge in world space, or nothing if it has none.
template <std::floating_point T>
[[nodiscard]] std::optional<Ledge<T>> validate_edge(LedgeProbe<T>& probe, const LedgeEdge<T>& edge) {
  detail::LedgeContext<T>& context = context_of(probe);
  if (!context.is_usable()) return std::nullopt;
  Ledge<T> ledge = detail::MoveFinder<T>(context, edge).find();
  if (!ledge.can_climb && !ledge.can_hang && !ledge.can_vault) return std::nullopt;

  ledge.forward = context.tracer.space().world_vector(ledge.forward);
  for (Vec3<T>* point : {&ledge.start, &ledge.end, &ledge.grab, &ledge.stand, &ledge.landing, &ledge.hang}) {
    *point = probe.to_world(*point);
  }
  for (LedgePath<T>* path : {&ledge.climb_path, &ledge.vault_path}) {
    for (Vec3<T>& point : *path) point = probe.to_world(point);
  }
  return ledge;
}

}  // namespace ledgework
