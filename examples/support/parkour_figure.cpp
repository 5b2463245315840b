#include "support/parkour_figure.hpp"

#include "support/mannequin.hpp"
#include "support/parkour_clips.hpp"
#include "support/physique.hpp"

#include <ledgework/traversal/parkour_animation.hpp>

#include <algorithm>

namespace support {

struct ParkourFigure::Parts {
  Parts(ledgework::Rig rig, float height) : body(std::move(rig), height) {}

  Physique body;
  ledgework::ParkourAnimationSetup setup;

  struct State {
    ledgework::ParkourAnimation animation;
    Stride stride;
  } state;
  ledgework::Transformf placement;
  ledgework::Pose pose;
  ledgework::Pose other;
  ledgework::ModelPose model;

  void walk(const ledgework::ParkourStatus& status, float dt);
};

void ParkourFigure::Parts::walk(const ledgework::ParkourStatus& status, float dt) {
  // The lesser of the two leaves out both a wall that stops the body and a platform that carries it.
  float wanted = std::hypot(status.velocity.x(), status.velocity.z());
  if (!status.carried) wanted = std::min(wanted, status.walk_velocity.norm());
  state.stride.advance(body, wanted, dt);
  state.stride.pose(body, body.idle, pose, other);
}

ParkourFigure::ParkourFigure(float height) : ParkourFigure(make_mannequin(), height) {}

ParkourFigure::ParkourFigure(ledgework::Rig rig, float height)
    : parts_(std::make_unique<Parts>(std::move(rig), height)) {
  static const std::vector<ledgework::ParkourClip> source = make_parkour_clips(make_mannequin_skeleton());
  const Physique& body = parts_->body;
  const auto fitted = [&](const ledgework::Clip& clip) {
    constexpr float keys = 48;
    return clip.name() == "roll" ? body.fitted_over_ground(clip, {.plant_feet = false})
                                 : body.fitted(clip, keys / clip.duration());
  };
  std::vector<ledgework::ParkourClip> moves;
  for (const ledgework::ParkourClip& move : source) {
    moves.push_back({fitted(move.clip), move.clock, {}, move.root});
    if (move.other_side) moves.back().other_side = fitted(*move.other_side);
  }
  parts_->setup =
      value_or_throw(ledgework::ParkourAnimationSetup::build(body.rig.skeleton, std::move(moves), body.roles));
  parts_->setup.settings.model_scale = body.scale;
  update({}, ledgework::Vec3f::Zero(), ledgework::Vec3f::UnitZ(), 0);
  reset();
}

ParkourFigure::ParkourFigure(ParkourFigure&&) noexcept = default;
ParkourFigure& ParkourFigure::operator=(ParkourFigure&&) noexcept = default;
ParkourFigure::~ParkourFigure() = default;

void ParkourFigure::update(const ledgework::ParkourStatus& status, const ledgework::Vec3f& feet,
                           const ledgework::Vec3f& look, float dt) {
  Parts& parts = *parts_;
  const float step = ledgework::detail::is_finite(dt) ? std::clamp(dt, 0.0F, 1.0F) : 0;
  parts.walk(status, step);
  parts.placement = parts.state.animation.follow(status, feet, look, parts.setup, step);
  parts.state.animation.adjust({parts.body.rig.skeleton, parts.pose}, parts.placement, parts.setup, step);
  local_to_model(parts.body.rig.skeleton, parts.pose, parts.model);
}

void ParkourFigure::reset() { parts_->state = {}; }

const ledgework::Rig& ParkourFigure::rig() const { return parts_->body.rig; }
const ledgework::Humanoid& ParkourFigure::roles() const { return parts_->body.roles; }
const ledgework::Pose& ParkourFigure::pose() const { return parts_->pose; }
const ledgework::ModelPose& ParkourFigure::model() const { return parts_->model; }
ledgework::Affinef ParkourFigure::placement() const { return to_affine(parts_->placement); }

ledgework::Vec3f ParkourFigure::place_of(ledgework::Role role) const {
  const int joint = parts_->body.roles[role];
  return parts_->placement.point(
      parts_->model.position(joint >= 0 ? joint : parts_->body.roles[ledgework::Role::hips]));
}

ledgework::Vec3f ParkourFigure::palm(std::size_t hand) const {
  return parts_->placement.point(
      parts_->setup.palm(ledgework::PosedSkeleton{parts_->body.rig.skeleton, parts_->pose}, hand));
}

}  // namespace support
