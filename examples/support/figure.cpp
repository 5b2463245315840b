#include "support/figure.hpp"

#include <algorithm>
#include <cmath>

namespace support {
namespace figure {

using ledgework::Affinef;
using ledgework::Vec3f;

static Colour from_linear(const Vec3f& linear) {
  const auto encode = [](float value) {
    return static_cast<std::uint8_t>(std::lround(255 * std::pow(std::clamp(value, 0.0F, 1.0F), 1 / 2.2F)));
  };
  return {encode(linear.x()), encode(linear.y()), encode(linear.z())};
}

static void draw_skin(Canvas& canvas, const ledgework::SkinnedMesh& mesh, const ledgework::ModelPose& model,
                      const Affinef& placement, Colour colour) {
  std::vector<Affinef> bones;
  for (std::size_t bone = 0; bone < mesh.bone_joints.size(); ++bone) {
    bones.push_back(placement * model.joint(mesh.bone_joints[bone]) * mesh.inverse_binds[bone]);
  }
  std::vector<Vec3f> points(mesh.positions.size(), Vec3f::Zero());
  for (std::size_t vertex = 0; vertex < points.size(); ++vertex) {
    for (std::size_t k = 0; k < 4; ++k) {
      const float weight = mesh.weights[vertex][k];
      if (weight > 0) points[vertex] += weight * bones[mesh.bones[vertex][k]].point(mesh.positions[vertex]);
    }
  }
  for (const auto& [a, b, c] : mesh.triangles) canvas.triangle(points[a], points[b], points[c], colour);
}

static void draw_bones(Canvas& canvas, const ledgework::Skeleton& skeleton, const ledgework::ModelPose& model,
                       const Affinef& placement, Colour colour) {
  std::vector<ledgework::Capsulef> bones;
  float total = 0;
  // Joints above the first fork, such as a root on the ground, are no part of the body.
  int first_drawn = skeleton.size();
  for (int joint = skeleton.size() - 1; joint > 0; --joint) {
    const int parent = skeleton.parent(joint);
    if (parent != joint - 1 && parent != ledgework::no_joint) first_drawn = std::min(first_drawn, parent + 1);
  }
  if (first_drawn == skeleton.size()) first_drawn = 0;
  for (int joint = first_drawn; joint < skeleton.size(); ++joint) {
    const int parent = skeleton.parent(joint);
    if (parent == ledgework::no_joint) continue;
    bones.push_back({placement.point(model.position(parent)), placement.point(model.position(joint)), 0});
    total += (bones.back().b - bones.back().a).norm();
  }
  for (ledgework::Capsulef& bone : bones) {
    bone.radius = std::min(0.007F * total, 0.3F * (bone.b - bone.a).norm());
    if (bone.radius > 0) canvas.capsule(bone, colour);
  }
}

}  // namespace figure

void draw_rig(Canvas& canvas, const ledgework::Rig& rig, const ledgework::ModelPose& model,
              const ledgework::Affinef& placement, std::optional<Colour> colour) {
  for (const ledgework::SkinnedMesh& mesh : rig.meshes) {
    figure::draw_skin(canvas, mesh, model, placement, colour.value_or(figure::from_linear(mesh.colour)));
  }
  if (rig.meshes.empty()) {
    figure::draw_bones(canvas, rig.skeleton, model, placement, colour.value_or(Colour{120, 150, 200}));
  }
}

void draw_floor(Canvas& canvas, const ledgework::Vec3f& centre, float radius, float tile) {
  const auto cell = [tile](float place) { return static_cast<int>(std::floor(place / tile)); };
  const auto corner = [tile](int x, int z) {
    return ledgework::Vec3f(static_cast<float>(x) * tile, 0, static_cast<float>(z) * tile);
  };
  for (int x = cell(centre.x() - radius); x <= cell(centre.x() + radius); ++x) {
    for (int z = cell(centre.z() - radius); z <= cell(centre.z() + radius); ++z) {
      const Colour colour = (x + z) % 2 == 0 ? Colour{244, 245, 247} : Colour{226, 229, 234};
      canvas.triangle(corner(x, z), corner(x, z + 1), corner(x + 1, z + 1), colour);
      canvas.triangle(corner(x, z), corner(x + 1, z + 1), corner(x + 1, z), colour);
    }
  }
}

}  // namespace support
