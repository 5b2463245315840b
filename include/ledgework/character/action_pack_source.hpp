#pragma once

// An action pack as it is written down. `ActionPack::build` checks it. Lengths are in the world's units.

#include <ledgework/anim/roles.hpp>
#include <ledgework/ik/two_bone_pose.hpp>

#include <string>
#include <vector>

namespace ledgework {

enum class PackLimb : std::uint8_t { left_hand, right_hand, left_foot, right_foot };

struct PackRig {
  /// It moves to help the limbs.
  int hips = no_joint;
  /// In the order of `PackLimb`. One that no contact names may be left empty.
  std::array<LimbJointsf, 4> limbs = {};
  /// The way that the character faces, in model space.
  Vec3f forward = Vec3f(0, 0, 1);
};

[[nodiscard]] inline PackRig make_pack_rig(const Humanoid& roles) {
  PackRig rig = {roles[Role::hips]};
  for (int side = 0; side < 2; ++side) {
    const auto joint = [&](Role left) { return roles[detail::on_side(left, side)]; };
    const auto arm = static_cast<std::size_t>(side);
    rig.limbs[arm] = {joint(Role::left_upper_arm), joint(Role::left_lower_arm), joint(Role::left_hand)};
    rig.limbs[arm + 2] = {joint(Role::left_upper_leg), joint(Role::left_lower_leg), joint(Role::left_foot)};
  }
  return rig;
}

/// In place of a mark: the object's origin.
inline constexpr int no_mark = -1;

struct PackPoint {
  /// An index into the object's marks, counted from those that the loops have climbed past.
  int mark = no_mark;
  /// From the mark, along the object's axes: a wrist is a little way from the rung that it holds.
  Vec3f offset = Vec3f(0, 0, 0);
};

/// From `begin` to `end`, in seconds of the clip, a wrist or ankle is on a point. One that lasts to the end of its clip
/// must go on from 0 in the next.
struct PackContact {
  PackLimb limb = PackLimb::left_hand;
  PackPoint point = {};
  float begin = 0;
  float end = detail::largest<float>;
  /// Seconds in which its weight rises before it and falls after it, as far as the clip and the limb's other contacts
  /// leave room.
  float ease = 0.5F;
};

struct PackClip {
  std::string clip = {};
  std::vector<PackContact> contacts = {};
  /// Where the character's origin ends. With none, where the clip's root motion takes it.
  std::optional<PackPoint> arrives = {};
};

struct PackSource {
  /// Where the entry begins, and the turn from model space to the object's there.
  PackPoint start = {};
  Quatf start_turn = Quatf(1, 0, 0, 0);
  PackClip entry = {};
  /// Played in turn, round and round. With none, the exit follows the entry.
  std::vector<PackClip> loops = {};
  /// One for each loop, to be played in its place; or one, if there are no loops.
  std::vector<PackClip> exits = {};
  /// How many marks each loop climbs past, until the exit needs the rest. With 0 they go on until `leave`.
  int marks_a_loop = 0;
  /// How far from the start, and turned how far from it in radians, the entry may begin. Raise them and feet slide.
  float max_distance = 0.4F;
  float max_turn = 1;
};

}  // namespace ledgework
