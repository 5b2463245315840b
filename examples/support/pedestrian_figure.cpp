#include "support/pedestrian_figure.hpp"

#include <ledgework/anim/blend.hpp>

#include <algorithm>

namespace support {
namespace pedestrian {

using ledgework::Role;
using ledgework::Vec3f;

static ledgework::JointMask mask_of(const Physique& body, Upper upper) {
  const ledgework::Skeleton& skeleton = body.rig.skeleton;
  ledgework::JointMask mask(skeleton.size());
  const auto add = [&](std::initializer_list<Role> roles) {
    for (const Role role : roles) mask.set_branch(skeleton, body.roles[role], 1);
  };
  add({Role::neck, Role::head});
  if (upper != Upper::head && upper != Upper::right_arm) add({Role::left_shoulder, Role::left_upper_arm});
  if (upper != Upper::head && upper != Upper::left_arm) add({Role::right_shoulder, Role::right_upper_arm});
  if (upper == Upper::trunk) add({Role::spine, Role::chest});
  return mask;
}

static std::size_t index_of(const LifeClip* clip) {
  return static_cast<std::size_t>(clip - mannequin_life_clips().data());
}

/// The loop whose arms hold a prop, if it needs one.
static ledgework::Name carrying(ledgework::Name prop) {
  if (prop == "umbrella") return "carry_umbrella";
  if (prop == "gun") return "aim";
  return prop == "phone" ? prop : ledgework::Name();
}

/// From model space to the world's axes.
static Eigen::Matrix3f turn_of(const Physique& body, float yaw) {
  return Eigen::AngleAxisf(yaw, Vec3f::UnitY()).toRotationMatrix() * body.axes.transpose();
}

}  // namespace pedestrian

LifePhysique::LifePhysique(ledgework::Rig humanoid, float height) : body(std::move(humanoid), height) {
  using ledgework::Role;
  for (const LifeClip& source : mannequin_life_clips()) {
    clips.push_back(body.fitted(source.clip, source.clip.duration() > 3 ? 12 : 24));
  }
  for (const Upper upper : {Upper::head, Upper::left_arm, Upper::right_arm, Upper::both_arms, Upper::trunk}) {
    masks.push_back(pedestrian::mask_of(body, upper));
  }
  ledgework::Pose pose = body.rig.skeleton.rest();
  const ledgework::PosedSkeleton posed = {body.rig.skeleton, pose};
  float share = 1;
  for (const Role role : {Role::chest, Role::neck, Role::head}) {
    share *= 1.7F;
    if (body.roles[role] == ledgework::no_joint) continue;
    neck.push_back(body.roles[role]);
    shares.push_back(share);
    neck_at_rest.push_back({model_transform(posed, neck.back()).translation});
  }
  ankle_height = model_transform(posed, body.roles[Role::left_foot]).translation.dot(body.axes.col(1));
  if (neck.empty()) return;
  face = local_vector(posed, neck.back(), body.axes.col(2));
  for (const ledgework::Clip& clip : clips) {
    sample(clip, clip.duration() / 2, pose);
    head_shifts.emplace_back(model_transform(posed, neck.back()).translation - neck_at_rest.back().translation);
  }
}

ledgework::AimSettingsf LifePhysique::gaze() const {
  return {.axis = face, .shares = shares, .forward = body.axes.col(2), .up = body.axes.col(1)};
}

void PedestrianFigure::Layer::advance(ledgework::Name name, float time, float fade_time, float dt) {
  Track& last = tracks.back();
  const bool same = name == (last.clip != nullptr ? last.clip->name : ledgework::Name());
  const bool again = same && last.clip != nullptr && !last.clip->loops && time + 0.2F < last.time;
  if (const LifeClip* wanted = same ? last.clip : find_life_clip(name); wanted != last.clip || again) {
    // The faintest makes room.
    if (tracks[1].weight > tracks[0].weight) tracks[0] = tracks[1];
    tracks[1] = last;
    last = {wanted, time - dt, 0};
  }
  for (Track& track : tracks) {
    if (track.clip == nullptr) continue;
    track.time += dt;
    if (track.clip->loops) track.time = std::fmod(track.time, track.clip->clip.duration());
    // One that does not loop has its own rise. What it covers must not let go first, or the pose under both shows.
    const float step = dt / (track.clip->loops ? fade_time : 0.2F);
    const bool is_covered = last.clip != nullptr && last.weight < 1;
    track.weight = std::clamp(track.weight + (&track == &last ? step : is_covered ? 0 : -step), 0.0F, 1.0F);
  }
}

void PedestrianFigure::advance(const LifePhysique& physique, const ledgework::Actor& actor, const Acting& acting,
                               float dt) {
  using ledgework::Vec3f;
  constexpr float turn_time = 0.12F;
  constexpr float step_time = 0.08F;
  // One that is new starts in the midst of what it does, and out of step with the others.
  const float lapse = is_placed_ ? dt : 2;
  const float offset = static_cast<float>(actor.id * 37 % 101) / 101;
  const float heading = std::atan2(actor.facing.x(), actor.facing.z());
  if (!is_placed_) {
    stride_.phase = offset;
    yaw_ = heading;
  }
  is_placed_ = true;

  const float turn = std::remainder(heading - yaw_, 2 * ledgework::pi<float>);
  yaw_ += turn * (1 - std::exp(-lapse / turn_time));
  const float sunk = std::clamp(feet_.y() - actor.feet.y(), -0.3F, 0.3F) * std::exp(-lapse / step_time);
  feet_ = actor.feet + Vec3f(0, sunk, 0);
  // It shuffles as it turns on the spot, but does not get up to do so.
  const float speed = std::hypot(actor.velocity.x(), actor.velocity.z());
  const float shuffle = acting.clip.name ? 0 : std::min(std::abs(turn), 0.5F);
  stride_.advance(physique.body, std::max(speed, shuffle), lapse);

  base_.advance(acting.base, 8 * offset, 0.8F, lapse);
  clip_.advance(acting.clip.name, acting.clip.time, 0.55F, acting.clip.length > lapse + acting.clip.time ? lapse : dt);
  carry_.advance(pedestrian::carrying(acting.prop), 0, 0.5F, lapse);
  gesture_.advance(acting.gesture.name, acting.gesture.time, 0.35F, dt);

  ledgework::Aimf wanted;
  if (acting.look && !physique.neck.empty()) {
    const Physique& body = physique.body;
    Vec3f target = pedestrian::turn_of(body, yaw_).transpose() * Vec3f(*acting.look - feet_) / body.scale;
    // The aim is found at rest, so the target moves in place of a head that sits, stoops or crouches.
    const Track& track = (clip_.tracks.back().clip != nullptr ? clip_ : base_).tracks.back();
    if (track.clip != nullptr) target -= physique.head_shifts[pedestrian::index_of(track.clip)] * track.weight;
    ledgework::AimSettingsf gaze = physique.gaze();
    gaze.axis = gaze.forward;
    gaze.offset = gaze.up * (0.085F / body.scale);
    wanted = ledgework::find_aim(physique.neck_at_rest, target, gaze);
  }
  aim_ = easing_.update(wanted, 0.14F, lapse);
}

void PedestrianFigure::lay(const LifePhysique& physique, const Layer& layer, float whole, float upper,
                           PedestrianPose& out) const {
  for (const Track& track : layer.tracks) {
    if (track.weight <= 0) continue;
    const float weight = track.weight * track.weight * (3 - 2 * track.weight);
    sample(physique.clips[pedestrian::index_of(track.clip)], track.time, out.scratch);
    const ledgework::JointMask& mask = physique.masks[static_cast<std::size_t>(track.clip->upper)];
    if (whole > 0) blend(out.pose, out.scratch, weight * whole, out.pose);
    if (whole < 1) blend(out.pose, out.scratch, weight * upper, mask, out.pose);
  }
}

void PedestrianFigure::pose(const LifePhysique& physique, PedestrianPose& out, float size) const {
  using ledgework::Role;
  const Physique& body = physique.body;
  const ledgework::PosedSkeleton posed = {body.rig.skeleton, out.pose};
  const float still = std::clamp(1 - stride_.stepping, 0.0F, 1.0F);
  stride_.pose(body, body.idle, out.pose, out.scratch);
  lay(physique, base_, still, 0.8F * (1 - still), out);
  lay(physique, clip_, still, 1 - still, out);
  lay(physique, carry_, 0, 1, out);

  // A gesture's turn of the head is added to the gaze, so that one can nod at somebody.
  const auto head = [&] { return out.pose.local(physique.neck.back()); };
  const bool looks = aim_.weight > 0 && !physique.neck.empty();
  const ledgework::Quatf before = looks ? head().rotation : ledgework::Transformf().rotation;
  lay(physique, gesture_, 0, 1, out);
  if (looks) {
    const ledgework::Quatf nod = before.conjugate() * head().rotation;
    apply_aim(posed, physique.neck, aim_, physique.gaze());
    ledgework::Transformf local = head();
    local.rotation = (local.rotation * ledgework::Quatf::Identity().slerp(aim_.weight, nod)).normalized();
    out.pose.set_local(physique.neck.back(), local);
  }
  local_to_model(body.rig.skeleton, out.pose, out.model);

  // Halfway between standing and sitting, blended legs are too long.
  const auto height = [&](Role role) { return out.model.position(body.roles[role]).dot(body.axes.col(1)); };
  const float sunk =
      std::max(physique.ankle_height - std::min(height(Role::left_foot), height(Role::right_foot)), 0.0F);
  out.placement.linear = pedestrian::turn_of(body, yaw_) * (body.scale * size);
  out.placement.translation = feet_ + ledgework::Vec3f(0, sunk * body.scale * size, 0);
}

}  // namespace support
