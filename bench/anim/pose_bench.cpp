#include <ledgework/anim/additive.hpp>
#include <ledgework/anim/blend.hpp>
#include <ledgework/anim/clip.hpp>
#include <ledgework/anim/model_pose.hpp>

#include "support/character_source.hpp"
#include "support/dice.hpp"
#include "support/figures.hpp"
#include "support/textbook_pose.hpp"

namespace pose_bench {

using namespace ledgework;

/// A character's clips, times and poses, in our form and in the textbook's. Each piece of work covers every clip.
class Character {
 public:
  static constexpr std::size_t times_per_clip = 64;

  [[nodiscard]] static Character& get() {
    static Character character;
    return character;
  }

  [[nodiscard]] std::string description() const {
    return name_ + ", " + std::to_string(skeleton_.size()) + " joints, " + std::to_string(clips_.size()) + " clips";
  }
  [[nodiscard]] std::size_t clip_count() const { return clips_.size(); }

  void play() { sample_at(forward_); }
  void seek() { sample_at(scattered_); }
  void play_by_textbook() { sample_by_textbook_at(forward_); }
  void seek_by_textbook() { sample_by_textbook_at(scattered_); }

  void seek_one_joint() {
    for (std::size_t i = 0; i < scattered_.size(); ++i) {
      Transformf local = sample_joint(clips_[i / times_per_clip], int(i) % skeleton_.size(), scattered_[i]);
      keep(&local);
    }
  }

  void blend_two() {
    for (std::size_t i = 0; i < poses_.size(); ++i) {
      blend(poses_[i], poses_[other(i)], weight(i), pose_);
      keep(&pose_);
    }
  }

  void blend_by_textbook() {
    for (std::size_t i = 0; i < poses_.size(); ++i) {
      blend_locals(plain_poses_[i], plain_poses_[other(i)], weight(i), locals_);
      keep(locals_.data());
    }
  }

  void blend_four() {
    for (std::size_t i = 0; i < poses_.size(); ++i) {
      const WeightedPose four[] = {
          {&poses_[i], weight(i)}, {&poses_[other(i)]}, {&poses_[other(i + 1)]}, {&poses_[other(i + 2)]}};
      blend(four, pose_);
      keep(&pose_);
    }
  }

  void add() {
    for (std::size_t i = 0; i < poses_.size(); ++i) {
      pose_ = poses_[i];
      apply_additive(pose_, additive_, weight(i));
      keep(&pose_);
    }
  }

  void to_model() {
    for (const Pose& pose : poses_) {
      local_to_model(skeleton_, pose, model_);
      keep(&model_);
    }
  }

  void to_model_by_textbook() {
    for (const testing::Locals<float>& locals : plain_poses_) {
      testing::model_textbook(skeleton_, locals, matrices_);
      keep(matrices_.data());
    }
  }

  /// The other plain way to write it: a 3 by 3 matrix and a vector for each joint.
  void to_model_by_affines() {
    for (const testing::Locals<float>& locals : plain_poses_) {
      for (std::size_t joint = 0; joint < locals.size(); ++joint) {
        const int parent = skeleton_.parent(int(joint));
        const Affinef local = to_affine(locals[joint]);
        affines_[joint] = parent == no_joint ? local : affines_[std::size_t(parent)] * local;
      }
      keep(affines_.data());
    }
  }

  /// The farthest that sampling or blending, and then `local_to_model`, put a joint from the textbook in double.
  [[nodiscard]] double worst_error() {
    double worst = 0;
    for (std::size_t i = 0; i < scattered_.size(); ++i) {
      testing::Locals<double> exact = testing::locals_of<double>(skeleton_.rest());
      testing::sample_textbook(sources_[i / times_per_clip], scattered_[i], exact);
      sample(clips_[i / times_per_clip], scattered_[i], pose_);
      worst = std::max(worst, testing::worst_joint_distance(skeleton_, pose_, exact));
    }
    for (std::size_t i = 0; i < poses_.size(); ++i) {
      testing::Locals<double> exact = testing::locals_of<double>(poses_[i]);
      blend_locals<double>(exact, testing::locals_of<double>(poses_[other(i)]), weight(i), exact);
      blend(poses_[i], poses_[other(i)], weight(i), pose_);
      worst = std::max(worst, testing::worst_joint_distance(skeleton_, pose_, exact));
    }
    return worst;
  }

 private:
  Character() {
    auto [name, source] = bench::load_character();
    name_ = name;
    skeleton_ = *Skeleton::build(source.joints);
    sources_ = std::move(source.clips);
    testing::Dice dice(1);
    for (const ClipSource& keys : sources_) {
      const Clip& clip = clips_.emplace_back(*Clip::build(skeleton_, keys));
      for (std::size_t i = 0; i < times_per_clip; ++i) {
        forward_.push_back(clip.duration() * float(i) / times_per_clip);
        scattered_.push_back(float(dice.between(0, clip.duration())));
      }
      sample(clip, scattered_.back(), poses_.emplace_back());
      plain_poses_.push_back(testing::locals_of<float>(poses_.back()));
    }
    make_additive(poses_[1], poses_[2], additive_);
    locals_ = plain_poses_[0];
    affines_.resize(locals_.size());
  }

  static void keep(void* results) {
    benchmark::DoNotOptimize(results);
    benchmark::ClobberMemory();
  }
  [[nodiscard]] std::size_t other(std::size_t i) const { return (i + 5) % poses_.size(); }
  [[nodiscard]] static float weight(std::size_t i) { return 0.1F + 0.1F * float(i % 8); }

  template <std::floating_point T>
  static void blend_locals(const testing::Locals<T>& a, const testing::Locals<T>& b, T share, testing::Locals<T>& out) {
    for (std::size_t joint = 0; joint < a.size(); ++joint) {
      out[joint] = testing::blend_textbook(a[joint], b[joint], share);
    }
  }

  void sample_at(const std::vector<float>& times) {
    for (std::size_t i = 0; i < times.size(); ++i) {
      sample(clips_[i / times_per_clip], times[i], pose_);
      keep(&pose_);
    }
  }

  void sample_by_textbook_at(const std::vector<float>& times) {
    for (std::size_t i = 0; i < times.size(); ++i) {
      testing::sample_textbook(sources_[i / times_per_clip], times[i], locals_);
      keep(locals_.data());
    }
  }

  std::string name_;
  Skeleton skeleton_;
  std::vector<ClipSource> sources_;
  std::vector<Clip> clips_;
  std::vector<float> forward_;
  std::vector<float> scattered_;
  /// One from each clip.
  std::vector<Pose> poses_;
  std::vector<testing::Locals<float>> plain_poses_;
  Pose additive_;

  Pose pose_;
  ModelPose model_;
  testing::Locals<float> locals_;
  testing::Matrices<float> matrices_;
  std::vector<Affinef> affines_;
};

using Work = void (Character::*)();

void pose(benchmark::State& state, Work work, std::size_t calls_per_clip) {
  Character& character = Character::get();
  for ([[maybe_unused]] auto step : state) (character.*work)();
  state.counters["per_call"] =
      benchmark::Counter(double(character.clip_count() * calls_per_clip),
                         benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert);
}
BENCHMARK_CAPTURE(pose, sample_forward, &Character::play, Character::times_per_clip);
BENCHMARK_CAPTURE(pose, sample_seeking, &Character::seek, Character::times_per_clip);
BENCHMARK_CAPTURE(pose, sample_textbook_forward, &Character::play_by_textbook, Character::times_per_clip);
BENCHMARK_CAPTURE(pose, sample_textbook_seeking, &Character::seek_by_textbook, Character::times_per_clip);
BENCHMARK_CAPTURE(pose, sample_joint, &Character::seek_one_joint, Character::times_per_clip);
BENCHMARK_CAPTURE(pose, blend_two, &Character::blend_two, 1);
BENCHMARK_CAPTURE(pose, blend_textbook, &Character::blend_by_textbook, 1);
BENCHMARK_CAPTURE(pose, blend_four, &Character::blend_four, 1);
BENCHMARK_CAPTURE(pose, copy_and_add, &Character::add, 1);
BENCHMARK_CAPTURE(pose, model, &Character::to_model, 1);
BENCHMARK_CAPTURE(pose, model_textbook, &Character::to_model_by_textbook, 1);
BENCHMARK_CAPTURE(pose, model_textbook_affines, &Character::to_model_by_affines, 1);

void measure(bench::Report& report) {
  Character& character = Character::get();
  report.note("pose: " + character.description() + ", " + std::to_string(detail::Lanes<float>::width) + " lanes");
  const double error = character.worst_error();
  if (!(error < 1e-4)) return report.fail("pose.error", "the joints are not where the textbook puts them");
  const auto speedup = [&](Work ours, Work peer) {
    return bench::compare([&] { (character.*ours)(); }, [&] { (character.*peer)(); }).speedup();
  };
  const double forward = speedup(&Character::play, &Character::play_by_textbook);
  const double seeking = speedup(&Character::seek, &Character::seek_by_textbook);
  report.note("pose: sampling is " + std::to_string(forward) + " x forward, " + std::to_string(seeking) + " x seeking");
  report.figure("pose.sample_vs_textbook", std::min(forward, seeking), "x");
  report.figure("pose.blend_vs_textbook", speedup(&Character::blend_two, &Character::blend_by_textbook), "x");
  report.figure("pose.model_vs_textbook",
                std::min(speedup(&Character::to_model, &Character::to_model_by_textbook),
                         speedup(&Character::to_model, &Character::to_model_by_affines)),
                "x");
  report.figure("pose.error", error * 1000, "mm");
}
const bench::FigureGroup figures("pose", measure);

}  // namespace pose_bench
