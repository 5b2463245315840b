#include "support/stance.hpp"

#include <ledgework/anim/bake.hpp>
#include <ledgework/core/detail/vectors.hpp>
#include <ledgework/ik/two_bone.hpp>

#include <algorithm>
#include <stdexcept>

namespace support {
namespace posing {

using ledgework::Quatf;
using ledgework::Transformf;
using ledgework::Vec3f;

static Quatf about(const Vec3f& axis, float angle) { return Quatf(Eigen::AngleAxisf(angle, axis)); }

static Transformf child_of(const Transformf& parent, const Vec3f& offset, const Quatf& turn) {
  return {parent.point(offset), parent.rotation * turn};
}

static Quatf spine_turn(const Lean& torso) { return Lean{torso.yaw / 3, torso.pitch / 3, torso.roll / 3}.turn(); }

/// Every number of a stance.
static std::vector<float*> numbers_of(Stance& stance) {
  std::vector<float*> numbers = {&stance.shrug};
  const auto add = [&](Vec3f& v) { numbers.insert(numbers.end(), {&v.x(), &v.y(), &v.z()}); };
  add(stance.hips);
  for (Lean* lean : {&stance.pelvis, &stance.torso, &stance.head}) {
    numbers.insert(numbers.end(), {&lean->yaw, &lean->pitch, &lean->roll});
  }
  for (HandPlace* hand : {&stance.left_hand, &stance.right_hand}) {
    for (Vec3f* v : {&hand->wrist, &hand->elbow, &hand->fingers, &hand->palm}) add(*v);
    numbers.push_back(&hand->grip);
  }
  for (FootPlace* foot : {&stance.left_foot, &stance.right_foot}) {
    add(foot->sole);
    numbers.insert(numbers.end(), {&foot->yaw, &foot->pitch});
  }
  return numbers;
}

/// Poses the limbs of one side. It relies on the mannequin's order: a limb's joints follow each other.
struct Limbs {
  const ledgework::Skeleton& skeleton;
  ledgework::Pose& pose;
  std::string prefix;
  /// 1 on the left and -1 on the right.
  float side;

  [[nodiscard]] Vec3f offset(int joint) const { return skeleton.rest().local(joint).translation; }
  void turn(int joint, const Quatf& rotation) const { pose.set_local(joint, {offset(joint), rotation.normalized()}); }

  /// Returns the lower bone's rotation in model space.
  [[nodiscard]] Quatf reach(const Transformf& parent, int upper, const Vec3f& hinge, const Vec3f& target,
                            const Vec3f& bend) const {
    const Quatf inward = parent.rotation.conjugate();
    const Vec3f root = offset(upper);
    const Vec3f mid = root + offset(upper + 1);
    const auto solution =
        ledgework::solve_two_bone<float>({root, mid, mid + offset(upper + 2), hinge},
                                         {inward * Vec3f(target - parent.translation), root + inward * bend});
    turn(upper, solution.upper);
    turn(upper + 1, solution.upper.conjugate() * solution.lower);
    return parent.rotation * solution.lower;
  }

  void leg(const Transformf& hips, const FootPlace& foot) const {
    const int upper = skeleton.find(prefix + "upper_leg");
    const Vec3f ankle(0, 0.08F, 0);
    const Vec3f pivot = foot.pitch > 0 ? Vec3f(ankle + offset(upper + 3)) : Vec3f(0, 0, -0.05F);
    const Quatf heading = about(Vec3f::UnitY(), foot.yaw);
    const Quatf rotation = heading * about(Vec3f::UnitX(), foot.pitch);
    const Vec3f target = foot.sole + heading * pivot + rotation * Vec3f(ankle - pivot);
    const Vec3f bend = (target - hips.point(offset(upper))).cross(heading * Vec3f::UnitX());
    turn(upper + 2, reach(hips, upper, Vec3f::UnitX(), target, bend).conjugate() * rotation);
    // The toes lie flat until the foot leaves the ground.
    const float pressed = std::clamp(1 - foot.sole.y() / 0.1F, 0.0F, 1.0F);
    turn(upper + 3, about(Vec3f::UnitX(), -std::max(foot.pitch, 0.0F) * pressed));
  }

  void arm(const Transformf& chest, float shrug, const HandPlace& hand) const {
    const int shoulder = skeleton.find(prefix + "shoulder");
    const Quatf lift = about(Vec3f::UnitZ(), side * (shrug - 0.08F));
    turn(shoulder, lift);
    const Quatf forearm =
        reach(child_of(chest, offset(shoulder), lift), shoulder + 1, {0, -side, 0}, hand.wrist, hand.elbow);
    const Vec3f fingers = ledgework::detail::unit_or<float>(forearm.conjugate() * hand.fingers, {side, 0, 0});
    const Vec3f back = hand.palm.isZero() ? Vec3f(Vec3f::UnitY()) : Vec3f(forearm.conjugate() * -hand.palm);
    Eigen::Matrix3f axes;
    axes.col(0) = side * fingers;
    axes.col(1) = ledgework::detail::unit_or(ledgework::detail::flattened(back, fingers),
                                             ledgework::detail::any_perpendicular(fingers));
    axes.col(2) = axes.col(0).cross(axes.col(1));
    turn(shoulder + 3, Quatf(axes));
    const int thumb = shoulder + 4;
    turn(thumb, about(Vec3f::UnitX(), 0.3F + 0.6F * hand.grip));
    for (int k = 1; k < 3; ++k) turn(thumb + k, about(Vec3f::UnitY(), side * 0.6F * hand.grip));
    for (int k = 3; k < 15; ++k) turn(thumb + k, about(Vec3f::UnitZ(), -side * 1.15F * hand.grip));
  }
};

}  // namespace posing

ledgework::Quatf Lean::turn() const {
  using posing::about;
  return about({0, 1, 0}, yaw) * about({1, 0, 0}, pitch) * about({0, 0, 1}, roll);
}

ledgework::Transformf chest_of(const Stance& stance) {
  ledgework::Transformf frame = {stance.hips, stance.pelvis.turn()};
  for (const float rise : {0.1F, 0.14F, 0.14F}) {
    frame = posing::child_of(frame, {0, rise, 0}, posing::spine_turn(stance.torso));
  }
  return frame;
}

Stance mix(const Stance& from, const Stance& to, float share) {
  Stance result = from;
  Stance other = to;
  const std::vector<float*> a = posing::numbers_of(result);
  const std::vector<float*> b = posing::numbers_of(other);
  for (std::size_t i = 0; i < a.size(); ++i) *a[i] += share * (*b[i] - *a[i]);
  return result;
}

Stance stance_at(std::span<const StanceKey> keys, float time) {
  if (time <= keys.front().time) return keys.front().stance;
  if (time >= keys.back().time) return keys.back().stance;
  std::size_t next = 1;
  while (keys[next].time <= time) ++next;
  std::array<StanceKey, 4> around = {keys[next < 2 ? 0 : next - 2], keys[next - 1], keys[next],
                                     keys[std::min(next + 1, keys.size() - 1)]};
  std::array<std::vector<float*>, 4> numbers;
  for (std::size_t k = 0; k < 4; ++k) numbers[k] = posing::numbers_of(around[k].stance);
  const float span = around[2].time - around[1].time;
  const float u = (time - around[1].time) / span;
  for (std::size_t i = 0; i < numbers[0].size(); ++i) {
    const auto rate = [&](std::size_t k) {
      return (*numbers[k + 1][i] - *numbers[k][i]) / std::max(around[k + 1].time - around[k].time, 1e-6F);
    };
    // The harmonic mean of the rates on either side of a key keeps a cubic from overshooting.
    const auto slope = [](float a, float b) { return a * b > 0 ? 2 * a * b / (a + b) : 0; };
    *numbers[1][i] += span * u *
                      (rate(1) * u * (3 - 2 * u) + slope(rate(0), rate(1)) * (1 - u) * (1 - u) -
                       slope(rate(1), rate(2)) * u * (1 - u));
  }
  return around[1].stance;
}

void pose_mannequin(const ledgework::Skeleton& skeleton, const Stance& stance, ledgework::Pose& pose) {
  const posing::Limbs left = {skeleton, pose, "left_", 1};
  const posing::Limbs right = {skeleton, pose, "right_", -1};
  const ledgework::Transformf hips = {stance.hips, stance.pelvis.turn()};
  const ledgework::Transformf chest = chest_of(stance);
  pose = skeleton.rest();
  pose.set_local(skeleton.find("hips"), hips);
  for (const char* name : {"spine", "chest", "upper_chest"}) {
    left.turn(skeleton.find(name), posing::spine_turn(stance.torso));
  }
  const ledgework::Quatf half =
      ledgework::Quatf::Identity().slerp(0.5F, chest.rotation.conjugate() * stance.head.turn());
  for (const char* name : {"neck", "head"}) left.turn(skeleton.find(name), half);
  left.leg(hips, stance.left_foot);
  right.leg(hips, stance.right_foot);
  left.arm(chest, stance.shrug, stance.left_hand);
  right.arm(chest, stance.shrug, stance.right_hand);
}

ledgework::Clip bake_stances(const ledgework::Skeleton& skeleton, const std::string& name, float duration,
                             const std::function<Stance(float)>& stance, float keys_per_second) {
  auto clip = ledgework::bake_clip(skeleton, name, duration, keys_per_second, [&](float time, ledgework::Pose& pose) {
    pose_mannequin(skeleton, stance(time), pose);
  });
  if (!clip) throw std::runtime_error(clip.error().message());
  return *std::move(clip);
}

}  // namespace support
