#pragma once

#include <ledgework/anim/clip.hpp>

namespace ledgework {

/// A clip from a function that poses the skeleton. `pose_at(time, pose)` is given the rest pose to change, at rising,
/// evenly spaced times from 0 to `duration`, at least `keys_per_second` of them a second. The keys are linear.
template <std::invocable<float, Pose&> PoseAt>
Result<Clip> bake_clip(const Skeleton& skeleton, std::string name, float duration, float keys_per_second,
                       PoseAt&& pose_at) {
  const auto refusal = [&](const char* cause) { return Error{.place = "clip \"" + name + '"', .cause = cause}; };
  if (!detail::is_within(duration, Clip::max_duration) || duration < 0) {
    return refusal("its duration is not from 0 to 1e6 s");
  }
  if (!detail::is_finite(keys_per_second) || keys_per_second <= 0) return refusal("its key rate is not above zero");
  // A whole number of keys that rounding has made a little more is still that number.
  const double spans = std::ceil(double{duration} * keys_per_second * (1 - 1e-6));
  // Ten values and three times for each joint.
  if ((spans + 1) * detail::greater(skeleton.size(), 1) * 13 * sizeof(float) > Clip::max_bytes) {
    return refusal("its keys would take more than the limit of 512 MiB");
  }

  ClipSource source{std::move(name), {}, duration};
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    for (const Channel channel : {Channel::translation, Channel::rotation, Channel::scale}) {
      source.tracks.push_back({joint, channel});
    }
  }
  Pose pose;
  for (int key = 0; key <= static_cast<int>(spans); ++key) {
    const auto time = static_cast<float>(duration * (key / detail::greater(spans, 1)));
    pose = skeleton.rest();
    pose_at(time, pose);
    for (Track& track : source.tracks) {
      const detail::KeyValue value = detail::channel_value(pose.local(track.joint), track.channel);
      track.times.push_back(time);
      for (std::size_t part = 0; part < detail::parts_of(track.channel); ++part) {
        track.values.push_back(static_cast<float>(value.data()[part]));
      }
    }
  }
  return Clip::build(skeleton, source);
}

}  // namespace ledgework
