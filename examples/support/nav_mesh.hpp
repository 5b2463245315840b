#pragma once

#ifdef LEDGEWORK_HAS_RECAST

#include "support/level.hpp"

#include <ledgework/adapters/detour.hpp>
#include <ledgework/core/result.hpp>

namespace support {

/// The walker that a mesh is built for. Lengths are in metres.
struct NavMeshSettings {
  float radius = 0.3F;
  float height = 1.8F;
  float step_height = 0.4F;
  /// In radians.
  float max_slope = ledgework::radians(45.0F);
  /// The side of a voxel. Halving it takes four times as long, and finds narrower doors.
  float cell = 0.1F;
};

/// A tiled Detour mesh that Recast builds from a level.
class NavMesh {
 public:
  /// Faces count whichever way they are wound. The floor inside a closed solid is an island, which no path reaches.
  [[nodiscard]] static ledgework::Result<NavMesh> build(const Level& level, const NavMeshSettings& settings = {});

  /// It stays where it is when this is moved.
  [[nodiscard]] dtNavMesh& detour() { return *mesh_; }
  [[nodiscard]] const dtNavMesh& detour() const { return *mesh_; }

  /// The walkable area, to draw.
  [[nodiscard]] Level surface() const;

 private:
  NavMesh() = default;

  std::unique_ptr<dtNavMesh, void (*)(dtNavMesh*)> mesh_ = {dtAllocNavMesh(), dtFreeNavMesh};
};

}  // namespace support

#endif
