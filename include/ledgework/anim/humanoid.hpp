#pragma once

#include <ledgework/anim/detail/role_search.hpp>
#include <ledgework/anim/roles.hpp>
#include <ledgework/anim/skeleton.hpp>

#include <string>
#include <variant>
#include <vector>

namespace ledgework {

struct RoleOverride {
  Role role = Role::hips;
  /// A joint's name or index, or `no_joint` to leave the role empty.
  std::variant<int, std::string> joint = no_joint;
};

/// Finds the roles by name and, where names fail, by the shape of the rest pose. Other roles are found around the
/// overrides. A result always has the hips, both bones of each limb and the feet; any other role may be `no_joint`.
[[nodiscard]] inline Result<Humanoid> map_humanoid(const Skeleton& skeleton,
                                                   const std::vector<RoleOverride>& overrides = {}) {
  Humanoid given;
  std::array<bool, role_count> fixed = {};
  for (const RoleOverride& choice : overrides) {
    const std::string* name = std::get_if<std::string>(&choice.joint);
    const int joint = name != nullptr ? skeleton.find(*name) : *std::get_if<int>(&choice.joint);
    if (name != nullptr && joint == no_joint) {
      return Error{"", to_string(choice.role), "no joint is named \"" + *name + '"'};
    }
    if (joint < no_joint || joint >= skeleton.size()) {
      return Error{"", to_string(choice.role), "there is no joint " + std::to_string(joint)};
    }
    given.set(choice.role, joint);
    fixed[static_cast<std::size_t>(choice.role)] = true;
  }
  const detail::JointTree tree(skeleton, skeleton.rest());
  return detail::RoleSearch(tree, given, fixed).run();
}

}  // namespace ledgework
