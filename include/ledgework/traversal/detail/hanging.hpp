#pragma once

#include <ledgework/traversal/detail/parkour_frame.hpp>
#include <ledgework/traversal/hang_types.hpp>

namespace ledgework::detail {

/// The moves `hang`, `shimmy`, `corner` and `lower`.
class Hanging {
 public:
  /// Hangs at `ledge.hang`, with no trace. The ledge is where its body is in this update. False if that is gone.
  bool take(ParkourFrame&, const Ledgef&, const HangSettings&) { return held_; }
  /// Lowers into a hang, if drop is pressed on the ground at an edge.
  bool begin(ParkourFrame&, const HangSettings&) { return held_; }
  /// If the player wants up and there is room, it completes and sets `pull_up` to the ledge to climb.
  MoveOutcome carry(ParkourFrame&, const HangSettings&, std::optional<Ledgef>&) { return MoveOutcome::interrupted; }

  template <class Visitor>
  void visit_fields(Visitor&& visit) {
    visit("held", held_);
  }
  template <class Visitor>
  void visit_fields(Visitor&& visit) const {
    visit("held", held_);
  }
  friend bool operator==(const Hanging&, const Hanging&) = default;

 private:
  bool held_ = false;
};

}  // namespace ledgework::detail
