#pragma once

#include <ledgework/anim/detail/body_model.hpp>
#include <ledgework/ik/two_bone.hpp>

namespace ledgework::detail {

/// For each role of the target, the role of the source that it copies.
using RoleDrivers = ByRole<std::optional<Role>>;

[[nodiscard]] inline RoleDrivers pair_roles(const BodyModel& source, const BodyModel& target) {
  RoleDrivers drivers;
  for (int i = 0; i < role_count; ++i) {
    const auto role = static_cast<Role>(i);
    if (source.has(role) && target.has(role)) drivers[role] = role;
  }
  // The top of the spine carries the arms, however many joints lie under it.
  std::optional<Role> source_top;
  std::optional<Role> target_top;
  for (const Role role : {Role::spine, Role::chest, Role::upper_chest}) {
    if (source.has(role)) source_top = role;
    if (target.has(role)) target_top = role;
  }
  if (target_top) drivers[*target_top] = source_top;
  // A finger of one joint, as in optical capture, only marks the hand.
  for (int k = 0; k < 10; ++k) {
    const Role base = on_side(role_after(Role::left_thumb_1, 3 * (k / 2)), k % 2);
    if (!source.has(role_after(base, 1))) drivers[base].reset();
  }
  // A finger that the source lacks moves with its neighbour toward the index, as in a mitten.
  for (int k = 0; k < 18; ++k) {
    const Role finger = on_side(role_after(Role::left_middle_1, k / 2), k % 2);
    if (!source.has(finger) && target.has(finger)) drivers[finger] = drivers[role_after(finger, -3)];
  }
  return drivers;
}

/// One pose on its way from one body to another.
class BodyTransfer {
 public:
  BodyTransfer(const BodyModel& source, const BodyModel& target, const RoleDrivers& drivers, float scale)
      : source_(source), target_(target), drivers_(drivers), scale_(scale) {}

  /// Copies the turns, and the place of the seat over the ankles' height.
  void copy(const Pose& pose) {
    source_.follow(pose, from_);
    for (int i = 0; i < role_count; ++i) {
      const auto role = static_cast<Role>(i);
      if (drivers_[role]) turns_[role] = source_turn(*drivers_[role]);
    }
    for (int side = 0; side < 2; ++side) unbend_wrist(side);
    seat_ = scale_ * source_.seat(from_);
    seat_.y() -= (foot_excess(0).y() + foot_excess(1).y()) / 2;
    arrange();
  }

  /// Bends the legs so that the soles go where the source's are, scaled.
  void plant_feet() {
    const std::array<Vec3f, 2> goals = {ankle_goal(0), ankle_goal(1)};
    const Vec3f drop(0, greater(drop_to_reach(0, goals[0]), drop_to_reach(1, goals[1])), 0);
    for (int side = 0; side < 2; ++side) bend_leg(side, goals[static_cast<std::size_t>(side)] + drop);
    seat_ -= drop;
    arrange();
  }

  /// Writes every link, `lift` higher.
  void write(float lift, Pose& pose) const {
    const auto is_loose = [&](std::size_t link) {
      return std::any_of(target_.loose_ends.begin(), target_.loose_ends.end(),
                         [&](auto& end) { return end.link == link; });
    };
    const std::size_t hips = target_.link_of[Role::hips];
    for (std::size_t i = 1; i < target_.links.size(); ++i) {
      const BodyLink& link = target_.links[i];
      Transformf local = link.reference;
      if (is_driven(link)) local.rotation = link.flipped(to_[link.parent].turn.conjugate() * to_[i].turn).normalized();
      if (i == hips || is_loose(i)) {
        const float rise = is_under(hips, link.parent) ? 0 : lift;
        local.translation = link.translation_to(to_[link.parent], to_[i].place + Vec3f(0, rise, 0));
      }
      pose.set_local(link.joint, local);
    }
  }

 private:
  [[nodiscard]] bool is_driven(const BodyLink& link) const { return link.role && drivers_[*link.role]; }
  [[nodiscard]] const Vec3f& place(Role role) const { return to_[target_.link_of[role]].place; }
  [[nodiscard]] static const BodyLeg& leg(const BodyModel& body, int side) {
    return body.legs[static_cast<std::size_t>(side)];
  }
  [[nodiscard]] Quatf source_turn(Role role) const {
    return from_[source_.link_of[role]].turn * source_.binds[role].conjugate();
  }
  [[nodiscard]] bool is_under(std::size_t top, std::size_t link) const {
    while (link > top) link = target_.links[link].parent;
    return link == top;
  }

  /// How far the target's foot is from being the source's, scaled.
  [[nodiscard]] Vec3f foot_excess(int side) const { return leg(target_, side).ball - scale_ * leg(source_, side).ball; }

  /// Fingers that have no wrist to turn with must not take up its bend.
  void unbend_wrist(int side) {
    const Role hand = on_side(Role::left_hand, side);
    if (target_.has(hand) || !source_.has(hand)) return;
    const Quatf back = source_turn(role_after(hand, -1)) * source_turn(hand).conjugate();
    for (int k = 0; k < 15; ++k) {
      const Role finger = on_side(role_after(Role::left_thumb_1, k), side);
      if (drivers_[finger]) turns_[finger] = back * turns_[finger];
    }
  }

  /// Places the target's links from `turns_` and `seat_`.
  void arrange() {
    const std::size_t hips = target_.link_of[Role::hips];
    std::array<bool, max_links + 1> carried = {};
    to_[0] = target_.origin;
    for (std::size_t i = 1; i < target_.links.size(); ++i) {
      const BodyLink& link = target_.links[i];
      const LinkState& above = to_[link.parent];
      to_[i] = {is_driven(link) ? turns_[*link.role] * target_.binds[*link.role]
                                : above.turn * link.flipped(link.reference.rotation),
                link.place_under(above, link.reference.translation)};
      carried[i] = i == hips || carried[link.parent];
    }
    const Vec3f shift = seat_ - target_.seat(to_);
    for (std::size_t i = hips; i < target_.links.size(); ++i) {
      if (carried[i]) to_[i].place += shift;
    }
    for (const BodyModel::LooseEnd& end : target_.loose_ends) {
      to_[end.link].place = to_[end.lower].place + to_[end.lower].turn * end.offset;
    }
  }

  [[nodiscard]] Vec3f ankle_goal(int side) const {
    const Role foot = on_side(Role::left_foot, side);
    const Quatf& turn = turns_[foot];
    // Wider hips widen the stance across the foot, not across the pelvis, which turns while the foot is planted.
    const Vec3f left = flattened<float>(turn * Vec3f::UnitX(), Vec3f::UnitY());
    const float wider = leg(target_, side).aside - scale_ * leg(source_, side).aside;
    // A raised heel turns about the ball, and otherwise the foot turns about the sole under the ankle.
    const Vec3f ahead = turn * Vec3f::UnitZ();
    const float on_ball = clamped(-20 * ahead.y(), 0, 1);
    const Vec3f excess = foot_excess(side);
    return scale_ * from_[source_.link_of[foot]].place + wider * left - excess.y() * (turn * Vec3f::UnitY()) +
           on_ball * excess.z() * (left.cross(Vec3f::UnitY()) - ahead);
  }

  /// How far the seat must sink for a foot near the ground to reach its goal.
  [[nodiscard]] float drop_to_reach(int side, const Vec3f& goal) const {
    const BodyLeg& measures = leg(target_, side);
    const Vec3f reach = place(on_side(Role::left_upper_leg, side)) - goal;
    const float allowed = std::sqrt(greater(squared(measures.length) - squared(reach.x()) - squared(reach.z()), 0));
    const float grounded = clamped(2 - (goal.y() + measures.ball.y()) / (0.2F * measures.length), 0, 1);
    return grounded * clamped(reach.y() - allowed, 0, 0.1F * measures.length);
  }

  void bend_leg(int side, const Vec3f& goal) {
    const Role upper = on_side(Role::left_upper_leg, side);
    const Role lower = role_after(upper, 1);
    Limbf limb = {place(upper), place(lower), place(role_after(upper, 2))};
    // The knee's own bend gives the axis, and the thigh's frame does where the leg is straight.
    const Vec3f thigh = limb.mid - limb.root;
    const Vec3f nominal = turns_[upper] * Vec3f::UnitX();
    const Vec3f bent = thigh.cross(limb.end - limb.mid);
    limb.hinge = (bent.dot(nominal) < 0 ? -1.0F : 1.0F) * bent + 0.02F * thigh.squaredNorm() * nominal;
    const Vec3f knee_way = unit_or<float>((limb.end - limb.root).cross(limb.hinge), Vec3f::UnitZ());
    const TwoBoneSolutionf solution = solve_two_bone<float>(limb, {goal, limb.root + thigh.norm() * knee_way});
    turns_[upper] = solution.upper * turns_[upper];
    turns_[lower] = solution.lower * turns_[lower];
  }

  const BodyModel& source_;
  const BodyModel& target_;
  const RoleDrivers& drivers_;
  float scale_;
  LinkStates from_;
  LinkStates to_;
  /// Away from the T-pose, for the roles that are driven.
  ByRole<Quatf> turns_;
  Vec3f seat_ = Vec3f::Zero();
};

}  // namespace ledgework::detail
