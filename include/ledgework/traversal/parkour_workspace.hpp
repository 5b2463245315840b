#pragma once

#include <ledgework/trace/triangle_batch.hpp>
#include <ledgework/traversal/parkour_types.hpp>

namespace ledgework {

/// Scratch memory and the results of the last update. One serves any number of characters on a thread.
class ParkourWorkspace {
 public:
  /// Of the last update, in order.
  [[nodiscard]] std::span<const ParkourEvent> events() const { return {events_.data(), count_}; }

  /// The ledge of a climb, vault or reach into a hang that the last update began, with the path that it takes.
  /// With the status's `move`, it is what `Parkour::start` needs.
  [[nodiscard]] const std::optional<Ledgef>& ledge() const { return ledge_; }

 private:
  friend class Parkour;

  void clear() {
    count_ = 0;
    ledge_.reset();
  }

  void add(const ParkourEvent& event) {
    if (count_ < events_.size()) events_[count_++] = event;
  }

  TriangleBatchf batch_;
  /// An update makes at most seven.
  std::array<ParkourEvent, 8> events_ = {};
  std::size_t count_ = 0;
  std::optional<Ledgef> ledge_;
};

}  // namespace ledgework
