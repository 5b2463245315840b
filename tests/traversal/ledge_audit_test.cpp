// Seeded random scenes, in which every reported ledge is audited and every clear climb must be found.

#include "support/clear_climb.hpp"
#include "support/dice.hpp"
#include "support/engines.hpp"
#include "support/sites.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <sstream>

namespace ledge_audit_test {

using ledgework::radians;
using ledgework::Vec3d;
using testing::Dice;
using testing::Route;
using testing::Scene;
using testing::upward;

/// Adds one thing to a scene, around a place on the floor. Braces keep the order in which the dice are thrown.
using Prop = void (*)(Scene&, Dice&, const Vec3d& place);

ledgework::Quatd any_turn(Dice& dice, double most_tilt_degrees = 0) {
  const Vec3d angles{dice.between(0, 360), dice.between(0, most_tilt_degrees), dice.between(0, 360)};
  return Eigen::AngleAxisd(radians(angles[0]), Vec3d::UnitY()) * Eigen::AngleAxisd(radians(angles[1]), Vec3d::UnitX()) *
         Eigen::AngleAxisd(radians(angles[2]), Vec3d::UnitY());
}

Vec3d any_between(Dice& dice, const Vec3d& low, const Vec3d& high) {
  return Vec3d{dice.between(low.x(), high.x()), dice.between(low.y(), high.y()), dice.between(low.z(), high.z())};
}

void stand_box(Scene& scene, const Vec3d& base, const Vec3d& size, const ledgework::Quatd& turn) {
  scene.turned_box(base + upward(size.y() / 2), size, turn);
}

/// Square to the axes and at round heights, as level designers place them.
void crates(Scene& scene, Dice& dice, const Vec3d& place) {
  for (int i = 0; i < 3; ++i) {
    const Vec3d corner = (any_between(dice, {-10, 0, -10}, {2, 0, 2}).array().round() / 10).matrix();
    const Vec3d size = (any_between(dice, {5, 3, 5}, {15, 24, 15}).array().round() / 10).matrix();
    scene.box(place + corner, place + corner + size);
  }
}

void turned_box(Scene& scene, Dice& dice, const Vec3d& place) {
  const Vec3d size = any_between(dice, {0.4, 0.3, 0.4}, {2.5, 2.5, 2.5});
  stand_box(scene, place, size, any_turn(dice));
}

void tilted_box(Scene& scene, Dice& dice, const Vec3d& place) {
  const Vec3d size = any_between(dice, {0.8, 1, 0.8}, {2.5, 3, 2.5});
  stand_box(scene, place - upward(0.5), size, any_turn(dice, 45));
}

void rubble(Scene& scene, Dice& dice, const Vec3d& place) {
  for (int i = 0; i < 7; ++i) {
    const Vec3d base = place + any_between(dice, {-0.9, -0.3, -0.9}, {0.9, 0.6, 0.9});
    const Vec3d size = any_between(dice, {0.2, 0.2, 0.2}, {1.2, 0.9, 1.2});
    stand_box(scene, base, size, any_turn(dice, 25));
  }
}

void rock(Scene& scene, Dice& dice, const Vec3d& place) {
  const Vec3d size = any_between(dice, {0.7, 0.6, 0.7}, {1.4, 2.2, 1.4});
  std::vector<Vec3d> points;
  for (int i = 0; i < 14; ++i) {
    const double yaw = radians(360.0) * i / 14;
    const Vec3d rough = any_between(dice, {0.7, 0.85, 0.7}, {1, 1, 1}).cwiseProduct(size);
    points.emplace_back(place + rough.cwiseProduct(Vec3d(std::sin(yaw), i % 2, std::cos(yaw))));
  }
  scene.hull(points);
}

void rail(Scene& scene, Dice& dice, const Vec3d& place) {
  const Vec3d size = any_between(dice, {1, 0.04, 0.03}, {3, 0.5, 0.7});
  const double height = dice.between(0.5, 2.3);
  stand_box(scene, place + upward(height - size.y()), size, any_turn(dice));
}

void posts(Scene& scene, Dice& dice, const Vec3d& place) {
  turned_box(scene, dice, place);
  for (int i = 0; i < 3; ++i) {
    const Vec3d base = place + any_between(dice, {-1.2, 0, -1.2}, {1.2, 0, 1.2});
    const Vec3d size = any_between(dice, {0.05, 1.5, 0.05}, {0.25, 4, 0.25});
    stand_box(scene, base, size, any_turn(dice));
  }
}

void overhang(Scene& scene, Dice& dice, const Vec3d& place) {
  const Vec3d size = any_between(dice, {1, 0.5, 1}, {2.2, 2.3, 2.2});
  const Vec3d slab = any_between(dice, {1, 0.05, 1}, {3.2, 0.3, 3.2});
  const Vec3d gap = any_between(dice, {-0.5, 0, -0.5}, {0.5, 2, 0.5});
  stand_box(scene, place, size, any_turn(dice));
  stand_box(scene, place + upward(size.y()) + gap, slab, any_turn(dice, 10));
}

void slope(Scene& scene, Dice& dice, const Vec3d& place) {
  const double low = dice.between(0, 1.6);
  const double high = low + 2 * std::tan(radians(dice.between(5, 55)));
  const ledgework::Quatd turn = any_turn(dice);
  std::vector<Vec3d> points;
  for (const double x : {-1.0, 1.0}) {
    for (const Vec3d& corner : {Vec3d(x, -0.1, -1), Vec3d(x, -0.1, 1), Vec3d(x, low, -1), Vec3d(x, high, 1)}) {
      points.emplace_back(place + turn * corner);
    }
  }
  scene.hull(points);
}

struct Kind {
  const char* name;
  Prop prop;
};
constexpr std::array<Kind, 9> kinds = {{{"crates", crates},
                                        {"turned boxes", turned_box},
                                        {"tilted boxes", tilted_box},
                                        {"rubble", rubble},
                                        {"rocks", rock},
                                        {"rails", rail},
                                        {"posts", posts},
                                        {"overhangs", overhang},
                                        {"slopes", slope}}};

/// What one route did in all the scenes.
struct Tally {
  int ledges = 0;
  int false_ledges = 0;
  int clear_climbs = 0;
  int missed = 0;
  std::array<int, kinds.size()> sound_by_kind = {};
  std::ostringstream false_list, missed_list;
};
using Tallies = std::array<Tally, testing::all_routes.size()>;

void judge_scene(std::size_t kind, std::uint32_t seed, Tallies& tallies) {
  constexpr int most_listed = 8;
  Dice dice(seed);
  Scene scene;
  for (const Vec3d& place : {Vec3d(-1.5, 0, -1.5), Vec3d(1.5, 0, -1), Vec3d(0, 0, 1.5)}) {
    kinds[kind].prop(scene, dice, place);
  }
  const support::Level level = scene.level();
  const testing::ExactGeometry geometry(level);
  std::size_t number = 0;
  for (const testing::Site& site : testing::obstacle_sites(level, 2 * testing::engines.size(), seed)) {
    const testing::Engine& engine = testing::engines[number++ % testing::engines.size()];
    const ledgework::LedgeQueryd query = {site.feet.cast<double>(), site.forward.cast<double>()};
    const auto clear = testing::find_clear_climb(geometry, query);
    for (const Route route : testing::all_routes) {
      Tally& tally = tallies[static_cast<std::size_t>(route)];
      const auto list = [&](std::ostream& out, std::string_view what) {
        out << "\n  " << kinds[kind].name << ", seed " << seed << ", site " << number << ", " << engine.name << ": "
            << what;
      };
      const auto [ledge, reason] = testing::find_ledge_in(scene, engine, route, query);
      const std::string_view fault = ledge ? testing::failed_claim(geometry, query, *ledge) : "";
      tally.ledges += ledge.has_value();
      tally.sound_by_kind[kind] += ledge && fault.empty();
      tally.clear_climbs += clear.has_value();
      if (!fault.empty() && ++tally.false_ledges <= most_listed) list(tally.false_list, fault);

      // Another ledge may rightly win, if it is no more than half a radius farther.
      const auto distance = [&](const Vec3d& grab) { return testing::level_part(grab - query.feet).norm(); };
      const bool outranked = clear && ledge && (ledge->grab - clear->grab).norm() > 0.1 &&
                             distance(ledge->grab) <= distance(clear->grab) + 0.15;
      const bool found = ledge && (ledge->can_climb || outranked);
      if (clear && !found && ++tally.missed <= most_listed) list(tally.missed_list, to_string(reason));
    }
  }
}

TEST_CASE("in random scenes every route reports sound ledges and finds the clear climbs") {
  constexpr std::uint32_t scenes_a_kind = 4;
  Tallies tallies;
  for (std::uint32_t i = 0; i < scenes_a_kind * kinds.size(); ++i) judge_scene(i % kinds.size(), i + 1, tallies);

  for (const Route route : testing::all_routes) {
    const Tally& tally = tallies[static_cast<std::size_t>(route)];
    INFO("route: ", std::string(to_string(route)));
    const int allowed_false = has_exact_clearance(route) ? 0 : tally.ledges / 100;
    CHECK_MESSAGE(tally.false_ledges <= allowed_false, "of ", tally.ledges, tally.false_list.str());
    CHECK(tally.clear_climbs >= 100);
    CHECK_MESSAGE(tally.missed <= tally.clear_climbs / 100, "of ", tally.clear_climbs, tally.missed_list.str());
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
      CHECK_MESSAGE(tally.sound_by_kind[kind] >= 10, "too few sound ledges on ", std::string(kinds[kind].name));
    }
  }
}

}  // namespace ledge_audit_test
