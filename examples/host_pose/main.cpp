// An engine with a pose type of its own runs the solvers on it in place, through an accessor of a dozen lines.

#include "support/figure.hpp"
#include "support/showcase.hpp"

#include <ledgework/ik/two_bone_pose.hpp>

#include <cstdio>

namespace engine {

/// Stands for the engine's own type, which knows nothing of the library.
struct Bone {
  short parent = -1;
  std::array<float, 3> position = {};
  std::array<float, 4> rotation_xyzw = {0, 0, 0, 1};
  std::array<float, 3> scale = {1, 1, 1};
};

}  // namespace engine

namespace host_pose_example {

using namespace ledgework;

struct BoneAccessor {
  std::span<engine::Bone> bones;

  [[nodiscard]] engine::Bone& at(int joint) const { return bones[static_cast<std::size_t>(joint)]; }
  [[nodiscard]] int parent(int joint) const { return at(joint).parent; }
  [[nodiscard]] Transformf local(int joint) const {
    return {Vec3f(at(joint).position.data()), Quatf(at(joint).rotation_xyzw.data()), Vec3f(at(joint).scale.data())};
  }
  void set_local(int joint, const Transformf& local) const {
    Vec3f::Map(at(joint).position.data()) = local.translation;
    Eigen::Vector4f::Map(at(joint).rotation_xyzw.data()) = local.rotation.coeffs();
    Vec3f::Map(at(joint).scale.data()) = local.scale;
  }
};
static_assert(PoseAccessor<BoneAccessor>);

/// Stands for the engine's animation system.
std::vector<engine::Bone> animate(const Skeleton& skeleton, const Clip& clip, float time) {
  std::vector<engine::Bone> bones(static_cast<std::size_t>(skeleton.size()));
  const BoneAccessor accessor{bones};
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    accessor.at(joint).parent = static_cast<short>(skeleton.parent(joint));
    accessor.set_local(joint, sample_joint(clip, joint, time));
  }
  return bones;
}

/// Stands for the engine's renderer.
support::Image draw(const Rig& rig, const BoneAccessor& bones, const Vec3f& ball) {
  Pose pose(rig.skeleton.size());
  for (int joint = 0; joint < pose.size(); ++joint) pose.set_local(joint, bones.local(joint));
  ModelPose model;
  local_to_model(rig.skeleton, pose, model);
  support::Canvas canvas(200, 280, {{-2.4F, 1.6F, 3.9F}, {0, 1.05F, 0}});
  support::draw_rig(canvas, rig, model);
  canvas.sphere(ball, 0.05F, {220, 70, 50});
  canvas.outline();
  return canvas.image();
}

void show(const support::Showcase& showcase) {
  const Humanoid roles = showcase.humanoid();
  const Clip& idle = showcase.main_clip({"idle", "Idle_Loop", "Idle"});
  const LimbJointsf arm = {roles[Role::right_upper_arm], roles[Role::right_lower_arm], roles[Role::right_hand]};
  constexpr int frame_count = 50;
  std::vector<support::Image> frames;
  std::vector<support::Shot> sheet;
  int reached = 0;
  for (int frame = 0; frame < frame_count; ++frame) {
    const float share = static_cast<float>(frame) / frame_count;
    std::vector<engine::Bone> bones = animate(showcase.rig.skeleton, idle, share * idle.duration());
    const BoneAccessor accessor{bones};
    const Vec3f shoulder = model_transform(accessor, arm.root).translation;
    const Vec3f hanging = model_transform(accessor, arm.end).translation - shoulder;
    const float angle = 2 * pi<float> * share;
    const Vec3f ball =
        shoulder + hanging.norm() * Vec3f(0.4F * std::cos(angle) - 0.15F, 0.45F * std::sin(angle), 0.65F);

    const support::Shot plain = {draw(showcase.rig, accessor, ball), "the clip"};
    reached += reach(accessor, arm, {.target = ball}) ? 1 : 0;
    const std::array<support::Shot, 2> shots = {plain, {draw(showcase.rig, accessor, ball), "reaching"}};
    frames.push_back(support::strip(shots));
    if (frame == 0) sheet.push_back(plain);
    if (frame % 10 == 0) sheet.push_back(shots[1]);
  }
  std::printf("The wrist was on the ball in %d of %d frames\n", reached, frame_count);
  showcase.write("host_pose", support::strip(sheet), frames);
}

}  // namespace host_pose_example

int main(int argc, char** argv) {
  return support::run_showcase(argc, argv, "Reaches for a ball on an engine's own pose type.", host_pose_example::show);
}
