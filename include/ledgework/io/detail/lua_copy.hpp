#pragma once

// Copies a declared table out of Lua. It calls nothing that can raise an error, so no longjmp skips a destructor.

#include <ledgework/io/detail/lua_limits.hpp>
#include <ledgework/io/detail/lua_marks.hpp>

#include <tuple>

namespace ledgework::detail {

/// Empty unless the value is a string. Lua would convert a number in place, which can raise an error.
[[nodiscard]] inline std::string_view lua_text_at(lua_State* lua, int index) {
  std::size_t size = 0;
  const char* text = lua_type(lua, index) == LUA_TSTRING ? lua_tolstring(lua, index, &size) : "";
  return {text, size};
}

[[nodiscard]] inline lua_Integer packed_lua_spot(LuaSpot spot) { return lua_Integer(spot.file) << 32 | spot.line; }
[[nodiscard]] inline LuaSpot unpacked_lua_spot(lua_Integer packed) {
  return {static_cast<int>(packed >> 32), static_cast<int>(packed & 0x7fffffff)};
}

class LuaCopier {
 public:
  LuaCopier(lua_State* lua, std::span<const LuaSite> sites, LuaLimits& limits)
      : lua_(lua), sites_(sites), limits_(&limits) {}

  /// Of the value on top of the stack, whose spot is set. After a failure the stack holds leftovers.
  bool copy(LuaValue& value, int depth = 0) {
    const int type = lua_type(lua_, -1);
    if (type == LUA_TBOOLEAN || type == LUA_TNUMBER) {
      value.type = type == LUA_TNUMBER ? LuaValue::Type::number : LuaValue::Type::flag;
      value.number = type == LUA_TNUMBER ? lua_tonumber(lua_, -1) : lua_toboolean(lua_, -1);
    } else if (type == LUA_TTABLE) {
      value.type = LuaValue::Type::table;
      if (!copy_table(value, depth)) return false;
    } else {
      value.type = type == LUA_TSTRING ? LuaValue::Type::text : LuaValue::Type::other;
      value.text = type == LUA_TSTRING ? lua_text_at(lua_, -1) : lua_typename(lua_, type);
    }
    return limits_->take_bytes(sizeof(LuaValue) + value.key.size() + value.text.size());
  }

  /// Empty if it was a limit that stopped the copy.
  [[nodiscard]] const std::string& cause() const { return cause_; }
  [[nodiscard]] LuaSpot spot() const { return spot_; }

 private:
  static constexpr int max_depth = 16;
  static constexpr int slots_for_each_table = 8;

  struct Child {
    std::size_t order = ~std::size_t(0);
    /// From 1 for an item, and 0 for a field.
    lua_Integer index = 0;
    LuaValue value = {};
  };

  bool fail(LuaSpot at, std::string why) {
    spot_ = at;
    cause_ = std::move(why);
    return false;
  }

  /// Pushes the table's later spots, or nil.
  const LuaSite* read_marks(LuaValue& table) {
    if (lua_getmetatable(lua_, -1) == 0) {
      lua_pushnil(lua_);
      return nullptr;
    }
    lua_rawgeti(lua_, -1, 1);
    const auto site = lua_isinteger(lua_, -1) != 0 ? static_cast<std::size_t>(lua_tointeger(lua_, -1)) : sites_.size();
    lua_rawgeti(lua_, -2, 2);
    table.text = lua_text_at(lua_, -1);
    lua_pop(lua_, 2);
    lua_rawgeti(lua_, -1, 3);
    lua_remove(lua_, -2);
    return site < sites_.size() ? &sites_[site] : nullptr;
  }

  /// The stack ends with the later spots, the key and the value.
  void locate(Child& child, const LuaSite* site) {
    const LuaSite::Entry* entry = nullptr;
    if (site != nullptr) {
      child.value.spot = site->spot;
      if (const auto found = site->fields.find(child.value.key); found != site->fields.end()) entry = &found->second;
      // A call at the end of a list gives any number of items.
      if (child.index > 0 && !site->items.empty()) {
        entry = &site->items[(std::min)(static_cast<std::size_t>(child.index), site->items.size()) - 1];
      }
    }
    if (entry != nullptr) {
      child.value.spot.line = entry->line;
      child.order = entry->order;
    }
    if (!lua_istable(lua_, -3)) return;
    lua_pushvalue(lua_, -2);
    if (lua_rawget(lua_, -4) == LUA_TNUMBER) child.value.spot = unpacked_lua_spot(lua_tointeger(lua_, -1));
    lua_pop(lua_, 1);
  }

  bool copy_table(LuaValue& table, int depth) {
    if (depth > max_depth) return fail(table.spot, "tables nest more than 16 deep; does one contain itself?");
    if (lua_checkstack(lua_, slots_for_each_table) == 0) return fail(table.spot, "stack overflow");
    if (!limits_->has_time()) return false;
    const LuaSite* site = read_marks(table);
    if (table.spot.line == 0 && site != nullptr) table.spot = site->spot;
    std::vector<Child> children;
    lua_pushnil(lua_);
    while (lua_next(lua_, -3) != 0) {
      Child& child = children.emplace_back();
      child.index = lua_isinteger(lua_, -2) != 0 ? lua_tointeger(lua_, -2) : 0;
      child.value.key = lua_text_at(lua_, -2);
      child.value.spot = table.spot;
      locate(child, site);
      if (child.index < 1 && child.value.key.empty()) {
        return fail(child.value.spot, "a table's keys must be names, or the numbers from 1 up");
      }
      if (!copy(child.value, depth + 1)) return false;
      lua_pop(lua_, 1);
    }
    lua_pop(lua_, 1);
    std::sort(children.begin(), children.end(), [](const Child& a, const Child& b) {
      return std::tie(a.order, a.index, a.value.key) < std::tie(b.order, b.index, b.value.key);
    });
    table.children.reserve(children.size());
    lua_Integer items = 0;
    for (Child& child : children) {
      if (child.index > 0 && child.index != ++items) {
        return fail(child.value.spot, numbered("item", items) + " of the list is nil");
      }
      table.children.push_back(std::move(child.value));
    }
    return true;
  }

  lua_State* lua_;
  std::span<const LuaSite> sites_;
  LuaLimits* limits_;
  std::string cause_;
  LuaSpot spot_;
};

}  // namespace ledgework::detail
