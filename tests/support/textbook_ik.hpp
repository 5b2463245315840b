#pragma once

// The usual two-bone solver, as a baseline and a second opinion, and seeded limbs to try solvers on.

#include <ledgework/ik/two_bone_types.hpp>

#include "support/dice.hpp"

#include <algorithm>
#include <cmath>

namespace testing {

/// The law of cosines through arc cosines, and three angle-axis turns: bend the mid joint, swing the end onto the
/// target, and roll the mid joint toward the pole. It has no options and no care for singular limbs.
template <std::floating_point T>
ledgework::TwoBoneSolution<T> solve_textbook(const ledgework::Limb<T>& limb, const ledgework::TwoBoneGoal<T>& goal) {
  using Vec = ledgework::Vec3<T>;
  using Turn = Eigen::Quaternion<T>;
  const auto angle_of = [](T cosine) { return std::acos(std::clamp(cosine, T(-1), T(1))); };
  const Vec upper = limb.mid - limb.root;
  const Vec lower = limb.end - limb.mid;
  const Vec to_target = goal.target - limb.root;
  const T a = upper.norm();
  const T b = lower.norm();
  const T distance = to_target.norm();

  const T bend_now = angle_of(upper.dot(lower) / (a * b));
  const T bend_wanted = angle_of((distance * distance - a * a - b * b) / (2 * a * b));
  const Turn bend(Eigen::AngleAxis<T>(bend_wanted - bend_now, upper.cross(lower).normalized()));

  const Vec from = (upper + bend * lower).normalized();
  const Vec to = to_target / distance;
  const Turn swing(Eigen::AngleAxis<T>(angle_of(from.dot(to)), from.cross(to).normalized()));

  const Vec mid_side = to.cross(swing * upper).normalized();
  const Vec pole_side = to.cross(goal.pole - limb.root).normalized();
  const T roll = std::copysign(angle_of(mid_side.dot(pole_side)), mid_side.cross(pole_side).dot(to));
  const Turn whole = Turn(Eigen::AngleAxis<T>(roll, to)) * swing;
  return {whole, whole * bend, std::abs(a - b) <= distance && distance <= a + b};
}

template <std::floating_point T>
struct LimbCase {
  ledgework::Limb<T> limb;
  ledgework::TwoBoneGoal<T> goal;
};

inline ledgework::Vec3d random_direction(Dice& dice) {
  const double height = dice.between(-1, 1);
  const double around = dice.between(0, 2 * ledgework::pi<double>);
  const double radius = std::sqrt(1 - height * height);
  return {radius * std::cos(around), height, radius * std::sin(around)};
}

enum class LimbKind {
  /// Well bent, with a target well within reach.
  ordinary,
  /// Straight, folded or nearly so, with a target at or near full stretch, full fold or the root-to-pole line.
  /// Half have equal bones and half give their hinge.
  near_singular,
};

/// A limb of human size, with bones of 0.2 to 0.5 m and its root within 1.5 m of the origin, and a target in reach.
template <std::floating_point T>
LimbCase<T> random_limb(Dice& dice, LimbKind kind) {
  using ledgework::Vec3d;
  const auto chance = [&](double share) { return kind == LimbKind::near_singular && dice.between(0, 1) < share; };
  const auto sliver = [&] { return chance(0.2) ? 0.0 : std::pow(10.0, dice.between(-9, -1)); };
  const auto share = [&] { return chance(0.3) ? sliver() : chance(0.5) ? 1 - sliver() : dice.between(0.1, 0.9); };

  const double a = dice.between(0.2, 0.5);
  const double b = chance(0.5) ? a : dice.between(0.2, 0.5);
  const Vec3d along = random_direction(dice);
  const Vec3d hinge = along.cross(random_direction(dice)).normalized();
  const double bend = ledgework::pi<double> * share();
  const double root_distance = dice.between(0, 1.5);
  const Vec3d root = root_distance * random_direction(dice);
  const Vec3d mid = root + a * along;
  const Vec3d end = mid + b * (std::cos(bend) * along + std::sin(bend) * hinge.cross(along));

  const Vec3d to_pole = random_direction(dice);
  Vec3d to_target = random_direction(dice);
  if (chance(0.3)) {
    const Vec3d line = chance(0.5) ? to_pole : Vec3d(-to_pole);
    to_target = (line + sliver() * to_target).normalized();
  }
  const double distance = std::abs(a - b) + 2 * std::min(a, b) * share();
  LimbCase<T> result = {{root.cast<T>(), mid.cast<T>(), end.cast<T>()},
                        {(root + distance * to_target).cast<T>(), (root + to_pole).cast<T>()}};
  if (chance(0.5)) result.limb.hinge = hinge.cast<T>();
  return result;
}

/// The solved joints, worked out in double so that only the solution's own error shows.
template <std::floating_point T>
ledgework::Limbd solved_joints(const ledgework::Limb<T>& limb, const ledgework::TwoBoneSolution<T>& solution) {
  using ledgework::Vec3d;
  const Vec3d root = limb.root.template cast<double>();
  const Vec3d upper = limb.mid.template cast<double>() - root;
  const Vec3d lower = limb.end.template cast<double>() - limb.mid.template cast<double>();
  const auto scale = static_cast<double>(solution.scale);
  const Vec3d mid = root + scale * (solution.upper.template cast<double>() * upper);
  return {root, mid, mid + scale * (solution.lower.template cast<double>() * lower)};
}

/// From the solved end to the target.
template <std::floating_point T>
double miss_of(const LimbCase<T>& given, const ledgework::TwoBoneSolution<T>& solution) {
  return (solved_joints(given.limb, solution).end - given.goal.target.template cast<double>()).norm();
}

}  // namespace testing
