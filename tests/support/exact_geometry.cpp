#include "support/exact_geometry.hpp"

#include <algorithm>
#include <cmath>

namespace testing {
namespace {

/// Twice the area, in square metres, under which a triangle has no normal to speak of.
constexpr double least_area = 1e-12;

Facet facet_of(const Vec3d& a, const Vec3d& b, const Vec3d& c) {
  const Vec3d normal = (b - a).cross(c - a);
  return {a,
          b,
          c,
          normal.norm() > least_area ? Vec3d(normal.normalized()) : Vec3d(Vec3d::Zero()),
          a.cwiseMin(b).cwiseMin(c),
          a.cwiseMax(b).cwiseMax(c)};
}

bool has_area(const Facet& facet) { return facet.normal.squaredNorm() > 0; }

/// Whether the point's foot on the facet's plane lies in the facet, borders included.
bool covers(const Facet& facet, const Vec3d& point) {
  const auto inside = [&](const Vec3d& from, const Vec3d& to) {
    return (to - from).cross(point - from).dot(facet.normal) >= -least_area;
  };
  return inside(facet.a, facet.b) && inside(facet.b, facet.c) && inside(facet.c, facet.a);
}

/// The share of the way from `from` to `to` at which the segment passes through the facet.
std::optional<double> crossing(const Facet& facet, const Vec3d& from, const Vec3d& to) {
  const double before = (from - facet.a).dot(facet.normal);
  const double after = (to - facet.a).dot(facet.normal);
  if (before * after > 0 || std::abs(before - after) < 1e-10) return std::nullopt;
  const double share = before / (before - after);
  if (!covers(facet, from + share * (to - from))) return std::nullopt;
  return share;
}

double point_to_segment(const Vec3d& point, const Vec3d& a, const Vec3d& b) {
  const Vec3d along = b - a;
  const double squared = along.squaredNorm();
  const double share = squared > 0 ? std::clamp((point - a).dot(along) / squared, 0.0, 1.0) : 0.0;
  return (a + share * along - point).norm();
}

/// The nearest points are either inside both segments, on their common perpendicular, or include an end.
double segment_to_segment(const Vec3d& a, const Vec3d& b, const Vec3d& c, const Vec3d& d) {
  const Vec3d across = (b - a).cross(d - c);
  const double squared = across.squaredNorm();
  if (squared > 1e-20) {
    const double s = (c - a).cross(d - c).dot(across) / squared;
    const double t = (c - a).cross(b - a).dot(across) / squared;
    if (s >= 0 && s <= 1 && t >= 0 && t <= 1) return (a + s * (b - a) - c - t * (d - c)).norm();
  }
  return std::min(
      {point_to_segment(a, c, d), point_to_segment(b, c, d), point_to_segment(c, a, b), point_to_segment(d, a, b)});
}

bool segment_within(const Facet& facet, const Vec3d& a, const Vec3d& b, double distance) {
  const double over_a = (a - facet.a).dot(facet.normal);
  const double over_b = (b - facet.a).dot(facet.normal);
  if (std::min(over_a, over_b) >= distance || std::max(over_a, over_b) <= -distance) return false;
  return (std::abs(over_a) < distance && covers(facet, a)) || (std::abs(over_b) < distance && covers(facet, b)) ||
         crossing(facet, a, b) || segment_to_segment(a, b, facet.a, facet.b) < distance ||
         segment_to_segment(a, b, facet.b, facet.c) < distance || segment_to_segment(a, b, facet.c, facet.a) < distance;
}

/// Whether an edge of `other` comes within `distance` of the facet.
bool edges_within(const Facet& facet, const Facet& other, double distance) {
  return has_area(facet) &&
         (segment_within(facet, other.a, other.b, distance) || segment_within(facet, other.b, other.c, distance) ||
          segment_within(facet, other.c, other.a, distance));
}

}  // namespace

double Facet::slope() const { return std::acos(std::min(1.0, std::abs(normal.y()))); }

ExactGeometry::ExactGeometry(const support::Level& level) {
  for (const auto& [a, b, c] : level.triangles) {
    const Facet facet =
        facet_of(level.vertices[a].cast<double>(), level.vertices[b].cast<double>(), level.vertices[c].cast<double>());
    if (has_area(facet)) facets_.push_back(facet);
  }
  corner_ = facets_.empty() ? Vec3d(Vec3d::Zero()) : facets_.front().lower;
  Vec3d opposite = corner_;
  for (const Facet& facet : facets_) {
    corner_ = corner_.cwiseMin(facet.lower);
    opposite = opposite.cwiseMax(facet.upper);
  }
  constexpr double most_cells_a_side = 512;
  const Vec3d size = opposite - corner_;
  cell_size_ = std::max(cell_size_, std::max(size.x(), size.z()) / most_cells_a_side);
  counts_ = {static_cast<int>(size.x() / cell_size_) + 1, static_cast<int>(size.z() / cell_size_) + 1};
  cells_.resize(index_of(0, counts_[1]));
  for (std::uint32_t i = 0; i < facets_.size(); ++i) {
    const Cell first = cell_of(facets_[i].lower);
    const Cell last = cell_of(facets_[i].upper);
    for (int row = first[1]; row <= last[1]; ++row) {
      for (int column = first[0]; column <= last[0]; ++column) cells_[index_of(column, row)].push_back(i);
    }
  }
}

ExactGeometry::Cell ExactGeometry::cell_of(const Vec3d& point) const {
  const Vec3d scaled = (point - corner_) / cell_size_;
  return {static_cast<int>(std::clamp(scaled.x(), 0.0, counts_[0] - 1.0)),
          static_cast<int>(std::clamp(scaled.z(), 0.0, counts_[1] - 1.0))};
}

std::size_t ExactGeometry::index_of(int column, int row) const {
  return static_cast<std::size_t>(row * counts_[0] + column);
}

template <std::predicate<const Facet&> Test>
bool ExactGeometry::any_in(const Vec3d& lower, const Vec3d& upper, Test test) const {
  const Cell first = cell_of(lower);
  const Cell last = cell_of(upper);
  for (int row = first[1]; row <= last[1]; ++row) {
    for (int column = first[0]; column <= last[0]; ++column) {
      for (const std::uint32_t i : cells_[index_of(column, row)]) {
        const Facet& facet = facets_[i];
        if ((facet.lower.array() > upper.array()).any() || (facet.upper.array() < lower.array()).any()) continue;
        const bool first_meeting = cell_of(facet.lower.cwiseMax(lower)) == Cell{column, row};
        if (first_meeting && test(facet)) return true;
      }
    }
  }
  return false;
}

std::vector<const Facet*> ExactGeometry::facets_in(const Vec3d& lower, const Vec3d& upper) const {
  std::vector<const Facet*> found;
  any_in(lower, upper, [&](const Facet& facet) {
    found.push_back(&facet);
    return false;
  });
  return found;
}

bool ExactGeometry::within(const Vec3d& a, const Vec3d& b, double distance) const {
  const Vec3d margin = Vec3d::Constant(distance);
  return any_in(a.cwiseMin(b) - margin, a.cwiseMax(b) + margin,
                [&](const Facet& facet) { return segment_within(facet, a, b, distance); });
}

bool ExactGeometry::passes(const Body& body, const Vec3d& from, const Vec3d& to, double skin) const {
  const Vec3d low = upward(body.radius);
  const Vec3d high = upward(body.height - body.radius);
  const double distance = body.radius - skin;
  const Vec3d lower = from.cwiseMin(to) + low;
  const Vec3d upper = from.cwiseMax(to) + high;
  if (level_part(to - from).norm() < 1e-9) return !within(lower, upper, distance);

  // The axis sweeps a parallelogram. Two triangles are nearest at an edge of one of them.
  const std::array halves = {facet_of(from + low, to + low, to + high), facet_of(from + low, to + high, from + high)};
  const Vec3d margin = Vec3d::Constant(distance);
  return !any_in(lower - margin, upper + margin, [&](const Facet& facet) {
    return std::any_of(halves.begin(), halves.end(), [&](const Facet& half) {
      return edges_within(facet, half, distance) || edges_within(half, facet, distance);
    });
  });
}

std::optional<Ground> ExactGeometry::ground_under(const Vec3d& point, double depth) const {
  const Vec3d bottom = point - upward(depth);
  std::optional<Ground> highest;
  any_in(bottom, point, [&](const Facet& facet) {
    if (const auto share = crossing(facet, point, bottom)) {
      const Ground ground = {point.y() - *share * depth, facet.slope()};
      if (!highest || ground.height > highest->height) highest = ground;
    }
    return false;
  });
  return highest;
}

bool ExactGeometry::blocks(const Vec3d& from, const Vec3d& to) const {
  return any_in(from.cwiseMin(to), from.cwiseMax(to),
                [&](const Facet& facet) { return crossing(facet, from, to).has_value(); });
}

bool ExactGeometry::leaves_a_solid(const Vec3d& origin, const Vec3d& direction) const {
  constexpr int metres = 24;
  constexpr double same_place = 1e-4;  // the faces of solids that touch cancel out
  std::vector<std::pair<double, int>> crossings;
  int exits = 0;
  for (int metre = 0; metre < metres; ++metre) {
    const Vec3d from = origin + metre * direction;
    const Vec3d to = from + direction;
    crossings.clear();
    any_in(from.cwiseMin(to), from.cwiseMax(to), [&](const Facet& facet) {
      const auto share = crossing(facet, from, to);
      if (share) crossings.emplace_back(*share, facet.normal.dot(direction) > 0 ? 1 : -1);
      return false;
    });
    std::sort(crossings.begin(), crossings.end());
    for (std::size_t i = 0; i < crossings.size(); ++i) {
      exits += crossings[i].second;
      const bool last_here = i + 1 == crossings.size() || crossings[i + 1].first - crossings[i].first > same_place;
      if (last_here && exits > 0) return true;
    }
  }
  return false;
}

double ExactGeometry::enclosure(const Vec3d& point) const {
  constexpr int directions = 12;
  constexpr double golden_angle = 2.399963229728653;
  int leaving = 0;
  for (int i = 0; i < directions; ++i) {
    const double rise = (i + 0.5) / directions;
    const double run = std::sqrt(1 - rise * rise);
    const double yaw = (i + 1) * golden_angle;
    leaving += leaves_a_solid(point, {run * std::sin(yaw), rise, run * std::cos(yaw)});
  }
  return static_cast<double>(leaving) / directions;
}

}  // namespace testing
