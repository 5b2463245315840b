#pragma once

// Vectors and rotations over a `Number`, which is a double or a register of lanes, so that the solver is written once.
// Nothing here branches on a value: a lane cannot, and a processor would guess a sign wrongly half of the time.

#include <ledgework/core/detail/numbers.hpp>

#include <cmath>

#if defined(_MSC_VER) && !defined(__clang__)
#define LEDGEWORK_LIMB_INLINE __forceinline
#else
#define LEDGEWORK_LIMB_INLINE [[gnu::always_inline]] inline
#endif

namespace ledgework::detail::limb {

template <class N>
concept Number = requires(N a) {
  { a* a + a } -> std::same_as<N>;
  a < a;
};

template <Number N>
using Mask = decltype(N() < N());

/// The type of one lane.
template <Number N>
struct LaneOf {
  using Type = N;
};
template <template <class> class Wide, std::floating_point T>
struct LaneOf<Wide<T>> {
  using Type = T;
};
template <Number N>
using Lane = typename LaneOf<N>::Type;

template <Number N>
LEDGEWORK_LIMB_INLINE N constant(double value) {
  return N(static_cast<Lane<N>>(value));
}

/// Added under a root or a division so that zero gives a finite result.
template <Number N>
inline constexpr double trace_amount = sizeof(Lane<N>) == 4 ? 1e-37 : 1e-280;

/// A vector shorter than this has no direction.
template <Number N>
inline constexpr double shortest_length = sizeof(Lane<N>) == 4 ? 1e-14 : 1e-100;
template <Number N>
inline constexpr double shortest_squared = squared(shortest_length<N>);

// What the lane type offers as friends, for a double.
using std::abs;
/// Unlike `std::sqrt`, Eigen's is one instruction, with no call beside it to set `errno`.
LEDGEWORK_LIMB_INLINE double sqrt(double a) { return Eigen::numext::sqrt(a); }
LEDGEWORK_LIMB_INLINE double select(bool mask, double a, double b) { return mask ? a : b; }
LEDGEWORK_LIMB_INLINE double reciprocal(double a) { return 1 / a; }
/// The root and the division run side by side.
LEDGEWORK_LIMB_INLINE double reciprocal_sqrt(double a) { return sqrt(a) * (1 / a); }
LEDGEWORK_LIMB_INLINE double sign_of(double a) { return std::copysign(1.0, a); }
LEDGEWORK_LIMB_INLINE bool any(bool mask) { return mask; }
LEDGEWORK_LIMB_INLINE bool either(bool a, bool b) { return a || b; }
LEDGEWORK_LIMB_INLINE bool both(bool a, bool b) { return a && b; }

template <class M>
concept WideMask = requires(M mask) {
  mask.any();
};

template <WideMask M>
LEDGEWORK_LIMB_INLINE bool any(M mask) {
  return mask.any();
}

template <WideMask M>
LEDGEWORK_LIMB_INLINE M either(M a, M b) {
  return a | b;
}

template <WideMask M>
LEDGEWORK_LIMB_INLINE M both(M a, M b) {
  return a & b;
}

template <Number N>
LEDGEWORK_LIMB_INLINE N sign_of(N a) {
  return select(a < N(0), N(-1), N(1));
}

template <Number N>
LEDGEWORK_LIMB_INLINE N within(N value, N low, N high) {
  return lesser(greater(value, low), high);
}

template <Number N>
struct Vector {
  N x, y, z;

  LEDGEWORK_LIMB_INLINE friend Vector operator+(const Vector& a, const Vector& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  LEDGEWORK_LIMB_INLINE friend Vector operator-(const Vector& a, const Vector& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
  LEDGEWORK_LIMB_INLINE friend Vector operator*(const Vector& a, N b) { return {a.x * b, a.y * b, a.z * b}; }
};

template <Number N>
LEDGEWORK_LIMB_INLINE N dot(const Vector<N>& a, const Vector<N>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <Number N>
LEDGEWORK_LIMB_INLINE Vector<N> cross(const Vector<N>& a, const Vector<N>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <Number N>
LEDGEWORK_LIMB_INLINE Vector<N> choose(Mask<N> mask, const Vector<N>& a, const Vector<N>& b) {
  return {select(mask, a.x, b.x), select(mask, a.y, b.y), select(mask, a.z, b.z)};
}

/// The squared length, but never zero.
template <Number N>
LEDGEWORK_LIMB_INLINE N square(const Vector<N>& v) {
  return constant<N>(trace_amount<N>) + v.x * v.x + v.y * v.y + v.z * v.z;
}

template <Number N>
LEDGEWORK_LIMB_INLINE Vector<N> unit(const Vector<N>& v) {
  return v * reciprocal_sqrt(square(v));
}

/// The part of `v` square to a unit axis. Unlike a subtraction, it stays square however little of `v` is left.
template <Number N>
LEDGEWORK_LIMB_INLINE Vector<N> across(const Vector<N>& v, const Vector<N>& axis) {
  return cross(cross(axis, v), axis);
}

/// Three square unit vectors, with `z = x cross y`.
template <Number N>
struct Frame {
  Vector<N> x, y, z;
};

/// From a unit vector, and a vector of any length that is square to it.
template <Number N>
LEDGEWORK_LIMB_INLINE Frame<N> frame_of(const Vector<N>& x, const Vector<N>& side) {
  const N per_side = reciprocal_sqrt(square(side));
  return {x, side * per_side, cross(x, side) * per_side};
}

/// A quaternion.
template <Number N>
struct Turn {
  N w;
  Vector<N> v;

  LEDGEWORK_LIMB_INLINE friend Turn operator*(const Turn& a, const Turn& b) {
    return {a.w * b.w - dot(a.v, b.v), b.v * a.w + a.v * b.w + cross(a.v, b.v)};
  }
};

template <Number N>
LEDGEWORK_LIMB_INLINE Turn<N> choose(Mask<N> mask, const Turn<N>& a, const Turn<N>& b) {
  return {select(mask, a.w, b.w), choose(mask, a.v, b.v)};
}

template <Number N>
LEDGEWORK_LIMB_INLINE Vector<N> turned(const Turn<N>& q, const Vector<N>& v) {
  const Vector<N> twice = cross(q.v, v) * N(2);
  return v + twice * q.w + cross(q.v, twice);
}

/// The turn that takes one frame to the other, not at unit length.
///
/// Sums and differences of the matrix's entries give the four rows of `4 q q^T`. Each row is a multiple of `q` and any
/// may vanish, but added with agreeing signs they come to at least `4 q`.
template <Number N>
LEDGEWORK_LIMB_INLINE Turn<N> turn_between(const Frame<N>& from, const Frame<N>& to) {
  const Vector<N> mx = from.x * to.x.x + from.y * to.y.x + from.z * to.z.x;
  const Vector<N> my = from.x * to.x.y + from.y * to.y.y + from.z * to.z.y;
  const Vector<N> mz = from.x * to.x.z + from.y * to.y.z + from.z * to.z.z;
  const N ww = (N(1) + mx.x) + (my.y + mz.z);
  const N xx = (N(1) + mx.x) - (my.y + mz.z);
  const N yy = (N(1) - mx.x) + (my.y - mz.z);
  const N zz = (N(1) - mx.x) - (my.y - mz.z);
  const N wx = mz.y - my.z, wy = mx.z - mz.x, wz = my.x - mx.y;
  const N yz = mz.y + my.z, xz = mx.z + mz.x, xy = my.x + mx.y;

  const N x_sign = sign_of(wx);
  const N z_sign = sign_of(yz);
  const Turn<N> first = {ww + x_sign * wx, {wx + x_sign * xx, wy + x_sign * xy, wz + x_sign * xz}};
  const Turn<N> second = {wy + z_sign * wz, {xy + z_sign * xz, yy + z_sign * yz, yz + z_sign * zz}};
  const N second_sign = sign_of(first.v.y + z_sign * first.v.z);
  return {first.w + second_sign * second.w, first.v + second.v * second_sign};
}

/// Half of an angle in a plane, as a direction of any length.
template <Number N>
struct HalfAngle {
  N cos, sin;

  LEDGEWORK_LIMB_INLINE friend HalfAngle operator-(const HalfAngle& a) { return {a.cos, -a.sin}; }
  LEDGEWORK_LIMB_INLINE friend HalfAngle operator+(const HalfAngle& a, const HalfAngle& b) {
    return {a.cos * b.cos - a.sin * b.sin, a.sin * b.cos + a.cos * b.sin};
  }
};

/// A turn about a unit axis and then `q`, at unit length and times `sign`.
/// Calls with the same `q` and axis share most of their work.
template <Number N>
LEDGEWORK_LIMB_INLINE Turn<N> about(const Turn<N>& q, const Vector<N>& axis, const HalfAngle<N>& angle, N sign) {
  const N q_squared = (q.w * q.w + q.v.x * q.v.x) + (q.v.y * q.v.y + q.v.z * q.v.z);
  const N scale = sign * reciprocal_sqrt(q_squared * (angle.cos * angle.cos + angle.sin * angle.sin));
  const Turn<N> flipped = {-dot(q.v, axis), axis * q.w + cross(q.v, axis)};
  return {(q.w * angle.cos + flipped.w * angle.sin) * scale, (q.v * angle.cos + flipped.v * angle.sin) * scale};
}

/// The turn about the same axis by `share` of the angle, which must be well short of a full turn.
///
/// The angle is quartered, so that the series of `sin(share * a) / sin(a)` in `cos(a) - 1` converges quickly, and the
/// result is doubled twice. It is as exact as `T`.
template <std::floating_point T, Number N>
LEDGEWORK_LIMB_INLINE Turn<N> share_of(const Turn<N>& q, N share) {
  const N half = constant<N>(0.5);
  const N cos_half = sqrt(half + half * q.w);
  const N cos_quarter = sqrt(half + half * cos_half);
  N term = share;
  N ratio = share;
  for (int i = 1; i <= (sizeof(T) == 4 ? 8 : 17); ++i) {
    term = term * ((share * share - constant<N>(i * i)) * (cos_quarter - N(1)) * constant<N>(1.0 / (i * (2 * i + 1))));
    ratio = ratio + term;
  }
  const Vector<N> quarter = q.v * (ratio * reciprocal(N(4) * cos_half * cos_quarter));
  const N sin_squared = dot(quarter, quarter);
  const N cos_doubled = N(1) - N(2) * sin_squared;
  return {N(2) * cos_doubled * cos_doubled - N(1), quarter * (N(4) * sqrt(N(1) - sin_squared) * cos_doubled)};
}

/// For an angle from 0 to a quarter turn, by its series.
template <Number N>
LEDGEWORK_LIMB_INLINE N sine(N angle) {
  N sum = N(1);
  for (int i = sizeof(Lane<N>) == 4 ? 6 : 10; i >= 1; --i) {
    sum = N(1) - sum * (angle * angle * constant<N>(1.0 / (2 * i * (2 * i + 1))));
  }
  return sum * angle;
}

}  // namespace ledgework::detail::limb
