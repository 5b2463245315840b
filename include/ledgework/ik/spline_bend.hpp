#pragma once

#include <ledgework/ik/detail/chain.hpp>

#include <optional>

namespace ledgework {

template <std::floating_point T>
struct BendGoal {
  /// Model space: how far the tip moves. With none, it goes wherever an even spread of `turn` takes it.
  std::optional<Vec3<T>> move = std::nullopt;
  /// Model space: how the tip turns, with all that it carries.
  Quat<T> turn = Quat<T>(1, 0, 0, 0);
  /// From 0 to 1: how far the chain may straighten, or bow, to bring the tip to the right distance. At 0 it keeps its
  /// curve, and the tip stops on the line from the root to its goal.
  T give = 1;
  /// Shares by which the bones may grow, and shrink. They are used before `give`.
  T stretch = 0;
  T squash = 0;
  /// From 0 to 1. Scales the move and the turn.
  T weight = 1;
};
using BendGoalf = BendGoal<float>;
using BendGoald = BendGoal<double>;

namespace detail::bend {

/// Gives each joint `turn_at(share)`, for the share of the chain's length at the middle of its bone.
template <Chain C, std::floating_point T, std::invocable<T> TurnAt>
void spread(const C& chain, T length, const TurnAt& turn_at) {
  T covered = 0;
  chain.edit([&](const ChainBone<T>& bone) {
    const T share = bone.vector.norm() / length;
    covered += share;
    return turn_at(bone.is_tip ? T(1) : covered - share / T(2));
  });
}

/// The turn that multiplies the tangent of half a bone's angle to `axis` by `bow`. At 0 it lays the bone on the axis.
template <std::floating_point T>
[[nodiscard]] Quat<T> bowing(const Vec3<T>& bone, const Vec3<T>& axis, T bow) {
  const T length = bone.norm();
  const T along = bone.dot(axis);
  const Vec3<T> part = axis.cross(bone) * (bow - T(1));
  return unit_turn<T>({length + along + (length - along) * bow, part.x(), part.y(), part.z()});
}

template <Chain C, std::floating_point T>
[[nodiscard]] Vec3<T> bowed_span(const C& chain, const Vec3<T>& axis, T bow) {
  Vec3<T> span = Vec3<T>(0, 0, 0);
  chain.read([&](const ChainBone<T>& bone) { span += bowing(bone.vector, axis, bow) * bone.vector; });
  return span;
}

/// The bow that puts the tip `distance` from the root, or the nearest allowed. False position, on the square of the
/// bow, in which the span is nearly linear.
template <Chain C, std::floating_point T>
[[nodiscard]] T bow_for(const C& chain, const ChainMeasure<T>& now, T distance, T give) {
  constexpr T deepest_bow = 4;
  constexpr int most_rounds = 16;
  const T tolerance = now.length * T(2e-6);
  const Vec3<T> axis = unit_or<T>(now.span, Vec3<T>::Zero());
  const auto miss_at = [&](T bow_squared) {
    const Vec3<T> span = bowed_span(chain, axis, std::sqrt(bow_squared));
    return std::copysign(span.norm(), span.dot(axis)) - distance;
  };
  T kept = 1;
  T kept_miss = now.span.norm() - distance;
  if (give <= T(0) || std::abs(kept_miss) <= tolerance) return 1;
  T last = squared(kept_miss < T(0) ? T(1) - give : T(1) + (deepest_bow - T(1)) * give);
  T last_miss = miss_at(last);
  if ((last_miss < T(0)) == (kept_miss < T(0))) return std::sqrt(last);
  for (int round = 0; round < most_rounds && std::abs(last_miss) > tolerance; ++round) {
    const T next = greater(last + (kept - last) * (last_miss / (last_miss - kept_miss)), T(0));
    const T miss = miss_at(next);
    if ((miss < T(0)) == (last_miss < T(0))) {
      kept_miss /= T(2);
    } else {
      kept = last;
      kept_miss = last_miss;
    }
    last = next;
    last_miss = miss;
  }
  return std::sqrt(last);
}

/// Brings the tip to `wanted` from the root, without turning it.
template <Chain C, std::floating_point T>
bool bring_tip(const C& chain, const Vec3<T>& wanted, const BendGoal<T>& goal) {
  ChainMeasure<T> now = measure_chain(chain);
  const Quat<T> swing = shortest_turn(now.span, wanted);
  const Vec3<T> swing_axis = unit_or<T>(swing.vec(), Vec3<T>::UnitX());
  const T swing_angle = twist_angle(swing, swing_axis);
  // The slope of a cubic that shifts the tip sideways and turns neither end. Its mean is 1.
  spread(chain, now.length, [&](T s) { return turn_about(swing_axis, swing_angle * T(6) * s * (T(1) - s)); });

  now = measure_chain(chain);
  const T distance = wanted.norm();
  const T scale = clamped(distance / greater(now.span.norm(), now.length * T(1e-6)),
                          T(1) - clamped(goal.squash, T(0), T(0.99)), T(1) + greater(goal.stretch, T(0)));
  const T bow = bow_for(chain, now, distance / scale, clamped(goal.give, T(0), T(1)));
  const Vec3<T> axis = unit_or<T>(now.span, Vec3<T>::Zero());
  const Vec3<T> span = bowed_span(chain, axis, bow);
  const Quat<T> onto_goal = shortest_turn(span, wanted);
  chain.edit(
      [&](const ChainBone<T>& bone) {
        return Quat<T>(bone.is_tip ? Quat<T>::Identity() : onto_goal * bowing(bone.vector, axis, bow));
      },
      scale);
  return std::abs(span.norm() * scale - distance) <= now.length * T(1e-4);
}

template <Chain C, std::floating_point T>
bool solve(const C& chain, const BendGoal<T>& goal) {
  if (!chain.usable()) return false;
  const ChainMeasure<T> authored = measure_chain(chain);
  const Vec3<T> move = chain.space().vector(goal.move.value_or(Vec3<T>::Zero()));
  const T sum = authored.length + move.squaredNorm() + goal.turn.squaredNorm() + goal.give + goal.weight;
  if (!is_finite(sum) || !is_finite(goal.stretch - goal.squash)) return false;

  const T weight = clamped(goal.weight, T(0), T(1));
  const bool turns = weight > T(0) && !goal.turn.vec().isZero(0);
  const bool moves = weight > T(0) && !move.isZero(0);
  if (turns) {
    const Quat<T> turn = chain.space().turn(unit_turn(goal.turn));
    const Vec3<T> axis = unit_or<T>(turn.vec(), Vec3<T>::UnitX());
    const T angle = twist_angle(turn, axis) * weight;
    const T length = greater(authored.length, (std::numeric_limits<T>::min)());
    spread(chain, length, [&](T s) { return turn_about(axis, angle * s); });
  }
  if (authored.length <= T(0)) return !moves;
  if (!moves && !(turns && goal.move)) return true;
  return bring_tip(chain, Vec3<T>(authored.span + move * weight), goal);
}

}  // namespace detail::bend

/// Bends a chain of model-space transforms, root first, so that its tip moves and turns by a given amount. A cubic
/// spline of turns is added to the authored shape, and the root stays.
///
/// The turn is always met. Returns whether the move is too, within 0.0001 chain lengths. With a number that is not
/// finite it returns false and changes nothing.
template <std::floating_point T>
bool bend_chain(std::span<Transform<Scalar<T>>> chain, const BendGoal<T>& goal) {
  return detail::bend::solve(detail::BareChain(chain), goal);
}

/// The same on a pose, with `joints` as for `solve_spline`.
template <PoseAccessor Accessor>
bool bend_chain(Accessor&& pose, std::span<const int> joints, const BendGoal<PoseScalar<Accessor>>& goal) {
  return detail::bend::solve(detail::PoseChain(pose, joints), goal);
}

}  // namespace ledgework
