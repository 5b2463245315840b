#pragma once

#include "picture.hpp"

#include <memory>

namespace play {

/// Draws pictures with OpenGL 3.3: a sky, a sun with shadows, and haze. It needs a current context, which owns and
/// frees what it makes. Throws with the cause if the context cannot do that.
class Renderer {
 public:
  Renderer();
  ~Renderer();

  void draw(const Picture& picture, int width, int height);
  /// What has been drawn since the buffers were last swapped.
  [[nodiscard]] support::Image read(int width, int height) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace play
