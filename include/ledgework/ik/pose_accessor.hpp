#pragma once

// How the solvers see a pose. A host wraps its own pose type in three member functions, and nothing is copied.

#include <ledgework/core/transform.hpp>

#include <utility>

namespace ledgework {

/// Stands for a joint that is absent, and is the parent of a root.
inline constexpr int no_joint = -1;

/// The scalar of an accessor's transforms.
template <class Accessor>
requires requires(const Accessor& pose) { pose.local(0).translation; }
using PoseScalar = typename std::remove_cvref_t<decltype(std::declval<const Accessor&>().local(0).translation)>::Scalar;

/// `parent(joint)` is an index or `no_joint`, and `local(joint)` is the joint's transform in its parent's space.
template <class Accessor>
concept PoseReader = requires(const Accessor& pose, int joint) {
  { pose.parent(joint) } -> std::convertible_to<int>;
  { pose.local(joint) } -> std::convertible_to<Transform<PoseScalar<Accessor>>>;
};

/// A reader with `set_local(joint, transform)`. Solvers change only rotations, unless they are asked to stretch or to
/// move a joint.
template <class Accessor>
concept PoseAccessor = PoseReader<Accessor> && requires(Accessor& pose, int joint) {
  pose.set_local(joint, Transform<PoseScalar<Accessor>>{});
};

/// A joint in model space, from the locals of its ancestors. For `no_joint`, the identity.
template <PoseReader Accessor>
[[nodiscard]] Affine<PoseScalar<Accessor>> model_transform(const Accessor& pose, int joint) {
  using T = PoseScalar<Accessor>;
  Affine<T> result;
  for (; joint != no_joint; joint = pose.parent(joint)) result = to_affine<T>(pose.local(joint)) * result;
  return result;
}

}  // namespace ledgework
