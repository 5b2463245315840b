#include "soup.hpp"

#include <ledgework/trace/carpet.hpp>

#include <doctest/doctest.h>

namespace carpet_test {

using namespace ledgework;
using namespace soup;

template <std::floating_point T>
using Hits = std::vector<std::optional<RayHit<T>>>;

/// Not rounded to the world's grid, as `Carpet::ray` has to be.
template <std::floating_point T>
Rayd exact_ray(const Carpet<T>& carpet, int index) {
  return {wide(carpet.origin) + wide(carpet.column_step) * (index % carpet.columns) +
              wide(carpet.row_step) * (index / carpet.columns),
          wide(carpet.direction), carpet.length};
}

/// Checks both forms against the reference, and returns how many rays hit.
template <std::floating_point T>
int checked_hits(const Scene<T>& scene, const Carpet<T>& carpet) {
  Hits<T> hits(carpet.size(), RayHit<T>{});
  std::vector<T> distances(carpet.size());
  cast_carpet(scene.batch, carpet, hits);
  cast_carpet(scene.batch, carpet, distances);
  int count = 0;
  for (std::size_t i = 0; i < hits.size(); ++i) {
    REQUIRE(is_right(scene, exact_ray(carpet, static_cast<int>(i)), hits[i]));
    REQUIRE(distances[i] == doctest::Approx(hits[i] ? hits[i]->distance : std::numeric_limits<T>::max()));
    count += hits[i] ? 1 : 0;
  }
  return count;
}

TEST_CASE_TEMPLATE("carpets of any shape and skew agree with brute force", T, float, double) {
  constexpr std::array<std::array<int, 2>, 9> shapes = {
      {{8, 32}, {1, 1}, {1, 20}, {7, 1}, {3, 5}, {2, 2}, {37, 19}, {1, 300}, {270, 1}}};
  testing::Dice dice(4);
  for (const Placing place : places) {
    const Scene<T> scene(place, dice, 100);
    int hits = 0;
    for (const auto [columns, rows] : shapes) {
      const auto step = [&](int count) {
        return Vec3<T>(Vec3d(any_direction(dice) * (count > 1 ? 2 * place.unit / count : 0)).cast<T>());
      };
      for (int round = 0; round < (columns * rows > 100 ? 1 : 20); ++round) {
        const Ray<T> ray = any_ray<T>(dice, place);
        hits +=
            checked_hits<T>(scene, {ray.origin, ray.direction, step(columns), step(rows), ray.length, columns, rows});
      }
    }
    CHECK(hits > 30);
  }
}

TEST_CASE_TEMPLATE("rows and columns that lie exactly on shared edges all hit", T, float, double) {
  for (const Placing place : places) {
    for (int degrees = 0; degrees < 360; degrees += 15) {
      const Vec3d forward(std::sin(radians(1.0 * degrees)), 0, std::cos(radians(1.0 * degrees)));
      const Vec3d right = Vec3d::UnitY().cross(forward);
      Scene<T> scene(place);
      scene.add_sheet(forward - right * 0.24 - Vec3d(0, 0.16, 0), right * 2.88, {0, 3.84, 0}, 24);
      const Carpet<T> carpet = {place.point<T>(Vec3d::Zero()),
                                forward.cast<T>(),
                                (right * 0.12 * place.unit).cast<T>(),
                                {0, T(0.08 * place.unit), 0},
                                T(1.3 * place.unit),
                                8,
                                32};
      std::array<T, 256> distances{};
      cast_carpet(scene.batch, carpet, distances);
      const auto [least, most] = std::minmax_element(distances.begin(), distances.end());
      REQUIRE(*least > 0.998 * place.unit);
      REQUIRE(*most < 1.002 * place.unit);
    }
  }
}

TEST_CASE_TEMPLATE("a row that lies in a floor does not hit beside it", T, float, double) {
  testing::Dice dice(5);
  for (int round = 0; round < 200; ++round) {
    const Vec3d up = any_direction(dice);
    const Vec3d forward = up.unitOrthogonal();
    const Vec3d right = up.cross(forward);
    Scene<T> scene;
    scene.add_sheet(forward * 0.5 + right * 0.45, right * 3, forward * 2, 1);
    const int hits = checked_hits<T>(
        scene, {Vec3d(-up * 0.2).cast<T>(), forward.cast<T>(), (right * 0.1).cast<T>(), (up * 0.1).cast<T>(), 3, 8, 4});
    CHECK(hits <= 3);
  }
}

TEST_CASE_TEMPLATE("a carpet with bad numbers or no rays hits nothing", T, float, double) {
  Scene<T> scene;
  scene.add_sheet({-2, -2, 1}, {4, 0, 0}, {0, 4, 0}, 1);
  const Carpet<T> sound = {{0, 0, 0}, {0, 0, 1}, {T(0.1), 0, 0}, {0, T(0.1), 0}, infinite<T>, 3, 3};
  const auto hit_count = [&](const Carpet<T>& carpet) {
    Hits<T> hits(9);
    cast_carpet(scene.batch, carpet, hits);
    return std::count_if(hits.begin(), hits.end(), [](const auto& hit) { return hit.has_value(); });
  };
  CHECK(hit_count(sound) == 9);
  for (auto field : {&Carpet<T>::origin, &Carpet<T>::direction, &Carpet<T>::column_step, &Carpet<T>::row_step}) {
    Carpet<T> carpet = sound;
    (carpet.*field).x() = not_a_number<T>;
    CHECK(hit_count(carpet) == 0);
  }
  CHECK(hit_count({.length = not_a_number<T>}) == 0);
  CHECK(hit_count({.length = 2, .columns = -3, .rows = -3}) == 0);
  CHECK(hit_count({.length = 2, .columns = 3, .rows = 3}) == 9);
}

TEST_CASE("a carpet's bounds are those of its rays") {
  const Carpetf carpet = {{1, 2, 3}, {0, 0, -1}, {-1, 0, 0}, {0, 0.5F, 0.25F}, 2, 3, 5};
  CHECK(carpet.bounds().lower == Vec3f(-1, 2, 1));
  CHECK(carpet.bounds().upper == Vec3f(1, 4, 4));
}

/// Hits at a distance that tells where the ray began.
struct EchoHost {
  int single_calls = 0;

  static std::optional<RayHitf> echo(const Rayf& ray) {
    if (ray.origin.x() == 3) return std::nullopt;
    return RayHitf{ray.origin.x() + 20 * ray.origin.y()};
  }
  std::optional<RayHitf> operator()(const Rayf& ray) {
    ++single_calls;
    return echo(ray);
  }
  static void cast_many(std::span<const Rayf> rays, std::span<std::optional<RayHitf>> hits) {
    std::transform(rays.begin(), rays.end(), hits.begin(), echo);
  }
};

TEST_CASE("a host answers a carpet row after row, through cast_many if it has one") {
  const Carpetf carpet = {{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {0, 1, 0}, 1000, 20, 30};
  Hits<float> together(600), singly(600);
  std::vector<float> distances(600);
  EchoHost host;

  cast_carpet(host, carpet, together);
  cast_carpet(host, carpet, distances);
  cast_carpet([](const Rayf& ray) { return EchoHost::echo(ray); }, carpet, singly);

  CHECK(host.single_calls == 0);
  for (std::size_t i = 0; i < 600; ++i) {
    const RayHitf miss = {std::numeric_limits<float>::max()};
    const float expected = i % 20 == 3 ? miss.distance : static_cast<float>(i);
    REQUIRE(together[i].value_or(miss).distance == expected);
    REQUIRE(singly[i].value_or(miss).distance == expected);
    REQUIRE(distances[i] == expected);
  }
}

}  // namespace carpet_test
