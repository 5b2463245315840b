#pragma once

// The facts that the conditions of moves and of life may read.

#include <ledgework/core/name.hpp>
#include <ledgework/core/source_place.hpp>

#include <span>

namespace ledgework {

/// A parameter that conditions may read. With `values` it is an enum, whose number is the value's place from 1.
struct FactSource {
  std::string name = {};
  std::vector<std::string> values = {};
  SourcePlace place = {};
};

namespace detail {

/// The values of an enum. There are none for any other fact.
[[nodiscard]] inline std::span<const std::string> enum_values(std::span<const FactSource> facts, Name fact) {
  for (const FactSource& known : facts) {
    if (Name(known.name) == fact) return known.values;
  }
  return {};
}

/// The place of `value` from 1, or 0.
[[nodiscard]] inline float enum_number(std::span<const std::string> values, Name value) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (Name(values[i]) == value) return static_cast<float>(i + 1);
  }
  return 0;
}

}  // namespace detail
}  // namespace ledgework
