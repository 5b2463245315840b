#include <ledgework/anim/humanoid.hpp>

#include "rig_variants.hpp"

#include <doctest/doctest.h>

#include <span>
#include <sstream>

namespace humanoid_test {

using namespace rig_variants;

/// The roles that a scheme below names, in its order.
constexpr std::array named_roles = {Role::hips,           Role::neck,           Role::head,      Role::left_shoulder,
                                    Role::left_upper_arm, Role::left_lower_arm, Role::left_hand, Role::left_upper_leg,
                                    Role::left_lower_leg, Role::left_foot,      Role::left_toes, Role::left_thumb_1,
                                    Role::left_index_1,   Role::left_index_2};

/// Names between commas, with `%` for the side.
struct Scheme {
  std::string left;
  std::string right;
  std::string names;
  std::string prefix = {};
};

std::vector<Scheme> schemes() {
  const std::string mixamo =
      "Hips,Neck,Head,%Shoulder,%Arm,%ForeArm,%Hand,%UpLeg,%Leg,%Foot,%ToeBase,%HandThumb1,%HandIndex1,%HandIndex2";
  return {{"Left", "Right", mixamo, "mixamorig:"},
          {"Left", "Right", mixamo, "Character1_"},
          {"l", "r",
           "pelvis,neck_01,head,clavicle_%,upperarm_%,lowerarm_%,hand_%,thigh_%,calf_%,foot_%,ball_%,"
           "thumb_01_%,index_01_%,index_02_%"},
          {"left", "right",
           "hips,neck,head,%Shoulder,%UpperArm,%LowerArm,%Hand,%UpperLeg,%LowerLeg,%Foot,%Toes,"
           "%ThumbMetacarpal,%IndexProximal,%IndexIntermediate"},
          {"L", "R",
           "C_Hips,C_Neck,C_Head,%_Shoulder,%_UpperArm,%_LowerArm,%_Hand,%_UpperLeg,%_LowerLeg,%_Foot,"
           "%_ToeBase,%_Thumb1,%_Index1,%_Index2",
           "J_Bip_"},
          {"L", "R",
           "spine,spine.004,spine.006,shoulder.%,upper_arm.%,forearm.%,hand.%,thigh.%,shin.%,foot.%,toe.%,"
           "thumb.01.%,f_index.01.%,f_index.02.%",
           "DEF-"},
          {"L", "R",
           "Pelvis,Neck,Head,% Clavicle,% UpperArm,% Forearm,% Hand,% Thigh,% Calf,% Foot,% Toe0,% Finger0,"
           "% Finger1,% Finger11",
           "Bip01 "},
          {"l", "r",
           "root,lowerneck,head,%clavicle,%humerus,%radius,%hand,%femur,%tibia,%foot,%toes,%thumb,%Index1,%Index2"},
          {"l", "r",
           "hip,neck,head,%Collar,%ShldrBend,%ForearmBend,%Hand,%ThighBend,%Shin,%Foot,%Toe,%Thumb1,%Index1,%Index2"},
          {"LEFT", "RIGHT",
           "HIPS,NECK,HEAD,%COLLAR,%SHOULDER,%ELBOW,%WRIST,%HIP,%KNEE,%ANKLE,%TOE,%THUMB1,%INDEX1,%INDEX2"}};
}

std::vector<Joint> unnamed_joints(const Skeleton& skeleton) {
  std::vector<Joint> joints = joints_of(skeleton, skeleton.rest());
  for (Joint& joint : joints) joint.name = "bone";
  return joints;
}

int own(Role role) { return mannequin().skeleton.find(to_string(role)); }

void check_roles(const Result<Humanoid>& found, std::span<const Role> roles) {
  REQUIRE_MESSAGE(found, found.error().message());
  for (const Role left : roles) {
    for (const Role role : {left, opposite(left)}) CHECK_MESSAGE((*found)[role] == own(role), to_string(role));
  }
}

TEST_CASE("the mannequin has every role") {
  const Result<Humanoid> roles = map_humanoid(mannequin().skeleton);
  REQUIRE(roles);
  for (int i = 0; i < role_count; ++i) {
    CHECK(own(static_cast<Role>(i)) != no_joint);
    CHECK((*roles)[static_cast<Role>(i)] == own(static_cast<Role>(i)));
  }
}

TEST_CASE("roles are found under the usual naming schemes") {
  for (const Scheme& scheme : schemes()) {
    CAPTURE(scheme.names);
    std::vector<Joint> joints = unnamed_joints(mannequin().skeleton);
    // Unequal limbs leave the shape nothing to go by.
    for (const Role role : {Role::left_hand, Role::left_foot})
      joints[static_cast<std::size_t>(own(role))].rest.translation *= 1.5F;
    std::istringstream names(scheme.names);
    for (const Role left : named_roles) {
      std::string name;
      std::getline(names, name, ',');
      for (const Role role : {left, opposite(left)}) {
        std::string& given = joints[static_cast<std::size_t>(own(role))].name = scheme.prefix + name;
        if (role != opposite(role)) given.replace(given.find('%'), 1, role == left ? scheme.left : scheme.right);
      }
    }
    check_roles(map_humanoid(*Skeleton::build(joints)), named_roles);
  }
}

TEST_CASE("controls, twist joints and meshes take no role") {
  // Each joint gets two decoys above it, so that they come first and lie in its chain.
  const Skeleton& plain = mannequin().skeleton;
  std::vector<Joint> joints;
  for (int j = 0; j < plain.size(); ++j) {
    const bool limb = j >= own(Role::left_eye) || j == own(Role::head);
    joints.push_back({limb ? "ik_" + plain.name(j) : "", j == 0 ? no_joint : 3 * plain.parent(j) + 2});
    joints.push_back({limb ? plain.name(j) + "Twist01" : "", 3 * j});
    joints.push_back({plain.name(j), 3 * j + 1, plain.rest().local(j)});
  }
  for (const char* mesh : {"Hand.L", "Body_ArmLeft", "Head"}) joints.push_back({mesh});
  const Result<Humanoid> roles = map_humanoid(*Skeleton::build(joints));
  REQUIRE(roles);
  for (const Role role : named_roles) CHECK_MESSAGE((*roles)[role] == 3 * own(role) + 2, to_string(role));
}

TEST_CASE("a skeleton with no names is mapped by its shape") {
  for (const Transformf& space : spaces()) {
    if (space.scale.prod() < 0) continue;  // with no names, a mirror image has its sides exchanged
    check_roles(map_humanoid(*Skeleton::build(unnamed_joints(Disguise(1, space).skeleton()))),
                std::span(named_roles).first(11));
  }
}

TEST_CASE("thighs under the spine and collar bones under the neck, as in Biped, leave the trunk's roles alone") {
  std::vector<Joint> joints = joints_of(mannequin().skeleton, mannequin().skeleton.rest());
  for (Joint& joint : joints) {
    if (joint.name.ends_with("upper_leg")) joint.parent = own(Role::spine);
    if (joint.name.ends_with("shoulder")) joint.parent = own(Role::neck);
  }
  CHECK(*map_humanoid(*Skeleton::build(joints)) == *map_humanoid(mannequin().skeleton));
}

TEST_CASE("an override sets or clears a role, and a wrong one is named") {
  const Skeleton& skeleton = mannequin().skeleton;
  const Result<Humanoid> roles = map_humanoid(skeleton, {{Role::head, "neck"}, {Role::left_toes, no_joint}});
  REQUIRE(roles);
  CHECK((*roles)[Role::head] == own(Role::neck));
  CHECK((*roles)[Role::neck] == no_joint);
  CHECK((*roles)[Role::left_toes] == no_joint);
  const auto error = [&](const std::vector<RoleOverride>& given) {
    return map_humanoid(skeleton, given).error().message();
  };
  CHECK(error({{Role::head, "skull"}}) == "head: no joint is named \"skull\"");
  CHECK(error({{Role::head, 900}}) == "head: there is no joint 900");
  CHECK(error({{Role::neck, "head"}, {Role::head, "head"}}) == "head: its joint is also the neck");
  CHECK(error({{Role::hips, "chest"}}) == "left_upper_leg: it is not under the hips");
}

TEST_CASE("what is not a humanoid is refused") {
  std::vector<Joint> snake;
  for (int j = 0; j < 40; ++j) snake.push_back({"spine", j - 1, {.translation = {0, 0, 0.1F}}});
  CHECK(map_humanoid(*Skeleton::build(snake)).error().cause.starts_with("not a humanoid"));
  CHECK(map_humanoid(Skeleton()).error().cause.starts_with("not a humanoid"));
}

TEST_CASE("real rigs get their roles, and the fox none") {
  struct Expected {
    const char* file;
    std::array<const char*, 5> names;
  };
  constexpr std::array roles = {Role::hips, Role::head, Role::left_upper_arm, Role::right_hand, Role::left_foot};
  for (const Expected& expected : std::vector<Expected>{
           {"mocap/cmu_02_01_walk.bvh", {"Hips", "Head", "LeftArm", "RightHand", "LeftFoot"}},
           {"characters/quaternius_universal.glb",
            {"DEF-hips", "DEF-head", "DEF-upper_arm.L", "DEF-hand.R", "DEF-foot.L"}},
           {"characters/kaykit_knight.glb", {"hips", "head", "upperarm.l", "hand.r", "foot.l"}},
           {"characters/robot_expressive.glb", {"Body", "Head", "UpperArm.L", "it has no wrist", "Foot.L"}}}) {
    const Rig* rig = real_rig(expected.file);
    if (rig == nullptr) return;
    const Result<Humanoid> found = map_humanoid(rig->skeleton);
    REQUIRE(found);
    for (std::size_t i = 0; i < roles.size(); ++i) CHECK((*found)[roles[i]] == rig->skeleton.find(expected.names[i]));
  }
  if (const Rig* fox = real_rig("characters/fox.glb")) {
    CHECK(map_humanoid(fox->skeleton).error().cause.find("four legs") != std::string::npos);
  }
}

}  // namespace humanoid_test
