#include "support/mannequin.hpp"

#include "support/mannequin_clips.hpp"

#include <ledgework/core/detail/vectors.hpp>

#include <cmath>

namespace support {
namespace mannequin {

using ledgework::Vec3f;

struct Finger {
  const char* name;
  Vec3f base;
  Vec3f segment;
};

/// Of the left hand.
static std::array<Finger, 5> fingers() {
  return {{{"thumb", {0.025F, -0.01F, 0.025F}, {0.022F, -0.004F, 0.022F}},
           {"index", {0.09F, 0, 0.03F}, {0.028F, 0, 0}},
           {"middle", {0.093F, 0, 0.01F}, {0.03F, 0, 0}},
           {"ring", {0.09F, 0, -0.01F}, {0.028F, 0, 0}},
           {"little", {0.085F, 0, -0.03F}, {0.023F, 0, 0}}}};
}

/// Gathers rigid parts of one colour, each in the space of its joint.
class Parts {
 public:
  Parts(const ledgework::Skeleton& skeleton, const char* name, const Vec3f& colour) : skeleton_(skeleton) {
    mesh_.name = name;
    mesh_.colour = colour;
  }

  /// A capsule that tapers, and is then squashed along the joint's axes. A right part is given as the left one.
  void add(const std::string& joint, const Vec3f& from, float from_radius, const Vec3f& to, float to_radius,
           const Vec3f& squash = Vec3f::Ones()) {
    constexpr std::uint32_t cap_rings = 4;
    const std::uint32_t sides = from_radius < 0.02F ? 6 : 14;
    const Vec3f flip(joint.starts_with("right") ? -1.0F : 1.0F, 1, 1);
    const Vec3f axis = ledgework::detail::unit_or<float>(to - from, Vec3f::UnitY());
    const Vec3f across = ledgework::detail::any_perpendicular(axis);
    const auto bone = static_cast<std::uint16_t>(mesh_.bone_joints.size());
    mesh_.bone_joints.push_back(skeleton_.find(joint));
    mesh_.inverse_binds.emplace_back();
    for (std::uint32_t ring = 0; ring < 2 * cap_rings; ++ring) {
      const bool first = ring < cap_rings;
      const float rise = ledgework::pi<float> / 2 * (static_cast<float>(first ? ring : ring - 1) / (cap_rings - 1) - 1);
      const auto start = static_cast<std::uint32_t>(mesh_.positions.size());
      for (std::uint32_t side = 0; side < sides; ++side) {
        const float angle = 2 * ledgework::pi<float> * static_cast<float>(side) / static_cast<float>(sides);
        const Vec3f out =
            std::cos(rise) * (std::cos(angle) * across + std::sin(angle) * axis.cross(across)) + std::sin(rise) * axis;
        const Vec3f point = (first ? from : to) + (first ? from_radius : to_radius) * squash.cwiseProduct(out);
        mesh_.positions.emplace_back(flip.cwiseProduct(point));
        mesh_.bones.push_back({bone, 0, 0, 0});
        mesh_.weights.push_back({1, 0, 0, 0});
        if (ring == 0) continue;
        const std::uint32_t here = start + side;
        const std::uint32_t next = start + (side + 1) % sides;
        mesh_.triangles.push_back({here - sides, next - sides, next});
        mesh_.triangles.push_back({here - sides, next, here});
      }
    }
  }

  [[nodiscard]] const ledgework::SkinnedMesh& mesh() const { return mesh_; }

 private:
  const ledgework::Skeleton& skeleton_;
  ledgework::SkinnedMesh mesh_;
};

static void add_limbs(Parts& shell, Parts& trim, const std::string& side) {
  const Vec3f origin = Vec3f::Zero();
  shell.add(side + "shoulder", {0.02F, -0.01F, 0}, 0.055F, {0.13F, 0, 0}, 0.05F);
  shell.add(side + "upper_arm", origin, 0.056F, {0.26F, 0, 0}, 0.039F);
  trim.add(side + "lower_arm", origin, 0.038F, origin, 0.038F);
  shell.add(side + "lower_arm", {0.04F, 0, 0}, 0.04F, {0.25F, 0, 0}, 0.027F);
  trim.add(side + "hand", {0.025F, 0, 0}, 0.034F, {0.062F, 0, 0}, 0.042F, {0.9F, 0.45F, 1});
  for (const Finger& finger : fingers()) {
    for (const char* part : {"_1", "_2", "_3"})
      trim.add(side + finger.name + part, origin, 0.01F, finger.segment, 0.009F);
  }
  shell.add(side + "upper_leg", {0, -0.03F, 0}, 0.083F, {0, -0.39F, 0}, 0.055F);
  trim.add(side + "lower_leg", origin, 0.053F, origin, 0.053F);
  shell.add(side + "lower_leg", {0, -0.07F, -0.004F}, 0.057F, {0, -0.41F, 0}, 0.034F);
  trim.add(side + "foot", {0, -0.035F, -0.025F}, 0.045F, {0, -0.054F, 0.125F}, 0.026F, {1.2F, 1, 1});
  trim.add(side + "toes", {0, 0.003F, 0}, 0.023F, {0, -0.002F, 0.05F}, 0.018F, {1.7F, 1, 1});
  trim.add(side + "eye", origin, 0.014F, origin, 0.014F);
}

static std::vector<ledgework::SkinnedMesh> make_meshes(const ledgework::Skeleton& skeleton) {
  Parts shell(skeleton, "shell", {0.85F, 0.52F, 0.24F});
  Parts trim(skeleton, "trim", {0.09F, 0.13F, 0.22F});
  shell.add("hips", {0, -0.02F, 0}, 0.11F, {0, 0.02F, 0}, 0.1F, {1.5F, 0.9F, 1});
  trim.add("spine", {0, 0, 0}, 0.088F, {0, 0.12F, 0}, 0.09F, {1.35F, 1, 1});
  shell.add("chest", {0, 0.04F, 0}, 0.1F, {0, 0.12F, 0.005F}, 0.11F, {1.35F, 0.8F, 1});
  shell.add("upper_chest", {0, 0.01F, 0.005F}, 0.113F, {0, 0.06F, 0}, 0.105F, {1.45F, 0.85F, 1});
  trim.add("neck", {0, -0.02F, 0}, 0.045F, {0, 0.08F, 0}, 0.04F);
  shell.add("head", {0, 0.04F, 0.025F}, 0.072F, {0, 0.105F, 0.005F}, 0.095F, {0.88F, 1, 1});
  shell.add("head", {0, 0.075F, 0.095F}, 0.008F, {0, 0.052F, 0.103F}, 0.013F);
  for (const char* side : {"left_", "right_"}) add_limbs(shell, trim, side);
  return {shell.mesh(), trim.mesh()};
}

}  // namespace mannequin

ledgework::Skeleton make_mannequin_skeleton() {
  using ledgework::Vec3f;
  std::vector<ledgework::Joint> joints;
  const auto add = [&](const std::string& name, int parent, Vec3f offset) {
    if (name.starts_with("right")) offset.x() = -offset.x();
    joints.push_back({name, parent, {.translation = offset}});
    return static_cast<int>(joints.size()) - 1;
  };
  const int hips = add("hips", add("root", ledgework::no_joint, {0, 0, 0}), {0, 0.98F, 0});
  const int chest = add("chest", add("spine", hips, {0, 0.1F, 0}), {0, 0.14F, 0});
  const int upper_chest = add("upper_chest", chest, {0, 0.14F, 0});
  const int head = add("head", add("neck", upper_chest, {0, 0.16F, 0}), {0, 0.08F, 0});
  for (const std::string side : {"left_", "right_"}) {
    add(side + "eye", head, {0.033F, 0.085F, 0.082F});
    const int shoulder = add(side + "shoulder", upper_chest, {0.04F, 0.1F, 0});
    const int elbow = add(side + "lower_arm", add(side + "upper_arm", shoulder, {0.15F, 0, 0}), {0.29F, 0, 0});
    const int hand = add(side + "hand", elbow, {0.27F, 0, 0});
    for (const mannequin::Finger& finger : mannequin::fingers()) {
      const std::string name = side + finger.name;
      add(name + "_3", add(name + "_2", add(name + "_1", hand, finger.base), finger.segment), finger.segment);
    }
    const int knee = add(side + "lower_leg", add(side + "upper_leg", hips, {0.09F, -0.04F, 0}), {0, -0.43F, 0});
    add(side + "toes", add(side + "foot", knee, {0, -0.43F, 0}), {0, -0.06F, 0.14F});
  }
  return *ledgework::Skeleton::build(std::move(joints));
}

ledgework::Rig make_mannequin() {
  const ledgework::Skeleton skeleton = make_mannequin_skeleton();
  return {skeleton, make_mannequin_clips(skeleton), mannequin::make_meshes(skeleton)};
}

}  // namespace support
