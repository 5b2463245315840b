#pragma once

// Local matrices are made a block at a time across the lanes. Each child waits for its parent, so the products are
// then taken a joint at a time, with a column in a register.

#include <ledgework/anim/detail/pose_lanes.hpp>
#include <ledgework/anim/skeleton.hpp>

namespace ledgework::detail {

/// A 4 by 4 matrix, the identity at first.
struct alignas(64) ModelJoint {
  float columns[4][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};
};

/// The scaled axes of each joint of a block, by axis, then by part.
struct alignas(64) AxesBlock {
  float axes[3][3][block_joints];
};

inline namespace LEDGEWORK_ISA {

LEDGEWORK_INLINE void find_axes(const PoseBlock& block, AxesBlock& out) {
  for (std::size_t lane = 0; lane < block_joints; lane += JointLanes::width) {
    const auto [x, y, z, w] = TurnLanes::load(block, lane);
    const auto put = [&](std::size_t axis, JointLanes a, JointLanes b, JointLanes c) {
      const JointLanes scale = JointLanes::load(block.rows[scale_row + axis] + lane);
      (a * scale).store(out.axes[axis][0] + lane);
      (b * scale).store(out.axes[axis][1] + lane);
      (c * scale).store(out.axes[axis][2] + lane);
    };
    const JointLanes x2 = x + x;
    const JointLanes y2 = y + y;
    const JointLanes z2 = z + z;
    put(0, 1.0F - y * y2 - z * z2, x * y2 + w * z2, x * z2 - w * y2);
    put(1, x * y2 - w * z2, 1.0F - x * x2 - z * z2, y * z2 + w * x2);
    put(2, x * z2 + w * y2, y * z2 - w * x2, 1.0F - x * x2 - y * y2);
  }
}

LEDGEWORK_INLINE void compose_joint(const ModelJoint& parent, const AxesBlock& local, const PoseBlock& block,
                                    std::size_t lane, ModelJoint& out) {
  using Column = Eigen::Vector4f;
  const Column x(parent.columns[0]);
  const Column y(parent.columns[1]);
  const Column z(parent.columns[2]);
  const Column origin(parent.columns[3]);
  const auto put = [&](std::size_t axis) {
    const auto& parts = local.axes[axis];
    Column::Map(out.columns[axis]) = x * parts[0][lane] + y * parts[1][lane] + z * parts[2][lane];
  };
  put(0);
  put(1);
  put(2);
  const auto* offset = block.rows + translation_row;
  Column::Map(out.columns[3]) = origin + x * offset[0][lane] + y * offset[1][lane] + z * offset[2][lane];
}

LEDGEWORK_FLATTEN inline void compose_joints(const Skeleton& skeleton, const PoseBlock* blocks, ModelJoint* joints) {
  static constexpr ModelJoint model_space;
  const int count = skeleton.size();
  AxesBlock local;
  for (int joint = 0; joint < count; ++blocks) {
    find_axes(*blocks, local);
    for (std::size_t lane = 0; lane < block_joints && joint < count; ++lane, ++joint) {
      const int parent = skeleton.parent(joint);
      compose_joint(parent == no_joint ? model_space : joints[parent], local, *blocks, lane, joints[joint]);
    }
  }
}

}  // namespace LEDGEWORK_ISA
}  // namespace ledgework::detail
