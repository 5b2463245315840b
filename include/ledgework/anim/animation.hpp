#pragma once

#include <ledgework/anim/clip.hpp>
#include <ledgework/anim/root_motion.hpp>

namespace ledgework {

/// A clip with all that goes with it. It is known by the clip's name.
struct Animation {
  /// It stays in place: its travel is in `root`.
  Clip clip = {};
  RootMotion root = {};
  ClipMarks marks = {};
};

}  // namespace ledgework
