// Walks a character up stairs and down a ramp, with and without its feet planted.

#include "support/figure.hpp"
#include "support/showcase.hpp"
#include "support/solids.hpp"

#include <ledgework/anim/root_extraction.hpp>
#include <ledgework/ik/feet.hpp>
#include <ledgework/trace/triangle_mesh.hpp>

#include <algorithm>

namespace feet_example {

using namespace ledgework;

constexpr float frame_time = 1.0F / 25;
constexpr float course_length = 7.2F;

support::Level make_ground() {
  support::Level level;
  support::add_box(level, {-0.7F, -0.1F, -2}, {0.7F, 0, 10});
  support::add_stairs(level, {-0.7F, 0, 1}, {0.7F, 0.9F, 3.1F}, 6);
  support::add_box(level, {-0.7F, 0, 3.1F}, {0.7F, 0.9F, 4});
  const std::array<Vec3f, 3> ramp = {{{-0.7F, 0, 4}, {-0.7F, 0.9F, 4}, {-0.7F, 0, 6.4F}}};
  support::add_prism(level, ramp, {1.4F, 0, 0});
  return level;
}

class Walk {
 public:
  explicit Walk(const support::Showcase& showcase)
      : rig_(showcase.rig),
        clip_(showcase.main_clip({"walk", "Walk_Loop", "Walking_A", "Walking"})),
        roles_(showcase.humanoid()) {
    pose_ = rig_.skeleton.rest();
    const PosedSkeleton rest{rig_.skeleton, pose_};
    legs_ = {measure_leg(rest, {roles_[Role::left_upper_leg], roles_[Role::left_lower_leg], roles_[Role::left_foot]},
                         roles_[Role::left_toes]),
             measure_leg(rest, {roles_[Role::right_upper_leg], roles_[Role::right_lower_leg], roles_[Role::right_foot]},
                         roles_[Role::right_toes])};
    const std::array feet = {roles_[Role::left_foot], roles_[Role::right_foot]};
    speed_ = std::max(measure_speed(rig_.skeleton, clip_, feet), 0.3F);
  }

  [[nodiscard]] int frame_count() const { return static_cast<int>(course_length / (speed_ * frame_time)); }

  /// The clip as it is, and then planted.
  std::array<support::Shot, 2> next_frame() {
    // A simple controller: the origin is wherever the ground under it is.
    const float ahead = speed_ * time_;
    const Transformf placement = {{0, 5 - mesh_({{0, 5, ahead}, {0, -1, 0}, 6}).value_or(RayHitf{5}).distance, ahead}};
    sample(clip_, std::fmod(time_, std::max(clip_.duration(), frame_time)), pose_);
    time_ += frame_time;
    eye_height_ += 0.2F * (placement.translation.y() - eye_height_);

    support::Shot plain = {draw(placement), "the clip"};
    plant_feet(PosedSkeleton{rig_.skeleton, pose_}, roles_[Role::hips], legs_, feet_, mesh_, FeetQueryf{placement},
               FootSettingsf{}, frame_time);
    return {std::move(plain), {draw(placement), "planted"}};
  }

 private:
  support::Image draw(const Transformf& placement) {
    const Vec3f target(0, eye_height_ + 0.8F, placement.translation.z());
    support::Canvas canvas(220, 280, {target + Vec3f(-4.8F, 0.5F, 0.3F), target});
    canvas.mesh(ground_, {214, 208, 196});
    local_to_model(rig_.skeleton, pose_, model_);
    support::draw_rig(canvas, rig_, model_, to_affine(placement));
    canvas.outline();
    return canvas.image();
  }

  const Rig& rig_;
  const Clip& clip_;
  Humanoid roles_;
  support::Level ground_ = make_ground();
  TriangleMeshf mesh_{ground_.vertices, ground_.triangles};
  std::array<Legf, 2> legs_;
  std::array<Footf, 2> feet_;
  Pose pose_;
  ModelPose model_;
  float speed_ = 0;
  float time_ = 0;
  float eye_height_ = 0;
};

void show(const support::Showcase& showcase) {
  constexpr int columns = 8;
  Walk walk(showcase);
  std::vector<support::Image> frames;
  std::vector<support::Shot> sheet;
  for (int frame = 0; frame < walk.frame_count(); ++frame) {
    const std::array<support::Shot, 2> shots = walk.next_frame();
    frames.push_back(support::strip(shots));
    const std::size_t taken = sheet.size() / 2;
    if (taken == columns || frame < walk.frame_count() * (static_cast<int>(taken) + 1) / (columns + 2)) continue;
    sheet.insert(sheet.begin() + static_cast<std::ptrdiff_t>(taken), shots[0]);
    sheet.push_back(shots[1]);
  }
  showcase.write("feet", support::strip(sheet, columns), frames);
}

}  // namespace feet_example

int main(int argc, char** argv) {
  return support::run_showcase(argc, argv, "Plants a walking character's feet on stairs and a ramp.",
                               feet_example::show);
}
