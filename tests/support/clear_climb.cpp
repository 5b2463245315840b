#include "support/clear_climb.hpp"

#include <algorithm>
#include <cmath>

namespace testing {
namespace {

using ledgework::Ledged;
using ledgework::radians;

const ledgework::LedgeSettingsd defaults;

constexpr double least_width = 0.5;
constexpr double least_height = 0.5;
constexpr double most_height = 2.2;
constexpr double most_distance = 0.9;
constexpr double most_approach = radians(50.0);
constexpr double most_slope = radians(30.01);
constexpr double spare = 0.05;
/// A level, straight edge strays no farther than this from a level, straight line.
constexpr double stray = 0.01;
/// The highest rim and the deepest groove on one top, as on the lid of a crate.
constexpr double roughness = 0.1;
/// Keeps a body with exactly `spare` to spare from counting as touching.
constexpr double hair = 0.001;

/// Where a triangle's edge crosses the travel line.
struct Crossing {
  Vec3d grab;
  /// Level, and square to the edge, onto the triangle.
  Vec3d forward;
  double distance = 0;
};

std::vector<Crossing> crossings_ahead(const ExactGeometry& geometry, const Vec3d& feet, const Vec3d& travel) {
  const Vec3d farthest = feet + most_distance * travel;
  std::vector<Crossing> crossings;
  for (const Facet* facet : geometry.facets_in(feet.cwiseMin(farthest) + upward(least_height),
                                               feet.cwiseMax(farthest) + upward(most_height))) {
    if (facet->slope() > defaults.max_top_slope) continue;
    const std::array corners = {facet->a, facet->b, facet->c};
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const Vec3d& from = corners[i];
      const Vec3d& to = corners[(i + 1) % 3];
      const double from_off = travel.cross(from - feet).y();
      const double to_off = travel.cross(to - feet).y();
      if (from_off * to_off > 0 || from_off == to_off) continue;
      const Vec3d grab = from + (to - from) * (from_off / (from_off - to_off));
      Vec3d forward = upward(1).cross(to - from).normalized();
      if (forward.dot(corners[(i + 2) % 3] - from) < 0) forward = -forward;
      const double distance = (grab - feet).dot(travel);
      const double height = grab.y() - feet.y();
      if (distance > 0 && distance <= most_distance && height >= least_height && height <= most_height &&
          forward.dot(travel) >= std::cos(most_approach)) {
        crossings.push_back({grab, forward, distance});
      }
    }
  }
  std::sort(crossings.begin(), crossings.end(),
            [](const Crossing& a, const Crossing& b) { return a.distance < b.distance; });
  return crossings;
}

/// A place to stand.
struct Stand {
  Vec3d resting;
  /// Where the body must be to have its room to spare over the ground too.
  Vec3d raised;
};

class Search {
 public:
  Search(const ExactGeometry& geometry, const Vec3d& feet, const Crossing& crossing)
      : geometry_(geometry),
        feet_(feet),
        grab_(crossing.grab),
        forward_(crossing.forward),
        along_(upward(1).cross(crossing.forward)) {}

  [[nodiscard]] std::optional<Ledged> run() const {
    if (!is_edge(grab_) || !drops_in_front()) return std::nullopt;
    const double back = edge_length(-along_);
    const double on = edge_length(along_);
    if (back + on < least_width) return std::nullopt;
    for (const Stand& stand : stands()) {
      if (const auto path = way_to(stand)) {
        const Vec3d head = stand.resting + upward(defaults.height - defaults.radius);
        const Vec3d crouched_head = stand.resting + upward(defaults.crouch_height - defaults.radius);
        return Ledged{.start = grab_ - back * along_,
                      .end = grab_ + on * along_,
                      .forward = forward_,
                      .grab = grab_,
                      .can_climb = true,
                      .crouched = geometry_.within(crouched_head, head, defaults.radius - defaults.skin),
                      .stand = stand.resting,
                      .climb_path = *path};
      }
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] std::optional<Ground> ground_near(const Vec3d& point, double range) const {
    return geometry_.ground_under(point + upward(range), 2 * range);
  }

  /// Just inside the point is a walkable top at its height, and just outside is a fall or a steep lip.
  [[nodiscard]] bool is_edge(const Vec3d& point) const {
    const auto inside = ground_near(point + stray * forward_, defaults.radius);  // from high up, to rule out undersides
    if (!inside || inside->slope > defaults.max_top_slope) return false;
    const double rise = stray * std::tan(inside->slope);
    if (std::abs(inside->height - point.y()) > stray + rise) return false;
    const auto outside = ground_near(point - stray * forward_, spare);
    return !outside || (outside->slope > defaults.max_top_slope && outside->height < inside->height);
  }

  [[nodiscard]] double edge_length(const Vec3d& direction) const {
    double length = 0;
    while (length < least_width && is_edge(grab_ + (length + stray) * direction)) length += stray;
    return length;
  }

  /// Whether the test holds at a point and at `spare` from it on all four sides.
  [[nodiscard]] bool all_around(const Vec3d& point, const std::predicate<Vec3d> auto& test) const {
    return test(point) && test(point + spare * forward_) && test(point - spare * forward_) &&
           test(point + spare * along_) && test(point - spare * along_);
  }

  [[nodiscard]] bool drops_in_front() const {
    return all_around(grab_ - defaults.radius * forward_,
                      [&](const Vec3d& point) { return !geometry_.ground_under(point, defaults.step_height + spare); });
  }

  [[nodiscard]] bool passes_with_room(const Vec3d& from, const Vec3d& to) const {
    return geometry_.passes({defaults.radius, defaults.crouch_height}, from, to, -spare);
  }

  [[nodiscard]] std::optional<Stand> stand_on(const Vec3d& ground) const {
    const bool gentle = all_around(ground, [&](const Vec3d& point) {
      const auto top = ground_near(point, roughness);
      return top && top->slope <= most_slope;
    });
    if (!gentle) return std::nullopt;
    constexpr double most_lift = spare + roughness;
    constexpr double stride = 0.005;
    const Body ball = {defaults.radius, 2 * defaults.radius};
    for (double lift = spare + hair; lift <= most_lift; lift += stride) {
      const Vec3d raised = ground + upward(lift);
      if (!passes_with_room(raised, raised)) continue;
      Vec3d resting = raised;
      while (geometry_.fits(ball, resting - upward(stride), 0)) resting -= upward(stride);
      return Stand{resting, raised};
    }
    return std::nullopt;
  }

  /// Follows the top straight in from the edge for as long as it is unbroken, across any rims and grooves.
  [[nodiscard]] std::vector<Stand> stands() const {
    constexpr int strides_between_stands = 5;
    constexpr int strides = 65;
    std::vector<Stand> found;
    Vec3d point = grab_;
    for (int stride = 1; stride <= strides; ++stride) {
      const double in = stride * stray;
      point += stray * forward_;
      const auto top = ground_near(point, roughness);
      if (!top || std::abs(top->height - grab_.y()) > roughness + in * std::tan(most_slope)) break;
      point.y() = top->height;
      if (stride % strides_between_stands != 0 || in < defaults.hand_room + spare - hair) continue;
      if (const auto stand = stand_on(point)) found.push_back(*stand);
    }
    return found;
  }

  [[nodiscard]] std::optional<ledgework::LedgePath<double>> way_to(const Stand& stand) const {
    constexpr std::array extras = {0.0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3};
    const Vec3d start = feet_ + upward(defaults.step_height);
    for (const double out : extras) {
      const Vec3d near_side = level_part(grab_ - (defaults.radius + spare + hair + out) * forward_) + upward(start.y());
      if (!passes_with_room(start, near_side)) continue;
      for (const double lift : extras) {
        const Vec3d height = upward(std::max(grab_.y() + spare + hair, stand.raised.y()) + lift);
        const Vec3d risen = level_part(near_side) + height;
        const Vec3d across = level_part(stand.raised) + height;
        if (!passes_with_room(near_side, risen)) break;
        if (passes_with_room(risen, across) && passes_with_room(across, stand.raised)) {
          return {{start, near_side, risen, across, stand.resting}};
        }
      }
    }
    return std::nullopt;
  }

  const ExactGeometry& geometry_;
  Vec3d feet_, grab_, forward_, along_;
};

}  // namespace

std::optional<Ledged> find_clear_climb(const ExactGeometry& geometry, const ledgework::LedgeQueryd& query) {
  for (const Crossing& crossing : crossings_ahead(geometry, query.feet, level_part(query.forward).normalized())) {
    if (auto ledge = Search(geometry, query.feet, crossing).run()) return ledge;
  }
  return std::nullopt;
}

}  // namespace testing
