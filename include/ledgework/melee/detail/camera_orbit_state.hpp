#pragma once

#include <ledgework/core/math.hpp>

namespace ledgework::detail {

/// What the systemic camera keeps between updates, in world space.
struct OrbitState {
  Vec3f position = Vec3f(0, 0, 0);
  Vec3f forward = Vec3f(0, 0, 1);
  float field_of_view = 0;
  float zoom_rate = 0;
  /// What it orbits, which trails the fighters' midpoint.
  Vec3f pivot = Vec3f(0, 0, 0);
  Vec3f pivot_velocity = Vec3f(0, 0, 0);
  Vec3f subject = Vec3f(0, 0, 0);
  Vec3f subject_velocity = Vec3f(0, 0, 0);
  /// Level and unit: from the pivot to the camera, to where the plan wants it, and to the preferred side. Zero at
  /// first.
  Vec3f heading = Vec3f(0, 0, 0);
  Vec3f goal = Vec3f(0, 0, 0);
  Vec3f side = Vec3f(0, 0, 0);
  float turn_rate = 0;
  float pitch = 0;
  float pitch_rate = 0;
  float goal_pitch = 0;
  float distance = 0;
  float distance_rate = 0;
  /// The least room seen lately, and the seconds for which that still counts.
  float held_room = 0;
  float hold_time = 0;
  float plan_time = 0;
  /// Seconds for which the view has been much worse than the plan's.
  float poor_time = 0;
  /// What is left of another camera's aim, and the seconds over which it fades.
  Vec3f aim_offset = Vec3f(0, 0, 0);
  Vec3f aim_rate = Vec3f(0, 0, 0);
  float aim_time = 0;
  /// The share of the near plane that there is room for.
  float squeeze = 1;
  bool blocked = false;

  friend bool operator==(const OrbitState&, const OrbitState&) = default;

  template <class Self, class Visitor>
  requires std::same_as<std::remove_const_t<Self>, OrbitState>
  static void list_fields(Self& self, Visitor& visit) {
    visit("position", self.position);
    visit("forward", self.forward);
    visit("field_of_view", self.field_of_view);
    visit("zoom_rate", self.zoom_rate);
    visit("pivot", self.pivot);
    visit("pivot_velocity", self.pivot_velocity);
    visit("subject", self.subject);
    visit("subject_velocity", self.subject_velocity);
    visit("heading", self.heading);
    visit("goal", self.goal);
    visit("side", self.side);
    visit("turn_rate", self.turn_rate);
    visit("pitch", self.pitch);
    visit("pitch_rate", self.pitch_rate);
    visit("goal_pitch", self.goal_pitch);
    visit("distance", self.distance);
    visit("distance_rate", self.distance_rate);
    visit("held_room", self.held_room);
    visit("hold_time", self.hold_time);
    visit("plan_time", self.plan_time);
    visit("poor_time", self.poor_time);
    visit("aim_offset", self.aim_offset);
    visit("aim_rate", self.aim_rate);
    visit("aim_time", self.aim_time);
    visit("squeeze", self.squeeze);
    visit("blocked", self.blocked);
  }
};

}  // namespace ledgework::detail
