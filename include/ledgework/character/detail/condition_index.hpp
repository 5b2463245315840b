#pragma once

// Tests the conditions of 64 rows at a time. The values of each parameter are cut into bands at the ends of the ranges
// that conditions name, and each band keeps a bit for every row that it lets through.

#include <ledgework/character/condition.hpp>
#include <ledgework/core/detail/name_index.hpp>

#include <algorithm>
#include <bit>

namespace ledgework::detail {

/// An integer that sorts as the float does, so that "the next value up" is exact under any floating-point mode.
[[nodiscard]] inline std::int32_t sorting_key(float value) {
  std::int32_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits < 0 ? -(bits & 0x7fffffff) : bits;
}

class ConditionIndex {
 public:
  using Word = std::uint64_t;
  static constexpr std::size_t word_bits = 64;

  /// One set of values, ready to be tested.
  struct Probe {
    std::array<std::int32_t, Parameters::capacity> keys = {};
    std::array<const Word*, Parameters::capacity> bands = {};
    std::size_t band_count = 0;
    std::uint32_t ignored = 0;
  };

  ConditionIndex() = default;

  /// Every condition names one of `parameters`, and has finite ends, the low one first.
  ConditionIndex(std::span<const Name> parameters, std::span<const std::span<const Condition>> rows)
      : slots_(parameters.size()), words_((rows.size() + word_bits - 1) / word_bits) {
    for (std::size_t slot = 0; slot < parameters.size(); ++slot) slots_.add(parameters[slot], slot);
    std::vector<std::vector<Test>> by_slot(parameters.size());
    for (const std::span<const Condition> conditions : rows) {
      const auto row = static_cast<std::uint32_t>(starts_.size());
      starts_.push_back(tests_.size());
      for (const Condition& condition : conditions) {
        const auto slot = static_cast<std::uint8_t>(slots_.find(condition.parameter()).value_or(0));
        tests_.push_back(
            {sorting_key(condition.low()), sorting_key(condition.high()), row, slot, condition.is_negated()});
        by_slot[slot].push_back(tests_.back());
      }
    }
    starts_.push_back(tests_.size());
    for (const std::vector<Test>& tests : by_slot) {
      if (!tests.empty()) add_column(tests);
    }
  }

  [[nodiscard]] std::size_t words() const { return words_; }

  /// `ignored` has a bit for each parameter whose conditions count as met.
  [[nodiscard]] Probe probe(const Parameters& parameters, std::uint32_t ignored) const {
    Probe found = {.ignored = ignored};
    Contents contents;
    parameters.visit_fields(contents);
    for (std::size_t i = 0; i < contents.names.size() && contents.names[i]; ++i) {
      if (const auto slot = slots_.find(contents.names[i])) found.keys[*slot] = sorting_key(contents.values[i]);
    }
    for (const Column& column : columns_) {
      if ((ignored >> column.slot & 1U) != 0) continue;
      const std::int32_t key = lesser(found.keys[column.slot], top_key - 1);
      // By quarters and with no branch: the three tests of a step do not wait for each other.
      std::size_t band = 0;
      for (std::size_t step = column.first_step; step > 0; step /= 4) {
        const auto is_past = [&](std::size_t steps) -> std::size_t {
          return column.floors[band + steps * step] <= key ? 1 : 0;
        };
        band += step * (is_past(1) + is_past(2) + is_past(3));
      }
      found.bands[found.band_count++] = column.bits.data() + band * 2 * words_;
    }
    return found;
  }

  /// Of the `wanted` rows in one word, those whose conditions all hold.
  [[nodiscard]] Word passing(const Probe& found, std::size_t word, Word wanted) const {
    Word maybe = wanted;
    Word surely = wanted;
    for (std::size_t i = 0; i < found.band_count; ++i) {
      maybe &= found.bands[i][2 * word];
      surely &= found.bands[i][2 * word + 1];
    }
    for (Word doubtful = maybe & ~surely; doubtful != 0; doubtful &= doubtful - 1) {
      const auto bit = static_cast<std::size_t>(std::countr_zero(doubtful));
      surely |= static_cast<Word>(passes(found, word * word_bits + bit)) << bit;
    }
    return surely;
  }

  /// Whether one condition of one row holds.
  [[nodiscard]] bool holds(const Probe& found, std::size_t row, std::size_t condition) const {
    return tests_[starts_[row] + condition].failure(found) == 0;
  }

 private:
  /// With more ends than this a band holds several, and the rows that end within it are tested one by one. So memory
  /// grows with the rows and not with their square.
  static constexpr std::size_t most_bands = 64;
  static constexpr std::int32_t top_key = (std::numeric_limits<std::int32_t>::max)();

  /// One pass over all the parameters is several times faster than a search for each.
  struct Contents {
    std::span<const Name> names = {};
    std::span<const float> values = {};

    void operator()(const char* /*field*/, std::span<const Name> field) { names = field; }
    void operator()(const char* /*field*/, std::span<const float> field) { values = field; }
  };

  struct Test {
    std::int32_t low = 0;
    std::int32_t high = 0;
    std::uint32_t row = 0;
    std::uint8_t slot = 0;
    bool is_negated = false;

    /// The bit of its parameter if it fails. One unsigned comparison tests both ends, so there is no branch to miss.
    [[nodiscard]] std::uint32_t failure(const Probe& found) const {
      const auto over_low = [this](std::int32_t key) {
        return static_cast<std::uint32_t>(key) - static_cast<std::uint32_t>(low);
      };
      const bool is_inside = over_low(found.keys[slot]) <= over_low(high);
      return static_cast<std::uint32_t>(is_inside == is_negated) << slot & ~found.ignored;
    }
  };

  struct Column {
    std::uint32_t slot = 0;
    /// Of the search through `floors`: a power of 4.
    std::size_t first_step = 1;
    /// The lowest key of each band, and then `top_key`, which no finite value has.
    std::array<std::int32_t, most_bands + 1> floors = {};
    /// For each band and word, the rows that some value of the band lets through, then those that every value does.
    std::vector<Word> bits = {};
  };

  [[nodiscard]] bool passes(const Probe& found, std::size_t row) const {
    std::uint32_t failed = 0;
    for (std::size_t i = starts_[row]; i < starts_[row + 1]; ++i) failed |= tests_[i].failure(found);
    return failed == 0;
  }

  void add_column(const std::vector<Test>& tests) {
    std::vector<std::int32_t> ends = {-top_key};
    for (const Test& test : tests) {
      ends.push_back(test.low);
      ends.push_back(test.high + 1);
    }
    std::sort(ends.begin(), ends.end());
    ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
    const std::size_t bands = lesser(ends.size(), most_bands);
    Column column = {.slot = tests[0].slot};
    while (column.first_step * 4 < bands) column.first_step *= 4;
    column.floors.fill(top_key);
    for (std::size_t band = 0; band < bands; ++band) column.floors[band] = ends[band * ends.size() / bands];
    column.bits.assign(bands * 2 * words_, ~Word{0});
    for (std::size_t band = 0; band < bands; ++band) {
      const std::int32_t low = column.floors[band];
      const std::int32_t high = column.floors[band + 1] - 1;
      for (const Test& test : tests) {
        const bool some = test.low <= high && low <= test.high;
        const bool all = test.low <= low && high <= test.high;
        Word* const pair = &column.bits[2 * (band * words_ + test.row / word_bits)];
        const Word bit = Word{1} << (test.row % word_bits);
        if (test.is_negated ? all : !some) pair[0] &= ~bit;
        if (test.is_negated ? some : !all) pair[1] &= ~bit;
      }
    }
    columns_.push_back(std::move(column));
  }

  NameIndex slots_;
  std::size_t words_ = 0;
  std::vector<Column> columns_;
  std::vector<Test> tests_;
  /// Where each row's tests begin.
  std::vector<std::size_t> starts_;
};

}  // namespace ledgework::detail
