#pragma once

#include <ledgework/anim/model_pose.hpp>
#include <ledgework/io/rig.hpp>

#include <doctest/doctest.h>

namespace io_checks {

using namespace ledgework;

/// The rest pose if there is no clip.
inline ModelPose model_at(const Rig& rig, const Clip* clip = nullptr, float time = 0) {
  Pose pose = rig.skeleton.rest();
  if (clip != nullptr) sample(*clip, time, pose);
  ModelPose model;
  local_to_model(rig.skeleton, pose, model);
  return model;
}

inline Vec3f skinned_vertex(const SkinnedMesh& mesh, const ModelPose& model, std::size_t vertex) {
  Vec3f sum = Vec3f::Zero();
  for (std::size_t i = 0; i < 4; ++i) {
    const std::size_t bone = mesh.bones.at(vertex)[i];
    const Vec3f in_bone = mesh.inverse_binds.at(bone).point(mesh.positions.at(vertex));
    sum += mesh.weights.at(vertex)[i] * model.joint(mesh.bone_joints.at(bone)).point(in_bone);
  }
  return sum;
}

inline Rig built(Result<RigSource> source) {
  REQUIRE_MESSAGE(bool(source), source.error().message());
  Result<Rig> rig = build_rig(*std::move(source));
  REQUIRE_MESSAGE(bool(rig), rig.error().message());
  return *std::move(rig);
}

inline void check_refused(const Result<RigSource>& result, const std::string& words) {
  const std::string message = result.error().message();
  CHECK_MESSAGE(message.find(words) != std::string::npos, '"' << message << "\" lacks \"" << words << '"');
}

inline void check_near(const Vec3f& found, const Vec3f& expected) {
  CHECK_MESSAGE((found - expected).norm() < 1e-4F, found.x() << " " << found.y() << " " << found.z());
}

/// Each joint as "name<parent ".
inline std::string outline(const Rig& rig) {
  std::string text;
  for (int joint = 0; joint < rig.skeleton.size(); ++joint) {
    const int parent = rig.skeleton.parent(joint);
    text += std::string(rig.skeleton.name(joint)) + (parent == no_joint ? "" : "<" + std::to_string(parent)) + " ";
  }
  return text;
}

}  // namespace io_checks
