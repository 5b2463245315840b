#include "support/footing.hpp"

#include <ledgework/trace/capsule_queries.hpp>

#include <algorithm>

namespace support {
namespace {

using ledgework::Vec3f;
using Corners = std::array<std::uint32_t, 3>;

/// Those that the level does not also hold with the opposite winding.
std::vector<Corners> one_sided_triangles(const Level& level) {
  std::vector<Corners> all = level.triangles;
  for (Corners& corners : all)
    std::rotate(corners.begin(), std::min_element(corners.begin(), corners.end()), corners.end());
  std::sort(all.begin(), all.end());
  std::vector<Corners> kept;
  std::copy_if(all.begin(), all.end(), std::back_inserter(kept), [&](const Corners& corners) {
    return !std::binary_search(all.begin(), all.end(), Corners{corners[0], corners[2], corners[1]});
  });
  return kept;
}

}  // namespace

Footing::Footing(const Level& level, const ledgework::LedgeSettingsf& body)
    : body_(body), mesh_(level.vertices, level.triangles) {
  const std::vector<Corners> kept = one_sided_triangles(level);
  if (kept.size() < level.triangles.size()) one_sided_.emplace(level.vertices, kept);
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
  constexpr float beyond_any_level = 1e6F;
  const ledgework::TriangleMesh<float>& faces = one_sided_ ? *one_sided_ : mesh_;
  int leaks = 0;
  int backs = 0;
  for (int i = 0; i < rays; ++i) {
    const float rise = 1 - (static_cast<float>(i) + 0.5F) / rays;
    const float turn = golden_angle * static_cast<float>(i + 1);
    const float spread = std::sqrt(1 - rise * rise);
    const Vec3f direction(spread * std::cos(turn), rise, spread * std::sin(turn));
    const auto hit = faces(ledgework::Rayf{point, direction, beyond_any_level});
    if (!hit && ++leaks > most_leaks) return false;
    if (hit && hit->normal.dot(direction) > 0) ++backs;
    if (2 * (i + 1 - backs) > rays) return false;
  }
  return true;
}

}  // namespace support
