#pragma once

// Exact capsule queries against the triangles of a batch, in world space. Triangles are surfaces: a capsule wholly
// inside a solid touches none. Touching counts, so give a body that rests on the ground a slightly smaller radius.
// Numbers that are not finite, and a negative radius or length, count as blocked at the start.

#include <ledgework/trace/detail/capsule_kernel.hpp>
#include <ledgework/trace/triangle_batch.hpp>

namespace ledgework {

/// Whether any triangle comes within the capsule.
template <std::floating_point T>
[[nodiscard]] LEDGEWORK_FLATTEN bool overlaps(const TriangleBatch<T>& batch, const Capsule<T>& capsule) {
  const detail::BlockStore<T>& store = detail::BatchAccess::store(batch);
  const std::optional<Capsule<T>> local = detail::stored_capsule(store, capsule);
  if (!local) return true;
  return detail::CapsuleKernel<T, detail::CapsuleQuestion::overlap>(*local, Vec3<T>::Zero(), T(0))
      .run(store)
      .has_value();
}

/// How far the capsule moves along a unit direction before it touches a triangle: 0 if it overlaps at the start, and
/// nothing if it moves the whole length.
template <std::floating_point T>
[[nodiscard]] LEDGEWORK_FLATTEN std::optional<T> sweep(const TriangleBatch<T>& batch, const Capsule<T>& capsule,
                                                       const Vec3<Scalar<T>>& direction, Scalar<T> length) {
  const detail::BlockStore<T>& store = detail::BatchAccess::store(batch);
  const std::optional<Capsule<T>> local = detail::stored_capsule(store, capsule);
  const T usable = detail::usable_length(length, detail::longest_query<T>);
  if (!local || usable < 0 || !detail::is_finite(direction.squaredNorm())) return T(0);
  return detail::CapsuleKernel<T, detail::CapsuleQuestion::first_touch>(*local, direction, usable).run(store);
}

/// Whether the capsule touches a triangle anywhere on its way, start and end included. Faster than `sweep`.
template <std::floating_point T>
[[nodiscard]] LEDGEWORK_FLATTEN bool sweep_overlaps(const TriangleBatch<T>& batch, const Capsule<T>& capsule,
                                                    const Vec3<Scalar<T>>& motion) {
  const detail::BlockStore<T>& store = detail::BatchAccess::store(batch);
  const std::optional<Capsule<T>> local = detail::stored_capsule(store, capsule);
  const T length_squared = motion.squaredNorm();
  if (!local || !detail::is_finite(length_squared)) return true;

  // A capsule that moves along its own axis sweeps a longer capsule.
  const Vec3<T> axis = local->b - local->a;
  const T skew_limit = detail::squared(detail::rounding_slack<T>) * length_squared * axis.squaredNorm();
  if (axis.cross(motion).squaredNorm() <= skew_limit) {
    Capsule<T> longer = *local;
    (axis.dot(motion) >= 0 ? longer.b : longer.a) += motion;
    return detail::CapsuleKernel<T, detail::CapsuleQuestion::overlap>(longer, Vec3<T>::Zero(), T(0))
        .run(store)
        .has_value();
  }
  return detail::CapsuleKernel<T, detail::CapsuleQuestion::any_touch>(*local, motion, T(1)).run(store).has_value();
}

}  // namespace ledgework
