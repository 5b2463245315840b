#pragma once

#include <ledgework/character/parameters.hpp>

#include <span>
#include <string>

namespace ledgework {

/// A test of one parameter against a range. Both ends belong to the range.
class Condition {
 public:
  [[nodiscard]] static Condition between(std::string parameter, float low, float high) {
    return {std::move(parameter), low, high};
  }
  [[nodiscard]] static Condition at_least(std::string parameter, float low) {
    return {std::move(parameter), low, detail::largest<float>};
  }
  [[nodiscard]] static Condition at_most(std::string parameter, float high) {
    return {std::move(parameter), -detail::largest<float>, high};
  }
  /// For whole numbers, such as the values of an enum.
  [[nodiscard]] static Condition equals(std::string parameter, float value) {
    return {std::move(parameter), value, value};
  }
  /// Anything but 0.
  [[nodiscard]] static Condition is_on(std::string parameter) { return !equals(std::move(parameter), 0); }

  /// The condition that holds wherever this one does not.
  [[nodiscard]] Condition operator!() const {
    Condition opposite = *this;
    opposite.is_negated_ = !is_negated_;
    return opposite;
  }

  [[nodiscard]] bool holds(float value) const { return (low_ <= value && value <= high_) != is_negated_; }
  [[nodiscard]] bool holds(const Parameters& parameters) const { return holds(parameters[name_]); }

  [[nodiscard]] const std::string& parameter() const { return parameter_; }
  [[nodiscard]] float low() const { return low_; }
  [[nodiscard]] float high() const { return high_; }
  [[nodiscard]] bool is_negated() const { return is_negated_; }

 private:
  Condition(std::string parameter, float low, float high)
      : parameter_(std::move(parameter)), name_(parameter_), low_(low), high_(high) {}

  std::string parameter_;
  Name name_;
  float low_;
  float high_;
  bool is_negated_ = false;
};

/// The first condition that does not hold, or null if they all do.
[[nodiscard]] inline const Condition* first_unmet(std::span<const Condition> conditions, const Parameters& parameters) {
  for (const Condition& condition : conditions) {
    if (!condition.holds(parameters)) return &condition;
  }
  return nullptr;
}

}  // namespace ledgework
