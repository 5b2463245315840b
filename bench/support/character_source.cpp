#include "support/character_source.hpp"

#include "support/levels.hpp"
#include "support/mannequin.hpp"
#include "support/rig_file.hpp"

namespace bench {
namespace {

/// The mannequin's clips as a file would hold them: every channel, at 30 keys a second.
ledgework::RigSource mannequin_source() {
  using namespace ledgework;
  const Rig rig = support::make_mannequin();
  RigSource source;
  for (int joint = 0; joint < rig.skeleton.size(); ++joint) {
    source.joints.push_back({rig.skeleton.name(joint), rig.skeleton.parent(joint), rig.skeleton.rest().local(joint)});
  }
  for (const Clip& clip : rig.clips) {
    ClipSource& keys = source.clips.emplace_back(ClipSource{clip.name()});
    for (int i = 0; i < 3 * rig.skeleton.size(); ++i) {
      Track& track = keys.tracks.emplace_back(Track{i / 3, static_cast<Channel>(i % 3)});
      for (int key = 0; float(key) / 30 <= clip.duration(); ++key) {
        track.times.push_back(float(key) / 30);
        const Eigen::Vector4f value =
            detail::channel_value(sample_joint(clip, track.joint, track.times.back()), track.channel).cast<float>();
        track.values.insert(track.values.end(), value.data(), value.data() + detail::parts_of(track.channel));
      }
    }
  }
  return source;
}

}  // namespace

CharacterSource load_character() {
  const std::string name = "quaternius_universal.glb";
  ledgework::Result<ledgework::RigSource> real = support::load_rig_source(testing::data_dir() / "characters" / name);
  if (real) return {name, *std::move(real)};
  return {"the mannequin, for want of " + name, mannequin_source()};
}

}  // namespace bench
