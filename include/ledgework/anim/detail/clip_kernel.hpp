#pragma once

#include <ledgework/anim/detail/clip_data.hpp>
#include <ledgework/anim/detail/pose_lanes.hpp>

namespace ledgework::detail {
inline namespace LEDGEWORK_ISA {

/// sin(share * angle) / sin(angle), as a series in `dip`, which is cos(angle) - 1 (Eberly, "A Fast and Accurate
/// Algorithm for Computing SLERP"). Up to `widest_key_arc`, four terms are as good as a float.
template <class Number>
[[nodiscard]] LEDGEWORK_INLINE Number arc_weight(float share, Number dip) {
  const float square = share * share;
  const float first = share * (square - 1) * (1.0F / 3);
  const float second = first * (square - 4) * (1.0F / 10);
  const float third = second * (square - 9) * (1.0F / 21);
  return ((dip * third + second) * dip + first) * dip + share;
}

[[nodiscard]] LEDGEWORK_INLINE TurnLanes turns_at(Interpolation interpolation, const float* key, std::size_t row_length,
                                                  float share) {
  const auto term = [&](std::size_t i) { return TurnLanes::load(key + 4 * i * row_length, row_length); };
  const TurnLanes from = term(0);
  if (interpolation == Interpolation::linear) {
    const TurnLanes to = term(1);
    const JointLanes dip = from.dot(to) - 1.0F;
    return from.times(arc_weight(1 - share, dip)).plus(to, arc_weight(share, dip));
  }
  if (interpolation == Interpolation::step) return from;
  return from.plus(term(1).plus(term(2).plus(term(3), share), share), share).unit();
}

/// One part of a translation or a scale. `term(i)` reads the `i`th stored vector's, counting from the key.
template <std::invocable<std::size_t> Term>
[[nodiscard]] LEDGEWORK_INLINE auto part_at(Interpolation interpolation, const Term& term, float share) {
  const auto from = term(0);
  if (interpolation == Interpolation::linear) return (term(1) - from) * share + from;
  if (interpolation == Interpolation::step) return from;
  return ((term(3) * share + term(2)) * share + term(1)) * share + from;
}

LEDGEWORK_INLINE void sample_strip(const Strip& strip, Interpolation interpolation, const float* key, float share,
                                   PoseBlock& out) {
  const std::size_t row_length = strip.row_length;
  const auto for_lanes = [&](const auto& visit) {
    const std::size_t end = strip.first_lane + row_length;
    for (std::size_t lane = 0; lane < block_joints; lane += JointLanes::width) {
      if (JointLanes::width < block_joints && (lane + JointLanes::width <= strip.first_lane || lane >= end)) continue;
      visit(lane, JointLanes::load(strip.moves + lane) > 0.0F);
    }
  };
  if (strip.channel == Channel::rotation) {
    return for_lanes([&](std::size_t lane, JointLanes::Mask moves) {
      turns_at(interpolation, key + lane, row_length, share).where(moves, TurnLanes::load(out, lane)).store(out, lane);
    });
  }
  auto* rows = out.rows + first_row_of(strip.channel);
  for_lanes([&](std::size_t lane, JointLanes::Mask moves) {
    visit_parts(0, [&](std::size_t part) {
      const auto term = [&](std::size_t i) { return JointLanes::load(key + (3 * i + part) * row_length + lane); };
      select(moves, part_at(interpolation, term, share), JointLanes::load(rows[part] + lane)).store(rows[part] + lane);
    });
  });
}

/// Kept apart from linear strips, whose loop would otherwise work out a cubic's addresses too.
LEDGEWORK_OUTLINE LEDGEWORK_FLATTEN inline void sample_rare_strip(const Strip& strip, const float* key, float share,
                                                                  PoseBlock& out) {
  sample_strip(strip, strip.interpolation, key, share, out);
}

/// Plain assignment compiles to a library call.
LEDGEWORK_INLINE void copy_block(const PoseBlock& from, PoseBlock& to) {
  for (std::size_t lane = 0; lane < block_joints; lane += JointLanes::width) {
    const auto copy = [&](std::size_t row) { JointLanes::load(from.rows[row] + lane).store(to.rows[row] + lane); };
    visit_parts(translation_row, copy);
    TurnLanes::load(from, lane).store(to, lane);
    visit_parts(scale_row, copy);
  }
}

/// Calls `visit(strip, values of the key, share)` for some strips, and looks up a run that shares a timeline once.
template <std::invocable<const Strip&, const float*, float> Visit>
LEDGEWORK_INLINE void visit_strips(const ClipData& clip, const Strip* strip, const Strip* end, float time,
                                   const Visit& visit) {
  while (strip != end) {
    const std::size_t timeline = strip->timeline;
    const KeyPlace place = clip.timelines[timeline].place_of(time);
    for (; strip != end && strip->timeline == timeline; ++strip) {
      visit(*strip, clip.values.data() + strip->start + place.key * strip->key_length(), place.share);
    }
  }
}

LEDGEWORK_FLATTEN inline void sample_blocks(const ClipData& clip, float time, PoseBlock* out) {
  PoseBlock* next = out;
  for (const PoseBlock& still : Storage::of(clip.still)) copy_block(still, *next++);
  const Strip* strips = clip.strips.data();
  visit_strips(clip, strips, strips + clip.strips.size(), time,
               [out](const Strip& strip, const float* key, float share) {
                 if (strip.interpolation != Interpolation::linear)
                   return sample_rare_strip(strip, key, share, out[strip.block]);
                 sample_strip(strip, Interpolation::linear, key, share, out[strip.block]);
               });
}

/// `key` points at one joint's lane.
LEDGEWORK_INLINE void sample_channel(const Strip& strip, const float* key, float share, Transformf& local) {
  const std::size_t row = strip.row_length;
  if (strip.channel != Channel::rotation) {
    Vec3f& out = strip.channel == Channel::translation ? local.translation : local.scale;
    for (std::size_t part = 0; part < 3; ++part) {
      const auto term = [&](std::size_t i) { return key[(3 * i + part) * row]; };
      out.data()[part] = part_at(strip.interpolation, term, share);
    }
    return;
  }
  const auto term = [&](std::size_t i) {
    const float* first = key + 4 * i * row;
    return Eigen::Vector4f(first[0], first[row], first[2 * row], first[3 * row]);
  };
  Eigen::Vector4f turn = term(0);
  if (strip.interpolation == Interpolation::linear) {
    const float dip = turn.dot(term(1)) - 1;
    turn = turn * arc_weight(1 - share, dip) + term(1) * arc_weight(share, dip);
  } else if (strip.interpolation == Interpolation::cubic) {
    turn += ((term(3) * share + term(2)) * share + term(1)) * share;
    const float length_squared = turn.squaredNorm();
    turn = length_squared > least_turn_squared ? Eigen::Vector4f(turn / std::sqrt(length_squared))
                                               : Eigen::Vector4f(0, 0, 0, 1);
  }
  local.rotation.coeffs() = turn;
}

[[nodiscard]] LEDGEWORK_FLATTEN inline Transformf sample_lane(const ClipData& clip, int joint, float time) {
  Transformf local = clip.still.local(joint);
  const std::size_t lane = lane_of(joint);
  const std::size_t* starts = &clip.block_starts[block_of(joint)];
  visit_strips(clip, clip.strips.data() + starts[0], clip.strips.data() + starts[1], time,
               [&](const Strip& strip, const float* key, float share) {
                 if (strip.moves[lane] > 0) sample_channel(strip, key + lane, share, local);
               });
  return local;
}

}  // namespace LEDGEWORK_ISA
}  // namespace ledgework::detail
