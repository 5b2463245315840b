#pragma once

// Aim and look-at. `solve_aim` is `find_aim` and then `apply_aim`; put an `AimEasing` between the two to ease it.
//
// A chain is model-space transforms, root first, or joints of a pose, each a descendant of the one before. On a pose
// only their local rotations are written; joints between them ride along, and `no_joint` is passed over.

#include <ledgework/ik/aim_easing.hpp>
#include <ledgework/ik/detail/aim_solver.hpp>

namespace ledgework {

/// The aim, within the limits, at which the chain's axis passes through a model-space target. It has no weight if the
/// chain is empty or out of order, the axis is zero, or a number is not finite.
template <std::floating_point T>
[[nodiscard]] Aim<T> find_aim(std::span<const Transform<Scalar<T>>> chain, const Vec3<Scalar<T>>& target,
                              const AimSettings<T>& settings) {
  return detail::find_chain_aim(detail::BareChain(chain), target, settings);
}

template <PoseReader Accessor>
[[nodiscard]] Aim<PoseScalar<Accessor>> find_aim(const Accessor& pose, std::span<const int> joints,
                                                 const Vec3<PoseScalar<Accessor>>& target,
                                                 const AimSettings<PoseScalar<Accessor>>& settings) {
  return detail::find_chain_aim(detail::PoseChain(pose, joints), target, settings);
}

/// Turns the chain so that its axis has the aim's yaw and pitch, or goes `weight` of the way there.
template <std::floating_point T>
void apply_aim(std::span<Transform<Scalar<T>>> chain, const Aim<Scalar<T>>& aim, const AimSettings<T>& settings) {
  detail::apply_chain_aim(detail::BareChain(chain), aim, settings);
}

template <PoseAccessor Accessor>
void apply_aim(Accessor&& pose, std::span<const int> joints, const Aim<PoseScalar<Accessor>>& aim,
               const AimSettings<PoseScalar<Accessor>>& settings) {
  detail::apply_chain_aim(detail::PoseChain(pose, joints), aim, settings);
}

/// Aims at once, with no state. The pose is continuous in the target, even as it passes behind or overhead.
template <std::floating_point T>
Aim<T> solve_aim(std::span<Transform<Scalar<T>>> chain, const Vec3<Scalar<T>>& target, const AimSettings<T>& settings) {
  const Aim<T> aim = find_aim<T>(chain, target, settings);
  apply_aim<T>(chain, aim, settings);
  return aim;
}

template <PoseAccessor Accessor>
Aim<PoseScalar<Accessor>> solve_aim(Accessor&& pose, std::span<const int> joints,
                                    const Vec3<PoseScalar<Accessor>>& target,
                                    const AimSettings<PoseScalar<Accessor>>& settings) {
  const Aim<PoseScalar<Accessor>> aim = find_aim(pose, joints, target, settings);
  apply_aim(pose, joints, aim, settings);
  return aim;
}

/// A model-space vector in a joint's local space. On the rest pose it gives `axis` and `offset` for any rig: a head's
/// axis is `local_vector(rest, head, forward)`.
template <PoseReader Accessor>
[[nodiscard]] Vec3<PoseScalar<Accessor>> local_vector(const Accessor& pose, int joint,
                                                      const Vec3<PoseScalar<Accessor>>& vector) {
  return detail::preimage(model_transform(pose, joint).linear, vector);
}

}  // namespace ledgework
