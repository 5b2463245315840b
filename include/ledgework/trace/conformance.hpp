#pragma once

#include <ledgework/trace/conformance_types.hpp>
#include <ledgework/trace/detail/host_examiner.hpp>

namespace ledgework {

/// Tries every query that the host has on a box in its world, and reports what it gets wrong and how it harmlessly
/// differs from other hosts. Run it once, in a test: it casts about 1,700 rays and allocates.
template <std::floating_point T, RayCaster<T> Host>
[[nodiscard]] HostReport check_host(Host&& host, const KnownBox<T>& box) {
  HostReport report;
  if (!detail::HostExaminer<T>::is_usable(box)) {
    report.add(HostFinding::bad_box);
    return report;
  }
  detail::HostExaminer<T> examiner(box, report);
  examiner.examine_rays(host);
  if constexpr (ManyRayCaster<Host, T>) examiner.examine_many_rays(host);
  if constexpr (CapsuleOverlapper<Host, T>) examiner.examine_overlaps(host);
  if constexpr (CapsuleSweeper<Host, T>) examiner.examine_sweeps(host);
  if constexpr (TriangleSource<Host, T>) examiner.examine_gathers(host);
  return report;
}

}  // namespace ledgework
