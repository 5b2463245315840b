#pragma once

#include <concepts>
#include <cstddef>
#include <new>
#include <type_traits>

namespace ledgework::detail {

/// A list that lives on the stack and costs nothing for the room that it does not use.
/// Items past the capacity are dropped, so callers add the ones that matter most first.
template <std::copyable Item, std::size_t Capacity>
requires std::is_trivially_destructible_v<Item>
class FixedList {
 public:
  FixedList() {}  // NOLINT(modernize-use-equals-default): that would construct every item
  FixedList(const FixedList& other) { *this = other; }
  ~FixedList() = default;

  FixedList& operator=(const FixedList& other) {
    if (this == &other) return *this;
    size_ = 0;
    for (const Item& item : other) push_back(item);
    return *this;
  }

  void push_back(const Item& item) {
    if (size_ < Capacity) new (items_ + size_++) Item(item);
  }

  /// Adds `item` after every item that it does not come `before`.
  template <std::predicate<const Item&, const Item&> Before>
  void insert_sorted(const Item& item, Before before) {
    if (size_ == Capacity) return;
    push_back(item);
    for (Item* place = end() - 1; place != begin() && before(item, place[-1]); --place) {
      place[0] = place[-1];
      place[-1] = item;
    }
  }

  void clear() { size_ = 0; }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] Item& operator[](std::size_t index) { return items_[index]; }
  [[nodiscard]] const Item& operator[](std::size_t index) const { return items_[index]; }
  [[nodiscard]] Item* begin() { return items_; }
  [[nodiscard]] Item* end() { return items_ + size_; }
  [[nodiscard]] const Item* begin() const { return items_; }
  [[nodiscard]] const Item* end() const { return items_ + size_; }

 private:
  union {
    Item items_[Capacity];
  };
  std::size_t size_ = 0;
};

}  // namespace ledgework::detail
