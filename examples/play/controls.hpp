#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace play {

enum class Button : std::uint8_t { jump, grab, drop, walk, attack, use, view, traces, restart, next, previous };

/// As a recording spells them, in the order of `Button`.
inline constexpr std::array<std::string_view, 11> button_names = {"jump", "grab",   "drop",    "walk", "attack",  "use",
                                                                  "view", "traces", "restart", "next", "previous"};

/// The longest frame, in seconds. After a longer hitch the game falls behind the clock.
inline constexpr float max_frame_time = 0.1F;
/// The most that the view turns in one frame, in degrees.
inline constexpr float max_frame_turn = 360;

struct Buttons {
  std::uint32_t bits = 0;

  [[nodiscard]] bool has(Button button) const { return (bits >> static_cast<unsigned>(button) & 1U) != 0; }
  void add(Button button) { bits |= 1U << static_cast<unsigned>(button); }
  /// Those that are down now and were not `before`.
  [[nodiscard]] Buttons since(Buttons before) const { return {bits & ~before.bits}; }
};

/// All that the player does in one frame, whatever the device.
struct Controls {
  /// In seconds.
  float dt = 0;
  /// The stick, from -1 to 1, relative to the view.
  float right = 0;
  float ahead = 0;
  /// Degrees by which the view turns right and up.
  float yaw = 0;
  float pitch = 0;
  Buttons down = {};
};

}  // namespace play
