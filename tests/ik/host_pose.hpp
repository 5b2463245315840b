#pragma once

// A pose type that the library has never seen, and its forward kinematics in plain Eigen.

#include <ledgework/ik/pose_accessor.hpp>

#include <vector>

namespace testing {

struct HostPose {
  std::vector<int> parents;
  std::vector<ledgework::Transformd> locals;

  int add(int above, const ledgework::Vec3d& offset, const ledgework::Quatd& rotation = ledgework::Quatd::Identity()) {
    parents.push_back(above);
    locals.push_back({offset, rotation});
    return static_cast<int>(parents.size()) - 1;
  }

  [[nodiscard]] int parent(int joint) const { return parents[static_cast<std::size_t>(joint)]; }
  [[nodiscard]] ledgework::Transformd local(int joint) const { return locals[static_cast<std::size_t>(joint)]; }
  void set_local(int joint, const ledgework::Transformd& value) { locals[static_cast<std::size_t>(joint)] = value; }

  [[nodiscard]] Eigen::Affine3d model(int joint) const {
    if (joint < 0) return Eigen::Affine3d::Identity();
    const ledgework::Transformd own = local(joint);
    return model(parent(joint)) * Eigen::Translation3d(own.translation) * own.rotation * Eigen::Scaling(own.scale);
  }
  [[nodiscard]] ledgework::Vec3d position(int joint) const { return model(joint).translation(); }
};

}  // namespace testing
