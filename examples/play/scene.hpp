#pragma once

#include "controls.hpp"
#include "options.hpp"
#include "picture.hpp"
#include "support/world.hpp"

#include <memory>

namespace play {

/// A setting that the panel shows, `--set` changes and a recording follows. It points into its scene.
struct Knob {
  /// "group.name", in lower case. The panel has a section for each group.
  std::string name = {};
  /// One of the two is set.
  bool* on = nullptr;
  float* number = nullptr;
  float low = 0;
  float high = 1;
  /// For the slider, such as "m/s". With "rad" it shows degrees.
  const char* unit = "";

  [[nodiscard]] float value() const { return on != nullptr ? static_cast<float>(*on) : *number; }
  [[nodiscard]] std::string text() const { return on == nullptr ? exact(*number) : *on ? "on" : "off"; }
  void set(float to) const {
    if (on != nullptr) *on = to != 0;
    if (number != nullptr) *number = to;
  }
};

/// A game. Its course depends on nothing but its options, its knobs, `go_to`, `reload` and `update`, so a
/// recording replays it.
class Scene {
 public:
  Scene() = default;
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;
  virtual ~Scene() = default;

  virtual void update(const Controls& controls) = 0;
  /// Adds to an empty picture.
  virtual void draw(Picture& picture) const = 0;

  /// The same list every time, with the knobs of a group together.
  [[nodiscard]] virtual std::vector<Knob> knobs() = 0;
  /// Places to start from. The scene starts at the first.
  [[nodiscard]] virtual std::vector<std::string> stations() const = 0;
  virtual void go_to(std::size_t station) = 0;
  /// What each button that it uses does.
  [[nodiscard]] virtual std::vector<std::pair<Button, std::string>> actions() const = 0;

  /// The script that it was given last, good or bad, with its text. Null if it has none.
  [[nodiscard]] virtual const Script* script() const { return nullptr; }
  /// Takes another script while it runs. It shows the fault of a bad one, and plays on.
  virtual void reload(const Script& /*script*/) {}

  /// Lines that say what has happened, for the end of a run.
  [[nodiscard]] virtual std::string summary() const = 0;
  /// Of every update so far.
  [[nodiscard]] virtual std::uint64_t digest() const = 0;
};

/// FNV-1a over the bits of numbers.
struct Digest {
  std::uint64_t value = 0xcbf29ce484222325;

  void add(float number);
  void add(const Vec3f& vector);
};

[[nodiscard]] std::vector<std::string> names_of(std::span<const support::Station> stations);
/// Where `restart`, `next` or `previous` leads from the `current` one of `count` stations.
[[nodiscard]] std::optional<std::size_t> station_asked(Buttons pressed, std::size_t current, std::size_t count);

/// Throws with the cause if the scene is unknown or its files cannot be used.
[[nodiscard]] std::unique_ptr<Scene> make_scene(const SceneOptions& options);

[[nodiscard]] std::unique_ptr<Scene> make_parkour_scene(const SceneOptions& options);
[[nodiscard]] std::unique_ptr<Scene> make_arena_scene(const SceneOptions& options);
[[nodiscard]] std::unique_ptr<Scene> make_street_scene(const SceneOptions& options);

}  // namespace play
