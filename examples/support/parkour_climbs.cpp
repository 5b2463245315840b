#include "support/parkour_climbs.hpp"

#include <algorithm>

namespace support {
namespace climbs {

using ledgework::ClimbVariant;
using ledgework::Vec3f;

/// Where a climb ends, past the edge, and where a hanging root is.
constexpr float end_depth = 0.35F;
constexpr float hang_drop = 1.9F;
constexpr float hang_gap = 0.32F;

static Stance shifted(Stance stance, const Vec3f& by) {
  for (Vec3f* place : {&stance.hips, &stance.left_hand.wrist, &stance.right_hand.wrist, &stance.left_foot.sole,
                       &stance.right_foot.sole}) {
    *place += by;
  }
  return stance;
}

/// The trunk bowed by `bow` radians, with the head level.
static Stance body(const Vec3f& hips, float bow, const FootPlace& left, const FootPlace& right) {
  return {.hips = hips,
          .pelvis = {.pitch = 0.6F * bow},
          .torso = {.pitch = 0.6F * bow},
          .head = {.pitch = 0.25F * bow},
          .left_foot = left,
          .right_foot = right};
}

static Stance with_arms(Stance stance, const Vec3f& left, const Vec3f& right) {
  stance.left_hand = free_hand(stance, 1, left);
  stance.right_hand = free_hand(stance, -1, right);
  return stance;
}

/// Both palms on an edge that rises to the left by `slope`. `elbow` is the way that the left one points.
static Stance on_edge(Stance stance, const Vec3f& elbow, float slope = 0) {
  const auto hand = [&](float side) {
    return HandPlace{{side * 0.22F, 0.02F + side * 0.22F * slope, -0.01F},
                     {side * elbow.x(), elbow.y(), elbow.z()},
                     {0, 0, 1},
                     {slope, -1, 0},
                     0};
  };
  stance.left_hand = hand(1);
  stance.right_hand = hand(-1);
  stance.torso.roll = 0.5F * slope;
  return stance;
}

static Vec3f elbows_down() { return {0.8F, -0.5F, -0.5F}; }
static Vec3f elbows_back() { return {0.6F, 0.1F, -1}; }

static Stance hanging() {
  Stance stance = body({0, -0.94F, -0.25F}, 0.02F, {{0.12F, -1.85F, -0.28F}, 0.25F, 0.5F},
                       {{-0.11F, -1.88F, -0.33F}, -0.2F, 0.65F});
  stance.shrug = 0.35F;
  return on_edge(stance, {1, -0.2F, -0.3F});
}

/// In mid-stride, on the right foot.
static Stance approaching(const ClimbVariant& variant) {
  const Stance stance = body({0, 0.93F, 0}, 0.1F, {{0.1F, 0.1F, -0.15F}, 0.1F, 0.5F}, {{-0.1F, 0, 0}, -0.1F});
  const float raised = std::clamp(variant.edge_height - 1.3F, -0.3F, 0.3F);
  Stance reaching = with_arms(stance, {0.08F, raised, 0.17F}, {0.08F, raised, 0.17F});
  // Under a high edge the fingers point up, clear of the wall.
  if (variant.edge_height > 1.3F) {
    for (HandPlace* hand : {&reaching.left_hand, &reaching.right_hand}) {
      hand->fingers = {0, 2.5F, 0.2F};
      hand->palm = {0, -0.2F, 1};
    }
  }
  return shifted(reaching, {0, -variant.edge_height, -variant.edge_distance});
}

/// From a crouch on the left foot to a stride on the top.
static void add_rise(ClimbKeys& keys, float from, const FootPlace& planted, float slope) {
  const auto at = [from](float share) { return from + (1 - from) * share; };
  const float ground = -0.1F * slope;
  keys.add(at(0.38F), 0,
           with_arms(body({0.06F, 0.63F, -0.04F}, 0.85F, planted, {{-0.12F, 0.02F, -0.55F}, -0.3F, 1.2F}),
                     {0.14F, -0.42F, 0.02F}, {0.08F, -0.42F, 0.12F}));
  keys.add(at(0.68F), 0,
           with_arms(body({0.03F, 0.82F, 0.2F}, 0.45F, planted, {{-0.11F, 0.17F, 0.05F}, -0.1F, 0.6F}),
                     {0.08F, -0.4F, 0.18F}, {0.08F, -0.44F, -0.05F}));
  keys.add(1, 0,
           with_arms(body({0, 0.94F, end_depth}, 0.12F, {planted.sole, planted.yaw, 0.3F},
                          {{-0.1F, ground, end_depth + 0.12F}, -0.1F}),
                     {0.06F, -0.42F, 0.2F}, {0.06F, -0.48F, -0.05F}));
}

/// From straight arms over the edge: the left foot comes up beside the hand, and the body rises on it.
static void add_mantle(ClimbKeys& keys, float from, float release, float slope) {
  const FootPlace planted = {{0.33F, 0.33F * slope, 0.07F}, 0.35F};
  const Stance swinging = body({0.03F, 0.17F, -0.29F}, 1.05F, {{0.46F, -0.1F + 0.3F * slope, -0.32F}, 0.8F, 0.6F},
                               {{-0.1F, -0.76F, -0.47F}, -0.2F, 0.7F});
  keys.add((from + release) / 2, -0.12F, on_edge(swinging, elbows_back(), slope));
  Stance crouched = body({0.06F, 0.34F, -0.25F}, 1.35F, planted, {{-0.1F, -0.55F, -0.55F}, -0.3F, 0.8F});
  crouched.left_foot.sole += Vec3f(0.03F, 0.03F, -0.05F);
  keys.add(release, 0, on_edge(crouched, elbows_back(), slope));
  add_rise(keys, release, planted, slope);
}

/// A pull on the arms and a kick off the wall, from hips at `low`, and then the mantle.
static void add_pull(ClimbKeys& keys, const ClimbVariant& variant, float low, float slope) {
  const float span = variant.release - variant.grip;
  const float pressed = variant.grip + 0.62F * span;
  const float floor = -variant.edge_height;
  const FootPlace kick = {{0.16F, std::max(low / 2 - 0.78F, floor + 0.3F), -0.17F}, 0.4F, -0.6F};
  const Stance pulled = body({0, (low - 0.1F) / 2, -0.4F}, 0.4F, kick,
                             {{-0.11F, std::max(low / 2 - 0.9F, floor + 0.08F), -0.36F}, -0.2F, 0.7F});
  keys.add(variant.grip + 0.3F * span, 0.62F * floor, on_edge(pulled, elbows_down(), slope));
  const Stance over =
      body({0, -0.08F, -0.28F}, 0.8F, {{0.24F, -0.7F, -0.33F}, 0.7F, 0.3F}, {{-0.1F, -1.02F, -0.42F}, -0.2F, 0.7F});
  keys.add(pressed, 0.25F * floor, on_edge(over, elbows_back(), slope));
  add_mantle(keys, pressed, variant.release, slope);
}

static ClimbKeys step_up(const ClimbVariant& variant) {
  const float floor = -variant.edge_height;
  const FootPlace pushing = {{-0.1F, floor, -variant.edge_distance}, -0.1F, 0.6F};
  const FootPlace planted = {{0.11F, 0, 0.08F}, 0.1F};
  ClimbKeys keys;
  keys.add(0, floor, approaching(variant));
  keys.add(0.2F, 0.75F * floor,
           with_arms(body({0, floor + 1, -0.45F}, 0.3F, {{0.12F, 0, -0.28F}, 0.1F, 0.1F}, pushing),
                     {0.08F, -0.42F, -0.1F}, {0.05F, -0.25F, 0.3F}));
  keys.add(0.38F, 0.3F * floor,
           with_arms(body({0.02F, 0.52F, -0.24F}, 0.5F, planted, {{-0.1F, floor + 0.2F, -0.52F}, -0.1F, 0.9F}),
                     {0.1F, -0.4F, -0.2F}, {0.05F, -0.2F, 0.32F}));
  keys.add(0.6F, 0,
           with_arms(body({0.03F, 0.75F, -0.01F}, 0.45F, planted, {{-0.11F, 0.03F, -0.34F}, -0.1F, 0.9F}),
                     {0.1F, -0.44F, -0.05F}, {0.05F, -0.35F, 0.2F}));
  keys.add(0.8F, 0,
           with_arms(body({0.02F, 0.89F, 0.18F}, 0.25F, planted, {{-0.11F, 0.16F, 0.12F}, -0.1F, 0.4F}),
                     {0.08F, -0.42F, 0.12F}, {0.06F, -0.46F, 0.05F}));
  keys.add(1, 0,
           with_arms(body({0, 0.94F, end_depth}, 0.12F, {planted.sole, 0.1F, 0.3F}, {{-0.1F, 0, 0.5F}, -0.1F}),
                     {0.06F, -0.42F, 0.2F}, {0.06F, -0.48F, -0.05F}));
  return keys;
}

static ClimbKeys climb(const ClimbVariant& variant, float slope) {
  if (variant.release <= variant.grip) return step_up(variant);
  const float floor = -variant.edge_height;
  const float gap = variant.edge_distance;
  const bool is_low = variant.edge_height < 1.3F;
  const float hips = std::max(floor + (is_low ? 0.9F : 0.97F), -0.9F);
  const float lift = std::max(hips - floor - 1, 0.0F);
  const Stance gripping = body({0, hips, 0.03F - std::min(gap, 0.47F)}, is_low ? 0.55F : 0.1F,
                               {{0.13F, floor + lift + 0.14F, -gap - 0.02F}, 0.3F, 0.3F},
                               {{-0.1F, floor + lift, -gap}, -0.1F, is_low ? 0.2F : 0.5F});
  ClimbKeys keys;
  keys.add(0, floor, approaching(variant));
  keys.add(variant.grip, floor + lift, on_edge(gripping, is_low ? elbows_back() : elbows_down(), slope));
  if (!is_low) {
    add_pull(keys, variant, hips, slope);
    return keys;
  }
  const float sprung = variant.grip + 0.3F * (variant.release - variant.grip);
  const Stance springing = body({0, 0.03F, -0.36F}, 0.85F, {{0.26F, -0.6F, -0.44F}, 0.6F, 0.6F},
                                {{-0.1F, floor + 0.12F, -gap + 0.06F}, -0.1F, 0.8F});
  keys.add(sprung, 0.6F * floor, on_edge(springing, elbows_back(), slope));
  add_mantle(keys, sprung, variant.release, slope);
  return keys;
}

static ClimbKeys pull_up(const ClimbVariant& variant) {
  ClimbKeys keys;
  keys.add(0, -variant.edge_height, hanging());
  add_pull(keys, variant, hanging().hips.y(), 0);
  return keys;
}

static ClimbKeys reach_hang(const ClimbVariant& variant) {
  Stance caught = hanging();
  caught.hips += Vec3f(0, 0.05F, -0.05F);
  caught.left_foot.sole += Vec3f(0, 0.12F, -0.1F);
  caught.right_foot.sole += Vec3f(0, 0.06F, -0.1F);
  ClimbKeys keys;
  keys.add(0, -variant.edge_height, approaching(variant));
  keys.add(variant.grip, -hang_drop, caught);
  keys.add(1, -hang_drop, hanging());
  return keys;
}

/// A dive onto both hands, with the knees drawn up behind them.
static ClimbKeys vault(const ClimbVariant& variant) {
  const float floor = -variant.edge_height;
  const auto tucked = [](const Vec3f& hips, float bow, const Vec3f& sole, float pitch) {
    return body(hips, bow, {sole + Vec3f(0.1F, 0, 0.04F), 0.1F, pitch}, {sole - Vec3f(0.1F, 0, 0), -0.1F, pitch});
  };
  ClimbKeys keys;
  keys.add(0, floor, approaching(variant));
  keys.add(variant.grip, 0.7F * floor,
           on_edge(tucked({0, 0.08F, -0.52F}, 0.95F, {0, floor + 0.25F, -0.8F}, 0.9F), elbows_back()));
  keys.add(variant.release, -0.1F, on_edge(tucked({0, 0.48F, -0.24F}, 1.55F, {0, 0.02F, -0.52F}, 1), elbows_back()));
  keys.add(
      0.53F, 0,
      with_arms(tucked({0, 0.56F, 0.25F}, 0.9F, {0, 0.1F, 0.25F}, 0.3F), {0.2F, -0.4F, -0.15F}, {0.2F, -0.4F, -0.15F}));
  keys.add(0.7F, 0.1F * floor,
           with_arms(tucked({0, 0.42F, 0.75F}, 0.3F, {0, -0.05F, 1}, 0), {0.35F, -0.25F, 0}, {0.35F, -0.25F, 0}));
  const FootPlace landed = {{0.1F, floor, 1.3F}, 0.1F};
  keys.add(0.9F, floor,
           with_arms(body({0, floor + 0.93F, 1.15F}, 0.15F, landed, {{-0.1F, floor + 0.2F, 1.1F}, -0.1F, 0.5F}),
                     {0.2F, -0.38F, 0}, {0.15F, -0.32F, 0.2F}));
  keys.add(1, floor,
           with_arms(body({0, floor + 0.88F, 1.3F}, 0.25F, landed, {{-0.1F, floor + 0.15F, 1.3F}, -0.1F, 0.4F}),
                     {0.08F, -0.42F, 0.05F}, {0.08F, -0.4F, 0.12F}));
  return keys;
}

}  // namespace climbs

void ClimbKeys::add(float time, float root_height, const Stance& stance) {
  // The root never goes back, although the hips may. It starts as far out as a capsule keeps it.
  const float ahead = roots_.empty() ? std::min(stance.hips.z(), -climbs::hang_gap)
                                     : std::max(stance.hips.z(), roots_.back().stance.hips.z());
  const bool hangs = root_height <= -climbs::hang_drop && !roots_.empty();
  stances_.push_back({time, stance});
  roots_.push_back({time, {.hips = {0, root_height, hangs ? std::min(ahead, -climbs::hang_gap) : ahead}}});
}

void ClimbKeys::mirror() {
  for (StanceKey& key : stances_) {
    Stance& stance = key.stance;
    std::swap(stance.left_hand, stance.right_hand);
    std::swap(stance.left_foot, stance.right_foot);
    stance.hips.x() *= -1;
    for (Lean* lean : {&stance.pelvis, &stance.torso, &stance.head}) *lean = {-lean->yaw, lean->pitch, -lean->roll};
    for (HandPlace* hand : {&stance.left_hand, &stance.right_hand}) {
      for (ledgework::Vec3f* v : {&hand->wrist, &hand->elbow, &hand->fingers, &hand->palm}) v->x() *= -1;
    }
    for (FootPlace* foot : {&stance.left_foot, &stance.right_foot}) {
      foot->sole.x() *= -1;
      foot->yaw *= -1;
    }
  }
}

ledgework::Vec3f ClimbKeys::root_at(float time) const { return stance_at(roots_, time).hips; }

Stance ClimbKeys::in_place_at(float time) const {
  Stance stance = climbs::shifted(stance_at(stances_, time), -root_at(time));
  // An elbow that locks between two keys would snap as it bends again.
  constexpr float longest_arm = 0.545F;
  const ledgework::Transformf chest = chest_of(stance);
  const float lift = stance.shrug - 0.08F;
  for (const float side : {1.0F, -1.0F}) {
    ledgework::Vec3f& wrist = (side > 0 ? stance.left_hand : stance.right_hand).wrist;
    const ledgework::Vec3f shoulder =
        chest.point({side * (0.04F + 0.15F * std::cos(lift)), 0.1F + 0.15F * std::sin(lift), 0});
    wrist = shoulder + (wrist - shoulder) * std::min(longest_arm / (wrist - shoulder).norm(), 1.0F);
  }
  return stance;
}

ClimbKeys climb_keys(const ledgework::ClimbVariant& variant) {
  using ledgework::ClimbKind;
  if (variant.kind == ClimbKind::vault) return climbs::vault(variant);
  if (variant.kind == ClimbKind::hang_only) return climbs::reach_hang(variant);
  if (variant.kind == ClimbKind::from_hang) return climbs::pull_up(variant);
  // The leading foot takes the lower side of a sloping edge.
  constexpr float slope = -0.3F;
  ClimbKeys keys = climbs::climb(variant, variant.kind == ClimbKind::level ? 0 : slope);
  if (variant.kind == ClimbKind::rises_left) keys.mirror();
  return keys;
}

Stance hang_stance() { return climbs::shifted(climbs::hanging(), {0, climbs::hang_drop, climbs::hang_gap}); }

HandPlace free_hand(const Stance& stance, float side, const ledgework::Vec3f& offset) {
  const ledgework::Vec3f way(side * offset.x(), offset.y(), offset.z());
  return {chest_of(stance).point({side * 0.19F, 0.09F, 0}) + way,
          {side * 0.5F, -0.5F, -0.8F},
          way.normalized() + ledgework::Vec3f(0, 0.2F, 0.6F),
          {-side, -0.6F, 0},
          0.35F};
}

}  // namespace support
