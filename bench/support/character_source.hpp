#pragma once

#include <ledgework/io/rig.hpp>

namespace bench {

struct CharacterSource {
  /// For the report.
  std::string name;
  ledgework::RigSource source;
};

/// The keys of `quaternius_universal.glb`, or without the data those of the mannequin.
[[nodiscard]] CharacterSource load_character();

}  // namespace bench
