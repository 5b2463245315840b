#pragma once

// The fields of melee's declarations. `MoveSet::build` checks what they mean.

#include <ledgework/io/detail/lua_conditions.hpp>
#include <ledgework/melee/move_source.hpp>

#include <array>

namespace ledgework::detail {

inline constexpr std::array<std::string_view, 6> lua_move_kinds = {"settings", "fact",      "move",
                                                                   "list",     "behaviour", "camera_shot"};
/// In the order of `MoveEventKind`.
inline constexpr std::array<std::string_view, 6> lua_move_events = {"damage",     "shake", "auto_aim",
                                                                    "transition", "call",  "camera"};

inline void read_lua_priority(LuaFields& fields, int& priority) {
  constexpr std::array<std::string_view, 4> names = {"miss", "hit", "finisher", "wall"};
  constexpr std::array<int, 4> values = {move_priority::miss, move_priority::hit, move_priority::finisher,
                                         move_priority::wall};
  const LuaValue* value = fields.find("priority");
  if (value == nullptr) return;
  if (value->type == LuaValue::Type::number) return fields.convert(*value, "priority", priority);
  priority = values[fields.choice(*value, "priority", names)];
}

/// From `frame = 8` or `frame = { 6, 10 }`.
inline void read_lua_frames(LuaFields& fields, MoveEventSource& event) {
  const LuaValue* frame = fields.find("frame");
  fields.require("frame");
  if (frame == nullptr) return;
  if (!frame->is_plain_table()) return fields.convert(*frame, "frame", event.frame);
  const std::vector<LuaValue>& ends = frame->children;
  if (ends.size() != 2 || !ends[0].key.empty() || !ends[1].key.empty()) {
    return fields.fail(*frame, "frame", "a window is two frames, as { 6, 10 }");
  }
  fields.convert(ends[0], "frame", event.frame);
  fields.convert(ends[1], "frame", event.until);
  fields.note("until", "frame", ends[1]);
  if (event.until < event.frame) fields.fail(*frame, "frame", "the window shuts before it opens");
}

[[nodiscard]] inline MoveEventSource read_lua_event(LuaFields& fields) {
  using Kind = MoveEventKind;
  constexpr std::array<std::string_view, 2> roles = {"attacker", "defender"};
  MoveEventSource event;
  event.kind = static_cast<Kind>(std::find(lua_move_events.begin(), lua_move_events.end(), fields.maker()) -
                                 lua_move_events.begin());
  const bool needs_name = event.kind == Kind::transition || event.kind == Kind::call;
  read_lua_frames(fields, event);
  if (needs_name || event.kind == Kind::damage) fields.read("name", event.name);
  if (needs_name) fields.require("name");
  if (event.kind != Kind::transition && event.kind != Kind::camera) fields.read("amount", event.amount);
  fields.read("role", event.role, roles);
  if (event.kind == Kind::damage) {
    fields.read("reaction", event.reaction);
    fields.read("hit_stop", event.hit_stop);
  }
  event.place = fields.place();
  return event;
}

[[nodiscard]] inline MoveSource read_lua_move(LuaFields& fields, const std::string& name, const LuaEnums& enums) {
  constexpr std::array<std::string_view, 4> anchors = {"defender", "attacker", "between", "wall"};
  MoveSource move = {.name = name};
  fields.read("clip", move.clip);
  fields.require("clip");
  fields.read("defender_clip", move.defender_clip);
  read_lua_priority(fields, move.priority);
  move.conditions = read_lua_conditions(fields, "when", "conditions", enums);
  fields.read_made("events", lua_move_events, [&](LuaFields& event) { move.events.push_back(read_lua_event(event)); });
  fields.read("on_end", move.on_end);
  fields.read("additive", move.additive);
  fields.read("slide", move.slide);
  fields.read("anchor", move.anchor, anchors);
  fields.read("cameras", move.cameras);
  move.place = fields.place();
  return move;
}

[[nodiscard]] inline AttackListSource read_lua_list(LuaFields& fields, const std::string& name, const LuaEnums& enums) {
  AttackListSource list = {.name = name};
  list.conditions = read_lua_conditions(fields, "when", "conditions", enums);
  fields.read_items("entries", list.entries);
  list.place = fields.place();
  return list;
}

[[nodiscard]] inline BehaviourSource read_lua_behaviour(LuaFields& fields, const std::string& name,
                                                        const LuaEnums& enums) {
  BehaviourSource behaviour = {.name = name};
  fields.read("priority", behaviour.priority);
  behaviour.start = read_lua_conditions(fields, "start", "start", enums);
  behaviour.abort = read_lua_conditions(fields, "abort", "abort", enums, LuaJoin::any_holds);
  fields.read("attacks", behaviour.attacks);
  fields.read("close_to", behaviour.close_to);
  fields.read("speed", behaviour.speed);
  fields.read("cooldown", behaviour.cooldown);
  fields.read("timeout", behaviour.timeout);
  fields.read("snap_off_screen", behaviour.snap_off_screen);
  behaviour.place = fields.place();
  return behaviour;
}

[[nodiscard]] inline CameraSource read_lua_camera(LuaFields& fields, const std::string& name) {
  CameraShot shot = {.name = name};
  fields.read_tables("keys", [&](LuaFields& inner) {
    CameraKey& key = shot.keys.emplace_back();
    inner.read("frame", key.frame);
    inner.read("position", key.position);
    inner.require("position");
    inner.read("look_at", key.look_at);
    if (const LuaValue* degrees = inner.find("fov")) {
      inner.convert(*degrees, "fov", key.field_of_view);
      inner.note("field_of_view", "fov", *degrees);
      key.field_of_view = radians(key.field_of_view);
    }
  });
  fields.require("keys");
  fields.read("mirror", shot.mirror);
  fields.read("blend_in", shot.blend_in);
  fields.read("blend_out", shot.blend_out);
  fields.read("light", shot.light);
  return {std::move(shot), fields.place()};
}

[[nodiscard]] inline MoveSetSource read_lua_move_settings(LuaFields& fields, const std::string& /*name*/) {
  MoveSetSource source;
  fields.read("frames_per_second", source.frames_per_second);
  source.place = fields.place();
  return source;
}

/// It points into `facts`.
[[nodiscard]] inline LuaEnums lua_move_enums(std::span<const FactSource> facts) {
  LuaEnums enums = lua_enums(facts);
  enums["target_class"] = enums["class"];
  return enums;
}

}  // namespace ledgework::detail
