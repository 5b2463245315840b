#include "support/solids.hpp"

#include "support/polygon.hpp"

#include <algorithm>
#include <cmath>

namespace support {

using ledgework::Boundsf;
using ledgework::Quatf;
using ledgework::Vec3f;

void add_prism(Level& level, std::span<const Vec3f> outline, const Vec3f& travel) {
  Vec3f area = Vec3f::Zero();
  for (std::size_t i = 2; i < outline.size(); ++i) area += (outline[i - 1] - outline[0]).cross(outline[i] - outline[0]);
  std::vector<std::uint32_t> near_cap;
  std::vector<std::uint32_t> far_cap;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Vec3f& corner = outline[area.dot(travel) > 0 ? i : outline.size() - 1 - i];
    near_cap.push_back(static_cast<std::uint32_t>(level.vertices.size()));
    far_cap.push_back(near_cap.back() + 1);
    level.vertices.push_back(corner);
    level.vertices.emplace_back(corner + travel);
  }
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const std::size_t next = (i + 1) % outline.size();
    level.triangles.push_back({near_cap[i], near_cap[next], far_cap[next]});
    level.triangles.push_back({near_cap[i], far_cap[next], far_cap[i]});
  }
  std::reverse(near_cap.begin(), near_cap.end());
  add_polygon(level, near_cap);
  add_polygon(level, far_cap);
}

void add_box(Level& level, const Vec3f& lower, const Vec3f& upper) {
  const auto first = static_cast<std::uint32_t>(level.vertices.size());
  for (int i = 0; i < 8; ++i) {
    level.vertices.emplace_back((i & 1 ? upper : lower).x(), (i & 2 ? upper : lower).y(), (i & 4 ? upper : lower).z());
  }
  constexpr std::uint32_t faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                         {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
  for (const auto& [a, b, c, d] : faces) {
    level.triangles.push_back({first + a, first + b, first + c});
    level.triangles.push_back({first + a, first + c, first + d});
  }
}

void add_turned_box(Level& level, const Vec3f& centre, const Vec3f& size, const Quatf& turn) {
  Level box;
  add_box(box, -size / 2, size / 2);
  add_part(level, box, centre, turn);
}

Quatf yaw(float angle) { return {std::cos(angle / 2), 0, std::sin(angle / 2), 0}; }

void add_ramp(Level& level, const Vec3f& lower, const Vec3f& upper) {
  const std::array side = {lower, Vec3f(lower.x(), lower.y(), upper.z()), Vec3f(lower.x(), upper.y(), upper.z())};
  add_prism(level, side, {upper.x() - lower.x(), 0, 0});
}

void add_stairs(Level& level, const Vec3f& lower, const Vec3f& upper, int steps) {
  const Vec3f step = (upper - lower) / static_cast<float>(steps);
  std::vector<Vec3f> side;
  for (int i = 0; i < steps; ++i) {
    const Vec3f foot = lower + Vec3f(0, step.y(), step.z()) * static_cast<float>(i);
    side.push_back(foot);
    side.emplace_back(foot.x(), foot.y() + step.y(), foot.z());
  }
  side.emplace_back(lower.x(), upper.y(), upper.z());
  side.emplace_back(lower.x(), lower.y(), upper.z());
  add_prism(level, side, {upper.x() - lower.x(), 0, 0});
}

void add_gable(Level& level, const Vec3f& lower, const Vec3f& upper) {
  const std::array side = {lower, Vec3f(lower.x(), lower.y(), upper.z()),
                           Vec3f(lower.x(), upper.y(), (lower.z() + upper.z()) / 2)};
  add_prism(level, side, {upper.x() - lower.x(), 0, 0});
}

void add_column(Level& level, const Vec3f& base, float radius, float height, int sides) {
  std::vector<Vec3f> outline;
  for (int i = 0; i < sides; ++i) {
    const float angle = 2 * ledgework::pi<float> * (static_cast<float>(i) + 0.5F) / static_cast<float>(sides);
    outline.emplace_back(base + Vec3f(std::cos(angle), 0, std::sin(angle)) * radius);
  }
  add_prism(level, outline, {0, height, 0});
}

void add_pierced_wall(Level& level, const Boundsf& wall, const Boundsf& opening) {
  const auto add_piece = [&](float left, float right, float bottom, float top) {
    if (left < right && bottom < top) add_box(level, {left, bottom, wall.lower.z()}, {right, top, wall.upper.z()});
  };
  add_piece(wall.lower.x(), opening.lower.x(), wall.lower.y(), wall.upper.y());
  add_piece(opening.upper.x(), wall.upper.x(), wall.lower.y(), wall.upper.y());
  add_piece(opening.lower.x(), opening.upper.x(), wall.lower.y(), opening.lower.y());
  add_piece(opening.lower.x(), opening.upper.x(), opening.upper.y(), wall.upper.y());
}

void add_part(Level& level, const Level& part, const Vec3f& offset, const Quatf& turn) {
  const auto first = static_cast<std::uint32_t>(level.vertices.size());
  for (const Vec3f& vertex : part.vertices) level.vertices.emplace_back(turn * vertex + offset);
  for (const auto& [a, b, c] : part.triangles) level.triangles.push_back({first + a, first + b, first + c});
}

Boundsf bounds_of(const Level& level) {
  if (level.triangles.empty()) return {};
  Boundsf bounds = {level.vertices[level.triangles[0][0]], level.vertices[level.triangles[0][0]]};
  for (const auto& triangle : level.triangles) {
    for (const std::uint32_t corner : triangle) {
      bounds = {bounds.lower.cwiseMin(level.vertices[corner]), bounds.upper.cwiseMax(level.vertices[corner])};
    }
  }
  return bounds;
}

}  // namespace support
