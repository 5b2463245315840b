#pragma once

#include "support/canvas.hpp"

#include <ledgework/anim/model_pose.hpp>
#include <ledgework/io/rig.hpp>

#include <optional>

namespace support {

/// Draws the skinned meshes, or a capsule for each bone of a rig that has none. `placement` takes model space to the
/// world, and `colour` replaces the meshes' own.
void draw_rig(Canvas& canvas, const ledgework::Rig& rig, const ledgework::ModelPose& model,
              const ledgework::Affinef& placement = {}, std::optional<Colour> colour = {});

/// Chequered ground at a height of zero, out to `radius` from `centre`. Its tiles are fixed in the world, so they show
/// whether feet slide.
void draw_floor(Canvas& canvas, const ledgework::Vec3f& centre, float radius, float tile = 0.5F);

}  // namespace support
