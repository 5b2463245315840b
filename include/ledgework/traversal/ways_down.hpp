#pragma once

#include <ledgework/traversal/landing.hpp>
#include <ledgework/traversal/lines.hpp>
#include <ledgework/traversal/water.hpp>

namespace ledgework {

struct WaysDownSettings {
  LandingSettings landing = {};
  RollSettings roll = {};
  SwimSettings swim = {};
  SlideSettings slide = {};
  ZiplineSettings zipline = {};

  [[nodiscard]] WaysDownSettings scaled(float factor) const {
    return {landing.scaled(factor), roll.scaled(factor), swim.scaled(factor), slide.scaled(factor),
            zipline.scaled(factor)};
  }
};

}  // namespace ledgework
