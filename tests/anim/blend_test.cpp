#include <ledgework/anim/additive.hpp>
#include <ledgework/anim/blend.hpp>

#include "random_poses.hpp"

#include <doctest/doctest.h>

namespace blend_test {

using namespace random_poses;

constexpr int size = 37;

/// Joint 0 has none and joint 1 has all.
JointMask random_mask(testing::Dice& dice) {
  JointMask mask(size);
  for (int joint = 1; joint < size; ++joint) mask.set_weight(joint, joint == 1 ? 1 : roll(dice, 0, 1));
  return mask;
}

Pose posed(float x, float angle) {
  Pose pose(1);
  pose.set_local(0, {Vec3f(x, 0, 0), Quatf(std::cos(angle / 2), 0, 0, std::sin(angle / 2)), Vec3f(1 + x, 1, 1)});
  return pose;
}

TEST_CASE("a blend of two poses is a slerp for each joint, with a mask or without") {
  testing::Dice dice(6);
  Pose plain;
  Pose masked;
  for (int round = 0; round < 100; ++round) {
    const Pose a = random_pose(dice, size);
    const Pose b = random_pose(dice, size);
    const JointMask mask = random_mask(dice);
    const float weight = roll(dice, 0, 1);
    blend(a, b, weight, plain);
    blend(a, b, weight, mask, masked);
    const testing::Locals<double> from = testing::locals_of<double>(a);
    const testing::Locals<double> to = testing::locals_of<double>(b);
    double worst = 0;
    for (int joint = 0; joint < size; ++joint) {
      const auto slerp = [&](double share) {
        return testing::blend_textbook(from[std::size_t(joint)], to[std::size_t(joint)], share);
      };
      worst = std::max({worst, difference(plain.local(joint), slerp(weight)),
                        difference(masked.local(joint), slerp(weight * mask.weight(joint)))});
    }
    CHECK(worst < 1e-5);
    CHECK(masked.local(0) == a.local(0));
  }
}

TEST_CASE("the ends of a blend are exact, and weights past them or NaN are held") {
  testing::Dice dice(7);
  const Pose a = random_pose(dice, size);
  const Pose b = random_pose(dice, size);
  Pose out;
  for (const float weight : {0.0F, -2.0F, not_a_number}) {
    blend(a, b, weight, out);
    CHECK(out == a);
    out = a;
    apply_additive(out, b, weight);
    CHECK(out == a);
  }
  for (const float weight : {1.0F, 1e30F}) {
    blend(a, b, weight, out);
    CHECK(out == b);
  }
}

TEST_CASE("the output of a blend may be either input") {
  testing::Dice dice(8);
  const Pose a = random_pose(dice, size);
  const Pose b = random_pose(dice, size);
  Pose expected;
  blend(a, b, 0.3F, expected);
  Pose out = a;
  blend(out, b, 0.3F, out);
  CHECK(difference(out, expected) < 1e-6);
  out = b;
  blend(a, out, 0.3F, out);
  CHECK(difference(out, expected) < 1e-6);

  blend(a, b, 0.5F, expected);
  out = b;
  blend(std::vector<WeightedPose>{{&a, 4}, {&out, 4}}, out);
  CHECK(difference(out, expected) < 1e-6);
}

TEST_CASE("a pose of the right size keeps its memory") {
  testing::Dice dice(12);
  const Skeleton skeleton = random_skeleton(dice, size);
  Pose pose(size);
  const detail::PoseBlock* const memory = detail::Storage::of(pose).data();
  const auto kept = [&] { return detail::Storage::of(pose).data() == memory; };
  pose = skeleton.rest();
  CHECK(kept());
  sample(*Clip::build(skeleton, random_clip(dice, size)), 0.5F, pose);
  CHECK(kept());
  blend(pose, skeleton.rest(), 0.5F, pose);
  CHECK(kept());
}

TEST_CASE("many poses blend to their weighted mean, whatever the signs of their quaternions") {
  const Pose left = posed(1, 3 - 0.4F);
  const Pose middle = posed(2, 3 - 2 * pi<float>);
  const Pose right = posed(5, 3 + 0.4F);
  const Pose ignored = posed(100, 1);
  Pose out;
  blend(std::vector<WeightedPose>{{&ignored, not_a_number}, {&left, 3}, {&middle, 6}, {&ignored, -1}, {&right, 3}},
        out);
  CHECK(difference(out, posed(2.5F, 3)) < 1e-6);
}

TEST_CASE("in a blend of many, masks weigh each joint, and one with no weight comes from the first pose") {
  testing::Dice dice(9);
  const Pose a = random_pose(dice, size);
  const Pose b = random_pose(dice, size);
  JointMask mask(size);
  mask.set_weight(20, 0.25F);
  Pose out;
  blend(std::vector<WeightedPose>{{&a, 0}, {&b, 1, &mask}}, out);
  Pose expected = a;
  expected.set_local(20, b.local(20));
  CHECK(difference(out, expected) < 1e-6);

  blend(std::vector<WeightedPose>{{&a, 1}, {&b, 4, &mask}}, out);
  mask.set_weight(20, 0.5F);
  blend(a, b, 1, mask, expected);
  CHECK(difference(out, expected) < 1e-6);

  expected = out;
  blend({}, out);
  CHECK(out == expected);
}

TEST_CASE("a branch mask covers a joint and all below it, wherever they are in the list") {
  const Skeleton skeleton =
      *Skeleton::build({{"hips"}, {"spine", 0}, {"leg", 0}, {"arm", 1}, {"foot", 2}, {"hand", 3}, {"prop"}});
  JointMask mask = JointMask::branch(skeleton, 1);
  mask.set_branch(skeleton, 3, 0.5F);
  mask.set_weight(6, not_a_number);
  const float expected[] = {0, 1, 0, 0.5F, 0, 0.5F, 0};
  for (int joint = 0; joint < 7; ++joint) CHECK(mask.weight(joint) == expected[joint]);
  CHECK(JointMask::branch(skeleton, no_joint) == JointMask(7));
}

TEST_CASE("an additive on its own reference goes the way of a blend to the pose") {
  testing::Dice dice(10);
  const Pose reference = random_pose(dice, size);
  const Pose pose = random_pose(dice, size);
  const JointMask mask = random_mask(dice);
  Pose additive;
  make_additive(pose, reference, additive);
  Pose out = reference;
  apply_additive(out, additive, 1);
  CHECK(difference(out, pose) < 2e-6);

  Pose expected;
  blend(reference, pose, 0.6F, mask, expected);
  out = reference;
  apply_additive(out, additive, 0.6F, mask);
  CHECK(difference(out, expected) < 2e-6);
}

TEST_CASE("an additive turns about the joint's own axes, offsets in the parent's and multiplies the scale") {
  const Quatd base(std::cos(0.4), std::sin(0.4), 0, 0);
  Pose pose(1);
  pose.set_local(0, {Vec3f(0, 1, 0), base.cast<float>(), Vec3f(-2, 1, 1)});
  Pose additive;
  make_additive(posed(3, 1.5F), posed(1, 0.5F), additive);
  apply_additive(pose, additive, 0.5F);
  const Quatd turned = base * Quatd(std::cos(0.25), 0, 0, std::sin(0.25));
  CHECK(difference(pose.local(0), {Vec3d(1, 1, 0), turned, Vec3d(-3, 1, 1)}) < 1e-5);
}

TEST_CASE("an additive clip samples as the additive of the clip's samples, even against a scale of zero") {
  testing::Dice dice(11);
  const Skeleton skeleton = random_skeleton(dice, size);
  const Clip clip = *Clip::build(skeleton, random_clip(dice, size));
  Pose reference = random_pose(dice, size);
  for (int joint = 0; joint < size; joint += 3) reference.set_local(joint, {.scale = Vec3f(1, 0, 1)});
  const Clip additive = make_additive_clip(clip, reference);
  Pose expected;
  Pose found;
  for (int i = 0; i <= 50; ++i) {
    sample(clip, float(i) / 25, expected);
    make_additive(expected, reference, expected);
    sample(additive, float(i) / 25, found);
    CHECK(difference(found, expected) < 5e-6);
    CHECK(found.local(3).scale.y() == 1);
  }
}

TEST_CASE("an additive clip animates only the joints that it changes") {
  const Skeleton skeleton = *Skeleton::build(std::vector<Joint>(3));
  const Clip clip = *Clip::build(skeleton, {"nod",
                                            {{0, Channel::scale, Interpolation::linear, {0, 1}, {1, 1, 1, 2, 2, 2}},
                                             {1, Channel::scale, Interpolation::linear, {0}, {3, 3, 3}}}});
  Pose start;
  sample(clip, 0, start);
  start.set_local(2, {Vec3f(1, 0, 0)});
  const Clip additive = make_additive_clip(clip, start);
  CHECK(additive.animates(0));
  CHECK(!additive.animates(1));
  CHECK(additive.animates(2));
}

}  // namespace blend_test
