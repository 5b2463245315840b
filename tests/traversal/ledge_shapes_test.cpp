// Shapes and bodies beyond the usual wall. Each answer holds through every route and passes the audit.
// The feet are at the origin, facing +Z.

#include "support/engines.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <string>

namespace ledge_shapes_test {

using ledgework::LedgeQueryd;
using ledgework::LedgeSettingsd;
using ledgework::Vec3d;
using testing::Scene;

/// `moves` has a letter for each one offered: climb, hang and vault.
void expect(const Scene& scene, const std::string& moves, const Vec3d& grab, const LedgeQueryd& query = {},
            const LedgeSettingsd& settings = {}) {
  const support::Level level = scene.level();
  const testing::ExactGeometry geometry(level);
  testing::World<double> world;
  world.cast = [&](const ledgework::Rayd& ray) { return scene.cast(ray, testing::FromInside::exit_face); };
  world.batch.reset(ledgework::ledge_bounds(query, settings));
  for (const testing::Solid& solid : scene.solids()) {
    for (const auto& [a, b, c] : solid.triangles) world.batch.add(a, b, c);
  }
  for (const testing::Route route : testing::all_routes) {
    const ledgework::LedgeResultd result = testing::find_ledge_by(route, world, query, settings);
    INFO(std::string(to_string(route)), ": ", std::string(to_string(result.reason)));
    REQUIRE(result.ledge);
    const ledgework::Ledged ledge = result.ledge.value();
    CHECK(std::string(ledge.can_climb ? "c" : "") + (ledge.can_hang ? "h" : "") + (ledge.can_vault ? "v" : "") ==
          moves);
    CHECK((ledge.grab - grab).norm() < 0.02);
    CHECK(std::string(testing::failed_claim(geometry, query, ledge, settings)) == "");
  }
}

Scene wall(double height, double ahead = 0.6) { return Scene().box({-2, 0, ahead}, {2, height, 3}); }

/// Points on a circle about the origin.
std::vector<std::array<double, 2>> circle(double radius, int count) {
  std::vector<std::array<double, 2>> points;
  for (int i = 0; i < count; ++i) {
    const double angle = 2 * ledgework::pi<double> * i / count;
    points.push_back({radius * std::sin(angle), radius * std::cos(angle)});
  }
  return points;
}

TEST_CASE("a body that heads into an inner corner goes over beside the other wall") {
  for (const double height : {1.5, 4.0}) {
    expect(wall(1.5).box({0.6, 0, -2}, {2, height, 3}), "c", {0.5, 1.5, 0.6}, {.forward = {0.5, 0, 0.6}});
  }
}

TEST_CASE("a body lines up with a window that has 2 cm to spare") {
  const Scene scene =
      wall(1).box({-2, 1, 0.6}, {-0.21, 4, 3}).box({0.41, 1, 0.6}, {2, 4, 3}).box({-2, 2.22, 0.6}, {2, 4, 3});
  expect(scene, "c", {0, 1, 0.6});
}

TEST_CASE("a body pressed into the wall by its whole skin still climbs") {
  expect(wall(2.2, 0.29), "ch", {0, 2.2, 0.29});
}

TEST_CASE("a body with no skin may touch the ground and the wall") {
  expect(wall(2.2), "ch", {0, 2.2, 0.6}, {}, {.skin = 0});
  expect(Scene().box({-2, 0, 0.6}, {2, 1, 0.65}), "v", {0, 1, 0.6}, {}, {.skin = 0});
}

TEST_CASE("an edge of min_width is found wherever it lies across the body") {
  expect(Scene().box({0.05, 0, 0.7}, {0.37, 1, 3}), "c", {0.05, 1, 0.7}, {}, {.radius = 0.5});
  expect(Scene().box({0.08, 0, 0.6}, {0.2, 1, 3}), "c", {0.08, 1, 0.6}, {}, {.min_width = 0.1});
}

TEST_CASE("a hanging body leans on a moulding at any height") {
  for (const double height : {0.5, 1.0, 1.7}) {
    expect(wall(2.2).box({-2, height, 0.52}, {2, height + 0.05, 0.6}), "ch", {0, 2.2, 0.6});
  }
}

TEST_CASE("reach is measured to the grab") { expect(Scene().box({0.1, 0, 0.98}, {2, 1, 3}), "c", {0.1, 1, 0.98}); }

TEST_CASE("a seam between boards or courses is no edge") {
  expect(Scene().box({-2, 0, 0.6}, {2, 1, 0.7}).box({-2, 0, 0.719}, {2, 1, 3}), "c", {0, 1, 0.6});
  Scene courses;
  for (int i = 0; i < 19; ++i) courses.box({-2, 2.1 - 0.11 * i, 0.6}, {2, 2.2 - 0.11 * i, 2});
  expect(courses, "ch", {0, 2.2, 0.6});
}

TEST_CASE("a round pillar's rim is an edge") {
  std::vector<Vec3d> points;
  for (const auto& [x, z] : circle(0.5, 24)) points.insert(points.end(), {{x, 0, 1.1 + z}, {x, 1.5, 1.1 + z}});
  expect(Scene().hull(points), "c", {0, 1.5, 0.6});
  for (Vec3d& point : points) point = {point.x() + 0.2, point.y() > 0 ? 2.2 : 0, point.z()};
  expect(Scene().hull(points), "ch", {0, 2.2, 0.64});
}

TEST_CASE("a round handrail 4 cm thick is found at every distance") {
  for (const double ahead : {0.62, 0.63, 0.64, 0.65}) {
    auto outline = circle(0.02, 16);
    for (auto& point : outline) point = {ahead + point[0], 1 + point[1]};
    expect(Scene().prism(outline), "v", {0, 1.015, ahead - 0.012});
  }
}

TEST_CASE("a pane 5 mm thick has a top") { expect(Scene().box({-2, 0, 0.3}, {2, 1, 0.305}), "v", {0, 1, 0.3}); }

}  // namespace ledge_shapes_test
