#pragma once

// The limbs are found first. The hips and spine are what joins them, and the rest hangs from those.

#include <ledgework/anim/detail/limb_search.hpp>
#include <ledgework/core/detail/vectors.hpp>
#include <ledgework/core/result.hpp>

namespace ledgework::detail {

/// What keeps these roles from being a body, if anything does.
[[nodiscard]] inline std::optional<Error> humanoid_fault(const JointTree& tree, const Humanoid& roles) {
  const auto fault = [](Role role, const std::string& cause) { return Error{"", to_string(role), cause}; };
  for (int i = 0; i < role_count; ++i) {
    const auto role = static_cast<Role>(i);
    if (roles[role] < no_joint || roles[role] >= tree.size()) return fault(role, "its joint is not in the skeleton");
    for (int k = 0; k < i && roles[role] != no_joint; ++k) {
      const auto other = static_cast<Role>(k);
      if (roles[other] == roles[role]) return fault(role, "its joint is also the " + to_string(other));
    }
  }
  for (const Role upper : {Role::left_upper_leg, Role::right_upper_leg, Role::left_upper_arm, Role::right_upper_arm}) {
    const Role lower = role_after(upper, 1);
    const bool leg = upper == Role::left_upper_leg || upper == Role::right_upper_leg;
    for (const Role role : {upper, lower, leg ? role_after(upper, 2) : lower}) {
      if (roles[role] == no_joint)
        return fault(role, "not a humanoid: no joint has this role; an override can give it");
    }
    if (!tree.holds(roles[upper], roles[lower])) return fault(lower, "it is not under the " + to_string(upper));
  }
  if (roles[Role::hips] == no_joint) return fault(Role::hips, "not a humanoid: no joint holds both legs");
  for (const Role leg : {Role::left_upper_leg, Role::right_upper_leg}) {
    if (!tree.holds(roles[Role::hips], roles[leg])) return fault(leg, "it is not under the hips");
  }
  return std::nullopt;
}

class RoleSearch {
 public:
  /// Roles that are `fixed` keep what `given` has for them.
  RoleSearch(const JointTree& tree, const Humanoid& given, const std::array<bool, role_count>& fixed)
      : tree_(tree), roles_(given), fixed_(fixed) {}

  [[nodiscard]] Result<Humanoid> run() {
    find_limbs();
    if (has_limbs()) {
      find_trunk();
      for (int side = 0; side < 2; ++side) find_extremities(side);
    }
    if (std::optional<Error> fault = humanoid_fault(tree_, roles_)) return *std::move(fault);
    if (!fixed_[0] && on_all_fours()) {
      return Error{"", "", "not a humanoid: it rests on four legs; override the hips to map it all the same"};
    }
    return roles_;
  }

 private:
  [[nodiscard]] int at(Role left, int side = 0) const { return roles_[on_side(left, side)]; }
  [[nodiscard]] int fork(Role left) const { return tree_.fork(at(left, 0), at(left, 1)); }
  [[nodiscard]] Vec3f middle(Role left) const { return (tree_.place(at(left, 0)) + tree_.place(at(left, 1))) / 2; }
  [[nodiscard]] Vec3f heading(Role from, Role to) const {
    return unit_or<float>(middle(to) - middle(from), Vec3f::Zero());
  }

  [[nodiscard]] bool is_taken(int joint) const {
    for (int i = 0; i < role_count; ++i) {
      if (roles_[static_cast<Role>(i)] == joint) return true;
    }
    return false;
  }

  /// The first offer stands, and no joint gets two roles.
  void offer(Role role, int joint) {
    if (!fixed_[static_cast<std::size_t>(role)] && roles_[role] == no_joint && !is_taken(joint))
      roles_.set(role, joint);
  }

  [[nodiscard]] bool has_limbs() const {
    for (const Role role :
         {Role::left_upper_arm, Role::left_lower_arm, Role::left_upper_leg, Role::left_lower_leg, Role::left_foot}) {
      if (at(role, 0) == no_joint || at(role, 1) == no_joint) return false;
    }
    return true;
  }

  void offer_limb(const LimbWords& words, int side, const FoundLimb& limb) {
    const Role upper = on_side(words.left_upper, side);
    offer(upper, limb.upper);
    offer(role_after(upper, 1), limb.lower);
    const FoundLimb chosen = {roles_[upper], roles_[role_after(upper, 1)]};
    if (chosen.upper == no_joint || chosen.lower == no_joint) return;
    if (chosen.lower == limb.lower) offer(role_after(upper, 2), limb.end);
    offer(role_after(upper, 2), limb_end(tree_, chosen, words, side));
  }

  void find_limbs() {
    for (int side = 0; side < 2; ++side) {
      for (const LimbWords& words : {leg_words, arm_words}) offer_limb(words, side, named_limb(tree_, words, side));
    }
    if (has_limbs()) return;
    const auto limbs = limbs_by_shape(tree_);
    for (std::size_t kind = 0; kind < 2 && limbs; ++kind) {
      const LimbWords& words = kind == 0 ? leg_words : arm_words;
      const LimbPair& pair = (*limbs)[kind];
      const bool swapped = at(words.left_upper, 0) == pair[1].upper || at(words.left_upper, 1) == pair[0].upper;
      offer_limb(words, swapped ? 1 : 0, pair[0]);
      offer_limb(words, swapped ? 0 : 1, pair[1]);
    }
  }

  /// Of a skeleton that names no head: the highest branch, followed until it forks or ends.
  [[nodiscard]] int head_by_shape(int chest) const {
    const Vec3f up = heading(Role::left_upper_leg, Role::left_upper_arm);
    int highest = chest;
    for (const int joint : tree_.under(chest)) {
      const int branch = tree_.path(chest, joint).front();
      if (tree_.holds(branch, at(Role::left_upper_arm, 0)) || tree_.holds(branch, at(Role::left_upper_arm, 1)))
        continue;
      if (!tree_[joint].name.helper && tree_.span(highest, joint).dot(up) > 0) highest = joint;
    }
    const std::vector<int> path = tree_.path(chest, highest);
    for (const int joint : path) {
      if (tree_.children(joint).size() > 1 && joint != path.front()) return joint;
    }
    return path.empty() ? no_joint : highest;
  }

  void find_trunk() {
    const int chest = fork(Role::left_upper_arm);
    const int seat = tree_.fork(fork(Role::left_upper_leg), chest);
    std::vector<int> above = tree_.path(no_joint, seat);
    std::reverse(above.begin(), above.end());
    // Biped hangs its thighs from the spine, and its collar bones from the neck.
    offer(Role::hips, tree_.best_named(above, " pelvis hips hip ", no_side));
    offer(Role::hips, seat != no_joint ? seat : fork(Role::left_upper_leg));
    const int hips = at(Role::hips);
    if (hips == no_joint || chest == no_joint) return;
    offer(Role::head, tree_.best_named(tree_.under(chest), " head ", no_side));
    offer(Role::head, head_by_shape(chest));
    if (at(Role::head) != no_joint) {
      offer(Role::neck, tree_.best_named(tree_.path(hips, at(Role::head)), " neck ", no_side));
      const std::vector<int> neck = tree_.path(chest, at(Role::head));
      if (!neck.empty()) offer(Role::neck, neck.front());
    }
    std::vector<int> spine = tree_.path(hips, chest);
    spine.erase(std::find(spine.begin(), spine.end(), at(Role::neck)), spine.end());
    if (!spine.empty()) offer(Role::spine, spine.front());
    if (spine.size() > 1) offer(Role::chest, spine[spine.size() / 2]);
    if (spine.size() > 2) offer(Role::upper_chest, spine.back());
  }

  void find_extremities(int side) {
    const std::vector<int> collar =
        tree_.path(fork(Role::left_upper_arm), tree_[at(Role::left_upper_arm, side)].parent);
    const Role shoulder = on_side(Role::left_shoulder, side);
    offer(shoulder, tree_.best_named(collar, " clavicle collar shoulder ", side));
    if (!collar.empty()) offer(shoulder, collar.front());
    const int foot = at(Role::left_foot, side);
    offer(on_side(Role::left_toes, side), tree_.best_named(tree_.under(foot), " toebase ball toes toe ", side));
    offer(on_side(Role::left_toes, side), only_child(tree_, foot));
    if (at(Role::head) != no_joint) {
      offer(on_side(Role::left_eye, side), tree_.best_named(tree_.under(at(Role::head)), " eye ", side));
    }
    const int hand = at(Role::left_hand, side) != no_joint ? at(Role::left_hand, side) : at(Role::left_lower_arm, side);
    for (const int joint : tree_.under(hand)) {
      const int finger = tree_[joint].name.finger();
      for (int k = 0; k < 3 && finger >= 0; ++k) {
        const Role role = on_side(role_after(Role::left_thumb_1, 3 * finger + k), side);
        if (k == 0 || tree_.holds(roles_[role_after(role, -1)], joint)) offer(role, joint);
      }
    }
  }

  [[nodiscard]] bool on_all_fours() const {
    const Vec3f legs = heading(Role::left_upper_leg, Role::left_foot);
    const float along_trunk = legs.dot(heading(Role::left_upper_arm, Role::left_upper_leg));
    return std::abs(along_trunk) < 0.5F && legs.dot(heading(Role::left_upper_arm, Role::left_lower_arm)) > 0.5F;
  }

  const JointTree& tree_;
  Humanoid roles_;
  std::array<bool, role_count> fixed_;
};

}  // namespace ledgework::detail
