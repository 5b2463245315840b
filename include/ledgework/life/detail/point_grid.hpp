#pragma once

#include <ledgework/core/detail/vectors.hpp>

#include <array>
#include <vector>

namespace ledgework::detail {

/// Finds the points near a place. Building takes time in proportion to their number, however far apart they lie, and
/// does not allocate once warm. A state may hold one as scratch: any two are equal.
class PointGrid {
 public:
  /// Takes `place_of(0)` to `place_of(count - 1)`, but for those that are not finite. Cells are columns along `up`;
  /// make them about as wide as the usual radius of a query.
  template <std::invocable<std::size_t> PlaceOf>
  void build(std::size_t count, float cell, const Vec3f& up, PlaceOf&& place_of) {
    begin(count, cell, up);
    for (std::size_t i = 0; i < count; ++i) add(place_of(i), i);
    sort_into_buckets();
  }

  /// Calls `visit(index, distance_squared)` once for each point within `radius`, in an order that depends on the
  /// points' own. It never costs more than a look at every point.
  template <std::invocable<std::size_t, float> Visit>
  void for_each_within(const Vec3f& centre, float radius, Visit&& visit) const {
    if (points_.empty() || !is_finite(centre) || !(radius >= 0)) return;
    const float reach = lesser(radius, 1e18F);
    const auto offer = [&](const Point& point) {
      const float distance_squared = (point.place - centre).squaredNorm();
      if (distance_squared <= reach * reach) visit(std::size_t(point.index), distance_squared);
    };
    const Cell low = cell_of(centre, -reach);
    const Cell high = cell_of(centre, reach);
    if ((high[0] - low[0] + 1.0) * (high[1] - low[1] + 1.0) > static_cast<double>(points_.size())) {
      for (const Point& point : points_) offer(point);
      return;
    }
    for (Cell cell = low; cell[1] <= high[1]; ++cell[1]) {
      for (cell[0] = low[0]; cell[0] <= high[0]; ++cell[0]) {
        const std::size_t bucket = bucket_of(cell);
        for (std::uint32_t i = starts_[bucket]; i < starts_[bucket + 1]; ++i) {
          if (points_[i].cell[0] == cell[0] && points_[i].cell[1] == cell[1]) offer(points_[i]);
        }
      }
    }
  }

  friend bool operator==(const PointGrid&, const PointGrid&) { return true; }

 private:
  using Cell = std::array<std::int32_t, 2>;
  struct Point {
    Vec3f place = Vec3f(0, 0, 0);
    std::uint32_t index = 0;
    Cell cell = {};
  };

  void begin(std::size_t count, float cell, const Vec3f& up) {
    const Vec3f axis = is_finite(up.squaredNorm()) ? unit_or<float>(up, Vec3f(0, 1, 0)) : Vec3f(0, 1, 0);
    axes_[0] = any_perpendicular(axis);
    axes_[1] = axis.cross(axes_[0]);
    per_metre_ = is_finite(cell) && cell > 0 ? 1.0 / static_cast<double>(cell) : 1.0;
    std::size_t buckets = 16;
    while (buckets < count) buckets *= 2;
    mask_ = buckets - 1;
    starts_.assign(buckets + 2, 0);
    loose_.clear();
    loose_.reserve(buckets);
    points_.reserve(buckets);
  }

  void add(const Vec3f& place, std::size_t index) {
    if (!is_finite(place.x() + place.y() + place.z())) return;
    loose_.push_back({place, static_cast<std::uint32_t>(index), cell_of(place, 0)});
    ++starts_[bucket_of(loose_.back().cell) + 2];
  }

  void sort_into_buckets() {
    for (std::size_t i = 2; i < starts_.size(); ++i) starts_[i] += starts_[i - 1];
    points_.resize(loose_.size());
    for (const Point& point : loose_) points_[starts_[bucket_of(point.cell) + 1]++] = point;
  }

  [[nodiscard]] Cell cell_of(const Vec3f& place, float shift) const {
    // Cells are counted from far off, so that cutting off the fraction rounds down. The shift is widened by more than
    // the rounding of a distance in float.
    constexpr double middle = 5e8;
    const auto along = [&](const Vec3f& axis) {
      const double metres = place.cast<double>().dot(axis.cast<double>()) + static_cast<double>(shift) * 1.00001;
      return static_cast<std::int32_t>(clamped(metres * per_metre_ + middle, 0, 2 * middle));
    };
    return {along(axes_[0]), along(axes_[1])};
  }

  /// Neighbours in a row are neighbours in memory.
  [[nodiscard]] std::size_t bucket_of(const Cell& cell) const {
    const std::uint64_t row = (static_cast<std::uint64_t>(cell[1]) * 0x9e3779b97f4a7c15ULL) >> 32U;
    return static_cast<std::size_t>(row + static_cast<std::uint64_t>(cell[0])) & mask_;
  }

  std::array<Vec3f, 2> axes_ = {Vec3f(1, 0, 0), Vec3f(0, 0, 1)};
  double per_metre_ = 1;
  std::size_t mask_ = 0;
  std::vector<std::uint32_t> starts_;
  std::vector<Point> points_;
  std::vector<Point> loose_;
};

}  // namespace ledgework::detail
