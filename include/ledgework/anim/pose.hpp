#pragma once

#include <ledgework/anim/detail/pose_block.hpp>

#include <cassert>
#include <vector>

namespace ledgework {

/// Each joint's transform in its parent's space. Assignment between poses of one size does not allocate.
class Pose {
 public:
  Pose() = default;
  /// Of identities.
  explicit Pose(int joint_count)
      : storage_(detail::blocks_for(joint_count), detail::PoseBlock::identities()), size_(joint_count) {
    assert(joint_count >= 0);
  }

  /// A pose that has been moved from is empty.
  [[nodiscard]] int size() const { return storage_.empty() ? 0 : size_; }

  [[nodiscard]] Transformf local(int joint) const {
    assert(joint >= 0 && joint < size());
    return storage_[detail::block_of(joint)].get(detail::lane_of(joint));
  }

  void set_local(int joint, const Transformf& local) {
    assert(joint >= 0 && joint < size());
    storage_[detail::block_of(joint)].set(detail::lane_of(joint), local);
  }

  friend bool operator==(const Pose& a, const Pose& b) {
    if (a.size() != b.size()) return false;
    for (int joint = 0; joint < a.size(); ++joint) {
      if (a.local(joint) != b.local(joint)) return false;
    }
    return true;
  }

 private:
  friend detail::Storage;
  std::vector<detail::PoseBlock> storage_;
  int size_ = 0;
};

}  // namespace ledgework
