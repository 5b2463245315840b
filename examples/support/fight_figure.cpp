#include "support/fight_figure.hpp"

#include "support/fight_body_parts.hpp"
#include "support/figure.hpp"

#include <algorithm>

namespace support {
namespace fight_figure {

using ledgework::Vec3f;

/// A stretch of a weapon, in metres from the grip toward the tip.
struct Piece {
  float from = 0;
  float to = 0;
  float radius = 0;
  Colour colour = {};
};

struct Armament {
  const char* shape = "";
  const char* guard = "guard";
  /// Metres from the grip to the tip.
  float length = 0;
  std::array<Piece, 3> pieces = {};
};

constexpr Colour leather = {84, 56, 38};
constexpr Colour wood = {128, 88, 52};
constexpr std::array<Armament, 3> armaments = {
    {{},
     {"sword",
      "sword_guard",
      0.88F,
      {{{-0.09F, 0.06F, 0.017F, leather},
        {0.07F, 0.075F, 0.036F, {196, 160, 70}},
        {0.1F, 0.88F, 0.018F, {200, 208, 220}}}}},
     {"club",
      "club_guard",
      0.7F,
      {{{-0.09F, 0.2F, 0.02F, leather}, {0.2F, 0.4F, 0.034F, wood}, {0.38F, 0.7F, 0.055F, wood}}}}}};

static void ease_toward(float& value, float& rate, float goal, float time, float dt) {
  float lag = value - goal;
  ledgework::detail::fade(lag, rate, time, dt);
  value = goal + lag;
}

/// The turn from level to the ground under a body that lies at `middle`.
static ledgework::Quatf slope_at(const FightFigure::Ground& ground, const Vec3f& middle) {
  constexpr float reach = 0.5F;
  const auto rise_along = [&](const Vec3f& way) {
    const auto ahead = ground({middle + reach * (way + Vec3f::UnitY()), -Vec3f::UnitY(), 2 * reach});
    const auto behind = ground({middle + reach * (Vec3f::UnitY() - way), -Vec3f::UnitY(), 2 * reach});
    // A ray that finds nothing is over a drop, and one with no length began in a wall.
    if (!ahead || !behind || !(ahead->distance > 0) || !(behind->distance > 0)) return 0.0F;
    return (behind->distance - ahead->distance) / (2 * reach);
  };
  const Vec3f normal(-rise_along(Vec3f::UnitX()), 1, -rise_along(Vec3f::UnitZ()));
  return ledgework::detail::shortest_turn<float>(Vec3f::UnitY(), normal.normalized());
}

}  // namespace fight_figure

struct FightFigure::Parts {
  std::shared_ptr<const FightBody::Parts> body;

  struct State {
    ledgework::FighterAnimation animation;
    Stride stride;
    std::array<ledgework::Foot<float>, 2> feet;
    /// Where it stood at the last update, if it was free then.
    std::optional<ledgework::Vec3f> stood;
    /// How far the legs are turned to the left of the chest, in radians.
    float sidestep = 0;
    float sidestep_rate = 0;
    bool backs_off = false;

    ledgework::Quatf slope = ledgework::Quatf(1, 0, 0, 0);
  } state;
  const fight_figure::Armament* armament = fight_figure::armaments.data();
  ledgework::Transformf placement;
  ledgework::Pose pose;
  ledgework::Pose other;
  ledgework::ModelPose model;
  std::vector<WeaponPart> weapon;

  [[nodiscard]] ledgework::PosedSkeleton posed() { return {body->physique.rig.skeleton, pose}; }
  [[nodiscard]] ledgework::Capsulef in_world(const ledgework::AttackShape& shape) const;
  [[nodiscard]] float share_of(Carry carry) const;
  void steer(bool is_free, float dt);
  void walk();
  void hold_guard(const ledgework::JointMask& mask, float weight);
  void hold_pelvis(float shift);
  float stand_on(const Ground& ground, float dt, const ledgework::FighterStatus& status);
  void place_weapon();
};

ledgework::Capsulef FightFigure::Parts::in_world(const ledgework::AttackShape& shape) const {
  const ledgework::Capsulef capsule = shape.on(model.joint(shape.joint));
  return {placement.point(capsule.a), placement.point(capsule.b), capsule.radius * placement.scale.x()};
}

float FightFigure::Parts::share_of(Carry carry) const {
  float share = 0;
  if (state.animation.weight() >= 1) return share;
  for (const FightClip& clip : mannequin_fight_clips()) {
    if (clip.carry == carry) share += state.animation.weight(clip.animation.clip.name());
  }
  return std::min(share, 1.0F);
}

/// A fighter faces its enemy whichever way it walks, so the legs turn to the travel, or step backward along it.
void FightFigure::Parts::steer(bool is_free, float dt) {
  using ledgework::radians;
  const ledgework::Vec3f feet = placement.translation;
  ledgework::Vec3f travel = is_free && state.stood ? ledgework::Vec3f(feet - *state.stood) : ledgework::Vec3f(0, 0, 0);
  state.stood = is_free ? std::optional(feet) : std::nullopt;
  if (dt <= 0) return;
  travel.y() = 0;
  constexpr float slowest = 0.1F;
  constexpr float teleport = 15;
  const float speed = travel.norm() < teleport * dt ? travel.norm() / dt : 0;
  float turn = 0;
  if (speed > slowest) {
    const ledgework::Vec3f way = body->physique.axes.transpose() * (placement.rotation.conjugate() * travel);
    state.backs_off = std::abs(std::atan2(way.x(), way.z())) > radians(state.backs_off ? 85.0F : 110.0F);
    turn = state.backs_off ? std::atan2(-way.x(), -way.z()) : std::atan2(way.x(), way.z());
  }
  turn = std::clamp(turn, -radians(75.0F), radians(75.0F));
  fight_figure::ease_toward(state.sidestep, state.sidestep_rate, turn, 0.25F, dt);
  state.stride.advance(body->physique, speed, dt, state.backs_off ? -1.0F : 1.0F);
}

void FightFigure::Parts::hold_guard(const ledgework::JointMask& mask, float weight) {
  if (weight <= 0) return;
  const ledgework::Clip& guard = body->clip(armament->guard);
  sample(guard, std::fmod(state.stride.idle_time, guard.duration()), other);
  blend(pose, other, weight, mask, pose);
}

void FightFigure::Parts::walk() {
  const Physique& physique = body->physique;
  state.stride.pose(physique, body->clip(armament->guard), pose, other);
  // The guard stays up at a walk, and drops for a run.
  hold_guard(body->arms, state.stride.gait == 0 ? 1 - state.stride.faster : 0);
  if (armament->length > 0) hold_guard(body->weapon_arm, 1);
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): a body always has it
  const std::span<const int> spine = body->fighter->spine();
  if (spine.empty() || std::abs(state.sidestep) < 1e-4F) return;
  const float angle = state.sidestep * physique.axes.determinant();
  const ledgework::Quatf turn = ledgework::detail::turn_about<float>(physique.axes.col(1), angle);
  for (int joint = 0; joint < pose.size(); ++joint) {
    if (physique.rig.skeleton.parent(joint) != ledgework::no_joint) continue;
    const ledgework::Transformf local = pose.local(joint);
    pose.set_local(joint, {turn * local.translation, turn * local.rotation, local.scale});
  }
  bend_chain(posed(), spine, {.turn = turn.conjugate()});
}

/// Moves the pelvis up, in metres, and leaves the feet where they are.
void FightFigure::Parts::hold_pelvis(float shift) {
  std::array<ledgework::Vec3f, 2> ankles;
  for (std::size_t side = 0; side < 2; ++side)
    ankles[side] = model_transform(posed(), body->legs[side].limb.end).translation;
  const ledgework::PosedSkeleton held = posed();
  ledgework::detail::move_joint(held, body->physique.roles[ledgework::Role::hips],
                                ledgework::Vec3f(body->physique.axes.col(1) * (shift / placement.scale.x())));
  for (std::size_t side = 0; side < 2; ++side) {
    const ledgework::LimbJointsf& limb = body->legs[side].limb;
    reach(held, limb, ledgework::LimbGoal<float>{.target = ankles[side], .rotation = model_rotation(held, limb.end)});
  }
}

float FightFigure::Parts::stand_on(const Ground& ground, float dt, const ledgework::FighterStatus& status) {
  const int hips = body->physique.roles[ledgework::Role::hips];
  const float height = model_transform(posed(), hips).translation.dot(body->physique.axes.col(1)) / body->hips_height;
  // From sitting to a deep crouch.
  const float upright = std::clamp((height - 0.35F) / 0.35F, 0.0F, 1.0F);
  // The rays jump from stair to stair.
  constexpr float settle_time = 0.06F;
  const ledgework::Quatf goal =
      upright < 1 ? fight_figure::slope_at(ground, placement.translation) : ledgework::Quatf(1, 0, 0, 0);
  state.slope = state.slope.slerp(1 - std::exp(-dt / settle_time), goal).normalized();
  other = pose;
  float raise = plant_feet(posed(), hips, body->legs, state.feet, ground,
                           ledgework::FeetQueryf{.placement = placement, .weight = upright}, {}, dt);
  // A hit-stop shows the moment of impact, with the pelvis where the fight had it.
  if (status.stop.body_speed() <= 0) {
    hold_pelvis(status.pelvis_raise - raise);
    raise = status.pelvis_raise;
  }
  // A foot that a move holds high is kicking, and must stay on the path that the fight sweeps.
  for (std::size_t side = 0; side < body->legs.size(); ++side) {
    const ledgework::PosedSkeleton unplanted = {body->physique.rig.skeleton, other};
    const float lift =
        model_transform(unplanted, body->legs[side].limb.end).translation.dot(body->physique.axes.col(1));
    const float kicking =
        std::clamp(((lift - body->legs[side].ankle_height) / body->hips_height - 0.08F) / 0.15F, 0.0F, 1.0F);
    // A foot that hangs off the root does not come down with the pelvis by itself.
    if (const int foot = body->legs[side].limb.end; !ledgework::detail::descends_from(unplanted, foot, hips)) {
      ledgework::detail::move_joint(unplanted, foot,
                                    ledgework::Vec3f(body->physique.axes.col(1) * (raise / placement.scale.x())));
    }
    blend(pose, other, kicking * (1 - state.animation.weight()), body->leg_masks[side], pose);
  }
  placement.rotation = ledgework::detail::part_of_turn(state.slope, 1 - upright) * placement.rotation;
  return raise;
}

void FightFigure::Parts::place_weapon() {
  using ledgework::Vec3f;
  weapon.clear();
  if (armament->length <= 0) return;
  const float metre = body->metre * placement.scale.x();
  const ledgework::Capsulef held = in_world(body->shape(armament->shape));
  const ledgework::Capsulef stowed = in_world(body->sheath);
  const Vec3f held_way = (held.b - held.a).normalized();
  const float share = share_of(Carry::stowed);
  const Vec3f grip = (1 - share) * (held.b - held_way * armament->length * metre) + share * stowed.a;
  const ledgework::Quatf swing = ledgework::detail::shortest_turn<float>(held_way, (stowed.b - stowed.a).normalized());
  const Vec3f way = ledgework::detail::part_of_turn(swing, share) * held_way * metre;
  for (const fight_figure::Piece& piece : armament->pieces) {
    weapon.push_back({{grip + piece.from * way, grip + piece.to * way, piece.radius * metre}, piece.colour});
  }
}

FightFigure::FightFigure(const FightBody& body) : parts_(std::make_unique<Parts>()) {
  parts_->body = body.parts_;
  parts_->weapon.reserve(parts_->armament->pieces.size());
  update(body.placed({0, 0, 0}, {0, 0, 1}), {}, {}, 0);
  reset();
}

FightFigure::FightFigure(FightFigure&&) noexcept = default;
FightFigure& FightFigure::operator=(FightFigure&&) noexcept = default;
FightFigure::~FightFigure() = default;

float FightFigure::update(const ledgework::Transformf& placement, const ledgework::FighterStatus& status,
                          ledgework::Name weapon, float dt, const Ground& ground) {
  using ledgework::detail::is_finite;
  Parts& parts = *parts_;
  const ledgework::FighterAnimationSetup& setup = parts.body->setup;
  const float step = is_finite(dt) ? std::clamp(dt, 0.0F, 1.0F) : 0;
  if (is_finite(placement.translation.sum() + placement.rotation.coeffs().sum() + placement.scale.sum())) {
    parts.placement = placement;
  }
  for (const fight_figure::Armament& armament : fight_figure::armaments) {
    if (armament.length <= 0 || weapon == armament.shape) parts.armament = &armament;
  }
  parts.steer(!status.play, step);
  parts.walk();
  parts.state.animation.follow(status, setup, step);
  parts.state.animation.play(parts.pose, setup, parts.other);
  if (parts.armament->length > 0) parts.hold_guard(parts.body->weapon_arm, parts.share_of(Carry::on_guard));

  const float raise = ground ? parts.stand_on(ground, step * status.stop.body_speed(), status) : 0;
  parts.state.animation.finish(parts.posed(), status, setup, parts.other);
  local_to_model(rig().skeleton, parts.pose, parts.model);
  parts.place_weapon();
  return raise;
}

void FightFigure::reset() { parts_->state = {}; }

const ledgework::Rig& FightFigure::rig() const { return parts_->body->physique.rig; }
const ledgework::Pose& FightFigure::pose() const { return parts_->pose; }
const ledgework::ModelPose& FightFigure::model() const { return parts_->model; }
ledgework::Affinef FightFigure::placement() const { return to_affine(parts_->placement); }
std::span<const FightFigure::WeaponPart> FightFigure::weapon() const { return parts_->weapon; }

ledgework::Vec3f FightFigure::place_of(ledgework::Role role) const {
  const ledgework::Humanoid& roles = parts_->body->physique.roles;
  return parts_->placement.point(parts_->model.position(roles[roles[role] >= 0 ? role : ledgework::Role::hips]));
}

ledgework::Capsulef FightFigure::shape(std::string_view name) const {
  return parts_->in_world(parts_->body->shape(name));
}

void FightFigure::draw(Canvas& canvas, std::optional<Colour> colour) const {
  draw_rig(canvas, rig(), model(), placement(), colour);
  for (const WeaponPart& part : weapon()) canvas.capsule(part.capsule, part.colour);
}

}  // namespace support
