#pragma once

#include <ledgework/core/detail/numbers.hpp>

#include <array>
#include <string>
#include <string_view>

namespace ledgework::detail {

/// How many letters must be added, dropped, changed or swapped with the next. Long words are simply far apart.
[[nodiscard]] inline std::size_t spelling_distance(std::string_view a, std::string_view b) {
  constexpr std::size_t longest = 63;
  if (a.size() > longest || b.size() > longest) return a.size() + b.size();
  std::array<std::array<std::size_t, longest + 1>, 3> rows = {};
  for (std::size_t i = 0; i <= a.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i + 2) % 3];
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = i == 0 ? j : lesser(lesser(above[j], row[j - 1]) + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1));
      const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (swapped) row[j] = lesser(row[j], rows[(i + 1) % 3][j - 2] + 1);
    }
  }
  return rows[a.size() % 3][b.size()];
}

/// `; did you mean "jab"?`, or nothing if no name is close to the word.
template <class Names>
requires std::convertible_to<typename Names::value_type, std::string_view>
[[nodiscard]] std::string nearest_name_hint(std::string_view word, const Names& names) {
  std::size_t least = lesser(word.size() / 3 + 2, 4);
  std::string_view nearest;
  for (const std::string_view name : names) {
    if (name.size() >= word.size() + least || word.size() >= name.size() + least) continue;
    const std::size_t distance = spelling_distance(word, name);
    if (distance >= least || distance >= word.size()) continue;
    least = distance;
    nearest = name;
  }
  return nearest.empty() ? "" : "; did you mean \"" + std::string(nearest) + "\"?";
}

}  // namespace ledgework::detail
