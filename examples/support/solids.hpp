#pragma once

// Closed shapes to build levels from. Seen from outside, their triangles run anticlockwise.

#include "support/level.hpp"

#include <ledgework/trace/shapes.hpp>

#include <span>

namespace support {

/// The solid that a flat polygon, convex or not, sweeps as it moves by `travel`.
void add_prism(Level& level, std::span<const ledgework::Vec3f> outline, const ledgework::Vec3f& travel);

void add_box(Level& level, const ledgework::Vec3f& lower, const ledgework::Vec3f& upper);

/// A box of `size` in all, turned about its centre.
void add_turned_box(Level& level, const ledgework::Vec3f& centre, const ledgework::Vec3f& size,
                    const ledgework::Quatf& turn);

/// A turn about +Y, in radians.
[[nodiscard]] ledgework::Quatf yaw(float angle);

/// A wedge that fills half of the box, rising along +Z.
void add_ramp(Level& level, const ledgework::Vec3f& lower, const ledgework::Vec3f& upper);

/// Equal steps that fill the box, rising along +Z.
void add_stairs(Level& level, const ledgework::Vec3f& lower, const ledgework::Vec3f& upper, int steps);

/// A pitched roof that fills the box, with its ridge along X.
void add_gable(Level& level, const ledgework::Vec3f& lower, const ledgework::Vec3f& upper);

/// An upright column that stands on `base`.
void add_column(Level& level, const ledgework::Vec3f& base, float radius, float height, int sides);

/// A box with an opening cut through it along Z. The opening's own Z is ignored.
void add_pierced_wall(Level& level, const ledgework::Boundsf& wall, const ledgework::Boundsf& opening);

/// A copy of `part`, turned about its origin and then moved.
void add_part(Level& level, const Level& part, const ledgework::Vec3f& offset,
              const ledgework::Quatf& turn = ledgework::Quatf::Identity());

/// The box around every triangle.
[[nodiscard]] ledgework::Boundsf bounds_of(const Level& level);

}  // namespace support
