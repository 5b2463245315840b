// Faults that other ledge detectors have had. Each case holds through every route of every kind of engine, and every
// ledge that it yields passes the audit. The feet are at the origin, facing +Z, unless a case says otherwise.

#include "support/engines.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <map>
#include <string>

namespace ledge_cases_test {

using ledgework::Ledged;
using ledgework::LedgeQueryd;
using ledgework::LedgeResultd;
using ledgework::radians;
using ledgework::Vec3d;
using testing::Route;
using testing::Scene;

constexpr double tolerance = 0.02;

struct Expected {
  /// As `moves_of` words it.
  std::string moves;
  std::optional<Vec3d> grab = {};
  /// Anything else that must hold of the result.
  std::function<bool(const LedgeResultd&)> also = {};
};
const Expected nothing = {"nothing"};

std::string moves_of(const LedgeResultd& result) {
  if (!result.ledge) return "nothing";
  std::string moves;
  if (result.ledge->can_climb) moves += result.ledge->crouched ? ", crouched climb" : ", climb";
  if (result.ledge->can_hang) moves += ", hang";
  if (result.ledge->can_vault) moves += ", vault";
  return moves.empty() ? "a ledge with no move" : moves.substr(2);
}

std::string fault_of(const LedgeResultd& result, const Expected& expected) {
  if (result.ledge.has_value() != (result.reason == ledgework::LedgeRefusal::none)) return "the reason contradicts it";
  if (moves_of(result) != expected.moves) {
    return "got " + moves_of(result) + " (" + to_string(result.reason) + "), not " + expected.moves;
  }
  if (expected.grab && (result.ledge->grab - *expected.grab).norm() > tolerance) return "grab is in the wrong place";
  if (expected.also && !expected.also(result)) return "the case's own condition fails";
  return {};
}

/// Fails once for each kind of fault, saying where it was met.
void expect(const Scene& scene, const Expected& expected, const LedgeQueryd& query = {},
            std::span<const testing::Engine> engines = testing::engines) {
  const testing::ExactGeometry geometry(scene.level());
  std::map<std::string, std::map<Route, std::vector<std::string>>> faults;
  for (const testing::Engine& engine : engines) {
    for (const Route route : testing::all_routes) {
      const LedgeResultd result = testing::find_ledge_in(scene, engine, route, query);
      std::string fault = fault_of(result, expected);
      if (fault.empty() && result.ledge) fault = testing::failed_claim(geometry, query, *result.ledge);
      if (!fault.empty()) faults[fault][route].emplace_back(engine.name);
    }
  }
  std::string summary;
  for (const auto& [fault, routes] : faults) {
    summary += "\n" + fault + ":";
    for (const auto& [route, names] : routes) {
      summary += std::string("\n  ") + to_string(route) + ", " + std::to_string(names.size()) + " of " +
                 std::to_string(engines.size()) + " engines, first \"" + names.front() + "\"";
    }
  }
  CHECK_MESSAGE(faults.empty(), summary);
}

Scene wall(double height) { return Scene().box({-2, 0, 0.6}, {2, height, 3}); }
Scene rail() { return Scene().box({-2, 0, 0.6}, {2, 1, 0.65}); }
Vec3d edge_at(double height) { return {0, height, 0.6}; }

/// A wall 1 m thick with a window 1.2 m wide.
Scene windowed_wall(double height, double sill, double lintel) {
  return Scene()
      .box({-2, 0, 0.6}, {-0.6, height, 1.6})
      .box({0.6, 0, 0.6}, {2, height, 1.6})
      .box({-0.6, 0, 0.6}, {0.6, sill, 1.6})
      .box({-0.6, lintel, 0.6}, {0.6, height, 1.6});
}

TEST_CASE("L1: a wall's height decides between a step, a climb, a hang and too high") {
  expect(wall(0.35), nothing);
  expect(wall(0.45), {"climb", edge_at(0.45)});
  expect(wall(1.0), {"climb", edge_at(1.0)});
  expect(wall(2.2), {"climb, hang", edge_at(2.2)});
  expect(wall(2.4), nothing);
}

TEST_CASE("L2: a ceiling over the top leaves a crouch, then only a hang, then nothing") {
  const auto under_slab = [](double underside) { return wall(2.2).box({-4, underside, -4}, {4, underside + 0.2, 4}); };
  expect(under_slab(3.5), {"crouched climb, hang", edge_at(2.2)});
  expect(under_slab(2.5), {"hang", edge_at(2.2)});
  expect(under_slab(2.25), nothing);
}

TEST_CASE("L3: a slab over the head shuts the way up") { expect(wall(2.2).box({-2, 1.9, -2}, {2, 2, 0.6}), nothing); }

TEST_CASE("L4: a rail is vaulted") {
  expect(rail(), {"vault", edge_at(1), [](const LedgeResultd& result) { return result.ledge->landing.z() >= 0.94; }});
}

TEST_CASE("L5: a thin pane behind or before a rail stops the vault") {
  expect(rail().box({-2, 0, 0.70}, {2, 3, 0.71}), nothing);
  expect(rail().box({-2, 0, 0.45}, {2, 3, 0.46}), nothing);
}

TEST_CASE("L6: with exact clearance, no climb touches a thin post on the top") {
  const Scene scene = wall(1).box({0.055, 1, 0.935}, {0.085, 3, 0.965});
  const testing::ExactGeometry geometry(scene.level());
  for (const Route route : testing::all_routes) {
    if (!has_exact_clearance(route)) continue;
    for (const testing::Engine& engine : testing::engines) {
      const LedgeResultd result = testing::find_ledge_in(scene, engine, route, {});
      const std::string fault(result.ledge ? testing::failed_claim(geometry, {}, *result.ledge) : "");
      CHECK_MESSAGE(fault.empty(), (fault + ": " + to_string(route) + ", " + engine.name));
    }
  }
}

TEST_CASE("L7: a corner gives a climb along one of its faces") {
  const double diagonal = std::sqrt(2.0);
  const ledgework::Quatd turn(Eigen::AngleAxisd(radians(45.0), Vec3d::UnitY()));
  const auto along_one_face = [&](const LedgeResultd& result) {
    const Ledged& ledge = *result.ledge;
    const Vec3d inward = Vec3d(ledge.forward.x() > 0 ? 1 : -1, 0, 1) / diagonal;
    return (ledge.forward - inward).norm() < tolerance &&
           std::abs(inward.dot(ledge.start - edge_at(1.5))) < tolerance &&
           std::abs(inward.dot(ledge.end - edge_at(1.5))) < tolerance;
  };
  expect(Scene().turned_box({0, 0.75, 0.6 + diagonal}, {2, 1.5, 2}, turn), {"climb", {}, along_one_face});
}

TEST_CASE("L8: a sloping top is climbed only if it is walkable") {
  const auto sloped = [](double degrees) {
    return Scene().prism({{0.6, 0}, {0.6, 1.2}, {3, 1.2 + 2.4 * std::tan(radians(degrees))}, {3, 0}});
  };
  expect(sloped(30), {"climb", edge_at(1.2)});
  expect(sloped(50), nothing);
}

TEST_CASE("L9: stairs and ramps have no ledge") {
  Scene stairs;
  for (int step = 0; step < 14; ++step) stairs.box({-2, 0.18 * step, 0.4 + 0.28 * step}, {2, 0.18 * (step + 1), 5});
  expect(stairs, nothing);
  expect(Scene().prism({{0.4, 0}, {5, 4.6 * std::tan(radians(35.0))}, {5, 0}}), nothing);
}

TEST_CASE("L10: a low wall met in the air is never a hang") {
  expect(wall(0.9), {"climb", edge_at(0.9)}, {.feet = {0, 0.3, 0}});
}

TEST_CASE("L11: no height of a floating plank falls between the rows of rays") {
  for (std::size_t centimetres = 60; centimetres <= 220; ++centimetres) {
    CAPTURE(centimetres);
    const double height = static_cast<double>(centimetres) / 100;
    // Every height meets the plain engine, and the others in turn.
    const std::array engines = {testing::engines[0], testing::engines[1 + centimetres % (testing::engines.size() - 1)]};
    expect(Scene().box({-2, height - 0.04, 0.6}, {2, height, 1.6}),
           {centimetres >= 190 ? "climb, hang" : "climb", edge_at(height)}, {}, engines);
  }
}

TEST_CASE("L12: a seam leaves one ledge") {
  const auto spans_seam = [](const LedgeResultd& result) {
    return result.ledge->start.x() <= -0.1 && result.ledge->end.x() >= 0.1;
  };
  expect(Scene().box({-2, 0, 0.6}, {-0.005, 2.2, 3}).box({0.005, 0, 0.6}, {2, 2.2, 3}),
         {"climb, hang", edge_at(2.2), spans_seam});
}

TEST_CASE("L13: a box buried in a wall has no ledge") {
  expect(wall(4).box({-0.5, 0, 0.6}, {0.5, 1, 1.6}), nothing);
  expect(wall(4).box({-0.5, 0, 0.65}, {0.5, 1, 1.65}), nothing);
}

TEST_CASE("L14: a surface that is marked not climbable is refused for that reason") {
  const auto says_so = [](const LedgeResultd& result) {
    return result.reason == ledgework::LedgeRefusal::not_climbable;
  };
  expect(Scene().box({-2, 0, 0.6}, {2, 1.5, 3}, {.climbable = false}), {"nothing", {}, says_so});
}

TEST_CASE("L15: a tall wall gives its sill from the ground and its roof from the air") {
  const Scene scene = windowed_wall(4, 1, 2.4);
  expect(scene, {"crouched climb", edge_at(1)});
  expect(scene, {"climb, hang", edge_at(4)}, {.feet = {0, 1.8, 0}, .look = {0, 1, 1}});
  expect(scene, {"climb, hang", edge_at(4)}, {.feet = {0, 1.8, 0}, .look = {0, 1, 0}});
}

TEST_CASE("L16: a glancing approach is taken up to max_approach, and squared to the edge") {
  const auto approach = [](double degrees) {
    return LedgeQueryd{.feet = {0, 0, 0.25}, .forward = {std::sin(radians(degrees)), 0, std::cos(radians(degrees))}};
  };
  const auto is_square = [](const LedgeResultd& result) {
    return (result.ledge->forward - Vec3d::UnitZ()).norm() < tolerance;
  };
  for (const double side : {-1.0, 1.0}) {
    const Vec3d grab(side * 0.35 * std::tan(radians(55.0)), 1.5, 0.6);
    expect(wall(1.5), {"climb", grab, is_square}, approach(side * 55));
    expect(wall(1.5), nothing, approach(side * 65));
  }
}

TEST_CASE("L17: bevelled and rounded lips are climbed") {
  expect(Scene().prism({{0.6, 0}, {0.6, 1.45}, {0.65, 1.5}, {3, 1.5}, {3, 0}}), {"climb"});
  for (const int facets : {3, 8}) {
    CAPTURE(facets);
    std::vector<std::array<double, 2>> outline = {{3, 1.5}, {3, 0}, {0.6, 0}};
    for (int i = 0; i <= facets; ++i) {
      const double angle = radians(90.0) * i / facets;
      outline.push_back({0.7 - 0.1 * std::cos(angle), 1.4 + 0.1 * std::sin(angle)});
    }
    expect(Scene().prism(outline), {"climb"});
  }
}

TEST_CASE("L18: the view picks between a sill and the top over it") {
  const Scene scene = windowed_wall(2.2, 0.6, 1.9);
  expect(scene, {"crouched climb", edge_at(0.6)}, {.look = {0, -1, 1}});
  expect(scene, {"climb, hang", edge_at(2.2)}, {.look = {0, 1, 1}});
}

}  // namespace ledge_cases_test
