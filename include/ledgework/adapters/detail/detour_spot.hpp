#pragma once

#include <ledgework/core/detail/vectors.hpp>

#include <DetourNavMeshQuery.h>

#include <optional>

namespace ledgework::detail {

/// A place on a Detour mesh, along the mesh's axes.
struct DetourSpot {
  dtPolyRef polygon = 0;
  Vec3f point = Vec3f(0, 0, 0);
};

/// Without its part along the mesh's up.
[[nodiscard]] inline Vec3f detour_level(const Vec3f& v) { return {v.x(), 0, v.z()}; }

/// The nearest within `radius`, level, and `height`.
[[nodiscard]] inline std::optional<DetourSpot> find_detour_spot(const dtNavMeshQuery& query,
                                                                const dtQueryFilter& filter, const Vec3f& centre,
                                                                float radius, float height) {
  // Detour turns a place into a tile's integer index.
  constexpr float farthest = 1e9F;
  const Vec3f extent(radius, height, radius);
  if (!is_finite(centre.sum() + extent.sum()) || centre.cwiseAbs().maxCoeff() > farthest) return std::nullopt;
  DetourSpot spot;
  query.findNearestPoly(centre.data(), extent.data(), &filter, &spot.polygon, spot.point.data());
  // Detour tests only a polygon's box, so what it finds may be much farther.
  const Vec3f off = spot.point - centre;
  if (spot.polygon == 0 || detour_level(off).norm() > radius || std::abs(off.y()) > height) return std::nullopt;
  return spot;
}

}  // namespace ledgework::detail
