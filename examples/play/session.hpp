#pragma once

#include "scene.hpp"

#include <fstream>

namespace play {

/// A scene, through which passes all that can change it, so that all of it can be recorded.
class Session {
 public:
  /// Throws with the cause, as the other members do.
  explicit Session(SceneOptions options);

  /// Call it before anything has happened.
  void record_to(const std::string& path);
  /// Ends the recording with the digest that a replay must reach.
  void finish();

  /// Changes that were made through `knobs` are noticed here.
  void update(const Controls& controls);
  void go_to(std::size_t station);
  void reload(const Script& script);
  /// Reloads the scene's script if its file has changed. Call it every frame: it looks four times a second.
  void watch_script();
  [[nodiscard]] std::size_t station_named(std::string_view name) const;
  /// Reads "NAME VALUE" as the index of a knob and its value.
  [[nodiscard]] std::pair<std::size_t, float> parse_setting(std::string_view text) const;
  void reset_knobs();

  [[nodiscard]] const Scene& scene() const { return *scene_; }
  [[nodiscard]] const std::vector<Knob>& knobs() const { return knobs_; }
  [[nodiscard]] bool recording() const { return file_.is_open(); }
  [[nodiscard]] std::string digest() const;
  [[nodiscard]] std::string summary() const;

 private:
  void write(const std::string& line);
  void write_script(const std::string& keyword, const Script& script);
  void write_changes();
  void note_values();

  SceneOptions options_;
  std::unique_ptr<Scene> scene_;
  std::vector<Knob> knobs_;
  std::vector<float> defaults_;
  /// As a replay has them at this point.
  std::vector<float> values_;
  std::string path_;
  std::ofstream file_;
  std::size_t frames_ = 0;
  double seconds_ = 0;
  double watched_ = 0;
};

/// The first line of a recording is the name and the version.
inline constexpr std::string_view recording_name = "ledgework-play";
inline constexpr std::string_view recording_version = "1";

/// Takes the first word off `text`, and leaves the rest with no blanks around it.
std::string_view take_word(std::string_view& text);

}  // namespace play
