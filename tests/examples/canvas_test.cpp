#include "support/canvas.hpp"

#include "support/lettering.hpp"
#include "support/solids.hpp"

#include <doctest/doctest.h>

namespace canvas_test {

using ledgework::Vec3f;
using support::Canvas;
using support::Colour;
using support::Image;

constexpr Colour white = {255, 255, 255};
constexpr Colour red = {255, 0, 0};
constexpr Colour blue = {0, 0, 255};

/// At z = 0, one unit covers 10 pixels and the origin is at pixel (50, 50).
Canvas front_view() { return {100, 100, {{0, 0, 5}, {0, 0, 0}, ledgework::radians(90.0F)}, white}; }

int count_other_than(const Image& image, Colour colour) {
  int count = 0;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) count += image.at(x, y) != colour;
  }
  return count;
}

TEST_CASE("the nearer triangle shows, in either order and winding") {
  for (const float depth : {-1.0F, 1.0F}) {
    Canvas canvas = front_view();
    canvas.triangle({-2, -2, 0}, {2, -2, 0}, {0, 2, 0}, red);
    canvas.triangle({2, -2, depth}, {-2, -2, depth}, {0, 2, depth}, blue);
    const Colour seen = canvas.image().at(50, 50);
    CHECK((seen.blue > seen.red) == (depth > 0));
  }
}

TEST_CASE("a square covers its pixels with no crack, and a half-covered pixel is a blend") {
  Canvas canvas = front_view();
  canvas.triangle({0, 0, 0}, {2.05F, 0, 0}, {2.05F, 2, 0}, red);
  canvas.triangle({0, 0, 0}, {2.05F, 2, 0}, {0, 2, 0}, red);
  const Image image = canvas.image();
  CHECK(count_other_than(image, white) == 21 * 20);
  CHECK(count_other_than(image, image.at(55, 35)) == 100 * 100 - 20 * 20);
}

TEST_CASE("a floor that passes behind the eye fills the picture up to the horizon") {
  Canvas canvas = front_view();
  canvas.triangle({-9000, -1, 3000}, {9000, -1, 3000}, {0, -1, -9000}, red);
  CHECK(count_other_than(canvas.image(), white) == 100 * 50);
  CHECK_FALSE(canvas.pixel_of({0, 0, 6}));
}

TEST_CASE("a line shows on a surface, and behind it only when asked") {
  Canvas canvas = front_view();
  canvas.triangle({-9, -9, 0}, {9, -9, 0}, {0, 9, 0}, white);
  const Colour wall = canvas.image().at(50, 50);
  canvas.line({-2, 2, 0}, {2, 2, 0}, {blue, 4});
  canvas.line({-2, 0, -3}, {2, 0, -3}, {blue, 4});
  canvas.line({0, -3, -3}, {0, -5, -3}, {red, 4, 1});
  const Image image = canvas.image();
  CHECK(image.at(50, 30) == blue);
  CHECK(image.at(50, 50) == wall);
  CHECK(image.at(50, 75) == red);
}

TEST_CASE("a capsule covers the area of its silhouette") {
  Canvas canvas(200, 200, {{0, 0, 100}, {0, 0, 0}, 2 * std::atan(0.02F)}, white);  // 50 pixels a unit
  canvas.capsule({{-0.5F, 0, 0}, {0.5F, 0, 0}, 1}, red);
  CHECK(count_other_than(canvas.image(), white) == doctest::Approx((ledgework::pi<double> + 2) * 2500).epsilon(0.03));
}

TEST_CASE("a framed box is all in the picture and fills it one way") {
  support::Level box;
  support::add_box(box, {5000, 0, -3}, {5040, 2, 9});
  for (const Vec3f& from : {Vec3f(1, 1, 1), Vec3f(0, 1, 0), Vec3f(-1, 0, 0)}) {
    const Canvas canvas(200, 100, support::frame(support::bounds_of(box), {.from = from, .aspect = 2, .fill = 0.9F}));
    float farthest = 0;
    for (const Vec3f& corner : box.vertices) {
      const Eigen::Array2f pixel = canvas.pixel_of(corner).value();
      farthest = std::max(farthest, (pixel / Eigen::Array2f(100, 50) - 1).abs().maxCoeff());
    }
    CHECK(farthest == doctest::Approx(0.9).epsilon(0.01));
  }
}

TEST_CASE("text is cut off at the border, and what the font lacks becomes a question mark") {
  Image odd(30, 20);
  Image plain(30, 20);
  support::draw_text(odd, -3, 4, "a\xff\n and more");
  support::draw_text(plain, -3, 4, "a?? and more");
  CHECK(count_other_than(odd, white) > 20);
  CHECK(odd.png() == plain.png());
  CHECK(odd.png().starts_with("\x89PNG"));
}

}  // namespace canvas_test
