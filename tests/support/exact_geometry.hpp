#pragma once

// Exact answers about a level, in double precision. It shares no code with the library, so it can judge it.

#include "support/level.hpp"

#include <optional>

namespace testing {

using ledgework::Vec3d;

/// `length` along +Y, which is up in every `support::Level`.
inline Vec3d upward(double length) { return {0, length, 0}; }

/// The vector without its part along up.
inline Vec3d level_part(const Vec3d& vector) { return {vector.x(), 0, vector.z()}; }

struct Facet {
  Vec3d a, b, c;
  /// Unit, following the winding.
  Vec3d normal;
  Vec3d lower, upper;

  /// From level, in radians, whichever way it is wound.
  [[nodiscard]] double slope() const;
};

/// Where a vertical line meets a facet.
struct Ground {
  double height = 0;
  /// From level, in radians.
  double slope = 0;
};

/// An upright capsule, placed by its lowest point.
struct Body {
  double radius = 0;
  double height = 0;
};

class ExactGeometry {
 public:
  /// Triangles with no area are left out: they bound nothing.
  explicit ExactGeometry(const support::Level& level);

  [[nodiscard]] const std::vector<Facet>& facets() const { return facets_; }

  /// The facets whose bounds touch a box.
  [[nodiscard]] std::vector<const Facet*> facets_in(const Vec3d& lower, const Vec3d& upper) const;

  /// Whether anything is nearer than `distance` to the segment, which may be a point.
  [[nodiscard]] bool within(const Vec3d& a, const Vec3d& b, double distance) const;

  /// Whether the body moves from one place to the other with nothing reaching deeper into it than `skin`.
  /// A negative `skin` asks for that much to spare.
  [[nodiscard]] bool passes(const Body& body, const Vec3d& from, const Vec3d& to, double skin) const;
  [[nodiscard]] bool fits(const Body& body, const Vec3d& at, double skin) const { return passes(body, at, at, skin); }

  /// The highest surface straight under a point, at most `depth` down.
  [[nodiscard]] std::optional<Ground> ground_under(const Vec3d& point, double depth) const;

  /// Whether the segment crosses a facet.
  [[nodiscard]] bool blocks(const Vec3d& from, const Vec3d& to) const;

  /// The share of directions, level or rising, in which a ray leaves a solid that it has not entered. It is 1 inside
  /// a closed solid and 0 outside; the open meshes of real levels give values between.
  [[nodiscard]] double enclosure(const Vec3d& point) const;

 private:
  using Cell = std::array<int, 2>;

  [[nodiscard]] Cell cell_of(const Vec3d& point) const;
  [[nodiscard]] std::size_t index_of(int column, int row) const;
  [[nodiscard]] bool leaves_a_solid(const Vec3d& origin, const Vec3d& direction) const;
  /// Calls `test` once for each facet whose bounds touch the box, until it returns true.
  template <std::predicate<const Facet&> Test>
  bool any_in(const Vec3d& lower, const Vec3d& upper, Test test) const;

  std::vector<Facet> facets_;
  /// A grid over X and Z.
  std::vector<std::vector<std::uint32_t>> cells_;
  Vec3d corner_ = Vec3d::Zero();
  Cell counts_ = {1, 1};
  double cell_size_ = 0.5;
};

}  // namespace testing
