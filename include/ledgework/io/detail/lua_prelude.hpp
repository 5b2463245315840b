#pragma once

// The world that scripts see. Library functions that could loop for ever in C, out of reach of the limits, or whose
// results differ from run to run, are replaced here by ones in Lua.

#include <string_view>

namespace ledgework::detail {

/// Returns the scripts' globals and the marking function. A marked table's metatable holds its site at 1, the function
/// that made it at 2, and at 3 the spots of the fields that were assigned later.
inline constexpr std::string_view lua_prelude = R"lua(
local kinds, makers, declare, where, is_before, bound_match, refuse_name, write = ...
local error, next, rawset, select, tostring, type = error, next, rawset, select, tostring, type
local getmetatable, setmetatable, concat, unpack = getmetatable, setmetatable, table.concat, table.unpack
local function fail(cause) error(cause, 0) end
local function need_table(value, user)
  if type(value) ~= "table" then fail("'" .. user .. "' takes a table, not a " .. type(value) .. " value") end
end

local function assign(t, key, value)
  if key == nil then fail("a table's key is nil") end
  rawset(t, key, value)
  local marks = getmetatable(t)
  marks[3] = marks[3] or {}
  marks[3][key] = where()
end
local function mark(site, t, maker) return setmetatable(t, { site, maker, __newindex = assign }) end

local function sort(t, less)
  need_table(t, "sort")
  less = less or function(a, b) return a < b end
  local count, from, to, width = #t, t, {}, 1
  while width < count do
    for low = 1, count, 2 * width do
      local a, b, last = low, low + width, low + 2 * width - 1
      if last > count then last = count end
      for i = low, last do
        if b <= last and (a >= low + width or less(from[b], from[a])) then
          to[i], b = from[b], b + 1
        else
          to[i], a = from[a], a + 1
        end
      end
    end
    from, to, width = to, from, 2 * width
  end
  for i = 1, count do t[i] = from[i] end
end
local function move(from, first, last, at, to)
  to = to or from
  local a, b, step = 0, last - first, 1
  if at > first then a, b, step = b, a, -1 end
  for i = a, b, step do to[at + i] = from[first + i] end
  return to
end
table.sort, table.move = sort, move
function table.insert(t, ...)
  need_table(t, "insert")
  local at, value = ...
  if select("#", ...) == 1 then at, value = #t + 1, at end
  if type(at) ~= "number" or at < 1 or at > #t + 1 then fail("'insert' has a position out of bounds") end
  move(t, at, #t, at + 1)
  t[at] = value
end
function table.remove(t, at)
  need_table(t, "remove")
  local count = #t
  at = at or count
  if at ~= count and (at < 1 or at > count + 1) then fail("'remove' has a position out of bounds") end
  local value = t[at]
  move(t, at + 1, count, at)
  if at <= count then t[count] = nil end
  return value
end

local function ordered_pairs(t)
  need_table(t, "pairs")
  local keys, i = {}, 0
  for key in next, t do keys[#keys + 1] = key end
  sort(keys, is_before)
  return function()
    repeat i = i + 1 until keys[i] == nil or t[keys[i]] ~= nil
    return keys[i], t[keys[i]]
  end
end
local function ordered_next(t, after)
  local best
  for key in next, t do
    if (after == nil or is_before(after, key)) and (best == nil or is_before(key, best)) then best = key end
  end
  return best, t[best]
end

local function without_address(value)
  local kind = type(value)
  return (kind == "table" or kind == "function") and kind or value
end
local function text_of(value) return tostring(without_address(value)) end
local function each(change, ...)
  local values, count = { ... }, select("#", ...)
  for i = 1, count do values[i] = change(values[i]) end
  return unpack(values, 1, count)
end
local format, rep, find, gsub = string.format, string.rep, string.find, string.gsub
function string.format(form, ...)
  if find(gsub(form, "%%%%", ""), "%%[-%d]*p") then fail("'%p' is not available to scripts") end
  return format(form, each(without_address, ...))
end
function string.rep(text, count, between)
  if text == "" and (between or "") == "" then return "" end
  return rep(text, count, between)
end
for _, name in next, { "find", "match", "gmatch", "gsub" } do
  local match = string[name]
  string[name] = function(text, pattern, third, fourth)
    if name ~= "find" or not fourth then bound_match(text, pattern, third) end
    return match(text, pattern, third, fourth)
  end
end
string.dump, string.pack, string.packsize, string.unpack, math.random, math.randomseed = nil

local given = {
  assert = assert, error = error, ipairs = ipairs, pairs = ordered_pairs, next = ordered_next, select = select,
  tonumber = tonumber, tostring = text_of, type = type, rawget = rawget, math = math, string = string, table = table,
  print = function(...) write(concat({ each(text_of, ...) }, "\t")) end,
  remove = mark(false, {}, "remove"),
}
for _, name in next, { "between", "at_least", "at_most", "any_of", "is_not" } do
  given[name] = function(...)
    each(function(value) if value == nil then fail("'" .. name .. "' is given nil") end end, ...)
    return mark(false, { ... }, name)
  end
end
for _, name in next, makers do
  given[name] = function(t)
    need_table(t, name)
    local copy, marks = {}, getmetatable(t) or {}
    for key, value in next, t do copy[key] = value end
    getmetatable(mark(marks[1], copy, name))[3] = marks[3]
    return copy
  end
end

-- `move "jab"` gives a function that waits for the table. One that never gets it is an error at the end.
local waiting = {}
for _, kind in next, kinds do
  local function finish(name, body)
    need_table(body, kind)
    declare(kind, name, body)
    return name
  end
  given[kind] = function(name, body)
    if type(name) == "table" then return finish(name.name, name) end
    if type(name) ~= "string" then fail("'" .. kind .. "' takes a name, not a " .. type(name) .. " value") end
    if body ~= nil then return finish(name, body) end
    local place = #waiting + 1
    waiting[place] = { kind, name, where() }
    return function(t)
      waiting[place] = false
      return finish(name, t)
    end
  end
end
local function end_script()
  for i = 1, #waiting do
    if waiting[i] then declare(waiting[i][1], waiting[i][2], waiting[i][3]) end
  end
  waiting = {}
end

local globals = {}
given._G = globals
setmetatable(globals, {
  __index = function(_, name) return given[name] or refuse_name(text_of(name), given, globals) end,
  __newindex = function(_, name, value)
    if given[name] then fail("'" .. name .. "' is built in; choose another name, or make it local") end
    rawset(globals, name, value)
  end,
})
return globals, mark, end_script
)lua";

}  // namespace ledgework::detail
