#include "support/footing.hpp"

#include <ledgework/trace/capsule_queries.hpp>

#include <future>

namespace support {
namespace {

using ledgework::Vec3f;

/// Square to no face that anyone would model.
Vec3f sorting_axis() { return {0.5377F, 0.7193F, 0.4397F}; }

/// The triangles whose fronts look along the sorting axis, for a `side` of 1, or against it, for -1.
ledgework::TriangleMeshf faces_on_side(const Level& level, float side) {
  std::vector<std::array<std::uint32_t, 3>> kept;
  for (const auto& [a, b, c] : level.triangles) {
    const Vec3f normal = (level.vertices[b] - level.vertices[a]).cross(level.vertices[c] - level.vertices[a]);
    if (side * normal.dot(sorting_axis()) > 0) kept.push_back({a, b, c});
  }
  return {level.vertices, kept};
}

}  // namespace

Footing::Footing(const Level& level, const ledgework::LedgeSettingsf& body) : body_(body) {
  auto whole = std::async(std::launch::async, [&] { mesh_ = {level.vertices, level.triangles}; });
  facing_along_ = faces_on_side(level, 1);
  facing_against_ = faces_on_side(level, -1);
  whole.get();
}

Footing::Sight Footing::look(const Vec3f& from, const Vec3f& direction) const {
  constexpr float beyond_any_level = 1e6F;
  const auto along = facing_along_({from, direction, beyond_any_level});
  const auto against = facing_against_({from, direction, along ? along->distance + body_.skin : beyond_any_level});
  if (!along && !against) return Sight::sky;
  if (along && against && against->distance > along->distance - body_.skin) return Sight::front;  // two-sided
  const bool is_back = against ? against->normal.dot(sorting_axis()) > 0 : along->normal.dot(sorting_axis()) < 0;
  return is_back ? Sight::back : Sight::front;
}

std::optional<Vec3f> Footing::feet_under(const Vec3f& point, float least_drop, float most_drop,
                                         ledgework::TriangleBatch<float>& scratch) const {
  const Vec3f up = Vec3f::UnitY();
  const auto ground = mesh_(ledgework::Rayf{point, -up, most_drop});
  if (!ground || ground->distance < least_drop) return std::nullopt;
  if (std::abs(ground->normal.y()) < std::cos(body_.max_top_slope) * ground->normal.norm()) return std::nullopt;

  // On a slope or among stones the body rests above the ground that is under its axis, so its foot is let down.
  const float radius = body_.radius - body_.skin / 2;
  const float lift = body_.step_height / 2;
  const Vec3f low = point + up * (radius - ground->distance);
  const Vec3f axis = up * (body_.height - 2 * body_.radius);
  mesh_.gather(ledgework::Boundsf{low, low + axis + up * lift}.grown(body_.radius + body_.skin), scratch);
  const ledgework::Capsulef foot = {low + up * lift, low + up * lift, radius};
  if (ledgework::overlaps(scratch, foot)) return std::nullopt;
  const Vec3f rest = foot.a - up * ledgework::sweep(scratch, foot, Vec3f(-up), lift).value_or(lift);
  if (ledgework::overlaps(scratch, ledgework::Capsulef{rest, rest + axis, body_.radius - body_.skin})) {
    return std::nullopt;
  }
  return Vec3f(rest - up * radius);
}

bool Footing::is_inside_solid(const Vec3f& point) const {
  // None points down, since props often have no underside, and none lies along an axis, where seams are.
  constexpr int rays = 13;
  constexpr int most_leaks = 2;
  constexpr float golden_angle = 2.39996F;
  int leaks = 0;
  int backs = 0;
  for (int i = 0; i < rays; ++i) {
    const float rise = 1 - (static_cast<float>(i) + 0.5F) / rays;
    const float turn = golden_angle * static_cast<float>(i + 1);
    const float spread = std::sqrt(1 - rise * rise);
    const Vec3f direction(spread * std::cos(turn), rise, spread * std::sin(turn));
    const Sight sight = look(point, direction);
    if (sight == Sight::sky && ++leaks > most_leaks) return false;
    if (sight == Sight::back) ++backs;
    if (2 * (i + 1 - backs) > rays) return false;
  }
  return true;
}

}  // namespace support
