#pragma once

#include <ledgework/ik/detail/spline_walk.hpp>

namespace ledgework {

template <std::floating_point T>
struct SplineGoal {
  /// Model space. The root never moves: the curve is followed as if it started there.
  Spline<T> curve = {};
  /// Model space: the curve on which the chain has its authored shape. Only the change from this to `curve` is applied.
  /// With no points, the joints are laid on `curve` itself.
  Spline<T> rest = {};
  /// Radians about the chain, right-handed from root to tip, spread by length between its two ends. Any size will do.
  T root_twist = 0;
  T tip_twist = 0;
  /// Shares by which the bones may grow, and shrink, to cover the curve from end to end.
  T stretch = 0;
  T squash = 0;
  /// From 0 to 1. Scales each joint's own turn, the twist and the stretch.
  T weight = 1;
};
using SplineGoalf = SplineGoal<float>;
using SplineGoald = SplineGoal<double>;

namespace detail {

/// `shortest_turn`, quicker for directions that are already unit.
template <std::floating_point T>
[[nodiscard]] Quat<T> swing_between(const Vec3<T>& from, const Vec3<T>& to) {
  const T w = T(1) + from.dot(to);
  if (w < T(0.5)) return shortest_turn(from, to);
  const Vec3<T> axis = from.cross(to);
  const T scale = T(1) / std::sqrt(w * w + axis.squaredNorm());
  return {w * scale, axis.x() * scale, axis.y() * scale, axis.z() * scale};
}

/// The length of curve that the chain leaves uncovered when its bones are multiplied by `scale`.
template <Chain C, std::floating_point T>
[[nodiscard]] T curve_left(const C& chain, const Spline<T>& curve, T scale) {
  SplineWalk<T> walk(curve, chain.space());
  chain.read([&](const ChainBone<T>& bone) { (void)walk.step(bone.vector.norm() * scale); });
  return walk.finish();
}

/// The scale at which the tip lies as far from the curve's end as it did from the rest curve's.
template <Chain C, std::floating_point T>
[[nodiscard]] T covering_scale(const C& chain, const SplineGoal<T>& goal, T length) {
  const T least = T(1) - clamped(goal.squash, T(0), T(0.99));
  const T most = T(1) + greater(goal.stretch, T(0));
  if (least == most) return 1;
  constexpr int most_rounds = 8;
  const T authored_left = goal.rest.points.empty() ? T(0) : curve_left(chain, goal.rest, T(1));
  T rate = greater(length + authored_left, length * T(0.01));
  T scale = 1;
  T miss = curve_left(chain, goal.curve, scale) - authored_left;
  for (int round = 0; round < most_rounds; ++round) {
    const T change = clamped(scale + miss / rate, least, most) - scale;
    scale += change;
    if (std::abs(change) < T(1e-5)) break;
    const T new_miss = curve_left(chain, goal.curve, scale) - authored_left * scale;
    // Chords cut corners, so a longer chain covers more curve than it gains.
    rate = greater((miss - new_miss) / change, rate / T(2));
    miss = new_miss;
  }
  return scale;
}

template <Chain C, std::floating_point T>
bool follow_spline(const C& chain, const SplineGoal<T>& goal) {
  const bool has_rest = !goal.rest.points.empty();
  if (!chain.usable() || !has_shape(goal.curve) || (has_rest && !has_shape(goal.rest))) return false;
  if (!is_finite(goal.root_twist + goal.tip_twist + goal.weight) || !is_finite(goal.stretch - goal.squash))
    return false;
  const T length = measure_chain(chain).length;
  if (!is_finite(length) || length <= T(0)) return false;

  const T weight = clamped(goal.weight, T(0), T(1));
  const bool twists = goal.root_twist != T(0) || goal.tip_twist != T(0);
  if (weight == T(0) || (!twists && same_spline(goal.curve, goal.rest))) return true;

  const T scale = covering_scale(chain, goal, length);
  SplineWalk<T> rest(goal.rest, chain.space());
  SplineWalk<T> curve(goal.curve, chain.space());
  Quat<T> full = Quat<T>(1, 0, 0, 0);
  Quat<T> applied = Quat<T>(1, 0, 0, 0);
  Vec3<T> authored = Vec3<T>(0, 0, 0);
  T covered = 0;
  const auto turn_of = [&](const ChainBone<T>& bone) {
    const T share = covered / length;
    // A bone that is only rounding, like the tip's, goes with the one before.
    if (const T bone_length = bone.vector.norm(); bone_length > length * T(1e-5)) {
      authored = (has_rest ? rest.step(bone_length) : bone.vector) / bone_length;
      // Each joint adds the least swing to its parent's turn, so bending brings no twist of its own.
      const Vec3<T> laid = curve.step(bone_length * scale) / (bone_length * scale);
      const Quat<T> own = swing_between<T>(authored, full.conjugate() * laid);
      full = full * own;
      // One Newton step keeps rounding from building up along the chain.
      full.coeffs() *= (T(3) - full.squaredNorm()) / T(2);
      applied = weight == T(1) ? full : Quat<T>(applied * part_of_turn(own, weight));
      covered += bone_length;
    }
    if (!twists) return applied;
    const T twist = (goal.root_twist + (goal.tip_twist - goal.root_twist) * share) * weight * chain.space().hand();
    return unit_turn<T>(applied * turn_about(authored, twist));
  };
  chain.edit(turn_of, T(1) + (scale - T(1)) * weight);
  return true;
}

}  // namespace detail

/// Lays a chain of model-space transforms, root first, along a curve. The cost is linear in joints and points.
///
/// Returns false and changes nothing if the chain has no length, a curve has no two distinct points, or a number is not
/// finite.
template <std::floating_point T>
bool solve_spline(std::span<Transform<Scalar<T>>> chain, const SplineGoal<T>& goal) {
  return detail::follow_spline(detail::BareChain(chain), goal);
}

/// The same on a pose. It writes the local rotations of `joints`, and translations only to stretch or squash. Each must
/// descend from the one before, or it returns false; joints between them ride along, and `no_joint` is passed over.
template <PoseAccessor Accessor>
bool solve_spline(Accessor&& pose, std::span<const int> joints, const SplineGoal<PoseScalar<Accessor>>& goal) {
  return detail::follow_spline(detail::PoseChain(pose, joints), goal);
}

}  // namespace ledgework
