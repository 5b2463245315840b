#pragma once

#include <array>
#include <concepts>
#include <cstddef>

namespace ledgework::detail {

/// A list that lives on the stack. Items past the capacity are dropped, so callers add the ones that matter most first.
template <std::semiregular Item, std::size_t Capacity>
class FixedList {
 public:
  void push_back(const Item& item) {
    if (size_ < Capacity) items_[size_++] = item;
  }

  /// Adds `item` after every item that it does not come `before`.
  template <std::predicate<const Item&, const Item&> Before>
  void insert_sorted(const Item& item, Before before) {
    if (size_ == Capacity) return;
    std::size_t place = size_++;
    for (; place > 0 && before(item, items_[place - 1]); --place) items_[place] = items_[place - 1];
    items_[place] = item;
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] Item& operator[](std::size_t index) { return items_[index]; }
  [[nodiscard]] const Item& operator[](std::size_t index) const { return items_[index]; }
  [[nodiscard]] Item* begin() { return items_.data(); }
  [[nodiscard]] Item* end() { return items_.data() + size_; }
  [[nodiscard]] const Item* begin() const { return items_.data(); }
  [[nodiscard]] const Item* end() const { return items_.data() + size_; }

 private:
  std::array<Item, Capacity> items_;
  std::size_t size_ = 0;
};

}  // namespace ledgework::detail
