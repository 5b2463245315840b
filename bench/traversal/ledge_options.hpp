#pragma once

// Environment variables that narrow the ledge benchmark:
//
//   LEDGEWORK_LEVEL=NAME      one level, or "course"
//   LEDGEWORK_PART=accuracy   only the audit and the counts; "timing" gives only the times
//   LEDGEWORK_SITES=N         sites a level
//   LEDGEWORK_SEED=N          other sites
//   LEDGEWORK_VERBOSE=1       lists each false ledge and each missed site

#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace bench {

/// Empty if the variable is not set.
inline std::string_view option(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// `usual` unless the variable holds a positive number.
inline std::uint32_t number_option(const char* name, std::uint32_t usual) {
  const long value = std::strtol(option(name).data(), nullptr, 10);
  return value > 0 ? static_cast<std::uint32_t>(value) : usual;
}

inline bool wants_part(std::string_view part) {
  return option("LEDGEWORK_PART").empty() || option("LEDGEWORK_PART") == part;
}

}  // namespace bench
