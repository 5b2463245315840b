#pragma once

// Sampling, blending and local-to-model as they are first written: a joint at a time, on arrays of transforms. The
// sampler follows the interpolation formulas of the glTF 2.0 specification. In double they are the tests' reference,
// and in float the benchmarks' baseline.

#include <ledgework/anim/clip_source.hpp>
#include <ledgework/anim/model_pose.hpp>

#include <algorithm>
#include <vector>

namespace testing {

template <std::floating_point T>
using Locals = std::vector<ledgework::Transform<T>>;

template <std::floating_point T>
[[nodiscard]] Locals<T> locals_of(const ledgework::Pose& pose) {
  Locals<T> locals;
  for (int joint = 0; joint < pose.size(); ++joint) {
    const ledgework::Transformf local = pose.local(joint);
    locals.push_back({local.translation.cast<T>(), local.rotation.cast<T>(), local.scale.cast<T>()});
  }
  return locals;
}

/// A track's value: three parts, or four for a rotation.
template <std::floating_point T, int Parts>
[[nodiscard]] Eigen::Matrix<T, Parts, 1> textbook_value(const ledgework::Track& track, float time) {
  using Value = Eigen::Matrix<T, Parts, 1>;
  const auto stored = [&](std::size_t i) -> Value {
    return Eigen::Matrix<float, Parts, 1>::Map(&track.values[i * Parts]).template cast<T>();
  };
  const bool cubic = track.interpolation == ledgework::Interpolation::cubic;
  const auto value = [&](std::size_t key) { return stored(cubic ? 3 * key + 1 : key); };

  const std::vector<float>& times = track.times;
  const auto next = static_cast<std::size_t>(std::upper_bound(times.begin(), times.end(), time) - times.begin());
  if (next == 0) return value(0);
  const std::size_t key = next - 1;
  if (next == times.size() || track.interpolation == ledgework::Interpolation::step) return value(key);
  const T span = T(times[next]) - T(times[key]);
  const T t = (T(time) - T(times[key])) / span;
  if (cubic) {
    const T t2 = t * t;
    const T t3 = t2 * t;
    const Value sum = (2 * t3 - 3 * t2 + 1) * value(key) + span * (t3 - 2 * t2 + t) * stored(3 * key + 2) +
                      (3 * t2 - 2 * t3) * value(next) + span * (t3 - t2) * stored(3 * next);
    return Parts == 4 ? sum.normalized() : sum;
  }
  if constexpr (Parts == 4) {
    return Eigen::Quaternion<T>(value(key)).slerp(t, Eigen::Quaternion<T>(value(next))).coeffs();
  } else {
    return (1 - t) * value(key) + t * value(next);
  }
}

/// Overwrites the channels that have a track.
template <std::floating_point T>
void sample_textbook(const ledgework::ClipSource& clip, float time, Locals<T>& locals) {
  for (const ledgework::Track& track : clip.tracks) {
    ledgework::Transform<T>& local = locals[static_cast<std::size_t>(track.joint)];
    if (track.channel == ledgework::Channel::rotation) {
      local.rotation.coeffs() = textbook_value<T, 4>(track, time);
    } else {
      (track.channel == ledgework::Channel::scale ? local.scale : local.translation) =
          textbook_value<T, 3>(track, time);
    }
  }
}

template <std::floating_point T>
[[nodiscard]] ledgework::Transform<T> blend_textbook(const ledgework::Transform<T>& a, const ledgework::Transform<T>& b,
                                                     T weight) {
  return {a.translation + (b.translation - a.translation) * weight, a.rotation.slerp(weight, b.rotation),
          a.scale + (b.scale - a.scale) * weight};
}

template <std::floating_point T>
using Matrices = std::vector<Eigen::Matrix<T, 4, 4>>;

template <std::floating_point T>
void model_textbook(const ledgework::Skeleton& skeleton, const Locals<T>& locals, Matrices<T>& model) {
  model.resize(locals.size());
  for (std::size_t joint = 0; joint < locals.size(); ++joint) {
    const ledgework::Transform<T>& local = locals[joint];
    Eigen::Matrix<T, 4, 4> matrix = Eigen::Matrix<T, 4, 4>::Identity();
    matrix.template topLeftCorner<3, 3>() = local.rotation.toRotationMatrix() * local.scale.asDiagonal();
    matrix.template topRightCorner<3, 1>() = local.translation;
    const int parent = skeleton.parent(static_cast<int>(joint));
    if (parent == ledgework::no_joint) {
      model[joint] = matrix;
    } else {
      model[joint].noalias() = model[static_cast<std::size_t>(parent)] * matrix;
    }
  }
}

/// The farthest that a joint of `pose` lies, in model space, from where exact arithmetic puts those of `expected`.
/// A joint that is not finite counts as a thousand units away.
[[nodiscard]] inline double worst_joint_distance(const ledgework::Skeleton& skeleton, const ledgework::Pose& pose,
                                                 Locals<double> expected) {
  for (ledgework::Transformd& local : expected) local.rotation.normalize();
  Matrices<double> exact;
  model_textbook(skeleton, expected, exact);
  ledgework::ModelPose model;
  local_to_model(skeleton, pose, model);
  double worst = 0;
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    const ledgework::Vec3d place = exact[static_cast<std::size_t>(joint)].topRightCorner<3, 1>();
    const double distance = (model.position(joint).cast<double>() - place).norm();
    worst = std::max(worst, ledgework::detail::is_finite(distance) ? distance : 1e3);
  }
  return worst;
}

}  // namespace testing
