#pragma once

#include <ledgework/core/name.hpp>

#include <optional>
#include <utility>
#include <vector>

namespace ledgework::detail {

/// Finds the number that goes with a name, in constant time.
class NameIndex {
 public:
  NameIndex() = default;
  /// With room for this many names before it has to grow.
  explicit NameIndex(std::size_t count) {
    std::size_t size = 1;
    while (size <= 4 * count) size *= 2;
    cells_.resize(size);
  }

  /// False, with nothing changed, for a name that it has. No name is a name like any other.
  bool add(Name name, std::size_t number) {
    if (find(name)) return false;
    if (4 * ++count_ >= cells_.size()) {
      for (const Cell& cell : std::exchange(cells_, NameIndex(2 * count_).cells_)) {
        if (cell.number != unused) cells_[place_of(cell.name)] = cell;
      }
    }
    cells_[place_of(name)] = {name, number};
    return true;
  }
  /// Numbers the names in the order that they come.
  bool add(Name name) { return add(name, count_); }

  [[nodiscard]] std::optional<std::size_t> find(Name name) const {
    const std::size_t number = cells_.empty() ? unused : cells_[place_of(name)].number;
    if (number == unused) return std::nullopt;
    return number;
  }

 private:
  /// In place of an optional, which g++ copies through memory, and that costs more than the search.
  static constexpr std::size_t unused = ~std::size_t{0};

  struct Cell {
    Name name = {};
    std::size_t number = unused;
  };

  [[nodiscard]] std::size_t place_of(Name name) const {
    const std::size_t mask = cells_.size() - 1;
    auto place = static_cast<std::size_t>((name.id * 0x9e3779b97f4a7c15ULL) >> 40U) & mask;
    while (cells_[place].number != unused && cells_[place].name != name) place = (place + 1) & mask;
    return place;
  }

  std::vector<Cell> cells_;
  std::size_t count_ = 0;
};

}  // namespace ledgework::detail
