#pragma once

#include <ledgework/ik/pose_accessor.hpp>

#include <array>
#include <cstddef>
#include <string>

namespace ledgework {

// clang-format off
/// What a joint is to a body. Fingers are numbered from the hand outward.
enum class Role {
  hips, spine, chest, upper_chest, neck, head,

  left_eye, left_shoulder, left_upper_arm, left_lower_arm, left_hand,
  left_upper_leg, left_lower_leg, left_foot, left_toes,
  left_thumb_1, left_thumb_2, left_thumb_3, left_index_1, left_index_2, left_index_3,
  left_middle_1, left_middle_2, left_middle_3, left_ring_1, left_ring_2, left_ring_3,
  left_little_1, left_little_2, left_little_3,

  right_eye, right_shoulder, right_upper_arm, right_lower_arm, right_hand,
  right_upper_leg, right_lower_leg, right_foot, right_toes,
  right_thumb_1, right_thumb_2, right_thumb_3, right_index_1, right_index_2, right_index_3,
  right_middle_1, right_middle_2, right_middle_3, right_ring_1, right_ring_2, right_ring_3,
  right_little_1, right_little_2, right_little_3,
};
// clang-format on

inline constexpr int role_count = static_cast<int>(Role::right_little_3) + 1;

namespace detail {

inline constexpr int roles_a_side = static_cast<int>(Role::right_eye) - static_cast<int>(Role::left_eye);

[[nodiscard]] constexpr Role role_after(Role role, int steps) {
  return static_cast<Role>(static_cast<int>(role) + steps);
}

/// A left role on side 0, the left, or side 1.
[[nodiscard]] constexpr Role on_side(Role left, int side) { return role_after(left, side * roles_a_side); }

}  // namespace detail

/// The same role on the other side. One in the middle is its own opposite.
[[nodiscard]] constexpr Role opposite(Role role) {
  if (role < Role::left_eye) return role;
  return detail::on_side(role, role < Role::right_eye ? 1 : -1);
}

/// As it is spelled in the enum.
[[nodiscard]] inline std::string to_string(Role role) {
  constexpr std::array parts = {"hips",     "spine",     "chest",     "upper_chest", "neck",      "head",      "eye",
                                "shoulder", "upper_arm", "lower_arm", "hand",        "upper_leg", "lower_leg", "foot",
                                "toes",     "thumb_",    "index_",    "middle_",     "ring_",     "little_"};
  const bool right = role >= Role::right_eye;
  const auto index = static_cast<std::size_t>(right ? opposite(role) : role);
  const std::string side = right ? "right_" : role >= Role::left_eye ? "left_" : "";
  constexpr auto thumb = static_cast<std::size_t>(Role::left_thumb_1);
  if (index < thumb) return side + parts[index];
  return side + parts[thumb + (index - thumb) / 3] + std::to_string((index - thumb) % 3 + 1);
}

/// The joint that plays each role, or `no_joint`.
class Humanoid {
 public:
  Humanoid() { joints_.fill(no_joint); }

  [[nodiscard]] int operator[](Role role) const { return joints_[static_cast<std::size_t>(role)]; }
  void set(Role role, int joint) { joints_[static_cast<std::size_t>(role)] = joint; }

  friend bool operator==(const Humanoid&, const Humanoid&) = default;

 private:
  std::array<int, role_count> joints_;
};

}  // namespace ledgework
