#pragma once

#include <ledgework/traversal/ledge_probe.hpp>

namespace ledgework::detail {

/// The way of a crouched body from the feet over one point of an edge, in query space.
/// A climb and a vault share it, so it remembers what it has found of the near side.
template <std::floating_point T>
class LedgeLane {
 public:
  /// `lift` is how far the edge's own slope holds a body over `lip`.
  LedgeLane(LedgeContext<T>& context, const Vec3<T>& lip, const Vec3<T>& forward, T lift)
      : context_(context),
        room_(context.room),
        rules_(context.rules),
        lip_(lip),
        forward_(forward),
        lowest_(lip.y() + lift) {}

  /// Whether the near side is known to be shut at every height that would clear the edge.
  [[nodiscard]] bool is_shut() const { return shut_from_ <= lowest_ + rules_.margin / T(2); }
  [[nodiscard]] bool has_met_obstacle() const { return shut_from_ < largest<T>; }

  /// Tries the near side ahead of its turn, and says whether it is open.
  bool try_near_side() {
    return risen_ || find_near_side(lowest_ + rules_.margin) || find_near_side(lowest_ + rules_.slack);
  }

  /// The way to `end`, where a body `end_height` tall is known to fit, that crosses no higher than `highest`.
  std::optional<LedgePath<T>> find_way(const Vec3<T>& end, T end_height, T highest) {
    context_.refuse(LedgeRefusal::way_blocked);
    const T least = greater(lowest_, end.y());
    const T usual = least + rules_.margin;
    const T first =
        risen_ ? clamped(risen_->y(), usual, lesser(usual + rules_.margin, greater(highest, usual))) : usual;
    for (const T height : {first, least + rules_.slack, least + T(3) * rules_.margin, least + T(0.8) * rules_.radius}) {
      if (!room_.may_pass(end, end)) break;
      if (height > highest + rules_.slack || height >= shut_from_) continue;
      if (has_met_obstacle() && !find_near_side(height)) continue;
      const Vec3<T> across = at_height(end, height);
      if (!room_.passes_edge(across, before_edge(T(0), height)) || !is_way_down_free(end, end_height, height)) continue;
      if (find_near_side(height)) {
        return LedgePath<T>{start(), at_height(*risen_, rules_.step_height), at_height(*risen_, height), across, end};
      }
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] Vec3<T> start() const { return rise(rules_.step_height); }

  /// The place of a body that is `gap` short of touching the edge.
  [[nodiscard]] Vec3<T> before_edge(T gap, T height) const {
    return at_height<T>(lip_ - forward_ * (rules_.radius + gap), height);
  }

  /// Tests only the part of the way down that the body at the end does not fill.
  bool is_way_down_free(const Vec3<T>& end, T end_height, T height) {
    const T known_top = end.y() + end_height;
    const T top = height + rules_.crouch_height;
    const T shoulders = greater(known_top - T(2) * rules_.radius, end.y());
    return top <= known_top + rules_.slack ||
           room_.fits(at_height(end, shoulders), top - shoulders, BodyRoom<T>::Ends::top);
  }

  /// Looks for a place that the body can get to from the feet, and rise from to `height`: by the edge, or further out
  /// from a leaning wall.
  bool find_near_side(T height) {
    if (height >= shut_from_) return false;
    if (risen_ && std::abs(risen_->y() - height) < rules_.slack / T(4)) return true;
    const T feet_gap = greater(forward_.dot(lip_) - rules_.radius, rules_.margin);
    for (const T radii : {T(0), T(-1), T(0.3), T(0.7), T(1.2), T(1.8)}) {
      const T gap = greater(rules_.margin + radii * rules_.radius, rules_.slack);
      if (gap > feet_gap + T(0.3) * rules_.radius + rules_.slack) break;
      if (!can_rise_at(gap, height, radii == T(0))) continue;
      risen_ = before_edge(gap, height);
      return true;
    }
    shut_from_ = height;
    return false;
  }

  bool can_rise_at(T gap, T height, bool is_first_try) {
    const Vec3<T> near_side = before_edge(gap, rules_.step_height);
    // A body that is pressed against the wall by its whole skin is free as soon as it backs off.
    const Vec3<T> under_way = start() + unit_or<T>(near_side - start(), Vec3<T>::Zero()) * rules_.slack;
    if (!room_.may_pass(under_way, near_side) || !room_.may_pass(before_edge(gap, height), before_edge(T(0), height)))
      return false;
    const bool is_known = risen_ && level_length<T>(*risen_ - near_side) < rules_.slack / T(4);
    const auto gets_there = [&] { return is_known || room_.passes(under_way, near_side); };
    const auto rises = [&] {
      return (is_known && risen_->y() >= height) ||
             room_.fits(near_side, height - near_side.y() + rules_.crouch_height);
    };
    // Rays have a margin of their own, which covers the last bit to the edge.
    const bool is_apart = gap > rules_.margin + rules_.slack || context_.tracer.has_capsules();
    // At first the way up is the likelier to be shut; after that, whatever shut it may be in the way of both.
    return (is_first_try ? rises() && gets_there() : gets_there() && rises()) &&
           (!is_apart || room_.passes(before_edge(gap, height), before_edge(T(0), height)));
  }

  LedgeContext<T>& context_;
  BodyRoom<T>& room_;
  const LedgeRules<T>& rules_;
  Vec3<T> lip_, forward_;
  /// The least height at which a body clears the edge, and the least at which the near side has been found shut.
  T lowest_;
  T shut_from_ = largest<T>;
  /// The top of the last way up that was found.
  std::optional<Vec3<T>> risen_;
};

}  // namespace ledgework::detail
