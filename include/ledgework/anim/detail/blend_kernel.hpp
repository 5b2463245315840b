#pragma once

// Each kernel reads a value before it writes that value's place, so its output may be one of its inputs.

#include <ledgework/anim/joint_mask.hpp>

namespace ledgework::detail {

/// The blocks of a pose that is about to be overwritten, at the size it must have.
[[nodiscard]] inline PoseBlock* blocks_to_fill(Pose& pose, int joint_count) {
  if (pose.size() != joint_count) pose = Pose(joint_count);
  return Storage::of(pose).data();
}

/// A weight, and the mask that it is multiplied by, if any.
struct JointWeights {
  float weight;
  const float* mask;
};

[[nodiscard]] inline JointWeights weights_of(float weight, float most, const JointMask* mask,
                                             [[maybe_unused]] int joint_count) {
  assert(mask == nullptr || mask->size() == joint_count);
  return {within(weight, most), mask != nullptr ? Storage::of(*mask).data() : nullptr};
}

inline namespace LEDGEWORK_ISA {

/// Calls `visit(block, lane)` for each register's worth of joints.
template <std::invocable<std::size_t, std::size_t> Visit>
LEDGEWORK_INLINE void visit_lanes(int joint_count, const Visit& visit) {
  for (std::size_t joint = 0; joint < static_cast<std::size_t>(joint_count); joint += JointLanes::width) {
    visit(joint / block_joints, joint % block_joints);
  }
}

[[nodiscard]] LEDGEWORK_INLINE JointLanes row_lanes(const PoseBlock& block, std::size_t row, std::size_t lane) {
  return JointLanes::load(block.rows[row] + lane);
}

[[nodiscard]] LEDGEWORK_INLINE JointLanes weight_lanes(JointWeights weights, std::size_t block, std::size_t lane) {
  if (weights.mask == nullptr) return weights.weight;
  return JointLanes::load(weights.mask + block * block_joints + lane) * weights.weight;
}

/// `Ends::exact` gives `a` itself at a share of 0 and `b` itself at 1. `Ends::absent` saves the work when no share is
/// either.
enum class Ends { absent, exact };

template <Ends Kind>
LEDGEWORK_INLINE void blend_lanes(const PoseBlock& a, const PoseBlock& b, std::size_t lane, JointLanes share,
                                  PoseBlock& out) {
  const TurnLanes first = TurnLanes::load(a, lane);
  const TurnLanes second = TurnLanes::load(b, lane);
  TurnLanes turn = along_arc(first, second, share).unit();
  if constexpr (Kind == Ends::exact) turn = turn.where(share > 0.0F, first).where(share < 1.0F, second);
  turn.store(out, lane);
  const auto mix = [&](std::size_t row) {
    const JointLanes start = row_lanes(a, row, lane);
    const JointLanes end = row_lanes(b, row, lane);
    JointLanes mixed = mul_add(end - start, share, start);
    if constexpr (Kind == Ends::exact) mixed = select(share < 1.0F, mixed, end);
    mixed.store(out.rows[row] + lane);
  };
  visit_parts(translation_row, mix);
  visit_parts(scale_row, mix);
}

LEDGEWORK_FLATTEN inline void blend_two(const Pose& a, const Pose& b, float weight, const JointMask* mask, Pose& out) {
  assert(a.size() == b.size());
  const JointWeights weights = weights_of(weight, 1, mask, a.size());
  const PoseBlock* from = Storage::of(a).data();
  const PoseBlock* to = Storage::of(b).data();
  PoseBlock* result = blocks_to_fill(out, a.size());
  if (mask == nullptr && weights.weight > 0 && weights.weight < 1) {
    return visit_lanes(a.size(), [&](std::size_t block, std::size_t lane) {
      blend_lanes<Ends::absent>(from[block], to[block], lane, weights.weight, result[block]);
    });
  }
  visit_lanes(a.size(), [&](std::size_t block, std::size_t lane) {
    blend_lanes<Ends::exact>(from[block], to[block], lane, weight_lanes(weights, block, lane), result[block]);
  });
}

/// A weighted sum of poses, for one register's worth of joints.
class PoseSum {
 public:
  LEDGEWORK_INLINE void add(const PoseBlock& block, std::size_t lane, JointLanes weight) {
    const TurnLanes turn = TurnLanes::load(block, lane);
    turn_ = turn_.plus(turn, select(turn_.dot(turn) < 0.0F, -weight, weight));
    visit_parts(0, [&](std::size_t i) {
      translation_[i] = mul_add(row_lanes(block, translation_row + i, lane), weight, translation_[i]);
      scale_[i] = mul_add(row_lanes(block, scale_row + i, lane), weight, scale_[i]);
    });
    total_ += weight;
  }

  /// Joints that have no weight come from `fallback`.
  LEDGEWORK_INLINE void store_mean(const PoseBlock& fallback, std::size_t lane, PoseBlock& out) const {
    const JointLanes least_weight = 1e-15F;
    const JointLanes::Mask weighted = total_ > least_weight;
    const JointLanes factor = 1.0F / greater(total_, least_weight);
    turn_.times(factor).unit().where(weighted, TurnLanes::load(fallback, lane)).store(out, lane);
    const auto put = [&](std::size_t row, JointLanes sum) {
      select(weighted, sum * factor, row_lanes(fallback, row, lane)).store(out.rows[row] + lane);
    };
    visit_parts(0, [&](std::size_t i) {
      put(translation_row + i, translation_[i]);
      put(scale_row + i, scale_[i]);
    });
  }

 private:
  TurnLanes turn_ = {0.0F, 0.0F, 0.0F, 0.0F};
  JointLanes translation_[3] = {0.0F, 0.0F, 0.0F};
  JointLanes scale_[3] = {0.0F, 0.0F, 0.0F};
  JointLanes total_ = 0.0F;
};

}  // namespace LEDGEWORK_ISA
}  // namespace ledgework::detail
