#pragma once

// What a person has been asked to play, look at and say. A host keeps one for each, and a `PedestrianFigure` shows it.

#include <ledgework/life/intent.hpp>

#include <optional>

namespace support {

struct Acting {
  struct Playing {
    /// None when it is over.
    ledgework::Name name = {};
    /// Seconds since it began, and in all.
    float time = 0;
    float length = 0;
  };

  /// Carries out `play`, `gesture`, `toss`, `look_at`, `look_away` and `say`. `go_to`, `teleport` and `release` end the
  /// clip. A loop that is played with no length lasts until then.
  void take(const ledgework::Intent& intent);
  void advance(float dt);

  /// The loop that it stands in, such as its emotion's. None is the idle.
  ledgework::Name base = {};
  /// "umbrella", "bag", "briefcase", "phone", "fiddle", "broom" or "gun". Any other is not drawn.
  ledgework::Name prop = {};
  Playing clip = {};
  Playing gesture = {};
  Playing line = {};
  /// In the world.
  std::optional<ledgework::Vec3f> look = {};
};

}  // namespace support
