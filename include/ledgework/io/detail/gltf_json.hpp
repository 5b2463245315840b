#pragma once

// Reading the JSON of a glTF file by calls that cannot throw.

#include <ledgework/io/detail/file_text.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <optional>
#include <span>

namespace ledgework::detail {

using Json = nlohmann::json;

/// The value at a path of keys, or null if there is none.
[[nodiscard]] inline const Json* json_at(const Json& object, std::initializer_list<const char*> keys) {
  const Json* value = &object;
  for (const char* key : keys) {
    const auto found = value->find(key);
    if (found == value->end()) return nullptr;
    value = &*found;
  }
  return value;
}

[[nodiscard]] inline std::span<const Json> json_list(const Json& object, std::initializer_list<const char*> keys) {
  const Json* value = json_at(object, keys);
  if (value == nullptr || !value->is_array()) return {};
  return *value->get_ptr<const Json::array_t*>();
}

[[nodiscard]] inline std::string json_text(const Json& object, std::initializer_list<const char*> keys) {
  const Json* value = json_at(object, keys);
  return value != nullptr && value->is_string() ? *value->get_ptr<const std::string*>() : std::string();
}

[[nodiscard]] inline bool is_json_index(const Json& value) {
  return value.is_number_unsigned() && value.get<std::uint64_t>() <= INT32_MAX;
}
[[nodiscard]] inline bool is_json_number(const Json& value) { return value.is_number(); }
[[nodiscard]] inline bool is_json_text(const Json& value) { return value.is_string(); }

/// -1 if there is none.
[[nodiscard]] inline int json_index(const Json& object, std::initializer_list<const char*> keys) {
  const Json* value = json_at(object, keys);
  return value != nullptr && is_json_index(*value) ? value->get<int>() : -1;
}

/// What the values at a path must be, if they are there. In a path "*" is every item of a list.
struct JsonRule {
  std::string_view path;
  bool (*is_valid)(const Json&) = is_json_index;
};

/// `key` is the last one on the way to `value`.
[[nodiscard]] inline std::optional<Error> broken_rule(const Json& value, const JsonRule& rule, const std::string& key) {
  const std::size_t slash = rule.path.find('/');
  const std::string step(rule.path.substr(0, slash));
  const JsonRule rest{slash == std::string_view::npos ? "" : rule.path.substr(slash + 1), rule.is_valid};
  if (!(step.empty() ? rule.is_valid(value) : step == "*" ? value.is_array() : value.is_object())) {
    return fault("'" + key + "' cannot be " + excerpt(value.dump()));
  }
  if (step.empty()) return {};
  if (step != "*") return value.contains(step) ? broken_rule(value[step], rest, step) : std::nullopt;
  for (std::size_t i = 0; i < value.size(); ++i) {
    if (const std::optional<Error> error = broken_rule(value[i], rest, key)) {
      return rest.path.empty() ? *error : within(key + "[" + std::to_string(i) + "]", *error);
    }
  }
  return {};
}

/// To pass over a field of the wrong type would drop or misplace things without a word.
[[nodiscard]] inline std::optional<Error> broken_rule(const Json& document, std::initializer_list<JsonRule> rules) {
  for (const JsonRule& rule : rules) {
    if (std::optional<Error> error = broken_rule(document, rule, "")) return error;
  }
  return {};
}

/// A pass that stores nothing. It finds bad syntax, and nesting that would overflow the stack of a copy.
class JsonSyntax {
 public:
  [[nodiscard]] const Error& error() const { return error_; }

  static bool null() { return true; }
  static bool boolean(bool) { return true; }
  static bool number_integer(std::int64_t) { return true; }
  static bool number_unsigned(std::uint64_t) { return true; }
  static bool number_float(double, const std::string&) { return true; }
  static bool string(std::string&) { return true; }
  static bool binary(Json::binary_t&) { return true; }
  static bool key(std::string&) { return true; }
  bool start_object(std::size_t) { return nest(1); }
  bool end_object() { return nest(-1); }
  bool start_array(std::size_t) { return nest(1); }
  bool end_array() { return nest(-1); }

  bool parse_error(std::size_t byte, const std::string&, const Json::exception& failure) {
    const std::string_view message = failure.what();  // it starts with "[json.exception...] "
    error_ = within(numbered("byte", byte) + " of the JSON",
                    fault("truncated, or not glTF: " + std::string(message.substr(message.find(' ') + 1, 200))));
    return false;
  }

 private:
  bool nest(int change) {
    constexpr int deepest = 64;
    depth_ += change;
    if (depth_ > deepest) error_ = fault("the JSON is nested more than " + std::to_string(deepest) + " deep");
    return depth_ <= deepest;
  }

  int depth_ = 0;
  Error error_;
};

/// glTF lets a whole number be written as 1.0 or 1e2, and tinygltf does not.
inline void make_numbers_whole(Json& value) {
  if (value.is_structured()) {
    for (Json& item : value) make_numbers_whole(item);
  } else if (value.is_number_float()) {
    const auto number = value.get<double>();
    if (number >= 0 && number < 1e15 && number == std::floor(number)) value = static_cast<std::uint64_t>(number);
  }
}

[[nodiscard]] inline std::optional<Error> parse_json(std::string_view text, Json& document) {
  JsonSyntax syntax;
  if (!Json::sax_parse(text, &syntax)) return syntax.error();
  document = Json::parse(text, nullptr, false);
  make_numbers_whole(document);
  return {};
}

}  // namespace ledgework::detail
