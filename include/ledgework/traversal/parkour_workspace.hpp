#pragma once

#include <ledgework/trace/triangle_batch.hpp>
#include <ledgework/traversal/detail/move_reporter.hpp>

namespace ledgework {

/// Scratch memory and the results of the last update. One serves any number of characters on a thread.
class ParkourWorkspace {
 public:
  /// Of the last update, in order.
  [[nodiscard]] std::span<const ParkourEvent> events() const { return {events_.items.data(), events_.count}; }

  /// The ledge of a climb, vault or reach into a hang that the last update began, with the path that it takes.
  /// With the status's `move`, it is what `Parkour::start` needs.
  [[nodiscard]] const std::optional<Ledgef>& ledge() const { return ledge_; }

 private:
  friend class Parkour;

  void clear() {
    events_.count = 0;
    ledge_.reset();
  }

  TriangleBatchf batch_;
  detail::ParkourEvents events_;
  std::optional<Ledgef> ledge_;
};

}  // namespace ledgework
