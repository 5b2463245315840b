#include "support/rims.hpp"

#include "support/grid_cell.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <tuple>

namespace support {
namespace {

using ledgework::Vec3f;

/// An edge of a walkable triangle, anticlockwise as seen from above, whatever the triangle's winding.
using WalkableEdge = std::pair<std::uint32_t, std::uint32_t>;

std::vector<WalkableEdge> walkable_edges(const Level& level, float max_slope) {
  const double least_rise = std::cos(max_slope);
  std::vector<WalkableEdge> edges;
  for (auto [a, b, c] : level.triangles) {
    const auto corner = [&](std::uint32_t index) -> ledgework::Vec3d { return level.vertices[index].cast<double>(); };
    const ledgework::Vec3d normal = (corner(b) - corner(a)).cross(corner(c) - corner(a));
    if (std::abs(normal.y()) <= least_rise * normal.norm()) continue;
    if (normal.y() < 0) std::swap(b, c);
    edges.insert(edges.end(), {{a, b}, {b, c}, {c, a}});
  }
  std::sort(edges.begin(), edges.end());
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  return edges;
}

int parts_of(const Rim& rim, float longest) {
  return std::max(static_cast<int>(std::ceil((rim.end - rim.start).norm() / longest)), 1);
}

Vec3f along_rim(const Rim& rim, double share) {
  return (rim.start.cast<double>() * (1 - share) + rim.end.cast<double>() * share).cast<float>();
}

}  // namespace

Level welded(const Level& level) {
  std::vector<std::uint32_t> order(level.vertices.size());
  std::iota(order.begin(), order.end(), 0U);
  std::sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) {
    const Vec3f& p = level.vertices[a];
    const Vec3f& q = level.vertices[b];
    return std::tie(p.x(), p.y(), p.z()) < std::tie(q.x(), q.y(), q.z());
  });
  Level result;
  std::vector<std::uint32_t> renamed(order.size());
  for (const std::uint32_t index : order) {
    const Vec3f& vertex = level.vertices[index];
    if (result.vertices.empty() || result.vertices.back() != vertex) result.vertices.push_back(vertex);
    renamed[index] = static_cast<std::uint32_t>(result.vertices.size() - 1);
  }
  for (const auto& triangle : level.triangles) {
    const auto [a, b, c] = std::array{renamed[triangle[0]], renamed[triangle[1]], renamed[triangle[2]]};
    if (a != b && b != c && c != a) result.triangles.push_back({a, b, c});
  }
  return result;
}

std::vector<Rim> find_rims(const Level& level, float max_slope) {
  const std::vector<WalkableEdge> edges = walkable_edges(level, max_slope);
  std::vector<Rim> rims;
  for (const auto& [from, to] : edges) {
    const bool continued = std::binary_search(edges.begin(), edges.end(), WalkableEdge(to, from));
    if (!continued) rims.push_back({level.vertices[to], level.vertices[from]});
  }
  return rims;
}

std::vector<std::vector<Rim>> group_in_tiles(std::span<const Rim> rims, float size) {
  std::map<GridCell, std::vector<Rim>> by_cell;
  for (const Rim& rim : rims) {
    const int parts = parts_of(rim, size);
    for (int i = 0; i < parts; ++i) {
      const Rim part = {along_rim(rim, (i + 0.0) / parts), along_rim(rim, (i + 1.0) / parts)};
      by_cell[cell_of(along_rim(part, 0.5), size)].push_back(part);
    }
  }
  std::vector<std::vector<Rim>> tiles;
  tiles.reserve(by_cell.size());
  for (auto& [cell, tile] : by_cell) tiles.push_back(std::move(tile));
  return tiles;
}

std::vector<RimPoint> points_along(std::span<const Rim> rims, float spacing) {
  constexpr float headings = 8;
  std::set<std::pair<GridCell, long>> taken;
  std::vector<RimPoint> points;
  for (const Rim& rim : rims) {
    const Vec3f inward = (rim.end - rim.start).cross(Vec3f::UnitY());
    if (inward.squaredNorm() == 0) continue;
    const float turns = std::atan2(inward.x(), inward.z()) / (2 * ledgework::pi<float>);
    const long heading = std::lround((turns + 1) * headings) % std::lround(headings);
    const int parts = parts_of(rim, spacing);
    for (int i = 0; i < parts; ++i) {
      const Vec3f position = along_rim(rim, (i + 0.5) / parts);
      if (taken.insert({cell_of(position, spacing / 2), heading}).second)
        points.push_back({position, inward.normalized()});
    }
  }
  return points;
}

}  // namespace support
