#pragma once

#include <ledgework/core/name.hpp>

#include <optional>
#include <vector>

namespace ledgework::detail {

/// Finds the number that goes with a name, in constant time.
class NameIndex {
 public:
  /// With room for this many names.
  explicit NameIndex(std::size_t count = 0) {
    std::size_t size = 1;
    while (size <= 4 * count) size *= 2;
    cells_.resize(size);
  }

  /// False, with nothing changed, for no name or one that it has.
  bool add(Name name, std::size_t number) {
    Cell& cell = cells_[place_of(name)];
    if (!name || cell.name) return false;
    cell = {name, number};
    return true;
  }

  [[nodiscard]] std::optional<std::size_t> find(Name name) const {
    if (cells_.empty()) return std::nullopt;
    const Cell& cell = cells_[place_of(name)];
    return cell.name ? std::optional(cell.number) : std::nullopt;
  }

 private:
  struct Cell {
    Name name = {};
    std::size_t number = 0;
  };

  [[nodiscard]] std::size_t place_of(Name name) const {
    const std::size_t mask = cells_.size() - 1;
    auto place = static_cast<std::size_t>((name.id * 0x9e3779b97f4a7c15ULL) >> 40U) & mask;
    while (cells_[place].name && cells_[place].name != name) place = (place + 1) & mask;
    return place;
  }

  std::vector<Cell> cells_;
};

}  // namespace ledgework::detail
