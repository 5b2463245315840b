#pragma once

// Two-bone IK for many limbs at once, with every option of the single solver.

#include <ledgework/core/detail/lanes.hpp>
#include <ledgework/ik/detail/limb_solver.hpp>
#include <ledgework/ik/two_bone_types.hpp>

#include <array>
#include <cassert>
#include <span>

namespace ledgework {

/// How many limbs a block holds, whatever the processor.
inline constexpr std::size_t limbs_per_block = detail::widest_lanes;

/// One number for each limb of a block.
template <std::floating_point T>
using LimbColumn = std::array<T, limbs_per_block>;

namespace detail::limb {

template <std::floating_point T>
constexpr LimbColumn<T> filled(T value) {
  LimbColumn<T> column = {};
  for (T& item : column) item = value;
  return column;
}

}  // namespace detail::limb

/// Limbs and their goals, one column for each number. The members mean what they do in `Limb` and `TwoBoneGoal`, so
/// `target[1][i]` is the y of limb `i`'s target. Slots that are never set are harmless.
template <std::floating_point T>
struct LimbBlock {
  std::array<LimbColumn<T>, 3> root = {}, mid = {}, end = {}, hinge = {};
  LimbColumn<T> min_bend = {};
  LimbColumn<T> max_bend = detail::limb::filled(pi<T>);
  std::array<LimbColumn<T>, 3> target = {}, pole = {};
  LimbColumn<T> soft = {};
  LimbColumn<T> weight = detail::limb::filled(T(1));
  LimbColumn<T> stretch = {};

  void set(std::size_t slot, const Limb<T>& limb, const TwoBoneGoal<T>& goal) {
    assert(slot < limbs_per_block);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      root[axis][slot] = limb.root.data()[axis];
      mid[axis][slot] = limb.mid.data()[axis];
      end[axis][slot] = limb.end.data()[axis];
      hinge[axis][slot] = limb.hinge.data()[axis];
      target[axis][slot] = goal.target.data()[axis];
      pole[axis][slot] = goal.pole.data()[axis];
    }
    min_bend[slot] = limb.min_bend;
    max_bend[slot] = limb.max_bend;
    soft[slot] = goal.soft;
    weight[slot] = goal.weight;
    stretch[slot] = goal.stretch;
  }
};
using LimbBlockf = LimbBlock<float>;
using LimbBlockd = LimbBlock<double>;

/// The solutions of a `LimbBlock`. The members mean what they do in `TwoBoneSolution`.
template <std::floating_point T>
struct TwoBoneSolutionBlock {
  /// The columns are x, y, z and w.
  std::array<LimbColumn<T>, 4> upper = {}, lower = {};
  LimbColumn<T> scale = {};
  /// Bit `i` is limb `i`.
  std::uint32_t reached = 0;

  [[nodiscard]] TwoBoneSolution<T> get(std::size_t slot) const {
    assert(slot < limbs_per_block);
    return {Quat<T>(upper[3][slot], upper[0][slot], upper[1][slot], upper[2][slot]),
            Quat<T>(lower[3][slot], lower[0][slot], lower[1][slot], lower[2][slot]), ((reached >> slot) & 1U) != 0,
            scale[slot]};
  }
};
using TwoBoneSolutionBlockf = TwoBoneSolutionBlock<float>;
using TwoBoneSolutionBlockd = TwoBoneSolutionBlock<double>;

namespace detail::limb {

template <std::floating_point T>
LEDGEWORK_LIMB_INLINE Vector<Lanes<T>> load(const std::array<LimbColumn<T>, 3>& columns, std::size_t first) {
  return {Lanes<T>::load(&columns[0][first]), Lanes<T>::load(&columns[1][first]), Lanes<T>::load(&columns[2][first])};
}

template <std::floating_point T>
LEDGEWORK_LIMB_INLINE Problem<Lanes<T>> load(const LimbBlock<T>& block, std::size_t first) {
  const Vector<Lanes<T>> root = load(block.root, first);
  const Vector<Lanes<T>> mid = load(block.mid, first);
  return {.upper = mid - root,
          .lower = load(block.end, first) - mid,
          .hinge = load(block.hinge, first),
          .target = load(block.target, first) - root,
          .pole = load(block.pole, first) - root,
          .root_squared = dot(root, root),
          .min_bend = Lanes<T>::load(&block.min_bend[first]),
          .max_bend = Lanes<T>::load(&block.max_bend[first]),
          .soft = Lanes<T>::load(&block.soft[first]),
          .weight = Lanes<T>::load(&block.weight[first]),
          .stretch = Lanes<T>::load(&block.stretch[first])};
}

template <std::floating_point T>
LEDGEWORK_LIMB_INLINE void store(const Turn<Lanes<T>>& turn, std::array<LimbColumn<T>, 4>& columns, std::size_t first) {
  turn.v.x.store(&columns[0][first]);
  turn.v.y.store(&columns[1][first]);
  turn.v.z.store(&columns[2][first]);
  turn.w.store(&columns[3][first]);
}

/// Gives the limbs whose `magnitude` is out of range the solution that changes nothing. It compares bits, against a
/// volatile limit, because `-ffast-math` assumes that no number is NaN.
template <std::floating_point T>
LEDGEWORK_LIMB_INLINE void refuse_bad_limbs(const LimbColumn<T>& magnitudes, TwoBoneSolutionBlock<T>& solutions) {
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  const auto bits_of = [](T value) {
    Bits bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    return bits;
  };
  const volatile Bits opaque = bits_of(static_cast<T>(longest_squared<T>));
  const Bits limit = opaque;
  Bits worst = 0;
  for (const T value : magnitudes) worst = greater(worst, bits_of(value));
  if (worst < limit) return;
  for (std::size_t slot = 0; slot < limbs_per_block; ++slot) {
    if (bits_of(magnitudes[slot]) < limit) continue;
    for (std::size_t part = 0; part < 4; ++part) {
      solutions.upper[part][slot] = solutions.lower[part][slot] = part == 3 ? T(1) : T(0);
    }
    solutions.scale[slot] = T(1);
    solutions.reached &= ~(std::uint32_t{1} << slot);
  }
}

}  // namespace detail::limb

inline namespace LEDGEWORK_ISA {

/// Solves every limb of a block as `solve_two_bone` solves one, but in the precision of `T`. A limb's solution does not
/// depend on the others in its block. An option costs time only in blocks where some limb uses it.
template <std::floating_point T>
void solve_two_bone_block(const LimbBlock<T>& block, TwoBoneSolutionBlock<T>& solutions) {
  namespace solver = detail::limb;
  LimbColumn<T> magnitudes;
  std::uint32_t reached = 0;
  for (std::size_t first = 0; first < limbs_per_block; first += detail::Lanes<T>::width) {
    const auto problem = solver::load(block, first);
    magnitude(problem).store(&magnitudes[first]);
    const auto answer = solver::solve<T>(problem);
    solver::store(answer.upper, solutions.upper, first);
    solver::store(answer.lower, solutions.lower, first);
    answer.scale.store(&solutions.scale[first]);
    reached |= answer.reached.bits() << first;
  }
  solutions.reached = reached;
  solver::refuse_bad_limbs(magnitudes, solutions);
}

/// Solves any number of limbs, laying them out in blocks on the way. Name the scalar, `solve_two_bones<float>(...)`,
/// and the spans convert from any contiguous container. All three must have the same size.
template <std::floating_point T>
void solve_two_bones(std::span<const Limb<Scalar<T>>> limbs, std::span<const TwoBoneGoal<Scalar<T>>> goals,
                     std::span<TwoBoneSolution<Scalar<T>>> solutions) {
  assert(goals.size() == limbs.size() && solutions.size() == limbs.size());
  LimbBlock<T> block;
  TwoBoneSolutionBlock<T> solved;
  for (std::size_t first = 0; first < limbs.size(); first += limbs_per_block) {
    const std::size_t count = detail::lesser(limbs.size() - first, limbs_per_block);
    for (std::size_t slot = 0; slot < count; ++slot) block.set(slot, limbs[first + slot], goals[first + slot]);
    solve_two_bone_block(block, solved);
    for (std::size_t slot = 0; slot < count; ++slot) solutions[first + slot] = solved.get(slot);
  }
}

}  // namespace LEDGEWORK_ISA
}  // namespace ledgework
