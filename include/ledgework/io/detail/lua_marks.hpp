#pragma once

// Lua keeps no lines for the fields of a table. So each `{...}` of a script becomes `(mark(N, {...}))`, which is valid
// both as an expression and as the argument in `f {...}`, and site N lists the lines of its fields.

#include <ledgework/io/detail/lua_value.hpp>

#include <map>

namespace ledgework::detail {

/// One table constructor in the text of a script.
struct LuaSite {
  struct Entry {
    int line = 0;
    /// Among the entries of this constructor.
    std::size_t order = 0;
  };

  LuaSpot spot = {};
  std::map<std::string, Entry, std::less<>> fields = {};
  std::vector<Entry> items = {};
};

/// With every line ending as "\n", and without a first line that starts with '#', as Lua's own loader reads it.
[[nodiscard]] inline std::string plain_lua_text(std::string_view bytes) {
  std::string storage;
  const std::string_view text = without_byte_order_mark(bytes, storage);
  std::string plain;
  plain.reserve(text.size());
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\n' || i == 0 || text[i - 1] != '\r') plain += text[i] == '\r' ? '\n' : text[i];
  }
  if (plain.starts_with('#')) plain.erase(0, plain.find('\n'));
  return plain;
}

/// Splits text into words, strings and single signs. A number may come out in pieces, which does no harm here.
class LuaTokens {
 public:
  explicit LuaTokens(std::string_view text) : text_(text) {}

  /// Empty at the end.
  std::string_view next() {
    skip_blanks();
    const std::size_t start = at_;
    line_ += static_cast<int>(std::count(text_.begin() + counted_, text_.begin() + start, '\n'));
    counted_ = start;
    if (at_ == text_.size() || skip_long_bracket()) return text_.substr(start, at_ - start);
    const char first = text_[at_++];
    if (first == '"' || first == '\'') {
      while (at_ < text_.size() && text_[at_] != first) at_ += text_[at_] == '\\' ? 2U : 1U;
      at_ = (std::min)(at_ + 1, text_.size());
    } else if (is_word_letter(first)) {
      while (at_ < text_.size() && is_word_letter(text_[at_])) ++at_;
    } else if (first == '=' && text_.substr(at_).starts_with('=')) {
      ++at_;
    }
    return text_.substr(start, at_ - start);
  }

  /// Where the last token starts, and the offset of its end.
  [[nodiscard]] int line() const { return line_; }
  [[nodiscard]] std::size_t offset() const { return at_; }

 private:
  static bool is_word_letter(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9') ||
           letter == '_';
  }

  void skip_blanks() {
    while (true) {
      at_ = (std::min)(text_.find_first_not_of(" \t\n\v\f", at_), text_.size());
      if (!text_.substr(at_).starts_with("--")) return;
      at_ += 2;
      if (!skip_long_bracket()) at_ = (std::min)(text_.find('\n', at_), text_.size());
    }
  }

  bool skip_long_bracket() {
    if (!text_.substr(at_).starts_with('[')) return false;
    const std::size_t second = text_.find_first_not_of('=', at_ + 1);
    if (second == std::string_view::npos || text_[second] != '[') return false;
    const std::string closing = "]" + std::string(second - at_ - 1, '=') + "]";
    const std::size_t end = text_.find(closing, second);
    at_ = end == std::string_view::npos ? text_.size() : end + closing.size();
    return true;
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t counted_ = 0;
  int line_ = 1;
};

/// Notes the entry that starts with `token`. Gives its name if the site has that field already.
inline std::string_view note_lua_entry(std::string_view token, LuaTokens rest, LuaSite& site) {
  const LuaSite::Entry entry = {rest.line(), site.fields.size() + site.items.size()};
  if (token == "[") {
    token = rest.next();
    if (token.size() < 2 || (token[0] != '"' && token[0] != '\'') || rest.next() != "]") return {};
    token = token.substr(1, token.size() - 2);
  }
  if (rest.next() != "=") {
    site.items.push_back(entry);
    return {};
  }
  return site.fields.emplace(token, entry).second ? std::string_view() : token;
}

/// `text` is plain and has compiled. The result has the same lines, and takes the marking function as its argument.
/// `room` is the bytes that the sites may take, and is lowered by them; if it reaches 0 the result is cut short.
[[nodiscard]] inline Result<std::string> marked_lua_text(std::string_view text, int file, std::vector<LuaSite>& sites,
                                                         std::size_t& room) {
  constexpr std::size_t no_site = ~std::size_t(0);
  constexpr std::size_t bytes_for_each_entry = sizeof(LuaSite);
  std::string marked = "local _marked_table = ...; ";
  // Blocks count too, since the commas in a function's body part no fields.
  std::vector<std::size_t> open;
  std::size_t copied = 0;
  bool starts_entry = false;
  LuaTokens tokens(text);
  for (std::string_view token = tokens.next(); !token.empty() && room > 0; token = tokens.next()) {
    if (starts_entry || token == "{") room -= (std::min)(room, bytes_for_each_entry);
    if (starts_entry && token != "}") {
      const std::string_view repeated = note_lua_entry(token, tokens, sites[open.back()]);
      if (!repeated.empty()) {
        return Error{{}, numbered("line", tokens.line()), "the field " + excerpt(repeated) + " is given twice"};
      }
    }
    if (token == "{" || token == "}") {
      marked.append(text.substr(copied, tokens.offset() - 1 - copied));
      marked.append(token == "{" ? "(_marked_table(" + std::to_string(sites.size()) + ",{" : "}))");
      copied = tokens.offset();
    }
    if (token == "{") {
      open.push_back(sites.size());
      sites.push_back({.spot = {file, tokens.line()}});
    } else if (token == "(" || token == "[" || token == "function" || token == "if" || token == "do") {
      open.push_back(no_site);
    } else if ((token == "}" || token == ")" || token == "]" || token == "end") && !open.empty()) {
      open.pop_back();
    }
    starts_entry = (token == "{" || token == "," || token == ";") && !open.empty() && open.back() != no_site;
  }
  return marked.append(text.substr(copied));
}

}  // namespace ledgework::detail
