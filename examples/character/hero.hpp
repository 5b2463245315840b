#pragma once

// The assets of the example's character: one graph, and a setup for each controller.

#include "support/pack_moves.hpp"
#include "support/pickup_moves.hpp"
#include "support/showcase.hpp"

#include <ledgework/anim/root_extraction.hpp>
#include <ledgework/character/aiming.hpp>
#include <ledgework/character/locomotion.hpp>

#include <stdexcept>

namespace character_example {

using namespace ledgework;

struct Hero {
  explicit Hero(const support::Showcase& showcase)
      : rig(showcase.rig),
        roles(showcase.humanoid()),
        idle{showcase.clip({"idle", "Idle_Loop", "Idle"})},
        walk(gait(showcase.clip({"walk", "Walk_Loop", "Walking_A"}))),
        run(gait(showcase.clip({"run", "Jog_Fwd_Loop", "Running_A"}))),
        aim{showcase.clip({"rifle_aim", "Pistol_Idle_Loop", "1H_Ranged_Aiming"})} {}

  const Rig& rig;
  Humanoid roles;
  Animation idle, walk, run, aim;
  support::PickupMoves pickups = support::make_pickup_moves(rig.skeleton, roles);
  support::PackMoves packs = support::make_pack_moves(rig.skeleton, roles);
  Graph graph = build_graph();
  LocomotionSetup walking = {.speed = speed_of(walk)};
  AimingSetup aiming = aim_from_right_hand();

  [[nodiscard]] static float speed_of(const Animation& gait) {
    return gait.root.at(gait.root.duration()).translation.norm() / gait.clip.duration();
  }

 private:
  /// A loop that plays in place gets the root motion that its planted feet imply.
  [[nodiscard]] Animation gait(const Clip& clip) const {
    const std::array feet = {roles[Role::left_foot], roles[Role::right_foot]};
    return {clip, steady_root_motion(measure_velocity(rig.skeleton, clip, feet), clip.duration())};
  }

  [[nodiscard]] Graph build_graph() const {
    const BlendTree gaits = blend_1d(
        "speed", {{idle.clip.name(), 0}, {walk.clip.name(), speed_of(walk)}, {run.clip.name(), speed_of(run)}});
    LayerSource base = {"base", {{.name = "move", .tree = gaits, .speed_parameter = "pace"}}};
    add_pack_state(base);
    const LayerSource upper = {
        .name = "upper",
        .states = {{"none", {}, {{"aim", "aim"}}}, {"aim", {aim.clip.name()}, {{"lower", "none"}}}},
        .mask = JointMask::branch(rig.skeleton, roles[Role::spine])};

    std::vector<Animation> animations = {idle, walk, run, aim};
    for (const auto* more : {&pickups.animations, &packs.animations})
      animations.insert(animations.end(), more->begin(), more->end());
    Result<Graph> built = Graph::build(rig.skeleton, std::move(animations), {base, upper, pickups.layer});
    if (!built) throw std::runtime_error(built.error().message());
    return *std::move(built);
  }

  /// The spine turns, and the hand keeps its grip.
  [[nodiscard]] AimingSetup aim_from_right_hand() const {
    Pose pose;
    sample(aim.clip, 0, pose);
    const int hand = roles[Role::right_hand];
    return {.joints = {roles[Role::spine], roles[Role::chest], roles[Role::upper_chest], hand},
            .shares = {1, 1, 1, 0},
            .settings = {.axis = local_vector(PosedSkeleton{rig.skeleton, pose}, hand, Vec3f::UnitZ())}};
  }
};

}  // namespace character_example
