#include <ledgework/anim/model_pose.hpp>
#include <ledgework/anim/skeleton.hpp>

#include "random_poses.hpp"

#include <doctest/doctest.h>

namespace skeleton_test {

using namespace random_poses;

static_assert(PoseAccessor<PosedSkeleton>);

std::vector<Joint> chain_of(int count) {
  std::vector<Joint> joints;
  for (int joint = 0; joint < count; ++joint) joints.push_back({"link", joint - 1});
  return joints;
}

std::string refusal_of(std::vector<Joint> joints) { return Skeleton::build(std::move(joints)).error().message(); }

TEST_CASE("a pose starts as identities and keeps each joint apart") {
  testing::Dice dice(1);
  Pose pose(35);
  const Transformf local = random_local(dice);
  pose.set_local(17, local);
  for (int joint = 0; joint < 35; ++joint) CHECK(pose.local(joint) == (joint == 17 ? local : Transformf{}));
  CHECK(pose != Pose(35));
  CHECK(Pose(34) != Pose(35));
  pose.set_local(17, {});
  CHECK(pose == Pose(35));
}

TEST_CASE("a skeleton may have several roots and repeated names") {
  const Result<Skeleton> skeleton = Skeleton::build({{"root"}, {"arm", 0}, {"prop"}, {"arm", 2}});
  REQUIRE(skeleton);
  CHECK(skeleton->find("arm") == 1);
  CHECK(skeleton->find("leg") == no_joint);
  CHECK(skeleton->name(3) == "arm");
  CHECK(skeleton->parent(2) == no_joint);
  CHECK(skeleton->parent(3) == 2);
}

TEST_CASE("rest rotations are brought to unit length") {
  const Result<Skeleton> skeleton = Skeleton::build({{"root", no_joint, {.rotation = Quatf(0, 0, 2, 0)}}});
  REQUIRE(skeleton);
  CHECK(skeleton->rest().local(0).rotation.y() == doctest::Approx(1));
}

TEST_CASE("a bad skeleton is refused with the joint and the cause") {
  CHECK(refusal_of({{"a"}, {"b", 1}}) == "joint 1 \"b\": its parent, 1, is not an earlier joint");
  CHECK(refusal_of({{"a", -2}}) == "joint 0 \"a\": its parent, -2, is not an earlier joint");
  CHECK(refusal_of({{"a", no_joint, {Vec3f(0, not_a_number, 0)}}}) ==
        "joint 0 \"a\": its rest transform is not finite");
  CHECK(refusal_of({{"a", no_joint, {.rotation = Quatf(0, 0, 0, 0)}}}) ==
        "joint 0 \"a\": its rest rotation has no length");
}

TEST_CASE("a skeleton is taken up to its limits and refused past them") {
  CHECK(Skeleton::build(chain_of(Skeleton::max_depth)));
  CHECK(refusal_of(chain_of(Skeleton::max_depth + 1)) ==
        "joint 256 \"link\": it is deeper than the limit of 256 joints");
  CHECK(Skeleton::build(std::vector<Joint>(Skeleton::max_joints)));
  CHECK(refusal_of(std::vector<Joint>(Skeleton::max_joints + 1)) == "4097 joints, and the limit is 4096");
}

TEST_CASE("model space is the product of matrices, under uneven and mirroring scales") {
  testing::Dice dice(2);
  ModelPose model;
  for (const int size : {53, 0, 1, 15, 16, 17, 130}) {
    const Skeleton skeleton = random_skeleton(dice, size);
    Pose pose = random_pose(dice, size);
    testing::Matrices<double> exact;
    testing::model_textbook(skeleton, testing::locals_of<double>(pose), exact);
    local_to_model(skeleton, pose, model);
    REQUIRE(model.size() == size);
    for (int joint = 0; joint < size; ++joint) {
      const Eigen::Matrix4f expected = exact[static_cast<std::size_t>(joint)].cast<float>();
      CHECK((model.joint(joint).linear - expected.topLeftCorner<3, 3>()).norm() < 1e-5F);
      CHECK((model.joint(joint).translation - expected.topRightCorner<3, 1>()).norm() < 1e-5F);
      CHECK((model.position(joint) - model_transform(PosedSkeleton{skeleton, pose}, joint).translation).norm() < 1e-5F);
    }
  }
}

}  // namespace skeleton_test
