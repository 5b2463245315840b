#pragma once

#include "devices.hpp"
#include "renderer.hpp"
#include "session.hpp"

namespace play {

/// SDL's video. Throws, with what to run instead, if there is no display.
class Display {
 public:
  Display();
  Display(const Display&) = delete;
  Display& operator=(const Display&) = delete;
  ~Display();
};

enum class Purpose { play, watch, film };

/// Throws with the cause if it cannot be opened.
class Window {
 public:
  Window(const Display& display, int width, int height, Purpose purpose);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// Handles what has happened. False once the user has asked to quit.
  [[nodiscard]] bool poll();
  /// Seconds since the last call, up to `max_frame_time`. It waits if that would be very few.
  [[nodiscard]] float lap();
  [[nodiscard]] Controls controls(float dt) { return devices_.read(dt); }
  /// Also runs the panel, which may change the session.
  void draw(Session& session);
  /// What was drawn. Call it before `show`.
  [[nodiscard]] support::Image image() const;
  void show();

 private:
  void handle_key(SDL_Scancode key);
  void save_screenshot() const;

  Purpose purpose_;
  std::unique_ptr<SDL_Window, void (*)(SDL_Window*)> window_ = {nullptr, SDL_DestroyWindow};
  std::unique_ptr<void, void (*)(void*)> context_ = {nullptr, SDL_GL_DeleteContext};
  std::unique_ptr<Renderer> renderer_;
  Devices devices_;
  Picture picture_;
  Uint64 clock_ = 0;
  int width_ = 0;
  int height_ = 0;
  bool panel_ = true;
  bool screenshot_ = false;
  bool open_ = true;
};

/// Replaces a file whole, or throws with the cause.
void save(const std::filesystem::path& path, const std::string& bytes);

}  // namespace play
