#include "support/fight_clips.hpp"
#include "support/figures.hpp"
#include "support/mannequin.hpp"

#include <ledgework/melee/fighter_animation.hpp>

namespace fighter_animation_bench {

using namespace ledgework;

/// The mannequin in an endless combo, flinching and with its spine bent.
void pose_fighter(benchmark::State& state) {
  constexpr float dt = 1.0F / 60;
  constexpr std::uint64_t frames_a_move = 20;
  const Skeleton skeleton = support::make_mannequin_skeleton();
  std::vector<FighterAnimationClip> clips;
  for (const support::FightClip& clip : support::mannequin_fight_clips()) clips.push_back({clip.animation.clip});
  const std::array spine = {skeleton.find("spine"), skeleton.find("chest"), skeleton.find("upper_chest")};
  const FighterAnimationSetup setup = *FighterAnimationSetup::build(skeleton, std::move(clips), spine);
  FighterAnimation animation;
  FighterStatus status = {.bend = detail::turn_about<float>(Vec3f::UnitX(), 0.3F)};
  Pose pose;
  Pose scratch;
  std::uint64_t frame = 0;
  for ([[maybe_unused]] auto pass : state) {
    const std::uint64_t id = 1 + frame / frames_a_move;
    const float time = dt * static_cast<float>(frame++ % frames_a_move);
    status.play = {id, {}, id % 2 == 0 ? Name("jab") : Name("cross"), time};
    status.flinch = {id, {}, "flinch_left", time};
    pose = skeleton.rest();
    animation.follow(status, setup, dt);
    animation.play(pose, setup, scratch);
    animation.finish({skeleton, pose}, status, setup, scratch);
    benchmark::DoNotOptimize(pose);
  }
}
BENCHMARK(pose_fighter)->Name("melee/pose_fighter");

}  // namespace fighter_animation_bench
