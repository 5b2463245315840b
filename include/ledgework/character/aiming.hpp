#pragma once

// The controller for "aim at that".

#include <ledgework/character/character.hpp>
#include <ledgework/ik/aim.hpp>
#include <ledgework/ik/aim_easing.hpp>

namespace ledgework {

struct AimingSetup {
  /// Root first, as for `solve_aim`.
  std::vector<int> joints = {};
  /// Each joint's part of the turn. It stands in for `settings.shares`, so that a setup can be copied.
  std::vector<float> shares = {};
  AimSettingsf settings = {};
  /// Seconds in which half of a change is made. Raise it for a lazier aim.
  float half_life = 0.08F;
  /// What it requests when it gets a target and when it loses it, such as an upper-body layer's pose. For a look, none.
  Name raise_action = "aim";
  Name lower_action = "lower";
};

class Aiming {
 public:
  using Setup = AimingSetup;

  /// In world space. Call it again whenever the target moves.
  void aim_at(const Vec3f& target) {
    has_target_ = detail::is_finite(target);
    if (has_target_) target_ = target;
  }
  void lower() { has_target_ = false; }

  /// Whether the line went through the target in the last update.
  [[nodiscard]] bool is_on_target() const { return is_on_target_; }

  void steer(CharacterFrame& frame, const Setup& setup) {
    const Name action = has_target_ ? setup.raise_action : setup.lower_action;
    // A layer that is busy with something else is asked again until it can.
    if (is_raised_ != has_target_ && frame.animator.can(frame.graph, action) && frame.animator.request(action))
      is_raised_ = has_target_;
  }

  void adjust(CharacterFrame& frame, const PosedSkeleton& pose, const Setup& setup) {
    AimSettingsf settings = setup.settings;
    settings.shares = setup.shares;
    const Vec3f target =
        detail::preimage<float>(to_affine(frame.placement).linear, target_ - frame.placement.translation);
    const Aimf aim = easing_.update(has_target_ ? find_aim(pose, setup.joints, target, settings) : Aimf{},
                                    setup.half_life, frame.dt);
    apply_aim(pose, setup.joints, aim, settings);
    is_on_target_ = aim.reached;
  }

  friend bool operator==(const Aiming&, const Aiming&) = default;

  /// Calls `visit(name, field)` for each field.
  template <class Visitor>
  void visit_fields(Visitor&& visit) {
    list_fields(*this, visit);
  }
  template <class Visitor>
  void visit_fields(Visitor&& visit) const {
    list_fields(*this, visit);
  }

 private:
  template <class Self, class Visitor>
  requires std::same_as<std::remove_const_t<Self>, Aiming>
  static void list_fields(Self& self, Visitor& visit) {
    visit("has_target", self.has_target_);
    visit("is_raised", self.is_raised_);
    visit("is_on_target", self.is_on_target_);
    visit("target", self.target_);
    self.easing_.visit_fields(visit);
  }

  bool has_target_ = false;
  bool is_raised_ = false;
  bool is_on_target_ = false;
  Vec3f target_ = Vec3f(0, 0, 0);
  AimEasingf easing_ = {};
};

}  // namespace ledgework
