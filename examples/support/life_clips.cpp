#include "support/life_clips.hpp"

#include "support/life_stances.hpp"
#include "support/mannequin.hpp"
#include "support/physique.hpp"

#include <ledgework/anim/bake.hpp>
#include <ledgework/anim/blend.hpp>

#include <algorithm>

namespace support {
namespace life_clips {

static LifeClip bake(const ledgework::Skeleton& skeleton, const LifeStance& source) {
  const float keys_per_second = source.length > 3 ? 12 : 24;
  ledgework::Pose rest;
  if (source.rest != nullptr) pose_mannequin(skeleton, source.rest(0), rest);
  const auto pose_at = [&](float time, ledgework::Pose& pose) {
    const float phase = time / source.length;
    pose_mannequin(skeleton, source.at(phase), pose);
    if (source.rest == nullptr) return;
    // Joints are blended, not places, so that a hand rises in an arc.
    const float u = std::min({time / source.rise, (source.length - time) / std::max(source.rise, 0.45F), 1.0F});
    blend(rest, pose, u * u * (3 - 2 * u), pose);
  };
  return {value_or_throw(bake_clip(skeleton, source.name, source.length, keys_per_second, pose_at)), source.name,
          source.rest == nullptr, source.upper};
}

}  // namespace life_clips

std::span<const LifeClip> mannequin_life_clips() {
  static const std::vector<LifeClip> made = [] {
    const ledgework::Skeleton skeleton = make_mannequin_skeleton();
    std::vector<LifeClip> clips;
    for (const LifeStance& source : life_stances()) clips.push_back(life_clips::bake(skeleton, source));
    return clips;
  }();
  return made;
}

const LifeClip* find_life_clip(ledgework::Name name) {
  for (const LifeClip& clip : mannequin_life_clips()) {
    if (clip.name == name) return &clip;
  }
  return nullptr;
}

}  // namespace support
