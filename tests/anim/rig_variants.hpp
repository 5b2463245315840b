#pragma once

#include <ledgework/anim/humanoid.hpp>
#include <ledgework/anim/model_pose.hpp>

#include "random_poses.hpp"
#include "support/levels.hpp"
#include "support/mannequin.hpp"
#include "support/rig_file.hpp"

#include <doctest/doctest.h>

#include <map>

namespace rig_variants {

using namespace ledgework;

inline const Rig& mannequin() {
  static const Rig rig = support::make_mannequin();
  return rig;
}

inline Pose pose_at(const Rig& rig, const Clip& clip, float time) {
  Pose pose = rig.skeleton.rest();
  sample(clip, time, pose);
  return pose;
}

inline Pose mannequin_pose(const char* clip, float time) {
  return pose_at(mannequin(), *mannequin().find_clip(clip), time);
}

inline ModelPose model_of(const Skeleton& skeleton, const Pose& pose) {
  ModelPose model;
  local_to_model(skeleton, pose, model);
  return model;
}

inline std::vector<Joint> joints_of(const Skeleton& skeleton, const Pose& rest) {
  std::vector<Joint> joints;
  for (int j = 0; j < skeleton.size(); ++j) joints.push_back({skeleton.name(j), skeleton.parent(j), rest.local(j)});
  return joints;
}

/// The mannequin, each joint with random axes that may mirror, and all of it moved into another space.
class Disguise {
 public:
  Disguise(std::uint32_t seed, const Transformf& space) : space_(space) {
    testing::Dice dice(seed);
    for (int joint = 0; joint < mannequin().skeleton.size(); ++joint) {
      axes_.push_back(
          {.rotation = random_poses::random_turn(dice), .scale = {1, dice.between(0, 4) < 1 ? -1.0F : 1.0F, 1}});
    }
  }

  /// The same places for every joint, in the other space.
  [[nodiscard]] Pose operator()(const Pose& pose) const {
    const ModelPose model = model_of(mannequin().skeleton, pose);
    const auto moved = [&](int joint) {
      if (joint == no_joint) return Affinef{};
      return to_affine(space_) * model.joint(joint) * to_affine(axes_[static_cast<std::size_t>(joint)]);
    };
    Pose result = pose;
    for (int joint = 0; joint < pose.size(); ++joint) {
      const Affinef above = moved(mannequin().skeleton.parent(joint));
      const Eigen::Matrix3f inward = above.linear.inverse();
      const Eigen::Matrix3f linear = inward * moved(joint).linear;
      const Vec3f scale = linear.col(0).norm() * Vec3f(1, linear.determinant() < 0 ? -1.0F : 1.0F, 1);
      const Eigen::Matrix3f turn = linear * scale.cwiseInverse().asDiagonal();
      result.set_local(joint,
                       {inward * (moved(joint).translation - above.translation), Quatf(turn).normalized(), scale});
    }
    return result;
  }

  [[nodiscard]] Skeleton skeleton(const Pose& rest = mannequin().skeleton.rest()) const {
    return *Skeleton::build(joints_of(mannequin().skeleton, (*this)(rest)));
  }

 private:
  Transformf space_;
  std::vector<Transformf> axes_;
};

/// As it is, in centimetres with +Z up, tiny and facing backward, and mirrored.
inline std::vector<Transformf> spaces() {
  return {{},
          {.rotation = detail::turn_about<float>(Vec3f::UnitX(), pi<float> / 2), .scale = Vec3f::Constant(100)},
          {.rotation = detail::turn_about<float>(Vec3f::UnitY(), pi<float>), .scale = Vec3f::Constant(0.01F)},
          {.scale = {-1, 1, 1}}};
}

/// The farthest that a joint of one pose is from its place in the other, or 1000 if one is not finite.
inline float farthest(const Skeleton& skeleton, const Pose& a, const Pose& b) {
  const ModelPose first = model_of(skeleton, a);
  const ModelPose second = model_of(skeleton, b);
  float worst = 0;
  for (int j = 0; j < skeleton.size(); ++j) {
    const float gap = (first.position(j) - second.position(j)).norm();
    worst = std::max(worst, detail::is_finite(gap) ? gap : 1000);
  }
  return worst;
}

/// A file of the data folder, read once. Null, with a message, if it is absent.
inline const Rig* real_rig(const std::string& file) {
  static std::map<std::string, Rig> rigs;
  if (!std::filesystem::exists(testing::data_dir() / file)) {
    MESSAGE("skipped: the data folder has no " << file);
    return nullptr;
  }
  if (!rigs.contains(file)) {
    Result<Rig> rig = support::load_rig(testing::data_dir() / file);
    if (!rig) {
      FAIL_CHECK(rig.error().message());
      return nullptr;
    }
    rigs[file] = *std::move(rig);
  }
  return &rigs[file];
}

}  // namespace rig_variants
