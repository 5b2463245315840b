#include "starts.hpp"

#include <ledgework/trace/capsule_queries.hpp>

#include <algorithm>
#include <cmath>

namespace play {
namespace {

using ledgework::Vec3f;

struct Start {
  support::Station station = {};
  float worth = 0;
};

/// Points spread evenly over the faces that are level enough to stand on, whichever way they are wound.
std::vector<Vec3f> sample_floors(const support::Level& level) {
  constexpr int samples = 1500;
  const auto floor_area = [&](const std::array<std::uint32_t, 3>& triangle) {
    const Vec3f& first = level.vertices[triangle[0]];
    const Vec3f normal = (level.vertices[triangle[1]] - first).cross(level.vertices[triangle[2]] - first);
    return std::abs(normal.y()) > 0.8F * normal.norm() ? double{normal.norm()} : 0;
  };
  double total = 0;
  for (const auto& triangle : level.triangles) total += floor_area(triangle);
  std::vector<Vec3f> points;
  double owed = 0;
  for (const auto& triangle : level.triangles) {
    if (total > 0) owed += floor_area(triangle) / total * samples;
    for (; owed >= 1; owed -= 1) {
      // A sequence of low discrepancy, folded into the triangle.
      float u = std::fmod(0.7548777F * static_cast<float>(points.size() + 1), 1.0F);
      float v = std::fmod(0.5698403F * static_cast<float>(points.size() + 1), 1.0F);
      if (u + v > 1) std::tie(u, v) = std::pair(1 - u, 1 - v);
      const Vec3f& first = level.vertices[triangle[0]];
      points.emplace_back(first + (level.vertices[triangle[1]] - first) * u +
                          (level.vertices[triangle[2]] - first) * v);
    }
  }
  return points;
}

std::optional<Start> judge_start(const support::World& world, const Vec3f& point, const Vec3f& middle,
                                 ledgework::TriangleBatchf& batch) {
  constexpr int directions = 12;
  constexpr float sight = 25;
  constexpr float elbow_room = 4;
  const Vec3f up(0, 1, 0);
  const Vec3f feet = point + up * 0.1F;
  world.gather({feet - Vec3f(0.5F, 0.2F, 0.5F), feet + Vec3f(0.5F, 2, 0.5F)}, batch);
  if (ledgework::overlaps(batch, ledgework::Capsulef{feet + up * 0.3F, feet + up * 1.5F, 0.3F})) return std::nullopt;

  Start start = {{"", feet}, -0.01F * (point - middle).norm()};
  // The back of a face, under or over the body, means the inside of a solid or the outside of a room.
  for (const float sign : {-1.0F, 1.0F}) {
    const auto hit = world({feet + up, up * sign, 1000});
    if (hit && hit->normal.y() * sign > 0) start.worth -= 20;
  }
  float best_view = -1;
  for (int i = 0; i < directions; ++i) {
    const float angle = ledgework::radians(360.0F) * static_cast<float>(i) / directions;
    const Vec3f way(std::sin(angle), 0, std::cos(angle));
    const auto wall = world({feet + up * 0.8F, way, sight});
    const float room = wall ? std::min(wall->distance, elbow_room) : elbow_room;
    const bool floored = world({feet + up * 0.8F + way * (0.8F * room), -up, 2}).has_value();
    if (floored) start.worth += room / elbow_room;
    // A bare roof has room, but nothing to climb.
    if (wall && wall->normal.dot(way) < 0) start.worth += 0.25F;
    const float view = (floored ? room : 0) + (wall ? 1 + wall->distance / sight : 0);
    if (view > best_view) std::tie(best_view, start.station.forward) = std::pair(view, way);
  }
  return start;
}

}  // namespace

std::vector<support::Station> find_starts(const support::World& world, const Vec3f& middle) {
  constexpr std::size_t most = 8;
  constexpr float spacing = 12;
  constexpr float worse_by = 8;
  std::vector<Start> starts;
  ledgework::TriangleBatchf batch;
  for (const Vec3f& point : sample_floors(world.playground().level)) {
    if (const std::optional<Start> start = judge_start(world, point, middle, batch)) starts.push_back(*start);
  }
  std::vector<support::Station> stations;
  float best = 0;
  while (!starts.empty() && stations.size() < most) {
    const Start next = *std::max_element(starts.begin(), starts.end(),
                                         [](const Start& a, const Start& b) { return a.worth < b.worth; });
    if (stations.empty()) best = next.worth;
    if (next.worth < best - worse_by) break;
    stations.push_back({"start_" + std::to_string(stations.size() + 1), next.station.feet, next.station.forward});
    std::erase_if(starts,
                  [&](const Start& other) { return (other.station.feet - next.station.feet).norm() < spacing; });
  }
  return stations;
}

}  // namespace play
