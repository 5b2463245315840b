#include "soup.hpp"

#include <ledgework/trace/triangle_batch.hpp>

#include <doctest/doctest.h>

namespace triangle_batch_test {

using namespace ledgework;
using namespace soup;

TEST_CASE_TEMPLATE("a ray finds the nearest of many triangles, wherever the scene lies", T, float, double) {
  testing::Dice dice(1);
  for (const Placing place : places) {
    const Scene<T> scene(place, dice, 300);
    int hits = 0;
    for (int i = 0; i < 300; ++i) {
      const Ray<T> ray = any_ray<T>(dice, place);
      const auto hit = cast_ray(scene.batch, ray);
      REQUIRE(is_right(scene, wide(ray), hit));
      hits += hit ? 1 : 0;
    }
    CHECK(hits > 30);
  }
}

TEST_CASE_TEMPLATE("no ray slips through a shared edge or corner", T, float, double) {
  testing::Dice dice(2);
  for (const Placing place : places) {
    for (int sheet = 0; sheet < 20; ++sheet) {
      const Vec3d normal = any_direction(dice);
      const Vec3d across = normal.unitOrthogonal();
      const Vec3d up = normal.cross(across);
      Scene<T> scene(place);
      scene.add_sheet(-(across + up) * 2, across * 4, up * 4, 5);
      for (int i = 0; i < 200; ++i) {
        // The cell in the middle.
        const Triangle& triangle = scene.triangles[24 + static_cast<std::size_t>(i) % 2];
        const double share = i % 5 == 0 ? 0 : dice.between(0, 1);
        const auto corner = static_cast<std::size_t>(i) % 3;
        const Vec3d target = triangle[corner] + (triangle[(corner + 1) % 3] - triangle[corner]) * share;
        const Vec3d slant = i % 4 == 0 ? Vec3d::Zero() : any_point(dice, 0.55);
        const Vec3<T> origin = Vec3d(target + (normal + slant) * place.unit).cast<T>();
        REQUIRE(cast_ray(scene.batch,
                         {origin, (target - wide(origin)).normalized().template cast<T>(), T(3 * place.unit)}));
      }
    }
  }
}

TEST_CASE_TEMPLATE("a ray at the height of a box's top hits its front, and one down its front hits the top", T, float,
                   double) {
  Scene<T> scene;
  scene.add_sheet({-2, 0, 0.6}, {4, 0, 0}, {0, 1, 0}, 1);
  scene.add_sheet({-2, 1, 0.6}, {4, 0, 0}, {0, 0, 2}, 1);

  const auto level = cast_ray(scene.batch, {{0, 1, 0}, {0, 0, 1}, 2});
  const auto down = cast_ray(scene.batch, {{0, 2, T(0.6)}, {0, -1, 0}, 2});

  REQUIRE((level && down));
  CHECK(level->distance == T(0.6));
  CHECK(level->normal == Vec3<T>(0, 0, -1));
  CHECK(down->distance == 1);
  CHECK(down->normal == Vec3<T>(0, 1, 0));
}

TEST_CASE_TEMPLATE("a floor of any size is hit where it is", T, float, double) {
  for (const T size : {T(1e2), T(1e4), T(1e7), T(1e30)}) {
    TriangleBatch<T> batch;
    batch.reset(Placing{1, 50}.cube<T>(3));
    batch.add({-size, 1, -size}, {size, 1, -size}, {size, 1, size});
    batch.add({-size, 1, -size}, {-size, 1, size}, {size, 1, size});
    const auto hit = cast_ray(batch, {{50, 2, -50}, {T(0.8), T(-0.6), 0}, 2});
    REQUIRE(hit);
    CHECK(hit->distance == doctest::Approx(1 / 0.6).epsilon(1e-5));
    CHECK_FALSE(cast_ray(batch, {{50, T(1.001), -50}, {1, 0, 0}, 2}));
  }
}

TEST_CASE_TEMPLATE("triangles outside the region or not finite are ignored", T, float, double) {
  TriangleBatch<T> batch;
  batch.add({0, 0, 0}, {1, 0, 0}, {0, 1, 0});
  CHECK(batch.size() == 0);

  batch.reset(Placing{}.cube<T>(1));
  batch.add({2, 0, 0}, {3, 0, 0}, {2, 1, 0});
  for (const T bad : {not_a_number<T>, infinite<T>, -infinite<T>}) {
    for (int part = 0; part < 9; ++part) {
      std::array<Vec3<T>, 3> corners = {Vec3<T>(0, 0, 0), Vec3<T>(1, 0, 0), Vec3<T>(0, 1, 0)};
      corners[static_cast<std::size_t>(part / 3)][part % 3] = bad;
      batch.add(corners[0], corners[1], corners[2]);
    }
  }
  CHECK(batch.size() == 0);

  batch.add({1, 0, 0}, {3, 0, 0}, {2, 1, 0});
  CHECK(batch.size() == 1);
}

TEST_CASE_TEMPLATE("a batch covers what lies in its region", T, float, double) {
  const Bounds<T> small = Placing{}.cube<T>(1);
  TriangleBatch<T> batch;
  CHECK_FALSE(batch.covers(small));
  batch.reset(small);
  CHECK(batch.region().upper == small.upper);
  CHECK(batch.covers(small));
  CHECK_FALSE(batch.covers(small.grown(T(0.01))));
  batch.reset({small.lower, {1, not_a_number<T>, 1}});
  CHECK_FALSE(batch.covers(small.grown(T(-0.5))));

#ifdef __FAST_MATH__
  batch.reset(small.grown(std::numeric_limits<T>::max()));
#else
  batch.reset(small.grown(infinite<T>));
#endif
  batch.add({-1, -1, 1}, {1, -1, 1}, {0, 1, 1});
  CHECK(batch.covers(small));
  CHECK(cast_ray(batch, {{0, 0, 0}, {0, 0, 1}, infinite<T>}).value().distance == 1);
}

TEST_CASE_TEMPLATE("a ray with no direction or with bad numbers hits nothing", T, float, double) {
  Scene<T> scene;
  scene.add_sheet({-1, -1, 0}, {2, 0, 0}, {0, 2, 0}, 1);
  CHECK(cast_ray(scene.batch, {{0, 0, 0}, {0, 0, 1}, 0}));
  CHECK_FALSE(cast_ray(scene.batch, {{0, 0, 0}, {0, 0, 0}, 1}));
  CHECK_FALSE(cast_ray(scene.batch, {{0, 0, 0}, {0, 0, 1}, -1}));
  CHECK_FALSE(cast_ray(scene.batch, {{0, 0, 0}, {0, 0, 1}, not_a_number<T>}));
  CHECK_FALSE(cast_ray(scene.batch, {{not_a_number<T>, 0, 0}, {0, 0, 1}, 1}));
  CHECK_FALSE(cast_ray(scene.batch, {{0, 0, 0}, {0, 0, infinite<T>}, 1}));
}

TEST_CASE_TEMPLATE("a moving body is replaced without disturbing the rest", T, float, double) {
  testing::Dice dice(3);
  Scene<T> scene({}, dice, 100);
  for (int frame = 0; frame < 300; ++frame) {
    const auto body = static_cast<std::size_t>(dice.between(0, 100));
    scene.batch.remove_body(body);
    REQUIRE(scene.batch.size() == 99);

    const Triangle moved = any_triangle(dice, 2);
    const Vec3<T> a = moved[0].cast<T>(), b = moved[1].cast<T>(), c = moved[2].cast<T>();
    scene.triangles[body] = {wide(a), wide(b), wide(c)};
    scene.batch.add(a, b, c, {body, body % 3 != 0});
    const Ray<T> ray = any_ray<T>(dice, {});
    REQUIRE(is_right(scene, wide(ray), cast_ray(scene.batch, ray)));
  }
  // The holes are filled, so queries do not slow down with time.
  CHECK(detail::BatchAccess::store(scene.batch).block_count() <= 8);
}

}  // namespace triangle_batch_test
