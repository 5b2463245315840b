#pragma once

// Finds the four limbs: by name, or by the shape of the skeleton.

#include <ledgework/anim/detail/joint_tree.hpp>
#include <ledgework/anim/roles.hpp>
#include <ledgework/core/detail/numbers.hpp>

#include <optional>

namespace ledgework::detail {

struct FoundLimb {
  int upper = no_joint;
  int lower = no_joint;
  int end = no_joint;
};

/// Best first. A word such as "leg" or "shoulder" means different bones in different schemes; the chain decides.
struct LimbWords {
  Role left_upper;
  std::string_view upper;
  std::string_view lower;
  std::string_view end;
};
inline constexpr LimbWords arm_words = {Role::left_upper_arm, " upperarm uparm armupper humerus shldr arm shoulder ",
                                        " lowerarm forearm armlower lowarm radius elbow ", " hand wrist "};
inline constexpr LimbWords leg_words = {Role::left_upper_leg, " upperleg upleg legupper thigh femur hip leg ",
                                        " lowerleg leglower lowleg calf shin tibia knee leg ", " ankle foot "};

[[nodiscard]] inline FoundLimb named_limb(const JointTree& tree, const LimbWords& words, int side) {
  FoundLimb best;
  int best_fit = 0;
  for (int lower = 0; lower < tree.size(); ++lower) {
    int fit = tree[lower].name.fit(words.lower, side);
    if (fit == 0) continue;
    const int upper = tree.best_named(tree.path(no_joint, tree[lower].parent), words.upper, side);
    if (upper == no_joint || tree.distance(upper, lower) <= 0) continue;
    const int end = tree.best_named(tree.under(lower), words.end, side);
    fit += tree[upper].name.fit(words.upper, side) + (end == no_joint ? 0 : tree[end].name.fit(words.end, side));
    if (fit <= best_fit) continue;
    best = {upper, lower, end};
    best_fit = fit;
  }
  return best;
}

/// The one child that carries a bone on, if there is just one.
[[nodiscard]] inline int only_child(const JointTree& tree, int joint) {
  int found = no_joint;
  for (const int child : tree.children(joint)) {
    if (tree[child].name.helper || tree.distance(joint, child) <= 0) continue;
    if (found != no_joint) return no_joint;
    found = child;
  }
  return found;
}

/// A hand or foot. Where the limb stops at its lower bone, as in a rig that is animated by IK, it may hang elsewhere.
[[nodiscard]] inline int limb_end(const JointTree& tree, const FoundLimb& limb, const LimbWords& words, int side) {
  const std::vector<int> below = tree.under(limb.lower);
  const int named = tree.best_named(below, words.end, side);
  if (named != no_joint) return named;
  std::vector<int> in_reach;
  const float length = tree.distance(limb.upper, limb.lower);
  for (int joint = 0; joint < tree.size() && below.size() == tree.children(limb.lower).size(); ++joint) {
    const float gap = tree.distance(limb.lower, joint);
    if (gap > length / 2 && gap < length * 2 && tree.distance(limb.upper, joint) > length) in_reach.push_back(joint);
  }
  const int apart = tree.best_named(in_reach, words.end, side);
  return apart != no_joint ? apart : only_child(tree, limb.lower);
}

/// For each joint, the two long bones in a row that lie at or under it.
class LongBones {
 public:
  explicit LongBones(const JointTree& tree) : tree_(tree), best_(static_cast<std::size_t>(tree.size())) {
    for (int end = tree.size() - 1; end >= 0; --end) {
      const int lower = tree[end].parent;
      if (lower == no_joint) continue;
      offer(lower, at(end));
      if (tree[lower].parent != no_joint && !tree[end].name.helper) {
        offer(tree[lower].parent, {tree[lower].parent, lower, end});
      }
    }
  }

  [[nodiscard]] const FoundLimb& at(int joint) const { return best_[static_cast<std::size_t>(joint)]; }

  /// The shorter of the two.
  [[nodiscard]] float length(const FoundLimb& limb) const {
    if (limb.end == no_joint) return 0;
    return lesser(tree_.distance(limb.upper, limb.lower), tree_.distance(limb.lower, limb.end));
  }

 private:
  void offer(int joint, const FoundLimb& limb) {
    if (length(limb) > length(at(joint))) best_[static_cast<std::size_t>(joint)] = limb;
  }

  const JointTree& tree_;
  std::vector<FoundLimb> best_;
};

using LimbPair = std::array<FoundLimb, 2>;

/// The longest pair of like branches, other than one that shares joints with `taken`.
[[nodiscard]] inline std::optional<LimbPair> longest_twins(const JointTree& tree, const LongBones& bones,
                                                           const std::optional<LimbPair>& taken) {
  const auto alike = [&](int a, int b, int c, int d) {
    constexpr float mismatch = 0.1F;  // measured people differ by a few per cent from side to side
    return std::abs(tree.distance(a, b) - tree.distance(c, d)) <= mismatch * tree.distance(a, b);
  };
  const auto is_free = [&](int branch) {
    const auto meets = [&](const FoundLimb& limb) {
      return tree.holds(branch, limb.upper) || tree.holds(limb.upper, branch);
    };
    return !taken || !(meets((*taken)[0]) || meets((*taken)[1]));
  };
  std::optional<LimbPair> best;
  for (int first = 0; first < tree.size(); ++first) {
    const int parent = tree[first].parent;
    const FoundLimb& a = bones.at(first);
    if (parent == no_joint || bones.length(a) <= (best ? bones.length((*best)[0]) : 0) || !is_free(first)) continue;
    for (const int second : tree.children(parent)) {
      const FoundLimb& b = bones.at(second);
      if (second == first || b.end == no_joint || !is_free(second)) continue;
      if (alike(a.upper, a.lower, b.upper, b.lower) && alike(a.lower, a.end, b.lower, b.end) &&
          alike(parent, a.upper, parent, b.upper)) {
        best = LimbPair{a, b};
      }
    }
  }
  return best;
}

/// The legs and then the arms, each left first, of a skeleton whose names say nothing.
[[nodiscard]] inline std::optional<std::array<LimbPair, 2>> limbs_by_shape(const JointTree& tree) {
  const LongBones bones(tree);
  const std::optional<LimbPair> longer = longest_twins(tree, bones, std::nullopt);
  const std::optional<LimbPair> shorter = longest_twins(tree, bones, longer);
  if (!longer || !shorter) return std::nullopt;
  LimbPair legs = *longer;
  LimbPair arms = *shorter;
  const auto fork = [&](const LimbPair& pair) { return tree.fork(pair[0].upper, pair[1].upper); };
  if (fork(legs) == fork(arms)) return std::nullopt;
  if (tree.holds(fork(arms), fork(legs))) std::swap(legs, arms);
  // The toes point ahead. Without them, take glTF's +Z. Either way the space is taken to be right-handed.
  Vec3f ahead = Vec3f::Zero();
  for (const FoundLimb& leg : legs) {
    for (const int toe : tree.under(leg.end)) ahead += tree.span(leg.end, toe);
  }
  const Vec3f up = tree.span(fork(legs), fork(arms));
  const Vec3f left = up.cross(ahead.squaredNorm() > 0 ? ahead : Vec3f(Vec3f::UnitZ()));
  for (LimbPair* pair : {&legs, &arms}) {
    const int said = tree[(*pair)[0].upper].name.side;
    const bool sided = said != no_side && tree[(*pair)[1].upper].name.side == 1 - said;
    if (sided ? said == 1 : tree.span((*pair)[1].upper, (*pair)[0].upper).dot(left) < 0) {
      std::swap((*pair)[0], (*pair)[1]);
    }
  }
  return std::array{legs, arms};
}

}  // namespace ledgework::detail
