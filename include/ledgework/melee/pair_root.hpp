#pragma once

// Plays a placed pair. It asks the world nothing.

#include <ledgework/melee/pair_types.hpp>

namespace ledgework {

namespace detail {

[[nodiscard]] inline Transformf authored_root(const PairPart& part, float time) {
  return part.root != nullptr ? moved_by(part.offset, part.root->at(time)) : part.offset;
}

/// The share of the way in that is still to go.
[[nodiscard]] inline float pair_entry_left(const PairPlacement& placement, float time) {
  if (time >= placement.blend_time) return 0;
  const float share = time / placement.blend_time;
  return 1 - share * share * (3 - 2 * share);
}

/// A root as it would be over level ground at the shared point's height.
[[nodiscard]] inline Transformf level_pair_root(const PairPlacement& placement, const PairMove& move, FightRole role,
                                                float time) {
  const PairTrack& track = placement.tracks[static_cast<std::size_t>(role)];
  Transformf root = moved_by(placement.point, authored_root(move.part(role), time));
  root.scale = track.scale;
  if (const float left = pair_entry_left(placement, time); left > 0) {
    root.translation += track.shift * left;
    root.rotation = part_of_turn(track.turn, left) * root.rotation;
  }
  return root;
}

/// Between two knots the lift goes by distance and not by time, so a fighter that stands still does not rise.
[[nodiscard]] inline float pair_lift(const PairPlacement& placement, const PairMove& move, FightRole role, float time,
                                     const Vec3f& place) {
  const PairTrack& track = placement.tracks[static_cast<std::size_t>(role)];
  const std::size_t count = lesser<std::size_t>(track.knots, PairTrack::most_knots);
  if (count == 0) return 0;
  std::size_t next = 1;
  while (next < count && track.times[next] <= time) ++next;
  if (next == count || track.lifts[next] == track.lifts[next - 1]) return track.lifts[next - 1];
  const auto way_to = [&](std::size_t knot) {
    const Vec3f there = level_pair_root(placement, move, role, track.times[knot]).translation;
    return flattened<float>(there - place, placement.up).norm();
  };
  const float behind = way_to(next - 1);
  const float whole = behind + way_to(next);
  return track.lifts[next - 1] + (track.lifts[next] - track.lifts[next - 1]) * (whole > 0 ? behind / whole : 0);
}

}  // namespace detail

/// One fighter's placement, model to world, at a time that is held within the move. It depends on nothing but the time,
/// so either side can stop or vanish at any moment, and every update rate gives the same path.
[[nodiscard]] inline Transformf pair_root(const PairPlacement& placement, const PairMove& move, FightRole role,
                                          float time) {
  const float held = detail::is_finite(time) ? detail::greater(detail::lesser(time, move.duration), 0) : 0;
  Transformf root = detail::level_pair_root(placement, move, role, held);
  root.translation += placement.up * detail::pair_lift(placement, move, role, held, root.translation);
  return root;
}

}  // namespace ledgework
