#pragma once

// A traversal state machine over the host's character body. See docs/parkour.md.

#include <ledgework/core/detail/fixed_list.hpp>
#include <ledgework/traversal/detail/parkour_frame.hpp>
#include <ledgework/traversal/parkour_setup.hpp>

namespace ledgework {

/// Scratch memory and the results of the last update. One serves any number of characters on a thread.
class ParkourWorkspace {
 public:
  /// Of the last update, in order.
  [[nodiscard]] std::span<const ParkourEvent> events() const { return {events_.data(), count_}; }
  /// The ledge of a move that the last update began, with the path that it takes: what `Parkour::start` needs.
  [[nodiscard]] const std::optional<Ledgef>& ledge() const { return ledge_; }

 private:
  friend class Parkour;
  TriangleBatchf batch_;
  std::array<ParkourEvent, 8> events_ = {};
  std::size_t count_ = 0;
  std::optional<Ledgef> ledge_;
};

/// One character's traversal. A copy is a snapshot.
class Parkour {
 public:
  template <RayCaster<float> Host, CharacterBody Body>
  ParkourStatus update(Host&, Body& body, const ParkourInput& input, const ParkourSetup& setup, ParkourWorkspace&,
                       float) {
    status_.walk_velocity = input.velocity;
    status_.velocity = body.velocity();
    status_.height = setup.settings.ledge.height;
    return status_;
  }

  template <RayCaster<float> Host, CharacterBody Body>
  bool start(Host&, Body&, const Ledgef&, Move, const ParkourSetup&) {
    return false;
  }

  template <CharacterBody Body>
  void cancel(Body& body) {
    body.suspend_gravity(false);
  }

  [[nodiscard]] const ParkourStatus& status() const { return status_; }

  template <class Visitor>
  void visit_fields(Visitor&&) {}
  template <class Visitor>
  void visit_fields(Visitor&&) const {}
  friend bool operator==(const Parkour&, const Parkour&) = default;

 private:
  ParkourStatus status_;
};

}  // namespace ledgework
