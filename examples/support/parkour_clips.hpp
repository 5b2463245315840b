#pragma once

// The mannequin's parkour, made in code.

#include <ledgework/traversal/climb_table.hpp>
#include <ledgework/traversal/parkour_clip.hpp>

namespace support {

/// `default_climb_table()`, with the root motion of the mannequin's clips.
[[nodiscard]] ledgework::ClimbTable mannequin_climb_table();

/// For the mannequin's skeleton: a clip for each variant of that table, and for each move but `walk` and `step`. They
/// play in place, with their travel in `ParkourClip::root`.
[[nodiscard]] std::vector<ledgework::ParkourClip> make_parkour_clips(const ledgework::Skeleton& skeleton);

}  // namespace support
