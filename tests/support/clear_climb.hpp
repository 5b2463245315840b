#pragma once

#include "support/exact_geometry.hpp"

#include <ledgework/traversal/ledge_types.hpp>

namespace testing {

/// Searches every triangle edge that crosses the travel line for a climb that no detector may miss at the default
/// settings, and gives the nearest: an edge level and straight for 0.5 m, 0.5 to 2.2 m high, within 0.9 m and 50
/// degrees, with a top of up to 30 degrees and 5 cm to spare around a crouched body along the path and at the stand.
///
/// The result is a whole ledge, which `failed_claim` can judge in turn.
[[nodiscard]] std::optional<ledgework::Ledged> find_clear_climb(const ExactGeometry& geometry,
                                                                const ledgework::LedgeQueryd& query);

}  // namespace testing
