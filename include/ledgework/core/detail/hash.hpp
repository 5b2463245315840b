#pragma once

#include <cstdint>

namespace ledgework::detail {

/// Mixes a value into a seed, in the same way on every platform. Any change of either changes about half the bits.
[[nodiscard]] constexpr std::uint64_t hashed(std::uint64_t seed, std::uint64_t value) {
  std::uint64_t bits = seed + (value + 1) * 0x9e3779b97f4a7c15ULL;
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9ULL;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebULL;
  return bits ^ (bits >> 31U);
}

/// From 0 up to 1.
[[nodiscard]] constexpr float share_of_hash(std::uint64_t hash) { return static_cast<float>(hash >> 40U) * 0x1p-24F; }

}  // namespace ledgework::detail
