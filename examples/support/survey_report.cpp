#include "support/survey_report.hpp"

#include "support/solids.hpp"

#include <nlohmann/json.hpp>

#include <charconv>
#include <iomanip>
#include <map>
#include <sstream>
#include <utility>

namespace support {
namespace {

using OrderedJson = nlohmann::ordered_json;
using ledgework::Vec3f;

constexpr int ledges_format_version = 1;

/// Rounds away the noise of floats, so that 1.2 is not written as 1.2000000476837158.
class FileNumbers {
 public:
  explicit FileNumbers(const LevelOptions& options)
      : options_(options), steps_per_unit_(std::pow(10.0, std::ceil(std::log10(options.scale / resolution) - 1e-3))) {}

  [[nodiscard]] double length(float metres) const { return rounded(metres / double{options_.scale}, steps_per_unit_); }
  [[nodiscard]] std::array<double, 3> point(const Vec3f& v) const {
    return rounded(point_in_file(v, options_), steps_per_unit_);
  }
  [[nodiscard]] std::array<double, 3> direction(const Vec3f& v) const {
    return rounded(direction_in_file(v, options_), 1e6);
  }

  /// The shortest decimal that reads back as the same float.
  [[nodiscard]] static double as_typed(float value) {
    std::array<char, 32> text = {};
    std::to_chars(text.data(), text.data() + text.size() - 1, value);
    return std::strtod(text.data(), nullptr);
  }

 private:
  static constexpr double resolution = 1e-4;  // metres

  static double rounded(double value, double steps) { return std::round(value * steps) / steps + 0.0; }
  static std::array<double, 3> rounded(const ledgework::Vec3d& v, double steps) {
    return {rounded(v.x(), steps), rounded(v.y(), steps), rounded(v.z(), steps)};
  }

  LevelOptions options_;
  double steps_per_unit_;
};

OrderedJson ledge_as_json(const LedgeRun& run, const FileNumbers& numbers) {
  const Approach& approach = run.approach;
  OrderedJson json;
  json["start"] = numbers.point(run.start);
  json["end"] = numbers.point(run.end);
  json["forward"] = numbers.direction(run.forward);
  json["can_climb"] = run.moves.climb;
  json["crouched"] = run.moves.crouched;
  json["can_hang"] = run.moves.hang;
  json["can_vault"] = run.moves.vault;
  json["height"] = numbers.length(approach.grab.y() - approach.feet.y());
  json["feet"] = numbers.point(approach.feet);
  json["grab"] = numbers.point(approach.grab);
  if (run.moves.climb) json["stand"] = numbers.point(approach.stand);
  if (run.moves.hang) json["hang"] = numbers.point(approach.hang);
  if (run.moves.vault) json["landing"] = numbers.point(approach.landing);
  return json;
}

std::string name_of_moves(const Moves& moves) {
  std::string name;
  if (moves.climb) name += moves.crouched ? "_crouched_climb" : "_climb";
  if (moves.hang) name += "_hang";
  if (moves.vault) name += "_vault";
  return name.erase(0, 1);
}

}  // namespace

void write_ledges_json(std::ostream& out, std::span<const LedgeRun> ledges, const SurveySubject& subject) {
  const FileNumbers numbers(subject.options);
  const ledgework::LedgeSettingsf& body = subject.settings;
  const OrderedJson header = {{"format", "ledgework-ledges"},
                              {"version", ledges_format_version},
                              {"level", subject.name},
                              {"scale", FileNumbers::as_typed(subject.options.scale)},
                              {"up", subject.options.up == UpAxis::z ? "z" : "y"},
                              {"body",
                               {{"radius", numbers.length(body.radius)},
                                {"height", numbers.length(body.height)},
                                {"crouch_height", numbers.length(body.crouch_height)},
                                {"step_height", numbers.length(body.step_height)},
                                {"max_height", numbers.length(body.max_height)},
                                {"reach", numbers.length(body.reach)}}}};
  // One ledge a line: the file diffs well, and is never held in memory whole.
  out << "{\n";
  for (const auto& field : header.items()) {
    out << "  \"" << field.key() << "\": " << field.value().dump(-1, ' ', false, OrderedJson::error_handler_t::replace)
        << ",\n";
  }
  out << "  \"ledges\": [";
  const char* separator = "\n    ";
  for (const LedgeRun& run : ledges) out << std::exchange(separator, ",\n    ") << ledge_as_json(run, numbers);
  out << "\n  ]\n}\n";
}

void write_ledges_obj(std::ostream& out, std::span<const LedgeRun> ledges, const LevelOptions& options) {
  const FileNumbers numbers(options);
  std::map<std::string, std::vector<const LedgeRun*>> objects;
  for (const LedgeRun& run : ledges) objects[name_of_moves(run.moves)].push_back(&run);
  out << "# Ledges as lines, in the coordinates of the level\n" << std::setprecision(12);
  std::size_t written = 0;
  for (const auto& [name, runs] : objects) {
    out << "o " << name << '\n';
    for (const LedgeRun* run : runs) {
      for (const auto& [x, y, z] : {numbers.point(run->start), numbers.point(run->end)}) {
        out << "v " << x << ' ' << y << ' ' << z << '\n';
      }
      written += 2;
      out << "l " << written - 1 << ' ' << written << '\n';
    }
  }
}

Tally tally(std::span<const LedgeRun> ledges, bool Moves::*move) {
  Tally sum;
  for (const LedgeRun& run : ledges) {
    if (run.moves.*move) sum = {sum.count + 1, sum.metres + run.length()};
  }
  return sum;
}

std::string advice_on_empty_survey(const Level& level, const Survey& survey, const LevelOptions& options) {
  const ledgework::Boundsf bounds = bounds_of(level);
  const Vec3f size = bounds.upper - bounds.lower;
  std::ostringstream advice;
  advice << std::fixed << std::setprecision(1) << "No ledges were found. As read, the level is " << size.x() << " by "
         << size.z() << " m, and " << size.y() << " m high.\n"
         << "  If that is the wrong size, give --scale, the metres in one of its units: 0.01 for centimetres.\n"
         << "  If it lies on its side, give --up " << (options.up == UpAxis::y ? 'z' : 'y') << ".\n";
  advice << "  If it is a prop with no floor, give --ground. If its edges need a jump, raise --max-height.\n";
  if (survey.buried_spots > 0) {
    advice << "  " << survey.buried_spots
           << " spots lie inside solids. If those are rooms, their faces are wound inside out.\n";
  }
  return advice.str();
}

}  // namespace support
