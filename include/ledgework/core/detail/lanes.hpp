#pragma once

// One register of scalars. Code that uses it goes in `inline namespace LEDGEWORK_ISA`, so that files built with
// different flags do not share a symbol. Define LEDGEWORK_NO_SIMD for plain scalar code, one lane wide.

#include <ledgework/core/detail/lanes_native.hpp>

#include <concepts>
#include <cstddef>
#include <cstring>

namespace ledgework::detail {

/// Stored arrays are padded to a multiple of this, which every lane width divides.
inline constexpr std::size_t widest_lanes = 16;

inline namespace LEDGEWORK_ISA {

template <std::floating_point T>
using Register = std::conditional_t<std::is_same_v<T, float>, native::Floats, native::Doubles>;

/// One truth value for each lane.
template <std::floating_point T>
struct LaneMask {
  using Native = decltype(native::below(Register<T>{}, Register<T>{}));
  Native raw;

  /// Bit `i` is lane `i`.
  [[nodiscard]] LEDGEWORK_INLINE unsigned bits() const { return native::to_bits(raw); }
  [[nodiscard]] LEDGEWORK_INLINE bool any() const { return bits() != 0; }
  [[nodiscard]] LEDGEWORK_INLINE bool all() const { return !(!*this).any(); }

  LEDGEWORK_INLINE friend LaneMask operator&(LaneMask a, LaneMask b) { return {static_cast<Native>(a.raw & b.raw)}; }
  LEDGEWORK_INLINE friend LaneMask operator|(LaneMask a, LaneMask b) { return {static_cast<Native>(a.raw | b.raw)}; }
  LEDGEWORK_INLINE friend LaneMask operator^(LaneMask a, LaneMask b) { return {static_cast<Native>(a.raw ^ b.raw)}; }
  LEDGEWORK_INLINE friend LaneMask operator!(LaneMask a) { return {native::negated(a.raw)}; }
};

template <std::floating_point T>
struct Lanes {
  using Mask = LaneMask<T>;
  static constexpr std::size_t width = sizeof(Register<T>) / sizeof(T);
  Register<T> raw;

  Lanes() = default;
  /// The same value in every lane. Subtracting zero changes no value, so it compiles to a broadcast.
  LEDGEWORK_INLINE Lanes(T value) : raw(value - Register<T>{}) {}  // NOLINT(google-explicit-constructor)

  [[nodiscard]] LEDGEWORK_INLINE static Lanes of(Register<T> value) {
    Lanes result;
    result.raw = value;
    return result;
  }

  /// Reads `width` scalars, at any alignment.
  [[nodiscard]] LEDGEWORK_INLINE static Lanes load(const T* from) {
    Register<T> value;
    std::memcpy(&value, from, sizeof value);
    return of(value);
  }
  LEDGEWORK_INLINE void store(T* to) const { std::memcpy(to, &raw, sizeof raw); }

  /// 0, 1, 2 and so on.
  [[nodiscard]] LEDGEWORK_INLINE static Lanes indices() { return load(counting); }

  LEDGEWORK_INLINE friend Lanes operator-(Lanes a) { return of(-a.raw); }
  LEDGEWORK_INLINE friend Lanes operator+(Lanes a, Lanes b) { return of(a.raw + b.raw); }
  LEDGEWORK_INLINE friend Lanes operator-(Lanes a, Lanes b) { return of(a.raw - b.raw); }
  LEDGEWORK_INLINE friend Lanes operator*(Lanes a, Lanes b) { return of(a.raw * b.raw); }
  LEDGEWORK_INLINE friend Lanes operator/(Lanes a, Lanes b) { return of(a.raw / b.raw); }
  LEDGEWORK_INLINE Lanes& operator+=(Lanes other) { return *this = *this + other; }
  LEDGEWORK_INLINE Lanes& operator-=(Lanes other) { return *this = *this - other; }
  LEDGEWORK_INLINE Lanes& operator*=(Lanes other) { return *this = *this * other; }

  LEDGEWORK_INLINE friend Mask operator<(Lanes a, Lanes b) { return {native::below(a.raw, b.raw)}; }
  LEDGEWORK_INLINE friend Mask operator>(Lanes a, Lanes b) { return b < a; }
  LEDGEWORK_INLINE friend Mask operator<=(Lanes a, Lanes b) { return {native::at_most(a.raw, b.raw)}; }
  LEDGEWORK_INLINE friend Mask operator>=(Lanes a, Lanes b) { return b <= a; }

  /// `a` where the mask is set and `b` elsewhere.
  LEDGEWORK_INLINE friend Lanes select(Mask mask, Lanes a, Lanes b) { return of(native::pick(mask.raw, a.raw, b.raw)); }
  LEDGEWORK_INLINE friend Lanes lesser(Lanes a, Lanes b) { return of(native::least(a.raw, b.raw)); }
  LEDGEWORK_INLINE friend Lanes greater(Lanes a, Lanes b) { return of(native::most(a.raw, b.raw)); }
  LEDGEWORK_INLINE friend Lanes abs(Lanes a) { return of(native::magnitude(a.raw)); }
  LEDGEWORK_INLINE friend Lanes sqrt(Lanes a) { return of(native::root(a.raw)); }
  /// Rounded toward zero, for a value that fits in 32 bits.
  LEDGEWORK_INLINE friend Lanes truncated(Lanes a) { return of(native::whole(a.raw)); }
  /// `a * b + c`, in one instruction where there is one.
  LEDGEWORK_INLINE friend Lanes mul_add(Lanes a, Lanes b, Lanes c) { return of(native::fused(a.raw, b.raw, c.raw)); }
  /// `1 / a` within two units in the last place, for a normal `a`.
  LEDGEWORK_INLINE friend Lanes reciprocal(Lanes a) { return of(native::inverse(a.raw)); }
  /// `1 / sqrt(a)` within two units in the last place, for a normal, positive `a`.
  LEDGEWORK_INLINE friend Lanes reciprocal_sqrt(Lanes a) { return of(native::inverse_root(a.raw)); }

 private:
  static constexpr T counting[widest_lanes] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
};

}  // namespace LEDGEWORK_ISA
}  // namespace ledgework::detail
