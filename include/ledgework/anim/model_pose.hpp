#pragma once

#include <ledgework/anim/detail/model_kernel.hpp>
#include <ledgework/anim/skeleton.hpp>

namespace ledgework {

/// Each joint in model space, with the shear that uneven scales make. `local_to_model` fills it.
class ModelPose {
 public:
  [[nodiscard]] int size() const { return static_cast<int>(storage_.size()); }

  [[nodiscard]] Affinef joint(int joint) const {
    Affinef result;
    for (int axis = 0; axis < 3; ++axis) result.linear.col(axis) = column(joint, axis);
    result.translation = position(joint);
    return result;
  }

  [[nodiscard]] Vec3f position(int joint) const { return column(joint, 3); }

 private:
  [[nodiscard]] Vec3f column(int joint, int index) const {
    assert(joint >= 0 && joint < size());
    const float* values = storage_[static_cast<std::size_t>(joint)].columns[index];
    return {values[0], values[1], values[2]};
  }

  friend detail::Storage;
  std::vector<detail::ModelJoint> storage_;
};

/// `pose` has the skeleton's size, and `model` is given it.
inline void local_to_model(const Skeleton& skeleton, const Pose& pose, ModelPose& model) {
  assert(pose.size() == skeleton.size());
  auto& joints = detail::Storage::of(model);
  joints.resize(static_cast<std::size_t>(skeleton.size()));
  detail::compose_joints(skeleton, detail::Storage::of(pose).data(), joints.data());
}

}  // namespace ledgework
