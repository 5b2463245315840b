#pragma once

// What scripts declared, copied out of Lua.

#include <ledgework/core/detail/spelling.hpp>
#include <ledgework/io/detail/file_text.hpp>

#include <algorithm>
#include <span>
#include <vector>

namespace ledgework::detail {

struct LuaSpot {
  /// Its place among the scripts.
  int file = 0;
  /// From 1; 0 is unknown.
  int line = 0;
};

struct LuaValue {
  enum class Type : std::uint8_t { flag, number, text, table, other };

  Type type = Type::other;
  LuaSpot spot = {};
  /// Empty for an item of a list.
  std::string key = {};
  /// Or 0 or 1, for a flag.
  double number = 0;
  /// For a table, the function that made it, as `damage` in `damage {}`. For `other`, the name of its type.
  std::string text = {};
  /// Of a table: items and named fields, in the order in which they were written.
  std::vector<LuaValue> children = {};

  [[nodiscard]] bool is_made_by(std::string_view maker) const { return type == Type::table && text == maker; }
  [[nodiscard]] bool is_plain_table() const { return is_made_by(""); }

  /// For the end of "must be a number, not ...".
  [[nodiscard]] std::string described() const {
    if (type == Type::flag) return number != 0 ? "true" : "false";
    if (type == Type::number) return "a number";
    if (type == Type::text) return "the text " + excerpt(text);
    if (type == Type::other) return "a " + text;
    return text.empty() ? "a table" : excerpt(text);
  }
};

/// Such as `move "jab" {}`.
struct LuaDeclaration {
  std::string kind = {};
  std::string name = {};
  LuaValue body = {};
};

/// The nearest of the known words if one is close, or else a list of them.
[[nodiscard]] inline std::string lua_choices(std::string_view word, std::span<const std::string_view> known) {
  constexpr std::size_t most_shown = 24;
  std::string words = nearest_name_hint(lower_case(word), known);
  if (!words.empty()) return words;
  for (std::size_t i = 0; i < known.size() && i < most_shown; ++i) {
    words.append(i == 0 ? "; the choices are " : ", ").append(known[i]);
  }
  return known.size() > most_shown ? words + "..." : words;
}

[[nodiscard]] inline std::string lua_memory_cause(std::size_t limit) {
  constexpr std::size_t mebibyte = std::size_t(1) << 20;
  return "over the memory limit of " +
         (limit % mebibyte == 0 ? std::to_string(limit / mebibyte) + " MiB" : std::to_string(limit) + " bytes");
}

}  // namespace ledgework::detail
