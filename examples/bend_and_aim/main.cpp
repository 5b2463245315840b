// Films a character without and with spline IK, a spine bend, look-at and aim.

#include <ledgework/anim/humanoid.hpp>
#include <ledgework/ik/aim.hpp>
#include <ledgework/ik/spline.hpp>
#include <ledgework/ik/spline_bend.hpp>

#include "support/figure.hpp"
#include "support/film.hpp"
#include "support/mannequin.hpp"
#include "support/output_folder.hpp"
#include "support/rig_file.hpp"
#include "support/showcase.hpp"

#include <CLI/CLI.hpp>

#include <cstdio>
#include <stdexcept>

namespace bend_and_aim {

using namespace ledgework;

constexpr int frames_per_second = 20;
constexpr int frames = 80;
constexpr int panel_width = 220;
constexpr int panel_height = 240;
constexpr support::Colour goal_colour = {214, 64, 48};
constexpr support::Colour line_colour = {30, 110, 210};

struct Options {
  std::string character;
  std::string clip;
  std::string aim_clip;
  std::vector<std::string> chain;
  std::string out = "out";
};

/// What a solver was asked for and what it did, to be drawn over the character.
struct Marks {
  std::optional<Vec3f> target;
  std::vector<Vec3f> line;
};

struct Scene {
  std::string name;
  /// The rest pose, if there is none.
  const Clip* clip;
  /// From the character toward the camera.
  Vec3f view;
  /// Corrects the pose, at a phase of the loop in radians.
  std::function<Marks(PosedSkeleton, float)> solve;
};

Vec3f place_of(const PosedSkeleton& pose, int joint) { return model_transform(pose, joint).translation; }

/// The authored curve is a line from the chain's root to its tip. Its middle and its end sway out of step.
Marks sway(PosedSkeleton pose, float phase, const std::vector<int>& chain, const Vec3f& side) {
  const Vec3f root = place_of(pose, chain.front());
  const Vec3f span = place_of(pose, chain.back()) - root;
  const Vec3f across = side * span.norm();
  const std::array<Vec3f, 3> rest = {root, root + span / 2, root + span};
  const std::array<Vec3f, 3> moved = {root, rest[1] + across * (0.15F * std::sin(phase + 0.6F)),
                                      root + span * 0.9F + across * (0.45F * std::sin(phase))};
  solve_spline(pose, chain, {.curve = {moved}, .rest = {rest}, .tip_twist = 0.5F * std::sin(phase)});

  Marks marks;
  for (int i = 0; i <= 20; ++i) marks.line.push_back(point_on(Splinef{moved}, static_cast<float>(i) / 10));
  return marks;
}

/// The tip goes where a blow at someone higher or lower on a slope would need it, and turns to face them.
Marks lean(PosedSkeleton pose, float phase, const std::vector<int>& chain, const Vec3f& side) {
  const Vec3f tip = place_of(pose, chain.back());
  const Vec3f span = tip - place_of(pose, chain.front());
  const float slope = 0.25F + 0.65F * std::sin(phase);
  const Vec3f move = Eigen::AngleAxisf(slope * 0.6F, side) * span * (1 - 0.04F * slope * slope) - span;
  bend_chain(pose, chain, {.move = move, .turn = Quatf(Eigen::AngleAxisf(slope, side))});

  Marks marks = {tip + move, {}};
  for (const int joint : chain) {
    if (joint != no_joint) marks.line.push_back(place_of(pose, joint));
  }
  return marks;
}

Marks sight_line(const PosedSkeleton& pose, int joint, const AimSettingsf& settings, const Vec3f& target) {
  const Affinef tip = model_transform(pose, joint);
  const Vec3f from = tip.point(settings.offset);
  return {target, {from, from + tip.vector(settings.axis).normalized() * (target - from).norm()}};
}

/// Sizes and directions that suit any unit and any facing. Up is +Y.
struct Body {
  Humanoid roles;
  Vec3f left;
  Vec3f forward;
  /// From the feet to the head.
  float height;
  Vec3f head;
};

/// The target circles the head, so it passes behind once in each loop.
Scene look_scene(const Rig& rig, const Body& body, const Clip* clip) {
  Pose rest = rig.skeleton.rest();
  const PosedSkeleton at_rest = {rig.skeleton, rest};
  const int head = body.roles[Role::head];
  static constexpr std::array shares = {1.0F, 1.0F, 2.0F, 4.0F};
  const std::array chain = {body.roles[Role::chest], body.roles[Role::upper_chest], body.roles[Role::neck], head};
  const AimSettingsf settings = {.axis = local_vector(at_rest, head, body.forward),
                                 .offset = local_vector(at_rest, head, Vec3f(0, 0.06F * body.height, 0)),
                                 .shares = shares,
                                 .forward = body.forward};
  return {"look", clip, body.forward + Vec3f(0, 0.3F, 0),
          [=, easing = AimEasingf()](PosedSkeleton pose, float phase) mutable {
            const Vec3f around = body.left * std::sin(phase) + body.forward * std::cos(phase);
            const Vec3f target = body.head + (around * 0.5F + Vec3f(0, 0.2F * std::sin(phase), 0)) * body.height;
            const Aimf aim = easing.update(find_aim(pose, chain, target, settings), 0.06F, 1.0F / frames_per_second);
            apply_aim(pose, chain, aim, settings);
            return sight_line(pose, head, settings, target);
          }};
}

/// The barrel lies in the right hand, which ends the chain and has no share, so the spine turns and the grip is kept.
Scene aim_scene(const Rig& rig, const Body& body, const Clip* clip) {
  Pose first = rig.skeleton.rest();
  if (clip != nullptr) sample(*clip, 0, first);
  const int hand = body.roles[Role::right_hand];
  static constexpr std::array shares = {1.0F, 1.0F, 1.0F, 0.0F};
  const std::array chain = {body.roles[Role::spine], body.roles[Role::chest], body.roles[Role::upper_chest], hand};
  const AimSettingsf settings = {.axis = local_vector(PosedSkeleton{rig.skeleton, first}, hand, body.forward),
                                 .shares = shares,
                                 .forward = body.forward};
  return {"aim", clip, body.forward * 0.5F - body.left + Vec3f(0, 0.2F, 0), [=](PosedSkeleton pose, float phase) {
            const Vec3f swing = body.left * (0.35F * std::cos(phase)) + Vec3f(0, 0.4F * std::sin(phase) - 0.15F, 0);
            const Vec3f target = body.head + (body.forward * 0.65F + swing) * body.height;
            solve_aim(pose, chain, target, settings);
            return sight_line(pose, hand, settings, target);
          }};
}

/// The clip of that name. With no name, the first whose name starts with one of the `hints`, if any.
const Clip* choose_clip(const Rig& rig, const std::string& name, std::initializer_list<const char*> hints) {
  if (!name.empty()) {
    if (const Clip* clip = rig.find_clip(name)) return clip;
    std::string known;
    for (const Clip& clip : rig.clips) known += " \"" + std::string(clip.name()) + '"';
    throw std::runtime_error("no clip is named \"" + name + "\"; there are:" + (known.empty() ? " none" : known));
  }
  for (const char* hint : hints) {
    for (const Clip& clip : rig.clips) {
      if (clip.name().starts_with(hint)) return &clip;
    }
  }
  return nullptr;
}

std::vector<int> named_chain(const Skeleton& skeleton, const std::vector<std::string>& names) {
  std::vector<int> chain;
  for (const std::string& name : names) {
    chain.push_back(skeleton.find(name));
    if (chain.back() == no_joint) throw std::runtime_error("no joint is named \"" + name + '"');
  }
  Pose pose = skeleton.rest();
  const std::array<Vec3f, 2> line = {Vec3f::Zero(), Vec3f::UnitY()};
  if (!solve_spline(PosedSkeleton{skeleton, pose}, chain, {.curve = {line}})) {
    throw std::runtime_error("--chain needs two or more joints in different places, each under the one before");
  }
  return chain;
}

Body measure_body(const Skeleton& skeleton) {
  const Result<Humanoid> roles = map_humanoid(skeleton);
  if (!roles || (*roles)[Role::head] == no_joint || (*roles)[Role::right_hand] == no_joint) {
    const std::string cause = roles ? "it has no head or no right hand" : roles.error().message();
    throw std::runtime_error("not a humanoid (" + cause + "); name the joints to bend with --chain");
  }
  Pose rest = skeleton.rest();
  const auto place = [&](Role role) { return place_of({skeleton, rest}, (*roles)[role]); };
  const Vec3f forward = (place(Role::left_upper_leg) - place(Role::right_upper_leg)).cross(Vec3f::UnitY()).normalized();
  return {*roles, Vec3f::UnitY().cross(forward), forward, (place(Role::head) - place(Role::left_foot)).norm(),
          place(Role::head)};
}

std::vector<Scene> make_scenes(const Rig& rig, const Options& options) {
  const Clip* idle = choose_clip(rig, options.clip, {"idle", "Idle"});
  const auto bending = [&](const std::vector<int>& chain, const Vec3f& left, const Vec3f& view) {
    return std::vector<Scene>{
        {"spline", idle, view, [=](PosedSkeleton pose, float phase) { return sway(pose, phase, chain, left); }},
        {"bend", idle, left + view * 0.2F,
         [=](PosedSkeleton pose, float phase) { return lean(pose, phase, chain, left); }}};
  };
  if (!options.chain.empty()) return bending(named_chain(rig.skeleton, options.chain), Vec3f::UnitX(), {0, 1, -0.6F});

  const Body body = measure_body(rig.skeleton);
  std::vector<int> spine;
  for (const Role role : {Role::spine, Role::chest, Role::upper_chest, Role::neck, Role::head}) {
    if (body.roles[role] != no_joint) spine.push_back(body.roles[role]);
  }
  std::vector<Scene> scenes = bending(spine, body.left, body.forward + Vec3f(0, 0.15F, 0));
  // Hanging arms would swing through the hips, and spread ones show the twist.
  if (options.clip.empty()) scenes.front().clip = nullptr;
  scenes.push_back(look_scene(rig, body, idle));
  scenes.push_back(
      aim_scene(rig, body, choose_clip(rig, options.aim_clip, {"rifle_aim", "Pistol_Aim_N", "idle", "Idle"})));
  return scenes;
}

struct Frame {
  ModelPose authored;
  ModelPose solved;
  Marks marks;
};

/// The loop is played twice and the second kept, so that easing has settled and the film joins up.
std::vector<Frame> play(const Rig& rig, const Scene& scene) {
  std::vector<Frame> film(frames);
  for (int step = 0; step < 2 * frames; ++step) {
    Frame& frame = film[static_cast<std::size_t>(step % frames)];
    const float share = static_cast<float>(step % frames) / frames;
    Pose pose = rig.skeleton.rest();
    if (scene.clip != nullptr) sample(*scene.clip, share * scene.clip->duration(), pose);
    local_to_model(rig.skeleton, pose, frame.authored);
    frame.marks = scene.solve({rig.skeleton, pose}, 2 * pi<float> * share);
    local_to_model(rig.skeleton, pose, frame.solved);
  }
  return film;
}

support::Camera camera_for(const std::vector<Frame>& film, const Vec3f& view) {
  std::vector<Vec3f> points;
  for (const Frame& frame : film) {
    for (int joint = 0; joint < frame.solved.size(); ++joint) points.push_back(frame.solved.position(joint));
    if (frame.marks.target) points.push_back(*frame.marks.target);
  }
  // The skin reaches past the joints.
  Eigen::AlignedBox3f box;
  for (const Vec3f& point : points) box.extend(point);
  const Vec3f margin = Vec3f::Constant(box.sizes().maxCoeff() * 0.1F);
  const Boundsf bounds = {box.min() - margin, box.max() + margin};
  return support::frame(bounds, {.from = view, .aspect = float{panel_width} / panel_height, .fill = 1.0F});
}

support::Image draw(const Rig& rig, const support::Camera& camera, const ModelPose& model, const Marks& marks) {
  support::Canvas canvas(panel_width, panel_height, camera);
  support::draw_rig(canvas, rig, model);
  if (marks.target) canvas.sphere(*marks.target, (camera.eye - camera.target).norm() * 0.006F, goal_colour);
  canvas.outline();
  for (std::size_t i = 1; i < marks.line.size(); ++i)
    canvas.line(marks.line[i - 1], marks.line[i], {line_colour, 3, 1});
  return canvas.image();
}

void film_scene(const Rig& rig, const Scene& scene, const std::string& out) {
  const std::vector<Frame> film = play(rig, scene);
  const support::Camera camera = camera_for(film, scene.view);
  const auto without = [&](const Frame& frame) {
    return support::Shot{draw(rig, camera, frame.authored, {frame.marks.target, {}}), "without"};
  };
  const auto with = [&](const Frame& frame) {
    return support::Shot{draw(rig, camera, frame.solved, frame.marks), scene.name};
  };
  const std::array shots = {without(film[frames / 8]), with(film[frames / 8]), with(film[frames / 4]),
                            with(film[frames / 2]), with(film[frames * 13 / 16])};
  std::vector<support::Image> pictures;
  pictures.reserve(film.size());
  for (const Frame& frame : film) pictures.push_back(support::strip(std::array{without(frame), with(frame)}));
  support::write_film(out, scene.name, support::strip(shots), pictures, frames_per_second);
}

void run(const Options& options) {
  support::require_writable(options.out);
  const Result<Rig> rig = options.character.empty() ? support::make_mannequin() : support::load_rig(options.character);
  if (!rig) throw std::runtime_error(rig.error().message());
  for (const Scene& scene : make_scenes(*rig, options)) film_scene(*rig, scene, options.out);
}

}  // namespace bend_and_aim

int main(int argc, char** argv) {
  try {
    bend_and_aim::Options options;
    CLI::App app("Films a character without and with spline IK, a spine bend, look-at and aim.", "bend_and_aim");
    app.add_option("character", options.character, "A glTF, GLB or BVH file; the mannequin by default");
    app.add_option("--clip", options.clip, "The clip to play; an idle, or the rest pose, by default");
    app.add_option("--aim-clip", options.aim_clip, "A clip in which the right hand aims straight ahead");
    app.add_option("--chain", options.chain, "Joints to bend in place of the spine, such as a tail's, root first");
    app.add_option("--out", options.out, "Folder for the strips and GIFs")->capture_default_str();
    CLI11_PARSE(app, argc, argv);
    bend_and_aim::run(options);
    return 0;
  } catch (const std::exception& fault) {
    std::fprintf(stderr, "error: %s\n", fault.what());
    return 1;
  }
}
