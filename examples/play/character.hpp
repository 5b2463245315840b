#pragma once

#include "support/physique.hpp"
#include "support/rig_file.hpp"

#include <concepts>

namespace play {

/// What `make` makes of the rig in a file. Throws with the path and the cause.
template <std::invocable<ledgework::Rig> Make>
[[nodiscard]] auto load_character(const std::string& path, Make make) {
  ledgework::Rig rig = support::value_or_throw(support::load_rig(path));
  try {
    return make(std::move(rig));
  } catch (const std::runtime_error& fault) {
    throw std::runtime_error(path + ": " + fault.what());
  }
}

}  // namespace play
