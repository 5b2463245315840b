#pragma once

// What every example that films a character shares: its command line, its character and its output.

#include "support/film.hpp"

#include <ledgework/anim/humanoid.hpp>
#include <ledgework/io/rig.hpp>

#include <filesystem>
#include <functional>
#include <initializer_list>

namespace support {

/// Writes NAME.png and, if there are frames and this build can, NAME.gif. Says what it wrote.
void write_film(const std::filesystem::path& out, const std::string& name, const Image& picture,
                std::span<const Image> frames, float frames_per_second = 25);

struct Showcase {
  /// The file named on the command line, or the mannequin.
  ledgework::Rig rig;
  bool is_mannequin = true;
  /// From `--clip`.
  std::string clip_name;
  std::filesystem::path out = "out";

  /// The rig's roles. Throws with the cause if it is no humanoid.
  [[nodiscard]] ledgework::Humanoid humanoid() const;
  /// The first of these clips that the rig has. Throws if it has none.
  [[nodiscard]] const ledgework::Clip& clip(std::initializer_list<std::string_view> names) const;
  /// The same, unless `--clip` names another.
  [[nodiscard]] const ledgework::Clip& main_clip(std::initializer_list<std::string_view> names) const;
  void write(const std::string& name, const Image& picture, std::span<const Image> frames = {}) const {
    write_film(out, name, picture, frames);
  }
};

/// The body of `main` for `[CHARACTER] [--scale S] [--clip NAME] [--out DIR]`. It reports whatever `show` throws.
/// With no CHARACTER it takes `usual_character` from the data folder if that is there, and else the mannequin.
[[nodiscard]] int run_showcase(int argc, char** argv, const std::string& description,
                               const std::function<void(const Showcase&)>& show,
                               const std::string& usual_character = {}) noexcept;

}  // namespace support
