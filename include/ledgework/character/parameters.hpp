#pragma once

#include <ledgework/core/detail/numbers.hpp>
#include <ledgework/core/name.hpp>

#include <array>
#include <initializer_list>
#include <utility>

namespace ledgework {

/// Named numbers that steer blend trees and selection tables. One that was never set is 0.
class Parameters {
 public:
  static constexpr std::size_t capacity = 32;

  Parameters() = default;
  Parameters(std::initializer_list<std::pair<Name, float>> values) {
    for (const auto& [name, value] : values) set(name, value);
  }

  /// False, with nothing changed, for no name, a value that is not finite, or a new name past `capacity`.
  bool set(Name name, float value) {
    const std::size_t place = place_of(name);
    if (!name || place == capacity || !detail::is_finite(value)) return false;
    names_[place] = name;
    values_[place] = value;
    return true;
  }

  [[nodiscard]] float operator[](Name name) const {
    const std::size_t place = place_of(name);
    return place < capacity ? values_[place] : 0;
  }

  friend bool operator==(const Parameters&, const Parameters&) = default;

  /// Calls `visit(name, field)` for each field.
  template <class Visitor>
  void visit_fields(Visitor&& visit) {
    list_fields(*this, visit);
  }
  template <class Visitor>
  void visit_fields(Visitor&& visit) const {
    list_fields(*this, visit);
  }

 private:
  template <class Self, class Visitor>
  requires std::same_as<std::remove_const_t<Self>, Parameters>
  static void list_fields(Self& self, Visitor& visit) {
    visit("parameter_names", self.names_);
    visit("parameter_values", self.values_);
  }

  /// Its place, or else the first free one.
  [[nodiscard]] std::size_t place_of(Name name) const {
    std::size_t place = 0;
    while (place < capacity && names_[place] && names_[place] != name) ++place;
    return place;
  }

  std::array<Name, capacity> names_ = {};
  std::array<float, capacity> values_ = {};
};

}  // namespace ledgework
