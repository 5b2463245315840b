#pragma once

#include <ledgework/core/detail/numbers.hpp>
#include <ledgework/io/detail/file_text.hpp>

#include <charconv>
#include <cmath>
#include <optional>

namespace ledgework::detail {

/// A number that a float can hold, whatever the locale. Some exporters write their own locale's decimal comma.
[[nodiscard]] inline std::optional<double> parse_decimal(std::string_view text) {
  // Digits past these change nothing in a float.
  constexpr double enough_digits = 1e17;
  const auto take_sign = [&] {
    const bool negative = text.starts_with('-');
    if (negative || text.starts_with('+')) text.remove_prefix(1);
    return negative ? -1 : 1;
  };
  const int sign = take_sign();
  double digits = 0;
  std::int64_t exponent = 0;
  bool has_digit = false;
  bool has_point = false;
  for (; !text.empty() && text[0] != 'e' && text[0] != 'E'; text.remove_prefix(1)) {
    if ((text[0] == '.' || text[0] == ',') && !std::exchange(has_point, true)) continue;
    if (text[0] < '0' || text[0] > '9') return {};
    has_digit = true;
    const bool counts = digits < enough_digits;
    if (counts) digits = digits * 10 + (text[0] - '0');
    exponent += (counts ? 0 : 1) - (has_point ? 1 : 0);
  }
  if (!has_digit) return {};
  if (!text.empty()) {
    text.remove_prefix(1);
    const std::int64_t direction = take_sign();
    std::uint32_t written = 0;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), written);
    if (failure != std::errc() || end != text.data() + text.size()) return {};
    exponent += direction * written;
  }
  const double size = digits * std::pow(10.0, static_cast<double>(clamped(exponent, -100, 100)));
  if (size > largest<float>) return {};
  return sign * size;
}

/// Splits BVH text into words, and counts its lines, which may end in LF, CRLF or CR.
class BvhWords {
 public:
  explicit BvhWords(std::string_view text) : rest_(text) {}

  /// Empty at the end of the text. A brace is a word of its own, and a colon is a space.
  std::string_view next() {
    for (; !rest_.empty() && is_gap(rest_[0]); rest_.remove_prefix(1)) {
      if (rest_[0] == '\n' || (rest_[0] == '\r' && !rest_.starts_with("\r\n"))) ++line_;
    }
    std::size_t length = 0;
    while (length < rest_.size() && !is_gap(rest_[length]) && rest_[length] != '{' && rest_[length] != '}') ++length;
    return take(length == 0 && !rest_.empty() ? 1 : length);
  }

  [[nodiscard]] std::string_view peek() const { return BvhWords(*this).next(); }

  /// The rest of the line up to any opening brace, trimmed.
  std::string_view name() {
    std::string_view text = take(lesser(rest_.find_first_of("{\r\n"), rest_.size()));
    while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
    return text;
  }

  [[nodiscard]] bool at_line_end() const {
    for (const char letter : rest_) {
      if (letter == '\r' || letter == '\n' || !is_gap(letter)) return is_gap(letter);
    }
    return true;
  }

  [[nodiscard]] std::size_t line() const { return line_; }

  [[nodiscard]] Error here(Error error) const { return within(numbered("line", line_), std::move(error)); }

  [[nodiscard]] Error unexpected(std::string_view wanted, std::string_view word) const {
    return here(fault("expected " + std::string(wanted) + ", but " +
                      (word.empty() ? "the file ends: it is truncated" : "found " + excerpt(word))));
  }

  /// In any letter case.
  [[nodiscard]] std::optional<Error> expect(std::string_view keyword) {
    const std::string_view word = next();
    if (lower_case(word) == lower_case(keyword)) return {};
    return unexpected(excerpt(keyword), word);
  }

  [[nodiscard]] std::optional<Error> read_number(double& number) {
    const std::string_view word = next();
    const std::optional<double> parsed = parse_decimal(word);
    if (!parsed) return unexpected("a finite number", word);
    number = *parsed;
    return {};
  }

 private:
  static bool is_space(char letter) { return static_cast<unsigned char>(letter) <= ' '; }
  static bool is_gap(char letter) { return is_space(letter) || letter == ':'; }

  std::string_view take(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return taken;
  }

  std::string_view rest_;
  std::size_t line_ = 1;
};

}  // namespace ledgework::detail
