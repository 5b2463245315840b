#pragma once

#include "options.hpp"
#include "picture.hpp"

namespace play {

/// The script that a scene was given last, good or bad, and what the player is told about it.
class LiveScript {
 public:
  /// Reads it unless it has its text. With no path it is `own`, beside these sources. Throws with the cause.
  LiveScript(Script script, const char* own);

  /// After a reload. An empty `fault` means that it was taken.
  void note(Script script, std::string fault);
  void advance(float dt) { age_ += dt; }

  /// The fault while it lasts, or for a moment that it was reloaded.
  void draw(Picture& picture) const;
  [[nodiscard]] std::string summary() const;

  [[nodiscard]] const Script& last() const { return last_; }
  [[nodiscard]] const Script& last_good() const { return good_; }

 private:
  Script last_;
  Script good_;
  std::string fault_;
  float age_ = 0;
  int taken_ = 0;
  int refused_ = 0;
};

}  // namespace play
