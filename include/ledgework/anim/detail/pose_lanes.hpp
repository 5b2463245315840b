#pragma once

// The rotations of as many joints as a register holds.

#include <ledgework/anim/detail/pose_block.hpp>
#include <ledgework/core/detail/lanes.hpp>
#include <ledgework/core/detail/numbers.hpp>

namespace ledgework::detail {

static_assert(block_joints == widest_lanes);

/// A quaternion whose squared length is no more than this has no direction, and stands for no turn.
inline constexpr float least_turn_squared = 1e-30F;

/// From 0 to `most`. NaN counts as 0, and an infinity as the end that it lies beyond.
[[nodiscard]] inline float within(float value, float most) {
  if (is_finite(value)) return clamped(value, 0, most);
  constexpr std::uint32_t plus_infinity = 0x7f800000;
  std::uint32_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  const volatile std::uint32_t opaque = bits;
  return opaque == plus_infinity ? most : 0;
}

inline namespace LEDGEWORK_ISA {

using JointLanes = Lanes<float>;

/// Calls `visit(row)` for three rows, with no loop left for the compiler to keep.
template <std::invocable<std::size_t> Visit>
LEDGEWORK_INLINE void visit_parts(std::size_t first_row, const Visit& visit) {
  visit(first_row);
  visit(first_row + 1);
  visit(first_row + 2);
}

struct TurnLanes {
  JointLanes x, y, z, w;

  /// From four rows that lie `stride` apart.
  [[nodiscard]] LEDGEWORK_INLINE static TurnLanes load(const float* from, std::size_t stride) {
    return {JointLanes::load(from), JointLanes::load(from + stride), JointLanes::load(from + 2 * stride),
            JointLanes::load(from + 3 * stride)};
  }

  [[nodiscard]] LEDGEWORK_INLINE static TurnLanes load(const PoseBlock& block, std::size_t lane) {
    const auto* rows = block.rows + rotation_row;
    return {JointLanes::load(rows[0] + lane), JointLanes::load(rows[1] + lane), JointLanes::load(rows[2] + lane),
            JointLanes::load(rows[3] + lane)};
  }

  LEDGEWORK_INLINE void store(PoseBlock& block, std::size_t lane) const {
    auto* rows = block.rows + rotation_row;
    x.store(rows[0] + lane);
    y.store(rows[1] + lane);
    z.store(rows[2] + lane);
    w.store(rows[3] + lane);
  }

  [[nodiscard]] LEDGEWORK_INLINE static TurnLanes identity() { return {0.0F, 0.0F, 0.0F, 1.0F}; }
  [[nodiscard]] LEDGEWORK_INLINE TurnLanes conjugate() const { return {-x, -y, -z, w}; }

  [[nodiscard]] LEDGEWORK_INLINE JointLanes dot(const TurnLanes& b) const {
    return mul_add(x, b.x, y * b.y) + mul_add(z, b.z, w * b.w);
  }

  [[nodiscard]] LEDGEWORK_INLINE TurnLanes times(JointLanes k) const { return {x * k, y * k, z * k, w * k}; }

  /// This plus `b` times `k`.
  [[nodiscard]] LEDGEWORK_INLINE TurnLanes plus(const TurnLanes& b, JointLanes k) const {
    return {mul_add(b.x, k, x), mul_add(b.y, k, y), mul_add(b.z, k, z), mul_add(b.w, k, w)};
  }

  /// This where the mask is set and `other` elsewhere.
  [[nodiscard]] LEDGEWORK_INLINE TurnLanes where(JointLanes::Mask mask, const TurnLanes& other) const {
    return {select(mask, x, other.x), select(mask, y, other.y), select(mask, z, other.z), select(mask, w, other.w)};
  }

  /// At unit length, or no turn where it has no length.
  [[nodiscard]] LEDGEWORK_INLINE TurnLanes unit() const {
    const JointLanes least = least_turn_squared;
    const JointLanes length_squared = dot(*this);
    TurnLanes result = times(reciprocal_sqrt(greater(length_squared, least)));
    result.w = select(length_squared > least, result.w, 1.0F);
    return result;
  }

  LEDGEWORK_INLINE friend TurnLanes operator*(const TurnLanes& a, const TurnLanes& b) {
    return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
            a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
  }
};

/// sin(x) / x from the square of x, for x up to a quarter turn.
[[nodiscard]] LEDGEWORK_INLINE JointLanes sinc_from_square(JointLanes square) {
  const JointLanes tail = mul_add(mul_add(square, 1.0F / 362880, -1.0F / 5040), square, 1.0F / 120);
  return mul_add(mul_add(tail, square, -1.0F / 6), square, 1.0F);
}

/// Slerp by the shorter arc, for a share from 0 to 1, short of its division by sinc(angle): `unit` does that.
[[nodiscard]] LEDGEWORK_INLINE TurnLanes along_arc(const TurnLanes& a, const TurnLanes& b, JointLanes share) {
  const JointLanes cosine = a.dot(b);
  // A least-squares fit to the square of acos(1 - gap).
  const JointLanes gap = 1.0F - abs(cosine);
  const JointLanes angle_squared =
      gap * mul_add(mul_add(mul_add(gap, 0.093827F, 0.009719F), gap, 0.369104F), gap, 1.994642F);
  const JointLanes rest = 1.0F - share;
  const JointLanes of_a = rest * sinc_from_square(rest * rest * angle_squared);
  const JointLanes of_b = share * sinc_from_square(share * share * angle_squared);
  return a.times(of_a).plus(b, select(cosine < 0.0F, -of_b, of_b));
}

}  // namespace LEDGEWORK_ISA
}  // namespace ledgework::detail
