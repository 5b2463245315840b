#pragma once

// A level to play on, and how it looks.

#include "options.hpp"
#include "picture.hpp"
#include "support/world.hpp"

namespace play {

enum class Painting : std::uint8_t { plain, by_station };

class Grounds {
 public:
  /// The level of the options, with stations in its roomiest places. Throws with the cause if it cannot be played.
  explicit Grounds(const SceneOptions& options);
  /// A scene's own. Painted by station, all that is nearest to one station has one colour.
  Grounds(support::Playground playground, Painting painting);

  [[nodiscard]] support::World& world() { return *world_; }
  [[nodiscard]] const support::World& world() const { return *world_; }
  [[nodiscard]] const std::vector<support::Station>& stations() const { return stations_; }
  /// Whether a body has fallen off the level.
  [[nodiscard]] bool is_lost(const Vec3f& feet) const;

  void draw(Picture& picture) const;

 private:
  std::unique_ptr<support::World> world_;
  std::vector<support::Station> stations_;
  float bottom_ = 0;
  Mesh level_;
  std::vector<Mesh> movers_;
  Mesh water_;
};

}  // namespace play
