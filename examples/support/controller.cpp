#include "support/controller.hpp"

#include "support/contacts.hpp"

#include <ledgework/trace/capsule_queries.hpp>

#include <algorithm>
#include <cmath>

namespace support {
namespace {

using ledgework::Vec3f;

/// A body that rises faster than this over its ground has left it.
constexpr float lift_off_speed = 0.05F;

/// A capsule among the triangles near it. It moves in strides far shorter than its radius and is pushed out after
/// each, so it can pass through nothing.
class Slider {
 public:
  Slider(const World& world, const ControllerSettings& settings, ledgework::TriangleBatchf& batch,
         const UprightCapsule& capsule, float travel)
      : batch_(batch), capsule_(capsule), walkable_(std::cos(settings.max_slope)), snap_(settings.snap) {
    const ledgework::Boundsf axis = {capsule.feet + Vec3f(0, capsule.radius, 0),
                                     capsule.feet + Vec3f(0, capsule.height - capsule.radius, 0)};
    // A slope turns level travel into as much again of rise or fall.
    world.gather(axis.grown(capsule.radius * 1.5F + travel * 1.5F + settings.snap), batch);
  }

  [[nodiscard]] const Vec3f& feet() const { return capsule_.feet; }

  /// Moves, and takes from the velocity what runs into walls and ceilings. False if it is wedged and stays put.
  bool slide(const Vec3f& motion, Vec3f& velocity) {
    const Vec3f start = capsule_.feet;
    capsule_.feet += motion;
    const float left = push_out(velocity, motion.y() == 0 ? Push::level : Push::no_climbing);
    if (left == 0 && (capsule_.feet - start).norm() < capsule_.radius) return true;
    capsule_.feet = start;
    return false;
  }

  /// Out of whatever has moved into it, by the shortest way. If it is crushed, it stays and the mover passes through.
  void give_way() {
    Vec3f unused(0, 0, 0);
    const Vec3f start = capsule_.feet;
    if (push_out(unused, Push::shortest) > 0 || (capsule_.feet - start).norm() > capsule_.radius) capsule_.feet = start;
  }

  [[nodiscard]] std::optional<ledgework::Ground> ground_within(float gap) const {
    const auto contact = deepest_contact(batch_, capsule_, gap, walkable_);
    if (!contact) return std::nullopt;
    return ledgework::Ground{contact->face.y() >= walkable_ ? contact->face : contact->normal, contact->surface};
  }

  /// What it touches with its foot, steep or not, as if that were level.
  [[nodiscard]] std::optional<ledgework::Ground> wedge() const {
    const auto contact = deepest_contact(batch_, capsule_, capsule_.radius / 3, 0);
    if (!contact) return std::nullopt;
    return ledgework::Ground{.surface = contact->surface};
  }

  /// Lowers it onto ground that has fallen away a little.
  std::optional<ledgework::Ground> snap_down() {
    const Vec3f start = capsule_.feet;
    const ledgework::Capsulef slim = {start + Vec3f(0, capsule_.radius, 0),
                                      start + Vec3f(0, capsule_.height - capsule_.radius, 0), capsule_.radius - touch};
    const std::optional<float> drop = sweep(batch_, slim, Vec3f(0, -1, 0), snap_);
    Vec3f unused(0, 0, 0);
    auto ground = drop && slide(Vec3f(0, -*drop, 0), unused) ? ground_within(touch) : std::nullopt;
    if (!ground) capsule_.feet = start;
    return ground;
  }

  /// A gap that counts as contact.
  static constexpr float touch = 0.002F;

 private:
  enum class Push { shortest, no_climbing, level };

  /// Returns the overlap that is left.
  float push_out(Vec3f& velocity, Push how) {
    constexpr int rounds = 12;
    constexpr float ignored = 0.0003F;
    // A ceiling that is flatter than this cannot be left sideways.
    constexpr float flat_ceiling = -0.95F;
    for (int round = 0;; ++round) {
      const auto contact = deepest_contact(batch_, capsule_, -ignored);
      if (!contact) return 0;
      if (round == rounds) return contact->depth;
      const float rise = contact->normal.y();
      Vec3f way = contact->normal;
      if (how != Push::shortest && rise >= walkable_) {
        capsule_.feet.y() += contact->depth / rise;
        continue;
      }
      if (how != Push::shortest && (rise > 0 || (how == Push::level && rise > flat_ceiling))) {
        way = Vec3f(way.x(), 0, way.z()).normalized();
      }
      capsule_.feet += way * (contact->depth / std::max(way.dot(contact->normal), 0.25F));
      velocity -= way * std::min(velocity.dot(way), 0.0F);
    }
  }

  const ledgework::TriangleBatchf& batch_;
  UprightCapsule capsule_;
  float walkable_;
  float snap_;
};

}  // namespace

void Controller::set_velocity(const Vec3f& velocity) {
  if (!velocity.allFinite()) return;
  velocity_ = velocity - ride_;
  if (velocity_.y() > lift_off_speed) leave_ground();
}

void Controller::walk(const Vec3f& velocity) {
  if (velocity.allFinite()) velocity_ = Vec3f(velocity.x(), velocity_.y(), velocity.z());
}

void Controller::leave_ground() {
  velocity_ += ride_;
  ride_.setZero();
  ground_.reset();
}

void Controller::stand_on(const World& world, const ledgework::Ground& ground) {
  ground_ = ground;
  ground_pose_ = world.body_pose(ground.surface.body).value_or(ledgework::Transformf{});
  if (ground.surface.body == 0) ride_.setZero();
}

float Controller::follow(const World& world, const ControllerSettings& settings, ledgework::TriangleBatchf& batch,
                         float dt) {
  if (suspended_ || world.playground().movers.empty() || !(dt > 0)) return 0;
  float turn = 0;
  const auto pose = ground_ && ground_->surface.body != 0 ? world.body_pose(ground_->surface.body) : std::nullopt;
  if (pose) {
    const ledgework::Quatf change = pose->rotation * ground_pose_.rotation.conjugate();
    const Vec3f carried = pose->translation + change * Vec3f(feet_ - ground_pose_.translation);
    const Vec3f ahead = change * Vec3f(0, 0, 1);
    turn = std::atan2(ahead.x(), ahead.z());
    ride_ = (carried - feet_) / dt;
    feet_ = carried;
    ground_pose_ = *pose;
  }
  Slider slider(world, settings, batch, {feet_, settings.radius, height_}, 0);
  slider.give_way();
  feet_ = slider.feet();
  return turn;
}

void Controller::step(const World& world, const ControllerSettings& settings, ledgework::TriangleBatchf& batch,
                      float dt) {
  // Ground that a move ends this near to is stood on.
  constexpr float placed_gap = 0.025F;
  constexpr float most_strides = 256;
  const bool moves = !suspended_ && dt > 0 && std::isfinite(dt);
  const float travel = moves ? (velocity_.norm() + settings.gravity * dt) * dt : 0;
  Slider slider(world, settings, batch, {feet_, settings.radius, height_}, travel);
  if (!moves) {
    const bool rises = !suspended_ && !ground_ && velocity_.y() > lift_off_speed;
    const auto ground = rises ? std::nullopt : slider.ground_within(placed_gap);
    return ground ? stand_on(world, *ground) : leave_ground();
  }
  slider.give_way();
  const float strides = std::clamp(std::ceil(3 * travel / settings.radius), 1.0F, most_strides);
  const float time = dt / strides;
  for (int stride = 0; stride < static_cast<int>(strides); ++stride) {
    if (!slider.slide(Vec3f(velocity_.x(), 0, velocity_.z()) * time, velocity_)) velocity_ = Vec3f(0, velocity_.y(), 0);
    std::optional<ledgework::Ground> ground;
    if (ground_) {
      ground = slider.ground_within(Slider::touch);
      if (!ground) ground = slider.snap_down();
    }
    if (!ground) {
      const float before = velocity_.y();
      velocity_.y() = std::max(before - settings.gravity * time, -settings.terminal_speed);
      const Vec3f flight(0, (before + velocity_.y()) / 2 * time, 0);
      const float unhindered = slider.feet().y() + flight.y();
      const bool wedged = !slider.slide(flight, velocity_);
      if (velocity_.y() <= 0) ground = wedged ? slider.wedge() : slider.ground_within(Slider::touch);
      // The push off an edge overshoots, since the foot is round.
      if (!ground && velocity_.y() <= 0 && slider.feet().y() > unhindered) ground = slider.snap_down();
      if (wedged) velocity_.y() = 0;
    }
    if (ground) {
      velocity_.y() = 0;
      stand_on(world, *ground);
    } else {
      leave_ground();
    }
  }
  feet_ = slider.feet();
}

}  // namespace support
