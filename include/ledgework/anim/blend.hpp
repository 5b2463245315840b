#pragma once

// The poses and masks of one call have one size, which `out` is given. `out` may be one of the inputs.

#include <ledgework/anim/detail/blend_kernel.hpp>
#include <ledgework/anim/joint_mask.hpp>

#include <span>

namespace ledgework {

/// Exactly `a` at weight 0 and exactly `b` at 1. Rotations take the shorter arc at an even speed, as in slerp.
/// The weight is held to that range, and NaN counts as 0.
inline void blend(const Pose& a, const Pose& b, float weight, Pose& out) {
  detail::blend_two(a, b, weight, nullptr, out);
}

/// The same, with each joint's weight multiplied by the mask's.
inline void blend(const Pose& a, const Pose& b, float weight, const JointMask& mask, Pose& out) {
  detail::blend_two(a, b, weight, &mask, out);
}

struct WeightedPose {
  const Pose* pose = nullptr;
  /// Only its ratio to the others counts. It is held from 0 to 1e9, and NaN counts as 0.
  float weight = 1;
  /// Optional.
  const JointMask* mask = nullptr;
};

/// The weighted mean of any number of poses, joint by joint. Rotations are summed, each with the sign that is nearer
/// to the sum so far, and brought to unit length. A joint with no weight at all comes from the first pose. With no
/// poses, `out` is left alone.
LEDGEWORK_FLATTEN inline void blend(std::span<const WeightedPose> poses, Pose& out) {
  if (poses.empty()) return;
  constexpr float most_weight = 1e9F;
  const Pose& first = *poses.front().pose;
  const int count = first.size();
  detail::PoseBlock* result = detail::blocks_to_fill(out, count);
  detail::visit_lanes(count, [&](std::size_t block, std::size_t lane) {
    detail::PoseSum sum;
    for (const WeightedPose& entry : poses) {
      assert(entry.pose->size() == count);
      const detail::JointWeights weights = detail::weights_of(entry.weight, most_weight, entry.mask, count);
      if (weights.weight > 0) {
        sum.add(detail::Storage::of(*entry.pose)[block], lane, detail::weight_lanes(weights, block, lane));
      }
    }
    sum.store_mean(detail::Storage::of(first)[block], lane, result[block]);
  });
}

}  // namespace ledgework
