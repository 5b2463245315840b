#include "support/parkour_figure.hpp"

#include "support/mannequin.hpp"
#include "support/mannequin_clips.hpp"
#include "support/mannequin_gait.hpp"
#include "support/parkour_clips.hpp"

#include <ledgework/anim/blend.hpp>
#include <ledgework/anim/retarget.hpp>
#include <ledgework/traversal/parkour_animation.hpp>

#include <algorithm>
#include <stdexcept>

namespace support {
namespace parkour_figure {

using ledgework::Clip;
using ledgework::Vec3f;

template <std::movable Value>
static Value value_of(ledgework::Result<Value> result) {
  if (!result) throw std::runtime_error(result.error().message());
  return *std::move(result);
}

/// A loop that starts as the left foot lands, with the speed and the metres a loop at which the mannequin's feet stand.
struct Gait {
  Clip clip;
  float speed = 0;
  float stride = 0;
};

struct Repertoire {
  ledgework::Skeleton skeleton = make_mannequin_skeleton();
  std::vector<ledgework::ParkourClip> moves = make_parkour_clips(skeleton);
  Clip idle;
  /// From slow to fast.
  std::vector<Gait> gaits;
};

/// The mannequin's, made once.
static const Repertoire& repertoire() {
  static const Repertoire made = [] {
    constexpr float sprint_speed = 6.5F;
    constexpr float sprint_stride = 3.8F;
    Repertoire result;
    const ledgework::Rig rig = {result.skeleton, make_mannequin_clips(result.skeleton)};
    const auto gait = [&](const char* name, float speed) {
      return Gait{*rig.find_clip(name), speed, speed * rig.find_clip(name)->duration()};
    };
    result.idle = *rig.find_clip("idle");
    result.gaits = {gait("walk", mannequin_walk_speed),
                    gait("run", mannequin_run_speed),
                    {make_run_clip(result.skeleton, "sprint", sprint_stride), sprint_speed, sprint_stride}};
    return result;
  }();
  return made;
}

/// How far the meshes reach along a direction, or `least` if that is more.
static float extent(const ledgework::Rig& rig, const ledgework::ModelPose& model, const Vec3f& direction, float least) {
  for (const ledgework::SkinnedMesh& mesh : rig.meshes) {
    // A sample is enough, and keeps dense meshes quick to load.
    const std::size_t stride = 1 + mesh.positions.size() / 400;
    for (std::size_t i = 0; i < mesh.positions.size(); i += stride) {
      const std::size_t bone = mesh.bones[i][0];
      const Vec3f point = model.joint(mesh.bone_joints[bone]).point(mesh.inverse_binds[bone].point(mesh.positions[i]));
      least = std::max(least, point.dot(direction));
    }
  }
  return least;
}

/// The mannequin's roll on a rig, lifted wherever this rig's bulk would be under the ground.
static Clip rolled_on_the_ground(const ledgework::Rig& rig, const Clip& clip, const Vec3f& up) {
  const auto retargeter =
      value_of(ledgework::make_retargeter({repertoire().skeleton}, {rig.skeleton}, {.plant_feet = false}));
  const auto pose_at = [&](float time, ledgework::Pose& pose) {
    sample(clip, time, pose);
    retarget(retargeter, pose, pose);
  };
  constexpr float rate = 60;
  std::vector<float> depths(static_cast<std::size_t>(clip.duration() * rate) + 1);
  ledgework::Pose posed;
  ledgework::ModelPose model;
  for (std::size_t k = 0; k < depths.size(); ++k) {
    pose_at(static_cast<float>(k) / rate, posed);
    local_to_model(rig.skeleton, posed, model);
    depths[k] = extent(rig, model, -up, 0);
  }
  // A helmet or a shield is not round, and the body would clatter over its corners: each lift is spread over the
  // frames around it.
  const auto height_at = [&](float time) {
    constexpr float frames = 12;
    float height = 0;
    for (std::size_t k = 0; k < depths.size(); ++k) {
      const float away = (time * rate - static_cast<float>(k)) / frames;
      height = std::max(height, depths[k] * std::exp(-2 * away * away));
    }
    return height;
  };
  return value_of(bake_clip(rig.skeleton, clip.name(), clip.duration(), rate, [&](float time, ledgework::Pose& pose) {
    pose_at(time, pose);
    const Vec3f lift = up * height_at(time);
    for (int joint = 0; joint < pose.size(); ++joint) {
      ledgework::Transformf local = pose.local(joint);
      if (rig.skeleton.parent(joint) == ledgework::no_joint) local.translation += lift;
      pose.set_local(joint, local);
    }
  }));
}

/// From the ground to the top of the head at rest, in the rig's units.
static float height_of(const ledgework::Rig& rig, const ledgework::Humanoid& roles, const Vec3f& up) {
  ledgework::ModelPose model;
  local_to_model(rig.skeleton, rig.skeleton.rest(), model);
  const float ankle = model.position(roles[ledgework::Role::left_foot]).dot(up);
  const float shoulder = model.position(roles[ledgework::Role::left_upper_arm]).dot(up);
  // A human's proportions, unless the meshes show a larger head.
  const float human = 1.285F * (shoulder - ankle);
  const float top = extent(rig, model, up, ankle);
  return std::clamp(1.047F * (top - ankle), human, 2 * human);
}

}  // namespace parkour_figure

struct ParkourFigure::Parts {
  ledgework::Rig rig;
  ledgework::Humanoid roles;
  ledgework::ParkourAnimationSetup setup;
  ledgework::Clip idle;
  std::vector<parkour_figure::Gait> gaits;
  /// The length of its legs in the world, over the mannequin's.
  float legs = 1;

  struct State {
    ledgework::ParkourAnimation animation;
    float speed = 0;
    float acceleration = 0;
    /// From 0, standing, to 1, whole steps.
    float stepping = 0;
    float stepping_rate = 0;
    float phase = 0;
    float idle_time = 0;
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
  if (!ledgework::detail::is_finite(wanted)) wanted = 0;
  float lag = state.speed - wanted;
  ledgework::detail::fade(lag, state.acceleration, 0.25F, dt);
  state.speed = wanted + lag;

  const float speed = std::max(state.speed, 0.0F) / legs;
  const std::size_t slower = speed < gaits[1].speed ? 0 : 1;
  const parkour_figure::Gait& from = gaits[slower];
  const parkour_figure::Gait& to = gaits[slower + 1];
  const float share = std::clamp((speed - from.speed) / (to.speed - from.speed), 0.0F, 1.0F);
  // Below a walk the steps are both shorter and slower.
  const float walking = std::min(speed / gaits[0].speed, 1.0F);
  const float steps = walking * (2 - walking);
  float behind = state.stepping - steps;
  ledgework::detail::fade(behind, state.stepping_rate, 0.15F, dt);
  state.stepping = steps + behind;
  const float stride = std::lerp(from.stride, to.stride, share) * std::max(steps, 0.01F);
  // Short legs slide at a sprint, which looks better than a blur.
  constexpr float most_loops_a_second = 2.6F;
  state.phase = std::fmod(state.phase + dt * std::min(speed / stride, most_loops_a_second), 1.0F);
  state.idle_time = std::fmod(state.idle_time + dt, idle.duration());
  sample(from.clip, state.phase * from.clip.duration(), pose);
  sample(to.clip, state.phase * to.clip.duration(), other);
  blend(pose, other, share, pose);
  sample(idle, state.idle_time, other);
  blend(other, pose, state.stepping, pose);
}

ParkourFigure::ParkourFigure(float height) : ParkourFigure(make_mannequin(), height) {}

ParkourFigure::ParkourFigure(ledgework::Rig rig, float height) : parts_(std::make_unique<Parts>()) {
  using parkour_figure::value_of;
  if (!ledgework::detail::is_finite(height) || height <= 0) throw std::runtime_error("the height is not above zero");
  Parts& parts = *parts_;
  parts.rig = std::move(rig);
  const ledgework::Skeleton& skeleton = parts.rig.skeleton;
  parts.roles = value_of(ledgework::map_humanoid(skeleton));
  const parkour_figure::Repertoire& source = parkour_figure::repertoire();
  const ledgework::Retargeter retargeter =
      value_of(ledgework::make_retargeter({source.skeleton}, {skeleton, parts.roles}));
  const auto fitted = [&](const ledgework::Clip& clip) {
    constexpr float keys = 48;
    return value_of(retarget_clip(retargeter, clip, keys / clip.duration()));
  };
  const ledgework::Vec3f up = value_of(ledgework::ParkourAnimationSetup::build(skeleton, {}, parts.roles)).model_up();
  std::vector<ledgework::ParkourClip> moves;
  for (const ledgework::ParkourClip& move : source.moves) {
    moves.push_back({fitted(move.clip), move.clock, {}, move.root});
    if (move.other_side) moves.back().other_side = fitted(*move.other_side);
    if (move.clip.name() == "roll") moves.back().clip = parkour_figure::rolled_on_the_ground(parts.rig, move.clip, up);
  }
  parts.idle = fitted(source.idle);
  for (const parkour_figure::Gait& gait : source.gaits) {
    parts.gaits.push_back({fitted(gait.clip), gait.speed, gait.stride});
  }
  parts.setup = value_of(ledgework::ParkourAnimationSetup::build(skeleton, std::move(moves), parts.roles));
  parts.setup.settings.model_scale = height / parkour_figure::height_of(parts.rig, parts.roles, up);
  parts.legs = retargeter.scale() * parts.setup.settings.model_scale;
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
  parts.state.animation.adjust({parts.rig.skeleton, parts.pose}, parts.placement, parts.setup, step);
  local_to_model(parts.rig.skeleton, parts.pose, parts.model);
}

void ParkourFigure::reset() { parts_->state = {}; }

const ledgework::Rig& ParkourFigure::rig() const { return parts_->rig; }
const ledgework::Humanoid& ParkourFigure::roles() const { return parts_->roles; }
const ledgework::Pose& ParkourFigure::pose() const { return parts_->pose; }
const ledgework::ModelPose& ParkourFigure::model() const { return parts_->model; }
ledgework::Affinef ParkourFigure::placement() const { return to_affine(parts_->placement); }

ledgework::Vec3f ParkourFigure::place_of(ledgework::Role role) const {
  const int joint = parts_->roles[role];
  return parts_->placement.point(parts_->model.position(joint >= 0 ? joint : parts_->roles[ledgework::Role::hips]));
}

ledgework::Vec3f ParkourFigure::palm(std::size_t hand) const {
  return parts_->placement.point(
      parts_->setup.palm(ledgework::PosedSkeleton{parts_->rig.skeleton, parts_->pose}, hand));
}

}  // namespace support
