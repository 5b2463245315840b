#pragma once

#include <ledgework/trace/triangle_batch.hpp>

namespace support {

/// Where a triangle comes nearest to an upright capsule.
struct CapsuleContact {
  /// Unit, from the triangle to the capsule's axis.
  ledgework::Vec3f normal = ledgework::Vec3f(0, 1, 0);
  /// The triangle's own unit normal, on the capsule's side.
  ledgework::Vec3f face = ledgework::Vec3f(0, 1, 0);
  /// Of the overlap. Negative across a gap.
  float depth = 0;
  ledgework::Surface surface = {};
};

/// A capsule along +Y, placed by its lowest point.
struct UprightCapsule {
  ledgework::Vec3f feet = ledgework::Vec3f(0, 0, 0);
  float radius = 0;
  float height = 0;
};

/// The deepest contact among those within `margin` whose normal has a Y of at least `least_rise`.
[[nodiscard]] std::optional<CapsuleContact> deepest_contact(const ledgework::TriangleBatchf& batch,
                                                            const UprightCapsule& capsule, float margin,
                                                            float least_rise = -2);

}  // namespace support
