#pragma once

// The body that is drawn for somebody in a street. The world has +Y up and is in metres.

#include "support/acting.hpp"
#include "support/life_clips.hpp"
#include "support/physique.hpp"

#include <ledgework/anim/model_pose.hpp>
#include <ledgework/ik/aim.hpp>

namespace support {

/// A rig with the mannequin's gaits and life clips, which any number of figures share.
struct LifePhysique {
  /// Any humanoid, to be drawn `height` tall. Throws with the cause if it is no humanoid.
  LifePhysique(ledgework::Rig humanoid, float height);

  [[nodiscard]] ledgework::AimSettingsf gaze() const;

  Physique body;
  /// In the order of `mannequin_life_clips`, and of `Upper`.
  std::vector<ledgework::Clip> clips;
  std::vector<ledgework::JointMask> masks;
  /// The joints that turn to look, with their shares and their places at rest.
  std::vector<int> neck;
  std::vector<float> shares;
  std::vector<ledgework::Transformf> neck_at_rest;
  ledgework::Vec3f face = ledgework::Vec3f(0, 0, 1);
  /// In model space: how far each clip takes the head from its rest, and the height of an ankle at rest.
  std::vector<ledgework::Vec3f> head_shifts;
  float ankle_height = 0;
};

/// One serves a whole crowd, each in turn.
struct PedestrianPose {
  ledgework::Pose pose;
  ledgework::Pose scratch;
  ledgework::ModelPose model;
  /// From model space to the world.
  ledgework::Affinef placement;
};

/// Only clocks and weights, so it is cheap to keep up for everybody. Pose those who are seen.
class PedestrianFigure {
 public:
  void advance(const LifePhysique& physique, const ledgework::Actor& actor, const Acting& acting, float dt);
  /// `size` scales it about its feet.
  void pose(const LifePhysique& physique, PedestrianPose& out, float size = 1) const;

 private:
  struct Track {
    const LifeClip* clip = nullptr;
    float time = 0;
    float weight = 0;
  };

  /// The last track fades in as the others fade out.
  struct Layer {
    std::array<Track, 3> tracks = {};

    /// `time` is the host's clock of a clip that does not loop.
    void advance(ledgework::Name name, float time, float fade_time, float dt);
  };

  void lay(const LifePhysique& physique, const Layer& layer, float whole, float upper, PedestrianPose& out) const;

  bool is_placed_ = false;
  ledgework::Vec3f feet_ = ledgework::Vec3f(0, 0, 0);
  float yaw_ = 0;
  Stride stride_;
  Layer base_;
  Layer clip_;
  Layer carry_;
  Layer gesture_;
  ledgework::AimEasingf easing_;
  ledgework::Aimf aim_;
};

}  // namespace support
