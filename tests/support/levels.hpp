#pragma once

// The real levels, which are read in place from the shared data folder.

#include "support/data_dir.hpp"
#include "support/level.hpp"

#include <filesystem>
#include <string>
#include <string_view>

namespace testing {

using support::data_dir;

struct NamedLevel {
  /// The file's name without its ending, or "course".
  std::string name;
  support::Level level;
};

/// Every level of the data folder, in metres, with ground under the loose pieces; `only` picks one by name.
/// Without the data it gives the built-in course. It prints which it did, and any file that it could not read.
[[nodiscard]] std::vector<NamedLevel> all_levels(std::string_view only = {});

/// The same for the three levels on which speed is measured: recast_nav_test, recast_dungeon and sauerbraten_zdm2.
[[nodiscard]] std::vector<NamedLevel> timed_levels(std::string_view only = {});

/// Whether it is one of those three.
[[nodiscard]] bool is_timed_level(std::string_view name);

}  // namespace testing
