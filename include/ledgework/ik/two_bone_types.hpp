#pragma once

// The question and answer of two-bone IK. Any unit of length serves: no member holds a length of its own.

#include <ledgework/core/math.hpp>

namespace ledgework {

/// An arm or a leg as the animation posed it. Positions are in model space.
template <std::floating_point T>
struct Limb {
  /// Shoulder or hip.
  Vec3<T> root = Vec3<T>(0, 0, 0);
  /// Elbow or knee.
  Vec3<T> mid = Vec3<T>(0, 0, 0);
  /// Wrist or ankle.
  Vec3<T> end = Vec3<T>(0, 0, 0);
  /// Bend axis in model space, along `(mid - root) x (end - mid)`, of any length. Zero derives it from the joints.
  /// Give it if the animation ever locks the limb straight, where the joints no longer show the axis.
  Vec3<T> hinge = Vec3<T>(0, 0, 0);
  /// Least bend in radians, where 0 is straight. Raise it and the knee never locks.
  T min_bend = T(0);
  /// Greatest bend in radians, where pi is fully folded. Raise it and the end comes nearer to the root.
  T max_bend = pi<T>;
};
using Limbf = Limb<float>;
using Limbd = Limb<double>;

template <std::floating_point T>
struct TwoBoneGoal {
  /// Where the end should be, in model space.
  Vec3<T> target = Vec3<T>(0, 0, 0);
  /// The model-space position that the mid joint bends toward.
  Vec3<T> pole = Vec3<T>(0, 0, 0);
  /// Share of the limb's length over which full stretch is eased. Raise it and the knee straightens more gently,
  /// while the end falls short of the target sooner.
  T soft = T(0);
  /// From 0 to 1. Scales the upper turn, the change of bend and the stretch.
  T weight = T(1);
  /// Share of their length by which the bones may grow. Raise it and farther targets are reached.
  T stretch = T(0);
};
using TwoBoneGoalf = TwoBoneGoal<float>;
using TwoBoneGoald = TwoBoneGoal<double>;

/// Model-space turns, each the whole change of its bone:
///
///     mid' = root + scale * (upper * (mid - root))
///     end' = mid' + scale * (lower * (end - mid))
template <std::floating_point T>
struct TwoBoneSolution {
  Quat<T> upper = Quat<T>(1, 0, 0, 0);
  Quat<T> lower = Quat<T>(1, 0, 0, 0);
  /// The end is within 0.0001 limb lengths of the target.
  bool reached = false;
  /// Of both bones' lengths. Exactly 1 unless the goal allows `stretch`.
  T scale = T(1);
};
using TwoBoneSolutionf = TwoBoneSolution<float>;
using TwoBoneSolutiond = TwoBoneSolution<double>;

}  // namespace ledgework
