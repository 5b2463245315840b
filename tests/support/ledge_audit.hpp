#pragma once

// The judge of the ledge detector. It works from the definitions alone, on exact distances.

#include "support/exact_geometry.hpp"

#include <ledgework/traversal/ledge_types.hpp>

#include <string_view>

namespace testing {

/// The first claim of a reported ledge that the geometry does not bear out, such as "climb: the way up is blocked",
/// or nothing if the ledge is sound. The settings are in metres, with +Y up.
///
/// Points must lie within 2 cm of where they claim to be. On a bevelled or rounded lip they may also lie on the lip,
/// up to 5 cm before the walkable top. An overlap may pass `skin` by 2 mm, which is float's rounding 5 km out.
[[nodiscard]] std::string_view failed_claim(const ExactGeometry& geometry, const ledgework::LedgeQueryd& query,
                                            const ledgework::Ledged& ledge,
                                            const ledgework::LedgeSettingsd& settings = {});

/// The ledge in double precision, with its points and its direction taken to another space.
template <std::floating_point T>
[[nodiscard]] ledgework::Ledged mapped(const ledgework::Ledge<T>& ledge,
                                       const std::invocable<ledgework::Vec3<T>> auto& point,
                                       const std::invocable<ledgework::Vec3<T>> auto& direction) {
  ledgework::Ledged result = {point(ledge.start),   point(ledge.end), direction(ledge.forward),
                              point(ledge.grab),    ledge.can_climb,  ledge.crouched,
                              ledge.can_hang,       ledge.can_vault,  point(ledge.stand),
                              point(ledge.landing), ledge.surface,    point(ledge.hang)};
  for (std::size_t i = 0; i < ledge.climb_path.size(); ++i) {
    result.climb_path[i] = point(ledge.climb_path[i]);
    result.vault_path[i] = point(ledge.vault_path[i]);
  }
  return result;
}

[[nodiscard]] inline ledgework::Ledged widened(const ledgework::Ledgef& ledge) {
  const auto widen = [](const ledgework::Vec3f& vector) -> Vec3d { return vector.cast<double>(); };
  return mapped(ledge, widen, widen);
}

}  // namespace testing
