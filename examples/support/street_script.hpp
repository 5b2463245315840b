#pragma once

#ifdef LEDGEWORK_HAS_LUA

#include "support/street_level.hpp"

#include <ledgework/life/life_set.hpp>

#include <map>

namespace support {

struct StreetScript {
  ledgework::LifeSet set;
  /// The words of each line, and the spelling of other names.
  std::map<ledgework::Name, std::string> texts;
};

/// A spot, marker or interaction that is named for a kind of feature, as `bench` or `bench_reader` are, is put on every
/// feature of that kind. Where both a spot and an interaction are, they take the features in turn.
[[nodiscard]] ledgework::Result<StreetScript> load_street_script(const std::string& path,
                                                                 const std::optional<std::string>& text,
                                                                 const StreetLevel& level);

}  // namespace support

#endif
