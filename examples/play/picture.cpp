#include "picture.hpp"

#include <algorithm>
#include <cmath>

namespace play {
namespace {

Colour from_linear(const Vec3f& linear) {
  const auto encode = [](float value) {
    return static_cast<std::uint8_t>(std::lround(255 * std::pow(std::clamp(value, 0.0F, 1.0F), 1 / 2.2F)));
  };
  return {encode(linear.x()), encode(linear.y()), encode(linear.z())};
}

bool hangs_from(const ledgework::Skeleton& skeleton, int joint, std::span<const int> roots) {
  for (; joint != ledgework::no_joint; joint = skeleton.parent(joint)) {
    if (std::find(roots.begin(), roots.end(), joint) != roots.end()) return true;
  }
  return roots.empty();
}

void add_skin(Mesh& mesh, const ledgework::SkinnedMesh& skin, std::span<const Affinef> bones,
              const std::vector<bool>& shown) {
  struct Corner {
    Vec3f position = Vec3f(0, 0, 0);
    Vec3f normal = Vec3f(0, 0, 0);
    float shown = 0;
  };
  std::vector<Corner> corners(skin.positions.size());
  for (std::size_t i = 0; i < corners.size(); ++i) {
    for (std::size_t k = 0; k < 4; ++k) {
      const float weight = skin.weights[i][k];
      if (weight <= 0) continue;
      corners[i].position += weight * bones[skin.bones[i][k]].point(skin.positions[i]);
      if (shown[skin.bones[i][k]]) corners[i].shown += weight;
    }
  }
  for (const auto& [a, b, c] : skin.triangles) {
    const Vec3f normal = (corners[b].position - corners[a].position).cross(corners[c].position - corners[a].position);
    for (const std::uint32_t i : {a, b, c}) corners[i].normal += normal;
  }
  const Colour colour = from_linear(skin.colour);
  for (const auto& [a, b, c] : skin.triangles) {
    if (std::min({corners[a].shown, corners[b].shown, corners[c].shown}) < 0.5F) continue;
    for (const std::uint32_t i : {a, b, c})
      mesh.push_back({corners[i].position, corners[i].normal.normalized(), colour});
  }
}

}  // namespace

void Picture::clear() {
  for (Mesh* mesh : {&bodies, &shadows, &hands, &water, &lines}) mesh->clear();
  props.clear();
  labels.clear();
  readout.clear();
  gauges.clear();
  notes.clear();
  fault.clear();
  centre_dot = false;
  fill_strength = 0;
  overcast = 0;
}

void add_triangle(Mesh& mesh, const Vec3f& a, const Vec3f& b, const Vec3f& c, Colour colour, std::uint8_t opacity) {
  const Vec3f normal = (b - a).cross(c - a).normalized();
  for (const Vec3f* corner : {&a, &b, &c}) mesh.push_back({*corner, normal, colour, opacity});
}

void add_level(Mesh& mesh, const support::Level& level, Colour colour, std::uint8_t opacity) {
  for (const auto& [a, b, c] : level.triangles)
    add_triangle(mesh, level.vertices[a], level.vertices[b], level.vertices[c], colour, opacity);
}

void add_rod(Mesh& mesh, const Vec3f& from, const Vec3f& to, float radius, Colour colour) {
  constexpr int sides = 8;
  if ((to - from).squaredNorm() < 1e-10F) return;
  const Vec3f along = (to - from).normalized();
  const Vec3f u = along.cross(std::abs(along.y()) < 0.9F ? Vec3f(0, 1, 0) : Vec3f(1, 0, 0)).normalized();
  const Vec3f v = along.cross(u);
  const auto corner = [&](const Vec3f& end, int side) {
    const float angle = ledgework::radians(360.0F) * static_cast<float>(side) / sides;
    const Vec3f out = u * std::cos(angle) + v * std::sin(angle);
    mesh.push_back({end + out * radius, out, colour});
  };
  for (int side = 0; side < sides; ++side) {
    for (const int step : {0, 1, 3, 0, 3, 2}) corner(step < 2 ? from : to, side + step % 2);
  }
}

void add_capsule(Mesh& mesh, const ledgework::Capsulef& capsule, Colour colour) {
  constexpr int sides = 8;
  // From one pole to the other, with two rings at the equator: one for each end.
  constexpr int rings = 8;
  const Vec3f axis = capsule.b - capsule.a;
  const Vec3f along = axis.squaredNorm() < 1e-10F ? Vec3f(0, 1, 0) : axis.normalized();
  const Vec3f u = along.cross(std::abs(along.y()) < 0.9F ? Vec3f(0, 1, 0) : Vec3f(1, 0, 0)).normalized();
  const auto corner = [&](int ring, int side) {
    const bool first = ring < rings / 2;
    const float tilt = ledgework::radians(180.0F) * static_cast<float>(first ? ring : ring - 1) / (rings - 2);
    const float angle = ledgework::radians(360.0F) * static_cast<float>(side) / sides;
    const Vec3f out =
        (u * std::cos(angle) + along.cross(u) * std::sin(angle)) * std::sin(tilt) - along * std::cos(tilt);
    mesh.push_back({(first ? capsule.a : capsule.b) + out * capsule.radius, out, colour});
  };
  for (int ring = 0; ring + 1 < rings; ++ring) {
    for (int side = 0; side < sides; ++side) {
      for (const int step : {0, 1, 3, 0, 3, 2}) corner(ring + step / 2, side + step % 2);
    }
  }
}

void add_trace(Mesh& lines, const Vec3f& from, const Vec3f& to, ledgework::Ink ink) {
  constexpr std::array<Colour, 6> inks = {
      {{70, 130, 230}, {255, 150, 20}, {255, 235, 40}, {235, 40, 40}, {30, 190, 80}, {230, 40, 220}}};
  for (const Vec3f* end : {&from, &to}) lines.push_back({*end, Vec3f(0, 0, 0), inks[static_cast<std::size_t>(ink)]});
}

void add_rig(Mesh& mesh, const ledgework::Rig& rig, const ledgework::ModelPose& model, const Affinef& placement,
             std::span<const int> roots) {
  std::vector<Affinef> bones;
  std::vector<bool> shown;
  for (const ledgework::SkinnedMesh& skin : rig.meshes) {
    bones.clear();
    shown.clear();
    for (std::size_t bone = 0; bone < skin.bone_joints.size(); ++bone) {
      bones.push_back(placement * model.joint(skin.bone_joints[bone]) * skin.inverse_binds[bone]);
      shown.push_back(hangs_from(rig.skeleton, skin.bone_joints[bone], roots));
    }
    add_skin(mesh, skin, bones, shown);
  }
  for (int joint = 0; rig.meshes.empty() && joint < rig.skeleton.size(); ++joint) {
    const int parent = rig.skeleton.parent(joint);
    if (parent == ledgework::no_joint || !hangs_from(rig.skeleton, parent, roots)) continue;
    add_rod(mesh, placement.point(model.position(parent)), placement.point(model.position(joint)), 0.03F,
            {120, 150, 200});
  }
}

}  // namespace play
