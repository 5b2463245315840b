#pragma once

// Reads the fields of one declaration into C++. A field that the reader never asks for is an error.

#include <ledgework/core/math.hpp>
#include <ledgework/core/source_place.hpp>
#include <ledgework/io/detail/lua_value.hpp>

#include <functional>
#include <map>
#include <optional>

namespace ledgework::detail {

/// What all the readers of one declaration share. After the first error they do no more.
struct LuaReading {
  std::span<const std::string> files = {};
  /// Such as "move 'jab'".
  std::string subject = {};
  /// Bytes left, since templates multiply what a script declared.
  std::size_t room = 0;
  std::size_t max_memory = 0;
  /// A template by itself may lack anything.
  bool is_partial = false;
  std::optional<Error> error = {};
};

/// A table over the tables that it inherits from.
class LuaFields {
 public:
  /// Tables, the one that overrides all others last.
  using Layers = std::vector<const LuaValue*>;
  using Reader = std::function<void(LuaFields&)>;

  /// `path` leads from the declaration to this table, as "events.blow" does.
  LuaFields(LuaReading& reading, Layers layers, std::string path = {})
      : reading_(&reading), layers_(std::move(layers)), path_(std::move(path)) {
    const LuaSpot spot = layers_.back()->spot;
    place_ = {file_of(spot), spot.line};
    for (const LuaValue* layer : layers_) take_room(*layer);
  }

  [[nodiscard]] bool has_failed() const { return reading_->error.has_value(); }
  /// As `damage` in `damage {}`.
  [[nodiscard]] const std::string& maker() const { return layers_.front()->text; }
  /// Of this table and of the fields that were read so far.
  [[nodiscard]] const SourcePlace& place() const { return place_; }

  void fail(const LuaValue& at, std::string_view field, std::string cause) {
    if (has_failed()) return;
    const SourcePlace place = {file_of(at.spot), at.spot.line};
    reading_->error = place.error(reading_->subject, path_to(field), std::move(cause));
  }
  void fail_type(const LuaValue& value, std::string_view field, std::string_view wanted) {
    fail(value, field, "must be " + std::string(wanted) + ", not " + value.described());
  }

  /// Lets later checks name the line of `member`, which the script calls `field`.
  void note(std::string member, std::string field, const LuaValue& value) {
    if (member == field) field.clear();
    place_.fields.push_back({std::move(member), file_of(value.spot), value.spot.line, std::move(field)});
  }

  bool take_bytes(const LuaValue& at, std::size_t bytes) {
    if (bytes > reading_->room) fail(at, "", lua_memory_cause(reading_->max_memory));
    reading_->room -= (std::min)(bytes, reading_->room);
    return !has_failed();
  }

  /// Every value that the layers give the field since it was last removed. `key` must outlive the reader.
  Layers all(std::string_view key) {
    known_.push_back(key);
    Layers values;
    for (const LuaValue* layer : layers_) {
      for (const LuaValue& child : layer->children) {
        if (child.key != key || has_failed()) continue;
        values.push_back(&child);
        if (child.is_made_by("remove")) values.clear();
      }
    }
    if (!values.empty() && !key.empty()) note(std::string(key), std::string(key), *values.back());
    return values;
  }

  /// The value in force, or null.
  const LuaValue* find(std::string_view key) {
    const Layers values = all(key);
    return values.empty() ? nullptr : values.back();
  }

  /// After the field was read. It is reported last, since a misspelt field is the likelier cause.
  void require(std::string_view key) {
    const auto is_it = [key](const FieldPlace& field) { return field.field == key; };
    if (missing_.empty() && std::none_of(place_.fields.begin(), place_.fields.end(), is_it)) missing_ = key;
  }

  /// Leaves `out` as it is if the field is absent.
  template <class Member>
  requires std::is_object_v<Member>
  void read(std::string_view key, Member& out) {
    if (const LuaValue* value = find(key)) convert(*value, key, out);
  }

  /// For an enum, whose values are `names` in order.
  template <class Enum>
  requires std::is_enum_v<Enum>
  void read(std::string_view key, Enum& out, std::span<const std::string_view> names) {
    if (const LuaValue* value = find(key)) out = static_cast<Enum>(choice(*value, key, names));
  }

  std::size_t choice(const LuaValue& value, std::string_view field, std::span<const std::string_view> names) {
    const bool is_text = value.type == LuaValue::Type::text;
    const auto found = std::find(names.begin(), names.end(), value.text);
    if (is_text && found != names.end()) return static_cast<std::size_t>(found - names.begin());
    fail(value, field,
         "cannot be " + (is_text ? excerpt(value.text) : value.described()) + lua_choices(value.text, names));
    return 0;
  }

  void convert(const LuaValue& value, std::string_view field, float& out) {
    if (value.type != LuaValue::Type::number) return fail_type(value, field, "a number");
    if (!is_finite(value.number) || std::abs(value.number) > double(largest<float>)) {
      return fail(value, field, "must be a finite number");
    }
    out = static_cast<float>(value.number);
  }
  void convert(const LuaValue& value, std::string_view field, int& out) {
    constexpr double most = 1e9;
    if (value.type != LuaValue::Type::number) return fail_type(value, field, "a number");
    if (!is_finite(value.number) || std::abs(value.number) > most || value.number != std::floor(value.number)) {
      return fail(value, field, "must be a whole number within a billion of 0");
    }
    out = static_cast<int>(value.number);
  }
  void convert(const LuaValue& value, std::string_view field, bool& out) {
    if (value.type != LuaValue::Type::flag) return fail_type(value, field, "true or false");
    out = value.number != 0;
  }
  void convert(const LuaValue& value, std::string_view field, std::string& out) {
    if (value.type != LuaValue::Type::text) return fail_type(value, field, "a name in quotes");
    out = value.text;
  }
  /// From `{1, 2, 3}` or `{x = 1, y = 2, z = 3}`.
  void convert(const LuaValue& value, std::string_view field, Vec3f& out) {
    unsigned axes = 0;
    for (std::size_t i = 0; i < 3 && value.is_plain_table() && value.children.size() == 3; ++i) {
      const LuaValue& part = value.children[i];
      const std::size_t axis = part.key.empty() ? i : part.key.size() > 1 ? 3 : std::string_view("xyz").find(part.key);
      if (axis > 2) break;
      axes |= 1U << axis;
      convert(part, field, out[static_cast<Eigen::Index>(axis)]);
    }
    if (axes != 7) fail(value, field, "must be three numbers, as { x, y, z }");
  }
  void convert(const LuaValue& value, std::string_view field, std::optional<Vec3f>& out) {
    convert(value, field, out.emplace(0.0F, 0.0F, 0.0F));
  }
  /// From a list of points.
  void convert(const LuaValue& value, std::string_view field, std::vector<Vec3f>& out) {
    constexpr const char* wanted = "must be a list of points, as { { x, y, z } }";
    if (!value.is_plain_table()) return fail(value, field, wanted);
    if (!take_room(value)) return;
    for (const LuaValue& item : value.children) {
      if (!item.key.empty() || !item.is_plain_table()) return fail(item, field, wanted);
      convert(item, field, out.emplace_back(0.0F, 0.0F, 0.0F));
    }
  }
  /// From a list of names, or from one.
  void convert(const LuaValue& value, std::string_view field, std::vector<std::string>& out) {
    if (value.type == LuaValue::Type::text) return add_name(value, field, out);
    if (!value.is_plain_table()) return fail_type(value, field, "a list of names");
    take_room(value);
    for (const LuaValue& item : value.children) {
      if (!item.key.empty()) fail(item, field, "is a list of names, so it cannot have the field " + excerpt(item.key));
      add_name(item, field, out);
    }
  }

  /// The names among the table's own items, those of its templates first, and then those in the field `key`.
  void read_items(std::string_view key, std::vector<std::string>& out) {
    for (const LuaValue* item : all("")) add_name(*item, key, out);
    read(key, out);
  }

  /// For a table whose fields the script names, merged through the layers. Each entry is every value that was given
  /// to one name, or one unnamed item. They are in the order in which they were first written.
  std::vector<Layers> merged(std::string_view key) {
    std::vector<Layers> entries;
    std::map<std::string_view, std::size_t> places;
    for (const LuaValue* table : all(key)) {
      if (!table->is_plain_table()) fail_type(*table, key, "a table");
      if (!take_room(*table)) return {};
      for (const LuaValue& child : table->children) {
        const std::size_t at =
            child.key.empty() ? entries.size() : places.emplace(child.key, entries.size()).first->second;
        if (at == entries.size()) entries.emplace_back();
        const bool removes = child.is_made_by("remove");
        if (removes && entries[at].empty() && !reading_->is_partial) {
          fail(child, std::string(key) + "." + child.key, "no template gives this, so it cannot be removed");
        }
        entries[at].push_back(&child);
        if (removes) entries[at].clear();
      }
    }
    std::erase_if(entries, [](const Layers& entry) { return entry.empty(); });
    return entries;
  }

  /// For a table of things such as `damage {}`. A plain table amends the one of the same name in a template.
  void read_made(std::string_view key, std::span<const std::string_view> makers, const Reader& reader) {
    std::size_t count = 0;
    for (Layers& entry : merged(key)) {
      const std::string& name = entry.back()->key;
      const std::string field = std::string(key) + (name.empty() ? item_suffix(++count) : "." + name);
      const auto made = std::find_if(entry.rbegin(), entry.rend(), [](auto* at) { return !at->is_plain_table(); });
      if (made == entry.rend() && !name.empty() && reading_->is_partial) continue;
      if (made != entry.rend()) entry.erase(entry.begin(), made.base() - 1);
      const LuaValue& base = *entry.front();
      if (base.type != LuaValue::Type::table || std::find(makers.begin(), makers.end(), base.text) == makers.end()) {
        const std::string start = name.empty() || made != entry.rend() ? "" : "is in no template, so it ";
        return fail(base, field,
                    start + "needs its kind, as in " + std::string(makers[0]) + " {}" + lua_choices("", makers));
      }
      read_table(std::move(entry), field, reader);
    }
  }

  /// For one plain table, whose fields amend those of a template's.
  void read_group(std::string_view key, const Reader& reader) {
    Layers layers = all(key);
    for (const LuaValue* layer : layers) {
      if (!layer->is_plain_table()) return fail_type(*layer, key, "a table");
    }
    if (!layers.empty()) read_table(std::move(layers), key, reader);
  }

  /// For a list of plain tables, which replaces that of a template. Their places are noted as "keys[2].frame".
  void read_tables(std::string_view key, const Reader& reader) {
    const LuaValue* list = find(key);
    if (list == nullptr || !take_room(*list)) return;
    if (!list->is_plain_table()) return fail_type(*list, key, "a list of tables");
    std::size_t count = 0;
    for (const LuaValue& item : list->children) {
      if (!item.key.empty())
        return fail(item, key, "is a list of tables, so it cannot have the field " + excerpt(item.key));
      const std::string field = std::string(key) + item_suffix(++count);
      if (!item.is_plain_table()) return fail_type(item, field, "a table");
      note(field, field, item);
      for (FieldPlace& inner : read_table({&item}, field, reader).fields) {
        inner.field = field + "." + inner.field;
        if (!inner.spelling.empty()) inner.spelling = field + "." + inner.spelling;
        place_.fields.push_back(std::move(inner));
      }
    }
  }

  /// Reports the fields that nobody asked for, and then one that is missing.
  void finish() {
    for (const LuaValue* layer : layers_) {
      for (const LuaValue& child : layer->children) {
        if (has_failed() || knows(child)) continue;
        if (child.key.empty())
          return fail(child, "", "every field needs a name, and " + child.described() + " has none");
        std::erase(known_, "");
        const std::string shown = excerpt(child.key);
        return fail(child, shown.substr(1, shown.size() - 2), "unknown field" + lua_choices(child.key, known_));
      }
    }
    if (!missing_.empty() && !reading_->is_partial) fail(*layers_.back(), missing_, "is missing");
  }

  [[nodiscard]] bool knows(const LuaValue& child) const {
    return std::find(known_.begin(), known_.end(), child.key) != known_.end();
  }

 private:
  static std::string item_suffix(std::size_t number) { return "[" + std::to_string(number) + "]"; }

  [[nodiscard]] const std::string& file_of(LuaSpot spot) const {
    return reading_->files[static_cast<std::size_t>(spot.file)];
  }

  [[nodiscard]] std::string path_to(std::string_view field) const {
    return path_ + (path_.empty() || field.empty() ? "" : ".") + std::string(field);
  }

  /// For what its children become: a value and a place each, with their names.
  bool take_room(const LuaValue& table) {
    constexpr std::size_t copies_of_a_name = 4;
    std::size_t bytes = sizeof(FieldPlace);
    for (std::size_t i = 0; i < table.children.size() && !has_failed(); ++i) {
      const LuaValue& child = table.children[i];
      bytes += 2 * sizeof(FieldPlace) + copies_of_a_name * (child.key.size() + child.text.size()) +
               file_of(child.spot).size();
    }
    return take_bytes(table, bytes);
  }

  void add_name(const LuaValue& value, std::string_view field, std::vector<std::string>& out) {
    if (has_failed()) return;
    convert(value, field, out.emplace_back());
    const std::string member = std::string(field) + "." + value.text;
    note(member, std::string(field), value);
  }

  SourcePlace read_table(Layers layers, std::string_view field, const Reader& reader) {
    LuaFields inner(*reading_, std::move(layers), path_to(field));
    if (!has_failed()) reader(inner);
    inner.finish();
    return std::move(inner.place_);
  }

  LuaReading* reading_;
  Layers layers_;
  std::string path_;
  SourcePlace place_;
  std::vector<std::string_view> known_;
  std::string_view missing_;
};

}  // namespace ledgework::detail
