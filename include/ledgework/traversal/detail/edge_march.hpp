#pragma once

#include <ledgework/traversal/detail/surroundings.hpp>
#include <ledgework/traversal/hang_types.hpp>

namespace ledgework::detail {

/// A point on a top.
struct TopTouch {
  Vec3f point = Vec3f(0, 0, 0);
  Vec3f normal = Vec3f(0, 1, 0);
  std::uint64_t body = 0;
};

/// The surface under a point, if it is walkable and hands may hold it.
[[nodiscard]] inline std::optional<TopTouch> top_under(const Surroundings& world, const LedgeRules<float>& rules,
                                                       const Vec3f& from, float depth) {
  const std::optional<RayHitf> hit = world({from, -rules.up, depth});
  if (!hit || !(hit->distance > rules.slack) || !hit->surface.climbable) return std::nullopt;
  if (hit->normal.dot(rules.up) < rules.least_normal_height - LedgeRules<float>::cosine_slack) return std::nullopt;
  return TopTouch{from - rules.up * hit->distance, hit->normal, hit->surface.body};
}

/// Finds the next point of a top's rim, in world space.
///
/// It asks only where the top is and is not, by rays from above, so it needs no face under the edge and follows
/// sheets, rails and rounded lips alike. Places are given as distances along the heading and inward onto the top.
class EdgeMarch {
 public:
  /// `heading` and `inward` are level, unit and square to each other.
  EdgeMarch(const Surroundings& world, const LedgeRules<float>& rules, const HangSettings& settings,
            const TopTouch& from, const Vec3f& heading, const Vec3f& inward)
      : world_(world), rules_(rules), settings_(settings), from_(from), heading_(heading), inward_(inward) {}

  [[nodiscard]] std::optional<TopTouch> next() const {
    if (auto found = straight_on(pace_, 0)) return found;
    // Something changes within a pace. Going up to it first keeps corners sharp.
    if (const float rest = straight_length(); rest > rules_.grain) {
      if (auto found = straight_on(rest, 0)) return found;
    }
    if (auto found = straight_on(pace_, settings_.max_step)) return found;
    const float across = settings_.max_gap + 2 * rules_.grain;
    if (auto found = across > pace_ ? straight_on(across, settings_.max_step) : std::nullopt) return found;
    return round_corner();
  }

 private:
  /// Rise over run of a top along a level direction.
  [[nodiscard]] float slope(const TopTouch& top, const Vec3f& direction) const {
    return -top.normal.dot(direction) / greater(top.normal.dot(rules_.up), rules_.least_normal_height);
  }

  /// With a `step`, the top may be that much over or under where the edge was heading.
  [[nodiscard]] std::optional<TopTouch> top_at(float along, float inward, float step) const {
    const float leeway = greater(step, 2 * rules_.grain) + rules_.grain + rules_.steepest * std::abs(inward);
    const float sky = greater(0.9F * rules_.hand_room, step + rules_.grain);
    const Vec3f expected = from_.point + (heading_ + rules_.up * slope(from_, heading_)) * along + inward_ * inward;
    std::optional<TopTouch> top = top_under(world_, rules_, expected + rules_.up * sky, sky + leeway);
    return top && rules_.up.dot(top->point - expected) <= leeway ? top : std::nullopt;
  }

  /// Where `top_of(x)` changes from nothing to a top. It searches from x = 0 in growing strides, up to `limit` either
  /// way, for a top that lies toward positive x.
  template <std::invocable<float> TopOf>
  [[nodiscard]] static std::optional<TopTouch> rim_of(TopOf top_of, float finest, float widest, float limit) {
    std::optional<TopTouch> top = top_of(0);
    const bool starts_on = top.has_value();
    float on = 0;
    float off = 0;
    float x = 0;
    for (float stride = 2 * finest;; stride = lesser(2 * stride, widest)) {
      if (std::abs(x) >= limit) return std::nullopt;
      x = clamped(x + (starts_on ? -stride : stride), -limit, limit);
      const std::optional<TopTouch> touch = top_of(x);
      (touch ? on : off) = x;
      if (touch) top = touch;
      if (touch.has_value() != starts_on) break;
    }
    while (on - off > 1.1F * finest) {
      x = (on + off) / 2;
      const std::optional<TopTouch> touch = top_of(x);
      (touch ? on : off) = x;
      if (touch) top = touch;
    }
    return top;
  }

  [[nodiscard]] std::optional<TopTouch> straight_on(float along, float step) const {
    const float past_seam = along + 1.25F * rules_.max_seam;
    if (!top_at(along, rules_.grain, step) && top_at(past_seam, rules_.grain, step)) along = past_seam;
    const float widest_bend = lesser(along, pace_) / 3 + rules_.grain / 2;
    const auto rim =
        rim_of([&](float inward) { return top_at(along, inward, step); }, rules_.grain / 8, pace_, widest_bend);
    return rim && has_hand_room(*rim, inward_) ? rim : std::nullopt;
  }

  /// How much of a pace the edge goes on as it is.
  [[nodiscard]] float straight_length() const {
    const Vec3f along = heading_ + rules_.up * slope(from_, heading_);
    const auto wall = world_({from_.point + rules_.up * skim_height(rules_), along.normalized(), pace_ * along.norm()});
    float same = 0;
    float changed = wall ? wall->distance / along.norm() - rules_.grain : pace_;
    while (changed - same > rules_.grain / 2) {
      const float middle = (same + changed) / 2;
      (top_at(middle, rules_.grain, 0) && !top_at(middle, -rules_.grain, 0) ? same : changed) = middle;
    }
    return same;
  }

  /// Follows a circle about the last point until it crosses the rim. An outer corner turns inward.
  [[nodiscard]] std::optional<TopTouch> round_corner() const {
    const float radius = pace_ / 2;
    const float sharpest = radians(settings_.corners ? 150.0F : 30.0F);
    const auto rim = rim_of([&](float turn) { return top_at(radius * std::cos(turn), radius * std::sin(turn), 0); },
                            radians(1.0F), radians(20.0F), sharpest);
    if (!rim) return std::nullopt;
    const Vec3f onward = unit_or<float>(flattened<float>(rim->point - from_.point, rules_.up), heading_);
    const Vec3f inward = inward_ * onward.dot(heading_) - heading_ * onward.dot(inward_);
    if (!has_hand_room(*rim, inward)) return std::nullopt;
    const bool is_outer = onward.dot(inward_) > 0 && onward.dot(heading_) < std::cos(radians(50.0F));
    return !is_outer || opens_out(*rim, inward) ? rim : std::nullopt;
  }

  /// Whether a hand gets to a point of the rim, which is not the foot of a wall, and can lie on the top there.
  [[nodiscard]] bool has_hand_room(const TopTouch& rim, const Vec3f& inward) const {
    const Vec3f skim = rules_.up * skim_height(rules_);
    const float rise = rules_.up.dot(rim.point - from_.point);
    const Vec3f onto = (inward + rules_.up * slope(rim, inward)) * (0.9F * rules_.hand_room);
    return is_clear(from_.point + skim + rules_.up * greater(rise, 0),
                    rim.point + skim - rules_.up * lesser(rise, 0)) &&
           is_clear(rim.point + skim, rim.point + skim + onto) &&
           is_clear(rim.point + skim / 2, rim.point + skim / 2 - inward * (3 * rules_.grain));
  }

  /// Whether an outer corner has a drop beyond it, and is more than the near side of a gap.
  [[nodiscard]] bool opens_out(const TopTouch& rim, const Vec3f& inward) const {
    const Vec3f beyond = rim.point - inward * rules_.radius + rules_.up * rules_.grain;
    if (!is_clear(beyond, beyond - rules_.up * rules_.step_height)) return false;
    const float room = settings_.corner_room - rules_.grain;
    const float past = 6 * rules_.grain;
    if (room <= past) return true;
    const Vec3f under = from_.point + (inward_ - rules_.up) * (2 * rules_.grain);
    if (!is_clear(under + heading_ * past, under + heading_ * room)) return false;
    // A sheet has no face for that ray to meet.
    return !top_at(room, rules_.margin, settings_.max_step) && !top_at(room / 2, rules_.margin, settings_.max_step);
  }

  [[nodiscard]] bool is_clear(const Vec3f& from, const Vec3f& to) const {
    return !world_({from, unit_or<float>(to - from, rules_.up), (to - from).norm()});
  }

  const Surroundings& world_;
  const LedgeRules<float>& rules_;
  const HangSettings& settings_;
  TopTouch from_;
  Vec3f heading_;
  Vec3f inward_;
  /// Between points of a straight edge: 15 cm.
  float pace_ = rules_.radius / 2;
};

}  // namespace ledgework::detail
