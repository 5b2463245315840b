#include "support/canvas.hpp"

#include <ledgework/core/detail/vectors.hpp>

#include <algorithm>

namespace support {
namespace {

using ledgework::Vec3d;
using ledgework::Vec3f;

/// Along each side of a pixel.
constexpr int samples_per_pixel = 2;

/// The samples, of `count`, whose centres lie between two places.
struct SampleRange {
  SampleRange(double low, double high, int count)
      : begin(static_cast<int>(std::clamp<double>(std::ceil(low - 0.5), 0, count))),
        end(static_cast<int>(std::clamp<double>(std::floor(high + 0.5), 0, count))) {}

  int begin;
  int end;
};

Vec3d crossing_at_depth(const Vec3d& a, const Vec3d& b, double depth) {
  return a + (b - a) * ((depth - a.z()) / (b.z() - a.z()));
}

}  // namespace

Canvas::Canvas(int width, int height, const Camera& camera, Colour background)
    : samples_(width * samples_per_pixel, height * samples_per_pixel, background),
      nearness_(static_cast<std::size_t>(samples_.width()) * static_cast<std::size_t>(samples_.height())),
      eye_(camera.eye),
      axes_(camera.axes()),
      light_((axes_.transpose() * Vec3f(-0.5F, 0.2F, -0.6F) + Vec3f(0, 0.7F, 0)).normalized()),
      focal_length_(samples_.height() / (2 * std::tan(camera.field_of_view / 2.0))),
      clip_depth_(std::max(1e-3 * (camera.target - camera.eye).norm(), 1e-9)) {}

Vec3d Canvas::in_view(const Vec3f& point) const { return (axes_ * (point - eye_)).cast<double>(); }

Canvas::Projected Canvas::project(const Vec3d& seen) const {
  const double nearness = 1 / seen.z();
  return {samples_.width() / 2.0 + focal_length_ * seen.x() * nearness,
          samples_.height() / 2.0 - focal_length_ * seen.y() * nearness, nearness};
}

Colour Canvas::lit(Colour colour, const Vec3f& normal) const {
  constexpr Colour shade = {28, 34, 52};
  return mix(shade, colour, std::clamp(0.66F + 0.36F * normal.dot(light_), 0.0F, 1.0F));
}

float& Canvas::nearness_at(int x, int y) { return nearness_[static_cast<std::size_t>(y * samples_.width() + x)]; }

void Canvas::fill(const Projected& a, Projected b, Projected c, Colour colour) {
  const auto side = [](const Projected& from, const Projected& to, double x, double y) {
    return (to.x - from.x) * (y - from.y) - (to.y - from.y) * (x - from.x);
  };
  if (side(a, b, c.x, c.y) < 0) std::swap(b, c);
  const double area = side(a, b, c.x, c.y);
  if (!(area > 1e-9)) return;
  const SampleRange rows(std::min({a.y, b.y, c.y}), std::max({a.y, b.y, c.y}), samples_.height());
  for (int y = rows.begin; y < rows.end; ++y) {
    const double centre = y + 0.5;
    double left = ledgework::detail::largest<double>;
    double right = -left;
    for (const auto& [from, to] : {std::pair(a, b), std::pair(b, c), std::pair(c, a)}) {
      if ((from.y <= centre) == (to.y <= centre)) continue;
      const double x = from.x + (to.x - from.x) * (centre - from.y) / (to.y - from.y);
      left = std::min(left, x);
      right = std::max(right, x);
    }
    constexpr double overlap = 1e-6;  // leaves no crack between neighbours
    const SampleRange columns(left - overlap, right + overlap, samples_.width());
    for (int x = columns.begin; x < columns.end; ++x) {
      const double change = side(c, a, x + 0.5, centre) * (b.nearness - a.nearness) +
                            side(a, b, x + 0.5, centre) * (c.nearness - a.nearness);
      const auto nearness = static_cast<float>(a.nearness + change / area);
      if (nearness <= nearness_at(x, y)) continue;
      nearness_at(x, y) = nearness;
      samples_.at(x, y) = colour;
    }
  }
}

void Canvas::triangle(const Vec3f& a, const Vec3f& b, const Vec3f& c, Colour colour) {
  const std::array seen = {in_view(a), in_view(b), in_view(c)};
  std::array<Projected, 4> kept;
  std::size_t count = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3d& next = seen[(i + 1) % 3];
    const bool ahead = seen[i].z() >= clip_depth_;
    if (ahead) kept[count++] = project(seen[i]);
    if (ahead != (next.z() >= clip_depth_)) kept[count++] = project(crossing_at_depth(seen[i], next, clip_depth_));
  }
  const Vec3f normal = ledgework::detail::unit_or<float>((b - a).cross(c - a), Vec3f::UnitY());
  const Colour shown = lit(colour, normal.dot(eye_ - a) < 0 ? Vec3f(-normal) : normal);
  for (std::size_t i = 2; i < count; ++i) fill(kept[0], kept[i - 1], kept[i], shown);
}

void Canvas::mesh(const Level& level, Colour colour) {
  for (const auto& [a, b, c] : level.triangles)
    triangle(level.vertices[a], level.vertices[b], level.vertices[c], colour);
}

void Canvas::capsule(const ledgework::Capsulef& capsule, Colour colour) {
  constexpr int sides = 32;
  constexpr int rings = sides / 4;  // on each cap
  constexpr float step = 2 * ledgework::pi<float> / sides;
  const Vec3f axis = ledgework::detail::unit_or<float>(capsule.b - capsule.a, Vec3f::UnitY());
  const Vec3f across = ledgework::detail::any_perpendicular(axis);
  // The equator comes twice, once at each end of the axis.
  const auto point = [&](int ring, int side) -> Vec3f {
    const float latitude = step * static_cast<float>(ring - rings - (ring > rings ? 1 : 0));
    const float longitude = step * static_cast<float>(side % sides);
    const Vec3f outward = across * std::cos(longitude) + axis.cross(across) * std::sin(longitude);
    return (ring > rings ? capsule.b : capsule.a) +
           (outward * std::cos(latitude) + axis * std::sin(latitude)) * capsule.radius;
  };
  for (int ring = 0; ring <= 2 * rings; ++ring) {
    for (int side = 0; side < sides; ++side) {
      triangle(point(ring, side), point(ring, side + 1), point(ring + 1, side + 1), colour);
      triangle(point(ring, side), point(ring + 1, side + 1), point(ring + 1, side), colour);
    }
  }
}

void Canvas::sphere(const Vec3f& centre, float radius, Colour colour) { capsule({centre, centre, radius}, colour); }

void Canvas::outline() {
  constexpr Colour ink = {44, 50, 66};
  for (int y = 1; y + 1 < samples_.height(); ++y) {
    for (int x = 1; x + 1 < samples_.width(); ++x) {
      const float here = nearness_at(x, y);
      if (here == 0) continue;
      // Zero across a plane; scaled so that a step as deep as a sample is wide gives 1.
      const float bend = std::max(std::abs(nearness_at(x - 1, y) + nearness_at(x + 1, y) - 2 * here),
                                  std::abs(nearness_at(x, y - 1) + nearness_at(x, y + 1) - 2 * here)) *
                         static_cast<float>(focal_length_) / here;
      if (bend > 0.5F) samples_.at(x, y) = mix(samples_.at(x, y), ink, std::min(0.15F * bend, 0.4F));
    }
  }
}

void Canvas::stroke(const Projected& a, const Projected& b, const LineStyle& style) {
  const double radius = style.width * samples_per_pixel / 2;
  const double run = b.x - a.x;
  const double rise = b.y - a.y;
  const double length_squared = std::max(run * run + rise * rise, 1e-12);
  // Drawn this much nearer than it is, or the surfaces that meet along it would cover its sides.
  const double lift = 1 + 3 * (radius + 1) / focal_length_;
  const SampleRange rows(std::min(a.y, b.y) - radius, std::max(a.y, b.y) + radius, samples_.height());
  for (int y = rows.begin; y < rows.end; ++y) {
    const double down = y + 0.5 - a.y;
    const bool level = std::abs(rise) < 1e-9;
    const double first = level ? 0 : run * std::clamp((down - radius) / rise, 0.0, 1.0);
    const double last = level ? run : run * std::clamp((down + radius) / rise, 0.0, 1.0);
    const SampleRange columns(a.x + std::min(first, last) - radius, a.x + std::max(first, last) + radius,
                              samples_.width());
    for (int x = columns.begin; x < columns.end; ++x) {
      const double across = x + 0.5 - a.x;
      const double share = std::clamp((across * run + down * rise) / length_squared, 0.0, 1.0);
      const double distance = std::hypot(across - run * share, down - rise * share);
      if (distance > radius) continue;
      if ((a.nearness + (b.nearness - a.nearness) * share) * lift >= nearness_at(x, y)) {
        samples_.at(x, y) = style.colour;
      } else if (distance <= radius / 2) {
        samples_.at(x, y) = mix(samples_.at(x, y), style.colour, style.show_through);
      }
    }
  }
}

void Canvas::line(const Vec3f& from, const Vec3f& to, const LineStyle& style) {
  Vec3d a = in_view(from);
  Vec3d b = in_view(to);
  if (!ledgework::detail::is_finite(a) || !ledgework::detail::is_finite(b)) return;
  if (a.z() > b.z()) std::swap(a, b);
  if (b.z() < clip_depth_) return;
  if (a.z() < clip_depth_) a = crossing_at_depth(a, b, clip_depth_);
  stroke(project(a), project(b), style);
}

std::optional<Eigen::Vector2f> Canvas::pixel_of(const Vec3f& point) const {
  const Vec3d seen = in_view(point);
  if (seen.z() < clip_depth_) return std::nullopt;
  const Projected place = project(seen);
  return Eigen::Vector2f(Eigen::Vector2d(place.x, place.y).cast<float>() / samples_per_pixel);
}

Image Canvas::image() const {
  constexpr int count = samples_per_pixel * samples_per_pixel;
  Image result(samples_.width() / samples_per_pixel, samples_.height() / samples_per_pixel);
  const auto mean = [](int sum) { return static_cast<std::uint8_t>((sum + count / 2) / count); };
  for (int y = 0; y < result.height(); ++y) {
    for (int x = 0; x < result.width(); ++x) {
      std::array<int, 3> sum = {};
      for (int i = 0; i < count; ++i) {
        const Colour& sample =
            samples_.at(x * samples_per_pixel + i % samples_per_pixel, y * samples_per_pixel + i / samples_per_pixel);
        sum = {sum[0] + sample.red, sum[1] + sample.green, sum[2] + sample.blue};
      }
      result.at(x, y) = {mean(sum[0]), mean(sum[1]), mean(sum[2])};
    }
  }
  return result;
}

}  // namespace support
