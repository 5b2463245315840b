#pragma once

// Fits a pose to an object's marks, in model space.

#include <ledgework/anim/skeleton.hpp>
#include <ledgework/character/action_pack_source.hpp>

namespace ledgework::detail {

/// The sums, over one limb's contacts, of their weights and of their weighted values.
struct PackPull {
  float weight = 0;
  /// From where the clip was made to touch, to the target.
  Vec3f misfit = Vec3f(0, 0, 0);
  /// A later and steeper weight, with which the limb is pinned to where it was made to touch. Until then the misfit
  /// only carries the clip's own arc along, which keeps it clear of the object.
  float pin = 0;
  Vec3f made = Vec3f(0, 0, 0);
};

/// How far the end of each limb, and last the hips, are moved from where the clips have them.
using PackShifts = std::array<Vec3f, 5>;

/// The hips go half way between what the hands and the feet ask, and then as far as a limb at full length needs.
[[nodiscard]] inline PackShifts plan_pack_shifts(const PosedSkeleton& pose, const PackRig& rig,
                                                 const std::array<PackPull, 4>& pulls) {
  Vec3f hips(0, 0, 0);
  for (std::size_t i = 0; i < pulls.size(); i += 2)
    hips += (pulls[i].misfit + pulls[i + 1].misfit) / (2 * greater(pulls[i].weight + pulls[i + 1].weight, 1));

  std::array<Limb<float>, 4> limbs = {};
  for (std::size_t i = 0; i < pulls.size(); ++i) {
    if (pulls[i].weight > 0) limbs[i] = read_limb(pose, rig.limbs[i], model_transform(pose, rig.limbs[i].root));
  }
  const auto shift = [&](std::size_t i) {
    const PackPull& pull = pulls[i];
    return Vec3f(pull.misfit + pull.made - limbs[i].end * pull.pin + hips * (1 - pull.weight));
  };
  // A limb that locks straight snaps, so a little of its length is kept in hand.
  constexpr float longest = 0.99F;
  constexpr int rounds = 8;
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < pulls.size(); ++i) {
      if (pulls[i].weight <= 0) continue;
      const Limb<float>& limb = limbs[i];
      const float length = greater(longest * ((limb.mid - limb.root).norm() + (limb.end - limb.mid).norm()),
                                   (limb.end - limb.root).norm());
      const Vec3f span = limb.end + shift(i) - limb.root - hips;
      if (span.norm() > length) hips += span * (1 - length / span.norm());
    }
  }
  return {shift(0), shift(1), shift(2), shift(3), hips};
}

/// Hands and feet keep their turn. Returns the furthest that one falls short.
inline float apply_pack_shifts(const PosedSkeleton& pose, const PackRig& rig, const PackShifts& shifts, float share) {
  std::array<Affinef, 4> ends;
  for (std::size_t i = 0; i < ends.size(); ++i) ends[i] = model_transform(pose, rig.limbs[i].end);
  move_joint(pose, rig.hips, Vec3f(shifts.back() * share));
  float miss = 0;
  for (std::size_t i = 0; i < ends.size(); ++i) {
    const LimbJointsf& limb = rig.limbs[i];
    if (limb.end == no_joint || (shifts[i] == shifts.back() && descends_from(pose, limb.end, rig.hips))) continue;
    // An end that hangs off the root has not come along with the hips.
    if (!descends_from(pose, limb.end, rig.hips)) move_joint(pose, limb.end, Vec3f(shifts.back() * share));
    const Vec3f target = ends[i].translation + shifts[i] * share;
    if (!reach(pose, limb, {.target = target, .rotation = rotation_of(ends[i].linear)}))
      miss = greater(miss, (model_transform(pose, limb.end).translation - target).norm());
  }
  return miss;
}

}  // namespace ledgework::detail
