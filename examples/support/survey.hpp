#pragma once

#include "support/ledge_runs.hpp"
#include "support/level.hpp"

#include <functional>
#include <string>

namespace support {

/// Beyond this many metres from the origin, a float no longer holds millimetres.
inline constexpr float max_survey_coordinate = 32'000;
/// Metres of rim around walkable surfaces. The time that a survey takes follows this length.
inline constexpr double max_survey_rim_length = 10'000'000;

struct SurveyOptions {
  /// The body, in metres. `up` must be +Y.
  ledgework::LedgeSettingsf settings = {};
  /// 0 uses every core. The result is the same for any number.
  unsigned threads = 0;
  /// Told the share that is done, from 0 up to 1, by one thread at a time.
  std::function<void(double)> progress = {};
};

struct Survey {
  /// Longest first.
  std::vector<LedgeRun> ledges;
  /// Places where a body stood and asked for ledges.
  std::size_t spots = 0;
  /// Places with room for a body that were left out, because they lie inside a solid.
  std::size_t buried_spots = 0;
  unsigned threads = 0;
  /// Why the level was refused. Empty on success.
  std::string error;
};

/// Every ledge that a standing body can reach from walkable ground.
[[nodiscard]] Survey survey_level(const Level& level, const SurveyOptions& options = {});

}  // namespace support
