#pragma once

#include <ledgework/anim/detail/pose_lanes.hpp>
#include <ledgework/anim/skeleton.hpp>

namespace ledgework {

/// A weight from 0 to 1 for each joint, by which a blend's own weight is multiplied. NaN is stored as 0.
class JointMask {
 public:
  JointMask() = default;
  explicit JointMask(int joint_count, float weight = 0)
      : storage_(detail::blocks_for(joint_count) * detail::block_joints), size_(joint_count) {
    assert(joint_count >= 0);
    for (int joint = 0; joint < joint_count; ++joint) set_weight(joint, weight);
  }

  /// `weight` for a joint and all below it, and 0 for the others.
  [[nodiscard]] static JointMask branch(const Skeleton& skeleton, int top, float weight = 1) {
    JointMask mask(skeleton.size());
    mask.set_branch(skeleton, top, weight);
    return mask;
  }

  [[nodiscard]] int size() const { return storage_.empty() ? 0 : size_; }
  [[nodiscard]] float weight(int joint) const { return storage_[index_of(joint)]; }
  void set_weight(int joint, float weight) { storage_[index_of(joint)] = detail::within(weight, 1); }

  /// Sets a joint and all below it. For `no_joint` it sets none.
  void set_branch(const Skeleton& skeleton, int top, float weight) {
    assert(skeleton.size() == size());
    if (top == no_joint) return;
    for (int joint = top; joint < size(); ++joint) {
      int ancestor = joint;
      while (ancestor > top) ancestor = skeleton.parent(ancestor);
      if (ancestor == top) set_weight(joint, weight);
    }
  }

  friend bool operator==(const JointMask&, const JointMask&) = default;

 private:
  [[nodiscard]] std::size_t index_of(int joint) const {
    assert(joint >= 0 && joint < size());
    return static_cast<std::size_t>(joint);
  }

  friend detail::Storage;
  std::vector<float> storage_;
  int size_ = 0;
};

}  // namespace ledgework
