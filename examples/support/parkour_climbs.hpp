#pragma once

// The mannequin's climbs as keys. They are set in the ledge's space: the edge is the X axis, the top lies toward +Z at
// a height of zero, and the body comes from -Z.

#include "support/stance.hpp"

#include <ledgework/traversal/climb_table.hpp>

#include <vector>

namespace support {

/// Times are shares of the clip.
class ClimbKeys {
 public:
  /// The root goes along under the hips, at `root_height`.
  void add(float time, float root_height, const Stance& stance);
  /// Swaps left and right.
  void mirror();

  [[nodiscard]] ledgework::Vec3f root_at(float time) const;
  /// As seen from the root.
  [[nodiscard]] Stance in_place_at(float time) const;

 private:
  std::vector<StanceKey> stances_;
  /// In their hips.
  std::vector<StanceKey> roots_;
};

[[nodiscard]] ClimbKeys climb_keys(const ledgework::ClimbVariant& variant);

/// Hanging at rest, as seen from the root.
[[nodiscard]] Stance hang_stance();

/// A hand that holds nothing, with its wrist at `offset` from the shoulder. `side` is 1 for the left and -1 for the
/// right, and +X of the offset is outward.
[[nodiscard]] HandPlace free_hand(const Stance& stance, float side, const ledgework::Vec3f& offset);

}  // namespace support
