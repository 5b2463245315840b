#pragma once

#include <ledgework/io/detail/gltf_nodes.hpp>

#include <map>

namespace ledgework::detail {

[[nodiscard]] inline std::vector<float> to_floats(const std::vector<double>& numbers) {
  std::vector<float> floats(numbers.size());
  for (std::size_t i = 0; i < numbers.size(); ++i) floats[i] = static_cast<float>(numbers[i]);
  return floats;
}

/// Fills in the interpolation and the values of a track that has its channel and times.
[[nodiscard]] inline std::optional<Error> read_gltf_keys(GltfRig& rig, const Json& sampler, Track& track) {
  const std::string interpolation = json_text(sampler, {"interpolation"});
  if (interpolation == "STEP") {
    track.interpolation = Interpolation::step;
  } else if (interpolation == "CUBICSPLINE") {
    track.interpolation = Interpolation::cubic;
  } else if (!interpolation.empty() && interpolation != "LINEAR") {
    return fault("glTF has no interpolation " + excerpt(interpolation));
  }
  const auto disorder = std::is_sorted_until(track.times.begin(), track.times.end());
  if (disorder != track.times.end()) {
    return fault(numbered("key", disorder - track.times.begin()) + " is earlier than the key before it");
  }
  const bool turns = track.channel == Channel::rotation;
  const auto values = rig.read(json_index(sampler, {"output"}), turns ? TINYGLTF_TYPE_VEC4 : TINYGLTF_TYPE_VEC3);
  if (!values) return values.error();
  const std::size_t count = values->size() / (turns ? 4 : 3);
  const std::size_t needed = track.times.size() * (track.interpolation == Interpolation::cubic ? 3 : 1);
  if (count != needed) {
    return fault("it has " + std::to_string(count) + " values, but its times need " + std::to_string(needed));
  }
  track.values = to_floats(*values);
  return {};
}

/// Where the track of each joint and channel is in a clip.
using TrackPlaces = std::map<std::pair<int, Channel>, std::size_t>;

/// A channel that moves no joint, such as that of a morph target, still counts toward the duration.
[[nodiscard]] inline std::optional<Error> add_gltf_channel(GltfRig& rig, const Json& channel,
                                                           std::span<const Json> samplers, TrackPlaces& places) {
  ClipSource& clip = rig.source.clips.back();
  const int index = json_index(channel, {"sampler"});
  if (auto error = range_fault("sampler", index, samplers.size())) return error;
  const Json& sampler = samplers[static_cast<std::size_t>(index)];
  const auto times = rig.read(json_index(sampler, {"input"}), TINYGLTF_TYPE_SCALAR);
  if (!times) return times.error();
  if (times->empty()) return fault("it has no keys");
  clip.duration = greater(clip.duration, static_cast<float>(times->back()));

  const std::string path = json_text(channel, {"target", "path"});
  const int node = json_index(channel, {"target", "node"});
  if (node < 0 || path == "weights" || path == "pointer") return {};
  if (path != "translation" && path != "rotation" && path != "scale") return fault("glTF has no path " + excerpt(path));
  if (auto error = range_fault("node", node, rig.nodes.size())) return error;
  Track track{};
  track.joint = rig.nodes[static_cast<std::size_t>(node)].joint;
  if (track.joint == no_joint) return {};
  track.channel = path == "translation" ? Channel::translation : path == "scale" ? Channel::scale : Channel::rotation;
  track.times = to_floats(*times);
  if (auto error = read_gltf_keys(rig, sampler, track)) return error;
  const auto [place, is_new] = places.try_emplace({track.joint, track.channel}, clip.tracks.size());
  (is_new ? clip.tracks.emplace_back() : clip.tracks[place->second]) = std::move(track);
  return {};
}

[[nodiscard]] inline std::optional<Error> read_gltf_clips(GltfRig& rig) {
  // A built clip holds a translation, a rotation and a scale for every joint, however few tracks it has.
  constexpr std::size_t numbers_per_joint = 10;
  const std::span<const Json> animations = json_list(rig.file.document, {"animations"});
  for (std::size_t i = 0; i < animations.size(); ++i) {
    const std::string place = numbered("animation", i);
    if (auto error = rig.spend(rig.source.joints.size() * numbers_per_joint)) return within(place, *error);
    const std::string name = json_text(animations[i], {"name"});
    rig.source.clips.emplace_back().name = name.empty() ? "animation_" + std::to_string(i) : name;
    const std::span<const Json> channels = json_list(animations[i], {"channels"});
    TrackPlaces places;
    for (std::size_t c = 0; c < channels.size(); ++c) {
      if (auto error = add_gltf_channel(rig, channels[c], json_list(animations[i], {"samplers"}), places)) {
        return within(place, within(numbered("channel", c), *error));
      }
    }
  }
  return {};
}

}  // namespace ledgework::detail
