#include "support/mannequin.hpp"

#include "support/film.hpp"
#include "support/stance.hpp"

#include <doctest/doctest.h>
#include <ledgework/anim/model_pose.hpp>

#include <cstring>

#ifdef LEDGEWORK_HAS_GIF
#include <gif_lib.h>
#endif

namespace mannequin_test {

using namespace ledgework;

ModelPose model_at(const Rig& rig, const Clip& clip, float time) {
  Pose pose = rig.skeleton.rest();
  ModelPose model;
  sample(clip, time, pose);
  local_to_model(rig.skeleton, pose, model);
  return model;
}

TEST_CASE("the mannequin's clips loop, and its planted feet stand still at the stated speeds") {
  const Rig rig = support::make_mannequin();
  for (const Clip& clip : rig.clips) {
    const ModelPose first = model_at(rig, clip, 0);
    const ModelPose last = model_at(rig, clip, clip.duration());
    for (int j = 0; j < first.size(); ++j) CHECK((first.position(j) - last.position(j)).norm() < 1e-3F);
  }
  const auto slip = [&](const char* name, float speed, float from, float to) {
    const auto ball = [&](float time) {
      return Vec3f(model_at(rig, *rig.find_clip(name), time).position(rig.skeleton.find("left_toes")) +
                   Vec3f(0, 0, speed * time));
    };
    float worst = std::abs(ball(from).y() - 0.02F);
    for (int i = 0; i <= 50; ++i)
      worst = std::max(worst, (ball(std::lerp(from, to, static_cast<float>(i) / 50)) - ball(from)).norm());
    return worst;
  };
  CHECK(slip("walk", support::mannequin_walk_speed, 0.14F, 0.6F) < 0.002F);
  CHECK(slip("run", support::mannequin_run_speed, 0.05F, 0.21F) < 0.002F);
}

TEST_CASE("a stance puts the mannequin's hands and feet in their places") {
  const Skeleton skeleton = support::make_mannequin_skeleton();
  const support::Stance stance = {.hips = {0, 0.7F, 0},
                                  .torso = {0.3F, 0.4F},
                                  .left_hand = {.wrist = {0.3F, 1.3F, 0.3F}, .fingers = {0, 1, 0}, .palm = {0, 0, 1}},
                                  .right_foot = {{-0.2F, 0.1F, 0.3F}}};
  Pose pose;
  ModelPose model;
  support::pose_mannequin(skeleton, stance, pose);
  local_to_model(skeleton, pose, model);
  const Affinef hand = model.joint(skeleton.find("left_hand"));
  CHECK((hand.point({0.1F, -0.05F, 0}) - Vec3f(0.3F, 1.4F, 0.35F)).norm() < 1e-4F);
  CHECK((model.position(skeleton.find("right_foot")) - Vec3f(-0.2F, 0.18F, 0.3F)).norm() < 1e-4F);
}

TEST_CASE("a GIF decodes to its frames") {
#ifdef LEDGEWORK_HAS_GIF
  std::vector<support::Image> frames(3, support::Image(16, 8, {200, 100, 50}));
  frames[1].at(3, 2) = {0, 0, 255};
  const std::string bytes = support::gif(frames, 20);
  std::string_view unread = bytes;
  const auto read = [](GifFileType* from, GifByteType* to, int count) {
    auto& rest = *static_cast<std::string_view*>(from->UserData);
    const std::size_t taken = std::min(rest.size(), static_cast<std::size_t>(count));
    std::memcpy(to, rest.data(), taken);
    rest.remove_prefix(taken);
    return static_cast<int>(taken);
  };
  GifFileType* file = DGifOpen(&unread, read, nullptr);
  REQUIRE(DGifSlurp(file) == GIF_OK);
  REQUIRE(file->ImageCount == 3);
  support::Image shown(16, 8);
  for (int i = 0; i < 3; ++i) {
    GraphicsControlBlock control = {};
    DGifSavedExtensionToGCB(file, i, &control);
    CHECK(control.DelayTime == 5);
    for (int k = 0; k < 16 * 8; ++k) {
      const int entry = file->SavedImages[i].RasterBits[k];
      const GifColorType& colour = file->SColorMap->Colors[entry];
      if (entry != control.TransparentColor) shown.at(k % 16, k / 16) = {colour.Red, colour.Green, colour.Blue};
      CHECK(shown.at(k % 16, k / 16) == frames[static_cast<std::size_t>(i)].at(k % 16, k / 16));
    }
  }
  DGifCloseFile(file, nullptr);
#else
  MESSAGE("skipped: this build has no giflib");
#endif
}

}  // namespace mannequin_test
