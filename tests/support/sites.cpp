#include "support/sites.hpp"

#include "support/dice.hpp"
#include "support/exact_geometry.hpp"

#include <ledgework/traversal/ledge_types.hpp>

#include <algorithm>
#include <cmath>

namespace testing {
namespace {

const ledgework::LedgeSettingsd body_settings;

/// Picks points on the walkable facets that face up, evenly by area.
class Floors {
 public:
  explicit Floors(const ExactGeometry& geometry) {
    for (const Facet& facet : geometry.facets()) {
      if (facet.normal.y() < std::cos(body_settings.max_top_slope)) continue;
      facets_.push_back(&facet);
      area_so_far_.push_back((empty() ? 0 : area_so_far_.back()) + (facet.b - facet.a).cross(facet.c - facet.a).norm());
    }
  }

  [[nodiscard]] bool empty() const { return area_so_far_.empty(); }

  /// The lowest point of a capsule that rests on the floor.
  Vec3d pick_feet(Dice& dice) const {
    const auto found = std::lower_bound(area_so_far_.begin(), area_so_far_.end(), dice.between(0, area_so_far_.back()));
    const Facet& facet = *facets_[static_cast<std::size_t>(found - area_so_far_.begin())];
    const double out = std::sqrt(dice.between(0, 1));
    const double across = dice.between(0, 1);
    return facet.a + out * (facet.b - facet.a + across * (facet.c - facet.b)) +
           upward(body_settings.radius / facet.normal.y() - body_settings.radius);
  }

 private:
  std::vector<const Facet*> facets_;
  std::vector<double> area_so_far_;
};

bool faces_obstacle(const ExactGeometry& geometry, const Vec3d& feet, const Vec3d& forward) {
  constexpr double range = 1.2;
  // A blade of no thickness, from a step's height to the highest ledge, pushed along the travel line.
  const Body blade = {1e-6, body_settings.max_height - body_settings.step_height};
  const Vec3d from = feet + upward(body_settings.step_height);
  return !geometry.passes(blade, from, from + range * forward, 0);
}

bool is_open(const ExactGeometry& geometry, const Vec3d& feet, const Vec3d& /*forward*/) {
  constexpr double range = 2;
  const Vec3d lower = feet + Vec3d(-range, body_settings.step_height, -range);
  const Vec3d upper = feet + Vec3d(range, body_settings.max_height + body_settings.hand_room, range);
  return geometry.facets_in(lower, upper).empty();
}

using Suits = bool (*)(const ExactGeometry&, const Vec3d& feet, const Vec3d& forward);

std::vector<Site> pick_sites(const support::Level& level, std::size_t count, std::uint32_t seed, Suits suits) {
  constexpr std::size_t tries_a_site = 400;
  constexpr double rounding = 0.001;
  constexpr double most_enclosure = 0.3;
  const ExactGeometry geometry(level);
  const Floors floors(geometry);
  Dice dice(seed);
  std::vector<Site> sites;
  for (std::size_t i = 0; i < count * tries_a_site && sites.size() < count && !floors.empty(); ++i) {
    const Vec3d feet = floors.pick_feet(dice);
    const double yaw = dice.between(0, 2 * ledgework::pi<double>);
    const Vec3d forward(std::sin(yaw), 0, std::cos(yaw));
    if (suits(geometry, feet, forward) && geometry.fits({body_settings.radius, body_settings.height}, feet, rounding) &&
        geometry.enclosure(feet + upward(body_settings.radius)) < most_enclosure) {
      sites.push_back({feet.cast<float>(), forward.cast<float>()});
    }
  }
  return sites;
}

}  // namespace

std::vector<Site> obstacle_sites(const support::Level& level, std::size_t count, std::uint32_t seed) {
  return pick_sites(level, count, seed, faces_obstacle);
}

std::vector<Site> open_sites(const support::Level& level, std::size_t count, std::uint32_t seed) {
  return pick_sites(level, count, seed, is_open);
}

}  // namespace testing
