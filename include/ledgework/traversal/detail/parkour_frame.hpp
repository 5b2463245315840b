#pragma once

#include <ledgework/traversal/detail/surroundings.hpp>
#include <ledgework/traversal/parkour_types.hpp>

namespace ledgework::detail {

enum class MoveOutcome : std::uint8_t { goes_on, completed, interrupted };

/// One update, as the families of moves see it. Each family is a state value with two members:
///
/// - `bool begin(frame, settings)`, in `walk` and `air`: takes the body if a move applies, and sets `status.move`.
/// - `MoveOutcome carry(frame, settings)`, from that same update on, until the move ends.
///
/// `carry` writes `body.feet`, `body.velocity` and the status. The velocity that it ends with is the body's to keep.
struct ParkourFrame {
  Surroundings& world;
  /// Finite, with a level velocity and a unit look.
  ParkourInput input = {};
  /// The buttons that went down since the last update.
  bool jump_pressed = false;
  bool drop_pressed = false;
  BodyState body = {};
  /// As the last update left it, but for `look_turn`. Hands that a move leaves behind fade by themselves.
  ParkourStatus& status;
  /// Downward acceleration, and the upward speed of a jump.
  float gravity = 0;
  float jump_speed = 0;
  /// Above zero.
  float dt = 0;
  /// Set by a move that ends in a jump.
  bool jumped = false;
  /// Set by a move that is on a moving body, for the events.
  std::uint64_t on_body = 0;
};

}  // namespace ledgework::detail
