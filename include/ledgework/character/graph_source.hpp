#pragma once

// What a character can do, as it is written down. `Graph::build` checks it.

#include <ledgework/anim/joint_mask.hpp>

#include <optional>
#include <string>
#include <vector>

namespace ledgework {

/// In place of a clip's name: whichever clip the request names. One such state serves a thousand clips.
inline constexpr const char* requested_clip = "*";

/// A clip, or a blend space of other trees. All clips of a state play in phase, however long each is.
struct BlendTree {
  std::string clip = {};
  /// Its place in the space that it is a child of.
  float x = 0;
  float y = 0;
  /// Share of the clip that it starts into, so that its footfalls line up with the others'.
  float phase_offset = 0;
  /// For a space: the parameter of each axis. With no `y_parameter` it is a line.
  std::string x_parameter = {};
  std::string y_parameter = {};
  std::vector<BlendTree> children = {};
};

[[nodiscard]] inline BlendTree blend_1d(std::string parameter, std::vector<BlendTree> children) {
  return {.x_parameter = std::move(parameter), .children = std::move(children)};
}

[[nodiscard]] inline BlendTree blend_2d(std::string x_parameter, std::string y_parameter,
                                        std::vector<BlendTree> children) {
  return {
      .x_parameter = std::move(x_parameter), .y_parameter = std::move(y_parameter), .children = std::move(children)};
}

enum class BlendCurve : std::uint8_t { smooth, linear, ease_in, ease_out };

enum class BlendKind : std::uint8_t {
  cross_fade,  ///< both states play, and one fades into the other
  inertial,    ///< only the new state plays, and its difference from the old one, in pose and speed, dies away
};

struct Transition {
  /// The request that takes it. With none, it is taken when a state that does not loop ends.
  std::string action = {};
  std::string to = {};
  /// Seconds. Raise it for a softer and later change.
  float blend_time = 0.2F;
  /// Of a cross-fade.
  BlendCurve curve = BlendCurve::smooth;
  BlendKind kind = BlendKind::cross_fade;
  /// The new state starts at the old one's phase, as from a walk to a crouched walk.
  bool keeps_phase = false;
  /// Asked for while its state already plays the same clip, it starts again. Otherwise that request does nothing.
  bool restarts = false;
};

struct StateSource {
  std::string name = {};
  /// An empty tree plays nothing, and the layers below show through.
  BlendTree tree = {};
  std::vector<Transition> transitions = {};
  bool loops = true;
  /// Of play; negative plays it backward. If `speed_parameter` is given, it is multiplied by that.
  float speed = 1;
  std::string speed_parameter = {};
};

enum class LayerMode : std::uint8_t {
  replace,  ///< overrides the layers below
  add,      ///< its clips are additive ones, from `make_additive_clip`
};

struct LayerSource {
  std::string name = {};
  /// It starts in the first.
  std::vector<StateSource> states = {};
  /// From any state that has none of its own for the action.
  std::vector<Transition> transitions = {};
  LayerMode mode = LayerMode::replace;
  /// With none, every joint.
  std::optional<JointMask> mask = {};
  /// From 0 to 1. If `weight_parameter` is given, it is multiplied by that.
  float weight = 1;
  std::string weight_parameter = {};
};

}  // namespace ledgework
