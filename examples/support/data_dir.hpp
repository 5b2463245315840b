#pragma once

#include <cstdlib>
#include <filesystem>

namespace support {

/// The folder of real levels, rigs and motion capture: the environment variable LEDGEWORK_DATA_DIR, or else the compile
/// definition of that name. It may not exist.
[[nodiscard]] inline std::filesystem::path data_dir() {
  const char* chosen = std::getenv("LEDGEWORK_DATA_DIR");
  return chosen != nullptr ? chosen : LEDGEWORK_DATA_DIR;
}

}  // namespace support
