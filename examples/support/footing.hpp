#pragma once

#include "support/level.hpp"

#include <ledgework/trace/triangle_batch.hpp>
#include <ledgework/trace/triangle_mesh.hpp>
#include <ledgework/traversal/ledge_types.hpp>

#include <optional>

namespace support {

/// Says where a body can stand on a level. It is read through `const`, so threads can share it.
class Footing {
 public:
  Footing(const Level& level, const ledgework::LedgeSettingsf& body);

  [[nodiscard]] const ledgework::TriangleMeshf& mesh() const { return mesh_; }

  /// The lowest point of a standing body on the first surface under `point`, if that is walkable, lies between
  /// `least_drop` and `most_drop` below, and leaves the body room.
  [[nodiscard]] std::optional<ledgework::Vec3f> feet_under(const ledgework::Vec3f& point, float least_drop,
                                                           float most_drop,
                                                           ledgework::TriangleBatch<float>& scratch) const;

  /// Whether the point is shut in by the backs of faces. Only the winding tells a closed solid from a closed room.
  [[nodiscard]] bool is_inside_solid(const ledgework::Vec3f& point) const;

 private:
  enum class Sight { sky, front, back };

  [[nodiscard]] Sight look(const ledgework::Vec3f& from, const ledgework::Vec3f& direction) const;

  ledgework::LedgeSettingsf body_;
  ledgework::TriangleMeshf mesh_;
  /// A mesh turns its normals toward the ray. Split by which way its triangles face, it still tells the winding.
  ledgework::TriangleMeshf facing_along_;
  ledgework::TriangleMeshf facing_against_;
};

}  // namespace support
