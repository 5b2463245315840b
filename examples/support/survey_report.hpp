#pragma once

// A survey as text. Files are in the coordinates and units of the level's own file.

#include "support/level_file.hpp"
#include "support/survey.hpp"

#include <ostream>

namespace support {

/// What was surveyed, and for which body.
struct SurveySubject {
  std::string name;
  LevelOptions options = {};
  ledgework::LedgeSettingsf settings = {};
};

void write_ledges_json(std::ostream& out, std::span<const LedgeRun> ledges, const SurveySubject& subject);

/// Line elements, in an object for each combination of moves.
void write_ledges_obj(std::ostream& out, std::span<const LedgeRun> ledges, const LevelOptions& options);

struct Tally {
  std::size_t count = 0;
  double metres = 0;
};

/// Of the ledges that offer a move, such as `&Moves::hang`.
[[nodiscard]] Tally tally(std::span<const LedgeRun> ledges, bool Moves::*move);

/// Lines that say what to try when a survey found nothing.
[[nodiscard]] std::string advice_on_empty_survey(const Level& level, const Survey& survey, const LevelOptions& options);

}  // namespace support
