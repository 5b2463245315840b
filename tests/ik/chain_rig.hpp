#pragma once

// A host's pose for the chain solvers, with everything that a real rig has to trip them.

#include <ledgework/ik/pose_accessor.hpp>

#include <doctest/doctest.h>

#include <vector>

#include "support/dice.hpp"

namespace chain_rig {

using namespace ledgework;
using Joints = std::vector<Transformf>;

inline Vec3f random_vector(testing::Dice& dice, double size) {
  const double x = dice.between(-size, size);
  const double y = dice.between(-size, size);
  return Vec3d(x, y, dice.between(-size, size)).cast<float>();
}

inline Quatf turn(float degrees, const Vec3f& axis) {
  return Quatf(Eigen::AngleAxisf(radians(degrees), axis.normalized()));
}

/// Up +Y from the origin, one unit high, bowed toward +Z by `bow`.
inline Joints column(int joints, float bow = 0) {
  Joints chain(static_cast<std::size_t>(joints));
  for (std::size_t i = 0; i < chain.size(); ++i) {
    const float share = static_cast<float>(i) / static_cast<float>(joints - 1);
    chain[i].translation = {0, share, bow * std::sin(share * pi<float>)};
  }
  return chain;
}

/// Joint 0 is a base that scales the whole. Then come the joints of a column, with random axes, a helper between each
/// two, and a mirroring scale on the second.
struct HostPose {
  Joints locals;
  std::vector<int> chain;

  HostPose(const Joints& shape, const Vec3f& scale) {
    testing::Dice dice(5);
    locals.push_back({.scale = scale});
    Affinef above;
    const auto add = [&](const Vec3f& place, float mirror) {
      const Vec3f translation = above.linear.transpose() * (place - above.translation);
      locals.push_back({translation, turn(130, random_vector(dice, 1)), {mirror, 1, 1}});
      above = above * to_affine(locals.back());
    };
    for (std::size_t i = 0; i < shape.size(); ++i) {
      add(shape[i].translation + random_vector(dice, 0.05), 1);
      add(shape[i].translation, i == 1 ? -1.0F : 1.0F);
      chain.push_back(static_cast<int>(locals.size()) - 1);
    }
  }

  [[nodiscard]] int parent(int joint) const { return joint - 1; }
  [[nodiscard]] Transformf local(int joint) const { return locals[static_cast<std::size_t>(joint)]; }
  void set_local(int joint, const Transformf& value) { locals[static_cast<std::size_t>(joint)] = value; }
  [[nodiscard]] Affinef model(std::size_t link) const { return model_transform(*this, chain[link]); }
};

inline const std::vector<Vec3f> rig_scales = {{1, 1, 1}, {0.01F, 0.01F, 0.01F}, {100, 100, 100}, {-1, 1, 1}};

/// Checks that the pose, which was `before`, changed as the bare chain did, and in the chain's rotations alone.
inline void check_same_change(const HostPose& before, const HostPose& after, const Joints& bare) {
  const Eigen::Matrix3f unscale = before.locals[0].scale.cwiseInverse().asDiagonal();
  for (std::size_t i = 0; i < bare.size(); ++i) {
    CHECK((unscale * after.model(i).translation - bare[i].translation).norm() < 1e-4F);
    const Eigen::Matrix3f expected = bare[i].rotation.toRotationMatrix() * unscale * before.model(i).linear;
    CHECK((unscale * after.model(i).linear - expected).norm() < 1e-3F);
  }
  HostPose undone = after;
  for (const int joint : after.chain)
    undone.locals[static_cast<std::size_t>(joint)].rotation = before.local(joint).rotation;
  CHECK(undone.locals == before.locals);
}

inline float worst_length_change(const Joints& before, const Joints& after) {
  float worst = 0;
  for (std::size_t i = 1; i < before.size(); ++i) {
    const float change = (after[i].translation - after[i - 1].translation).norm() -
                         (before[i].translation - before[i - 1].translation).norm();
    worst = std::abs(change) <= worst ? worst : std::abs(change);
  }
  return worst;
}

}  // namespace chain_rig
