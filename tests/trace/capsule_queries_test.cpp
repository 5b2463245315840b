#include "soup.hpp"

#include <ledgework/trace/capsule_queries.hpp>

#include <doctest/doctest.h>

#include <utility>

namespace capsule_queries_test {

using namespace ledgework;
using namespace soup;

/// The least value of a convex function on [0, 1], by golden section.
double least_of(const std::invocable<double> auto& function) {
  constexpr double golden = 0.6180339887498949;
  double low = 0, high = 1, inner = golden, value = function(inner);
  for (int step = 0; step < 42; ++step) {
    const double other = high + (low - high) * golden;
    const double other_value = function(other);
    if (other_value < value) {
      high = std::exchange(inner, other);
      value = other_value;
    } else {
      low = std::exchange(high, other);
    }
  }
  return value;
}

/// How near the capsule's surface comes to the triangle during a move; negative if it overlaps.
template <std::floating_point T>
double clearance(const Triangle& triangle, const Capsule<T>& capsule, const Vec3d& motion) {
  const Vec3d axis = wide(capsule.b) - wide(capsule.a);
  const auto at = [&](double time) {
    const Vec3d a = wide(capsule.a) + motion * time;
    return least_of([&](double share) { return distance_to(triangle, a + axis * share); });
  };
  return (motion == Vec3d::Zero() ? at(0) : least_of(at)) - capsule.radius;
}

/// One in ten is a ball.
template <std::floating_point T>
Capsule<T> any_capsule(testing::Dice& dice, Placing place, double reach) {
  const Vec3d a = any_point(dice, reach);
  const Vec3d axis = any_direction(dice) * std::max(dice.between(-0.15, 1.35), 0.0);
  return {place.point<T>(a), place.point<T>(a + axis), T(dice.between(0.01, 0.5) * place.unit)};
}

TEST_CASE_TEMPLATE("an overlap begins exactly where the capsule reaches the triangle", T, float, double) {
  testing::Dice dice(6);
  for (const Placing place : places) {
    const double tolerance = place.tolerance<T>();
    for (int i = 0; i < 600; ++i) {
      Scene<T> scene(place);
      scene.add(any_triangle(dice, 0.4));
      Capsule<T> capsule = any_capsule<T>(dice, place, 0.4);
      const double distance = clearance(scene.triangles[0], capsule, Vec3d::Zero()) + capsule.radius;

      capsule.radius = T(distance + tolerance);
      REQUIRE(overlaps(scene.batch, capsule));
      capsule.radius = T(distance - tolerance);
      if (capsule.radius > 0) REQUIRE_FALSE(overlaps(scene.batch, capsule));
    }
  }
}

TEST_CASE_TEMPLATE("a sweep stops at the first touch and never passes through", T, float, double) {
  testing::Dice dice(7);
  for (const Placing place : places) {
    const double tolerance = place.tolerance<T>();
    int touches = 0;
    for (int i = 0; i < 250; ++i) {
      Scene<T> scene(place);
      scene.add(any_triangle(dice, 0.2));
      const Vec3<T> direction = any_direction(dice).cast<T>();
      Capsule<T> capsule = any_capsule<T>(dice, place, 0.3);
      for (Vec3<T>* end : {&capsule.a, &capsule.b}) *end -= direction * T(place.unit);
      const T length = T(dice.between(0, 3) * place.unit);

      const std::optional<T> stop = sweep(scene.batch, capsule, direction, length);

      const double least = clearance(scene.triangles[0], capsule, wide(direction) * stop.value_or(length));
      if (stop != T(0)) REQUIRE(least > -tolerance);
      if (stop) REQUIRE(least < tolerance);
      touches += stop > T(0) ? 1 : 0;
      if (std::abs(clearance(scene.triangles[0], capsule, wide(direction) * length)) < tolerance) continue;
      REQUIRE(sweep_overlaps(scene.batch, capsule, direction * length) == stop.has_value());
    }
    CHECK(touches > 50);
  }
}

TEST_CASE_TEMPLATE("a batch gives the nearest of its triangles' own answers", T, float, double) {
  testing::Dice dice(8);
  const Scene<T> scene({}, dice, 40);
  std::vector<Scene<T>> singles(scene.triangles.size());
  for (std::size_t i = 0; i < singles.size(); ++i) singles[i].add(scene.triangles[i]);
  for (int i = 0; i < 300; ++i) {
    const Capsule<T> capsule = any_capsule<T>(dice, {}, 2);
    const Vec3<T> direction = any_direction(dice).cast<T>();
    T nearest = 9;
    for (const Scene<T>& one : singles)
      nearest = std::min(nearest, sweep(one.batch, capsule, direction, 2).value_or(9));

    REQUIRE(sweep(scene.batch, capsule, direction, 2).value_or(9) == doctest::Approx(nearest));
    REQUIRE(sweep_overlaps(scene.batch, capsule, direction * 2) == (nearest < 9));
    REQUIRE(overlaps(scene.batch, capsule) == (nearest == 0));
  }
}

TEST_CASE_TEMPLATE("a body slides along a tiled floor and wall a millimetre away, and stops at a pane", T, float,
                   double) {
  Scene<T> scene;
  scene.add_sheet({-3, 0, -3}, {6, 0, 0}, {0, 0, 6}, 12);
  scene.add_sheet({0.3, 0, -3}, {0, 3, 0}, {0, 0, 6}, 12);
  scene.add_sheet({-3, 0, 2}, {6, 0, 0}, {0, 3, 0}, 12);
  const Capsule<T> body = {{0, T(0.3), 0}, {0, T(1.5), 0}, T(0.299)};

  CHECK_FALSE(sweep_overlaps(scene.batch, body, {0, 0, T(1.7)}));
  CHECK_FALSE(sweep_overlaps(scene.batch, body, {0, 1, 0}));
  CHECK_FALSE(sweep_overlaps(scene.batch, body, {0, 0, 0}));
  CHECK(sweep_overlaps(scene.batch, body, {0, T(-0.002), 0}));
  CHECK(sweep(scene.batch, body, {0, 0, 1}, infinite<T>).value() == doctest::Approx(1.701));
  CHECK(sweep(scene.batch, {{0, 1, 0}, {0, 1, 0}, 0}, {0, 0, 1}, 5).value() == doctest::Approx(2));
}

TEST_CASE_TEMPLATE("a capsule query with bad numbers counts as blocked", T, float, double) {
  const Scene<T> empty;
  const Capsule<T> body = {{0, 0, 0}, {0, 1, 0}, 1};
  const T bad = not_a_number<T>;
  CHECK_FALSE(overlaps(empty.batch, body));
  CHECK(overlaps(empty.batch, {body.a, {0, bad, 0}, 1}));
  CHECK(overlaps(empty.batch, {body.a, body.b, -1}));
  CHECK(sweep(empty.batch, body, {bad, 0, 0}, 1) == T(0));
  CHECK(sweep(empty.batch, body, {1, 0, 0}, bad) == T(0));
  CHECK(sweep_overlaps(empty.batch, body, {infinite<T>, 0, 0}));
}

}  // namespace capsule_queries_test
