#pragma once

// The middle stages of a ledge query: tops become edge points, and edge points are paired into stretches of edge.

#include <ledgework/traversal/detail/edge_walk.hpp>

namespace ledgework {

template <std::floating_point T>
using EdgePoints = detail::FixedList<EdgePoint<T>, 24>;

/// A stretch of edge that is wide, near and square enough, in query space. Its members mean what those of `Ledge` do.
template <std::floating_point T>
struct LedgeEdge {
  Vec3<T> start, end, forward, grab;
  /// Of the top.
  Vec3<T> normal;
  Surface surface;
};

namespace detail {
inline constexpr std::size_t most_ledge_edges = 12;
}

template <std::floating_point T>
using LedgeEdges = detail::FixedList<LedgeEdge<T>, detail::most_ledge_edges>;

namespace detail {

/// Whether the ground one radius before an edge is more than a step lower.
template <std::floating_point T>
[[nodiscard]] bool has_drop(LedgeContext<T>& context, const Vec3<T>& point, const Vec3<T>& forward) {
  const LedgeRules<T>& rules = context.rules;
  const T skim = skim_height(rules);
  return !context.tracer.cast_down(point - forward * rules.radius + rise(skim), skim + rules.step_height + rules.slack)
              .hit;
}

/// Whether the top only pauses at an edge, as between two boards, and goes on within `max_seam` before it.
template <std::floating_point T>
[[nodiscard]] bool is_seam_across(LedgeContext<T>& context, const LedgeEdge<T>& edge) {
  const LedgeRules<T>& rules = context.rules;
  const T skim = skim_height(rules);
  const Vec3<T> before = edge.grab - along_plane(edge.normal, edge.forward) * (rules.max_seam + T(2) * rules.grain);
  return rules.is_walkable(context.tracer.cast_down(before + rise(skim), skim + rules.grain));
}

template <std::floating_point T>
[[nodiscard]] LedgeRefusal judge_grab(const LedgeRules<T>& rules, const Vec3<T>& grab) {
  if (grab.y() <= rules.step_height + rules.slack) return LedgeRefusal::only_a_step;
  const bool is_near = grab.y() <= rules.max_height + rules.slack && level_length(grab) <= rules.reach + rules.slack &&
                       std::abs(grab.x()) <= rules.radius && grab.z() >= T(0);
  return is_near ? LedgeRefusal::none : LedgeRefusal::out_of_reach;
}

/// Grows edge points into stretches of edge.
template <std::floating_point T>
class EdgePairer {
 public:
  EdgePairer(LedgeContext<T>& context, const EdgePoints<T>& points)
      : context_(context), rules_(context.rules), points_(points) {}

  LedgeEdges<T> pair() {
    for (const EdgePoint<T>& seed : points_) {
      if (!is_settled(seed.point) && !context_.tracer.exhausted()) grow(seed);
    }
    return edges_;
  }

 private:
  /// A part of a line that needs no second look.
  struct Settled {
    EdgeLine<T> line;
    T from, to;
  };

  [[nodiscard]] T straightness() const { return T(1.5) * rules_.grain; }
  [[nodiscard]] T half_width() const {
    return greater(rules_.min_width / T(2), T(4) * rules_.grain) + rules_.grain / T(2);
  }

  [[nodiscard]] bool is_settled(const Vec3<T>& point) const {
    for (const Settled& part : settled_) {
      const T distance = part.line.distance_of(point);
      if (distance >= part.from && distance <= part.to && part.line.gap_to(point) < T(2) * straightness()) return true;
    }
    return false;
  }

  /// Tries the lines that the edge may follow, cheapest first.
  void grow(const EdgePoint<T>& seed) {
    const bool has_face = !seed.forward.isZero();
    const Vec3<T> onward = has_face ? seed.forward : Vec3<T>::UnitZ();
    const EdgeLine<T> guess{seed.point, along_plane(seed.normal, beside(onward)), onward};
    // A face tells the direction only of its own facet, so this leaves room for the rest of the edge.
    constexpr T facet_leeway = T(0.25);
    if (onward.z() < rules_.least_approach_cosine - facet_leeway) return context_.refuse(LedgeRefusal::too_oblique);
    if (has_face && !has_drop(context_, seed.point, onward)) return context_.refuse(LedgeRefusal::only_a_step);

    if (const EdgePoint<T>* partner = find_partner(seed, guess)) {
      if (follow(seed, line_through(seed.point, partner->point, seed.point, onward))) return;
    }
    if (context_.tracer.cast_up(seed.point + rise(rules_.grain), skim_height(rules_)).hit) {
      return context_.refuse(LedgeRefusal::no_room);
    }
    std::array<std::optional<EdgePoint<T>>, 2> sides;
    for (const T distance : {half_width(), half_width() / T(3)}) {
      sides = {edge_beside(context_, seed, onward, -distance), edge_beside(context_, seed, onward, distance)};
      if (sides[0] || sides[1] || has_face) break;
    }
    if (sides[0] && sides[1]) {
      EdgeLine<T> chord = line_through(sides[0]->point, sides[1]->point, seed.point, onward);
      const T bulge = chord.gap_to(seed.point);
      // A line halfway between a round edge's chord and its crown strays only half as far from it.
      if (bulge >= straightness()) chord.origin = (chord.origin + seed.point) / T(2);
      if (bulge < T(2.3) * straightness() && follow(seed, chord)) return;
    }
    // The seed is near a corner, so the edge may go on along either side of it.
    bool tried_guess = !has_face;
    for (const std::optional<EdgePoint<T>>& side : sides) {
      if (!side) continue;
      if (follow(seed, line_through(seed.point, side->point, seed.point, onward))) return;
      tried_guess = tried_guess || guess.gap_to(side->point) < straightness() / T(2);
    }
    if (tried_guess || !follow(seed, guess)) context_.refuse(LedgeRefusal::too_narrow);
  }

  /// The point of another column that lies on the same straight edge.
  [[nodiscard]] const EdgePoint<T>* find_partner(const EdgePoint<T>& seed, const EdgeLine<T>& guess) const {
    for (const EdgePoint<T>& other : points_) {
      const Vec3<T> offset = other.point - seed.point;
      if (std::abs(offset.x()) < rules_.radius / T(2)) continue;
      if (!seed.forward.isZero() && guess.gap_to(other.point) < rules_.grain) return &other;
    }
    return nullptr;
  }

  /// Walks a line toward the travel line and for `min_width`. False if the edge does not keep to it.
  bool follow(const EdgePoint<T>& seed, const EdgeLine<T>& line) {
    if (line.forward.z() < greater(rules_.least_approach_cosine - rules_.cosine_slack, T(0.01))) {
      context_.refuse(LedgeRefusal::too_oblique);
      return !seed.forward.isZero() && seed.forward.z() < rules_.least_approach_cosine;
    }
    EdgeWalk<T> walk(context_, line, seed.normal);
    if (!walk.starts_on_top()) return false;
    const T farthest = T(2) * rules_.radius;
    const T crossing = clamped(line.crossing(), -farthest, farthest);
    const T sign = crossing < T(0) ? T(-1) : T(1);
    const T width = T(2) * half_width();

    const T wanted = sign * crossing + half_width();
    T toward = walk.extent(sign, T(0), wanted);
    const T away = walk.extent(-sign, T(0), width - toward);
    if (toward >= wanted) toward = walk.extent(sign, toward, width - away);
    if ((toward + away) * line.along.norm() < rules_.min_width - rules_.slack) return false;

    const T from = sign > T(0) ? -away : -toward;
    const T to = sign > T(0) ? toward : away;
    const T grab = clamped(crossing, from, to);
    // Where the line is at the seed, the edge is known. Elsewhere the grab and the middle are looked at.
    for (const T place : {grab, (from + to) / T(2)}) {
      if ((line.at(place) - seed.point).norm() > rules_.grain / T(2) && !walk.falls_at(place)) return false;
    }
    const bool is_crossed = crossing >= from && crossing <= to;
    settled_.push_back({line, is_crossed ? -largest<T> : from, is_crossed ? largest<T> : to});
    add({line.at(from), line.at(to), line.forward, line.at(grab), seed.normal, seed.surface}, seed);
    return true;
  }

  void add(const LedgeEdge<T>& edge, const EdgePoint<T>& seed) {
    context_.tracer.draw_line(edge.start, edge.end, Ink::edge);
    const LedgeRefusal verdict = judge_grab(rules_, edge.grab);
    if (verdict != LedgeRefusal::none) return context_.refuse(verdict);
    const Vec3<T> moved = (edge.grab - seed.point) - (edge.forward - seed.forward) * rules_.radius;
    if (moved.norm() > rules_.slack / T(4) && !has_drop(context_, edge.grab, edge.forward)) {
      return context_.refuse(LedgeRefusal::only_a_step);
    }
    if (is_seam_across(context_, edge)) return;
    edges_.insert_sorted(
        edge, [](const LedgeEdge<T>& a, const LedgeEdge<T>& b) { return level_length(a.grab) < level_length(b.grab); });
  }

  LedgeContext<T>& context_;
  const LedgeRules<T>& rules_;
  const EdgePoints<T>& points_;
  FixedList<Settled, 24> settled_;
  LedgeEdges<T> edges_;
};

}  // namespace detail

/// Stage 3: the exact point where each top ends, for those at a height that the body can use.
template <std::floating_point T>
[[nodiscard]] EdgePoints<T> find_edge_points(LedgeProbe<T>& probe, const TopPoints<T>& tops) {
  detail::LedgeContext<T>& context = context_of(probe);
  const detail::LedgeRules<T>& rules = context.rules;
  EdgePoints<T> points;
  for (const TopPoint<T>& top : tops) {
    const EdgePoint<T> edge = detail::locate_edge<T>(context, top, Vec3<T>::UnitZ());
    // The edge may come nearer than this between its column and the travel line.
    const LedgeRefusal verdict = detail::judge_grab<T>(rules, {T(0), edge.point.y(), edge.point.z()});
    if (verdict != LedgeRefusal::none) {
      context.refuse(verdict);
    } else if (!edge.surface.climbable) {
      context.refuse(LedgeRefusal::not_climbable);
    } else {
      points.push_back(edge);
    }
  }
  return points;
}

/// Stage 4: pairs edge points into straight stretches within the width and angle limits, nearest first.
template <std::floating_point T>
[[nodiscard]] LedgeEdges<T> pair_edge_points(LedgeProbe<T>& probe, const EdgePoints<T>& points) {
  return detail::EdgePairer<T>(context_of(probe), points).pair();
}

/// Stage 5: of two edges, whether `other` ranks over the `nearest` one, by being about as near and more in view.
template <std::floating_point T>
[[nodiscard]] bool outranks(LedgeProbe<T>& probe, const LedgeEdge<T>& other, const LedgeEdge<T>& nearest) {
  const detail::LedgeContext<T>& context = context_of(probe);
  const auto in_view = [&](const LedgeEdge<T>& edge) {
    const Vec3<T> eye = detail::rise(T(0.9) * context.rules.height);
    return context.look.dot(detail::unit_or<T>(edge.grab - eye, context.look));
  };
  return detail::level_length(other.grab) <= detail::level_length(nearest.grab) + context.rules.radius / T(2) &&
         in_view(other) > in_view(nearest);
}

}  // namespace ledgework
