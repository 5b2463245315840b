#include "support/ledge_audit.hpp"

#include <algorithm>
#include <cmath>

namespace testing {
namespace {

using ledgework::LedgePath;
using ledgework::radians;

/// Positions hold to this.
constexpr double tolerance = 0.02;
/// Four units in the last place of a float 5 km out.
constexpr double rounding = 0.002;
/// How far before the walkable top a point on a bevelled or rounded lip may lie.
constexpr double lip_depth = 0.05;
constexpr double slope_slack = radians(0.5);
constexpr double angle_slack = radians(2.0);

/// What is wrong, or nothing.
using Fault = std::string_view;

/// The words for the faults of a path and of its end, which climbs and vaults share.
struct MoveFaults {
  Fault overlaps, no_ground, hovers, start, shape, end;
  std::array<Fault, 4> blocked;
};
constexpr MoveFaults climb_faults = {"climb: the body overlaps at stand",
                                     "climb: no walkable ground under stand",
                                     "climb: the body hovers at stand",
                                     "climb: the path does not start a step over the feet",
                                     "climb: the path is not level, up, over the edge and down",
                                     "climb: the path does not end at stand",
                                     {"climb: the way to the near side is blocked", "climb: the way up is blocked",
                                      "climb: the way over is blocked", "climb: the way down is blocked"}};
constexpr MoveFaults vault_faults = {"vault: the body overlaps at landing",
                                     "vault: no walkable ground under landing",
                                     "vault: the body hovers at landing",
                                     "vault: the path does not start a step over the feet",
                                     "vault: the path is not level, up, over the edge and down",
                                     "vault: the path does not end at landing",
                                     {"vault: the way to the near side is blocked", "vault: the way up is blocked",
                                      "vault: the way over is blocked", "vault: the way down is blocked"}};

class Audit {
 public:
  Audit(const ExactGeometry& geometry, const ledgework::LedgeQueryd& query, const ledgework::Ledged& ledge,
        const ledgework::LedgeSettingsd& settings)
      : geometry_(geometry),
        ledge_(ledge),
        settings_(settings),
        feet_(query.feet),
        travel_(level_part(query.forward).normalized()),
        along_(upward(1).cross(ledge.forward)),
        skin_(settings.skin + rounding) {}

  [[nodiscard]] Fault run() const {
    for (const auto stage : {&Audit::form, &Audit::edge, &Audit::limits, &Audit::climb, &Audit::hang, &Audit::vault}) {
      if (const Fault fault = (this->*stage)(); !fault.empty()) return fault;
    }
    return {};
  }

 private:
  /// How far a point lies past the edge, and along it from the grab.
  [[nodiscard]] double past(const Vec3d& point) const { return (point - ledge_.grab).dot(ledge_.forward); }
  [[nodiscard]] double aside(const Vec3d& point) const { return (point - ledge_.grab).dot(along_); }
  [[nodiscard]] double off_travel_line(const Vec3d& point) const { return travel_.cross(point - feet_).y(); }
  [[nodiscard]] Body standing() const { return {settings_.radius, settings_.height}; }
  [[nodiscard]] Body crouching() const { return {settings_.radius, settings_.crouch_height}; }

  [[nodiscard]] bool walkable(const std::optional<Ground>& ground) const {
    return ground && ground->slope <= settings_.max_top_slope + slope_slack;
  }

  /// A slope within `slope_slack` of the limit counts as both walkable and steep.
  [[nodiscard]] bool steep_or_missing(const std::optional<Ground>& ground) const {
    return !ground || ground->slope >= settings_.max_top_slope - slope_slack;
  }

  /// Whether the test holds at the point or just beside it, so that a seam or the very end of an edge decides nothing.
  [[nodiscard]] bool here_or_beside(const Vec3d& point, const std::predicate<Vec3d> auto& test) const {
    return test(point) || test(point + tolerance * along_) || test(point - tolerance * along_);
  }

  [[nodiscard]] Fault form() const {
    Vec3d sum = ledge_.start + ledge_.end + ledge_.forward + ledge_.grab + ledge_.stand + ledge_.landing + ledge_.hang;
    for (std::size_t i = 0; i < ledge_.climb_path.size(); ++i) sum += ledge_.climb_path[i] + ledge_.vault_path[i];
    if (!sum.allFinite()) return "a number is not finite";
    if (!ledge_.can_climb && !ledge_.can_hang && !ledge_.can_vault) return "no move is offered";
    if (!ledge_.surface.climbable) return "the surface is not climbable";
    if (std::abs(ledge_.forward.norm() - 1) > 1e-4) return "forward is not unit";
    if (std::abs(ledge_.forward.y()) > 1e-4) return "forward is not level";
    const Vec3d stretch = ledge_.end - ledge_.start;
    if (stretch.norm() < settings_.min_width - rounding) return "narrower than min_width";
    if (std::abs(level_part(stretch).normalized().dot(ledge_.forward)) > std::sin(angle_slack)) {
      return "forward is not square to the edge";
    }
    if (stretch.dot(along_) < 0) return "start and end are swapped";
    if (aside(ledge_.start) > tolerance || aside(ledge_.end) < -tolerance || std::abs(past(ledge_.start)) > lip_depth) {
      return "grab is not between start and end";
    }
    return {};
  }

  /// Walks onto the top in small steps, looking down, for the place where walkable ground begins.
  [[nodiscard]] bool top_begins_at(const Vec3d& point) const {
    constexpr double stride = 0.0025;
    constexpr double least_riser = 2 * stride;  // more than a walkable slope gains in a stride
    constexpr double above = tolerance + lip_depth;
    std::optional<Ground> before;
    const double first = -tolerance - stride;
    for (double in = first; in <= lip_depth + 2 * stride; in += stride) {
      const auto here = geometry_.ground_under(point + in * ledge_.forward + upward(above), 3 * above);
      if (in > first && walkable(here) && (steep_or_missing(before) || here->height - before->height > least_riser)) {
        // A lip is no steeper than 2 in 1; anything steeper is the wall.
        const double rise = here->height - point.y();
        if (rise >= -tolerance && rise <= tolerance + 2 * std::max(0.0, in - stride)) return true;
      }
      before = here;
    }
    return false;
  }

  [[nodiscard]] Fault edge() const {
    struct Claim {
      Vec3d point;
      Fault off_geometry, off_edge;
    };
    const std::array<Claim, 4> claims = {
        {{ledge_.grab, "grab is off the geometry", "no walkable top ends at grab"},
         {ledge_.start, "start is off the geometry", "no walkable top ends at start"},
         {ledge_.end, "end is off the geometry", "no walkable top ends at end"},
         {(ledge_.start + ledge_.end) / 2, "the middle is off the geometry", "no walkable top ends at the middle"}}};
    for (const Claim& claim : claims) {
      if (!geometry_.within(claim.point, claim.point, tolerance)) return claim.off_geometry;
      if (!here_or_beside(claim.point, [&](const Vec3d& point) { return top_begins_at(point); })) return claim.off_edge;
    }
    return {};
  }

  [[nodiscard]] bool drops_in_front() const {
    const auto drops = [&](const Vec3d& point) {
      return !geometry_.ground_under(point, settings_.step_height - tolerance / 2);
    };
    const Vec3d front = ledge_.grab - settings_.radius * ledge_.forward;
    return here_or_beside(front, drops) || drops(front - tolerance * ledge_.forward);
  }

  [[nodiscard]] Fault limits() const {
    const Vec3d to_grab = ledge_.grab - feet_;
    if (to_grab.y() < settings_.step_height - rounding) return "no higher than a step over the feet";
    if (to_grab.y() > settings_.max_height + rounding) return "higher than max_height";
    if (level_part(to_grab).norm() > settings_.reach + rounding) return "beyond reach";
    if (travel_.dot(ledge_.forward) < std::cos(settings_.max_approach + angle_slack)) return "beyond max_approach";
    if (past(feet_) > tolerance) return "the feet are past the edge";
    const double off = std::abs(off_travel_line(ledge_.grab));
    if (off > settings_.radius + rounding) return "grab is more than a radius from the travel line";
    const double start_off = off_travel_line(ledge_.start);
    const double end_off = off_travel_line(ledge_.end);
    const double least_off = start_off * end_off < 0 ? 0 : std::min(std::abs(start_off), std::abs(end_off));
    if (off > least_off + tolerance) return "grab is not the point nearest the travel line";
    if (!drops_in_front()) return "the ground in front is no more than a step lower";
    return {};
  }

  [[nodiscard]] Fault resting(const Body& body, const Vec3d& place, const MoveFaults& faults) const {
    if (!geometry_.fits(body, place, skin_)) return faults.overlaps;
    // A capsule that rests on a slope or against a bump hangs over the ground under its axis.
    const auto has_ground = [&](const Vec3d& point) {
      return walkable(geometry_.ground_under(point + upward(skin_), skin_ + settings_.radius));
    };
    const auto has_ground_across_seam = [&](const Vec3d& point) {
      return has_ground(point + tolerance * ledge_.forward) && has_ground(point - tolerance * ledge_.forward);
    };
    if (!here_or_beside(place, has_ground) && !has_ground_across_seam(place)) return faults.no_ground;
    if (geometry_.passes(body, place, place - upward(tolerance + 2 * skin_), skin_)) return faults.hovers;
    return {};
  }

  [[nodiscard]] bool has_pinned_shape(const LedgePath<double>& path) const {
    const auto straight_over = [](const Vec3d& high, const Vec3d& low) {
      return level_part(high - low).norm() <= tolerance && high.y() >= low.y() - tolerance;
    };
    if (std::abs(path[1].y() - path[0].y()) > tolerance || !straight_over(path[2], path[1]) ||
        !straight_over(path[3], path[4]) || past(path[2]) > tolerance ||
        past(path[3]) <= std::max(0.0, past(path[2]))) {
      return false;
    }
    const Vec3d over_edge = path[2] + (path[3] - path[2]) * (past(path[2]) / (past(path[2]) - past(path[3])));
    return over_edge.y() >= ledge_.grab.y() - lip_depth && aside(over_edge) >= aside(ledge_.start) - settings_.radius &&
           aside(over_edge) <= aside(ledge_.end) + settings_.radius;
  }

  [[nodiscard]] Fault way(const LedgePath<double>& path, const Vec3d& end, const MoveFaults& faults) const {
    if ((path.front() - feet_ - upward(settings_.step_height)).norm() > tolerance) return faults.start;
    if ((path.back() - end).norm() > rounding) return faults.end;
    if (!has_pinned_shape(path)) return faults.shape;
    for (std::size_t leg = 0; leg < faults.blocked.size(); ++leg) {
      if (!geometry_.passes(crouching(), path[leg], path[leg + 1], skin_)) return faults.blocked[leg];
    }
    return {};
  }

  /// Whether the part of a standing body that a crouched one lacks has room.
  [[nodiscard]] bool could_stand_up() const {
    const Vec3d crouched_head = ledge_.stand + upward(settings_.crouch_height - settings_.radius);
    const Vec3d standing_head = ledge_.stand + upward(settings_.height - settings_.radius);
    return !geometry_.within(crouched_head, standing_head, settings_.radius - settings_.skin + rounding);
  }

  [[nodiscard]] Fault climb() const {
    if (!ledge_.can_climb) return {};
    if (past(ledge_.stand) < settings_.hand_room - rounding) return "climb: stand is less than hand_room past the edge";
    const Fault fault = resting(ledge_.crouched ? crouching() : standing(), ledge_.stand, climb_faults);
    if (!fault.empty()) return fault;
    if (ledge_.stand.y() < ledge_.grab.y() - settings_.step_height) return "climb: stand is not on the top";
    if (ledge_.crouched && could_stand_up()) return "climb: crouched, though a standing body fits";
    return way(ledge_.climb_path, ledge_.stand, climb_faults);
  }

  /// Whether a ball as wide as `hand_room` lies on the top behind this point of the edge, open to the near side.
  [[nodiscard]] bool hand_fits(const Vec3d& edge_point) const {
    constexpr double stride = 0.005;
    const double half = settings_.hand_room / 2;
    for (double in = half - settings_.skin; in <= settings_.hand_room + rounding; in += stride) {
      const Vec3d place = edge_point + in * ledge_.forward;
      const double most_rise = in + tolerance;
      const auto top = geometry_.ground_under(place + upward(most_rise), 2 * most_rise);
      // Behind a thin fence there is no top, and the hand lies level with the edge.
      const double lowest = top ? std::min(top->height, place.y()) : place.y();
      const double highest = top ? std::max(top->height, place.y()) : place.y();
      for (double height = lowest; height <= highest + tolerance; height += stride) {
        const Vec3d centre = level_part(place) + upward(height + half);
        if (!geometry_.within(centre, centre, half - skin_) &&
            !geometry_.blocks(centre, centre - (in + tolerance) * ledge_.forward)) {
          return true;
        }
      }
    }
    return false;
  }

  /// Whether something other than the floor is close to a hanging body, or stops it from moving in.
  [[nodiscard]] bool nearly_touches(const Vec3d& place) const {
    const Body off_the_floor = {settings_.radius, settings_.height - 2 * lip_depth};
    return !geometry_.fits(off_the_floor, place + upward(2 * lip_depth), -lip_depth) ||
           !geometry_.passes(standing(), place, place + (lip_depth + skin_) * ledge_.forward, settings_.skin);
  }

  [[nodiscard]] Fault hang() const {
    if (!ledge_.can_hang) return {};
    const Vec3d& place = ledge_.hang;
    if (!here_or_beside(ledge_.grab, [&](const Vec3d& point) { return hand_fits(point); })) {
      return "hang: the hands have no room";
    }
    if (std::abs(ledge_.grab.y() - place.y() - settings_.hang_drop) > tolerance) {
      return "hang: not hang_drop under the edge";
    }
    if (!geometry_.fits(standing(), place, skin_)) return "hang: the body overlaps";
    // A wall that bulges under the edge holds the body farther out.
    const double out = -past(place);
    const bool against = out <= settings_.radius + lip_depth || nearly_touches(place);
    if (out < 0 || out > settings_.reach || !against || std::abs(aside(place)) > settings_.radius) {
      return "hang: not against the near side";
    }
    const Vec3d middle = upward(settings_.height / 2);
    if (geometry_.blocks(feet_ + middle, place + middle) && geometry_.enclosure(place + middle) > 0.5) {
      return "hang: the body is inside a solid";
    }
    return {};
  }

  /// Whether the top behind this point of the edge ends within `vault_depth`, having stayed under `vault_height`.
  [[nodiscard]] bool ends_within_vault_limits(const Vec3d& edge_point) const {
    constexpr double stride = 0.005;
    const double from = ledge_.vault_path[3].y() + settings_.radius;
    double crest = edge_point.y();
    for (double in = lip_depth + stride; in <= settings_.vault_depth + tolerance + stride; in += stride) {
      const auto top = geometry_.ground_under(level_part(edge_point + in * ledge_.forward) + upward(from),
                                              from - edge_point.y() + settings_.hand_room);
      if (!top || (steep_or_missing(top) && top->height < crest - rounding)) return true;
      crest = std::max(crest, top->height);
      if (crest - feet_.y() > settings_.vault_height + tolerance) return false;
    }
    return false;
  }

  [[nodiscard]] Fault vault() const {
    if (!ledge_.can_vault) return {};
    if (ledge_.grab.y() - feet_.y() > settings_.vault_height + rounding) return "vault: higher than vault_height";
    if (!here_or_beside(ledge_.grab, [&](const Vec3d& point) { return ends_within_vault_limits(point); })) {
      return "vault: the obstacle is too thick or too high";
    }
    if (past(ledge_.landing) <= 0 || ledge_.landing.y() > ledge_.grab.y() - settings_.hand_room) {
      return "vault: landing is not beyond the obstacle";
    }
    if (feet_.y() - ledge_.landing.y() > settings_.vault_drop + tolerance) return "vault: landing is under vault_drop";
    const Fault fault = resting(standing(), ledge_.landing, vault_faults);
    return fault.empty() ? way(ledge_.vault_path, ledge_.landing, vault_faults) : fault;
  }

  const ExactGeometry& geometry_;
  const ledgework::Ledged& ledge_;
  const ledgework::LedgeSettingsd& settings_;
  Vec3d feet_, travel_, along_;
  double skin_;
};

}  // namespace

std::string_view failed_claim(const ExactGeometry& geometry, const ledgework::LedgeQueryd& query,
                              const ledgework::Ledged& ledge, const ledgework::LedgeSettingsd& settings) {
  return Audit(geometry, query, ledge, settings).run();
}

}  // namespace testing
