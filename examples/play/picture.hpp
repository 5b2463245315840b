#pragma once

// What a scene hands to the renderer: world space, in metres, with +Y up.

#include "support/camera.hpp"
#include "support/image.hpp"
#include "support/level.hpp"

#include <ledgework/anim/model_pose.hpp>
#include <ledgework/core/debug_draw.hpp>
#include <ledgework/io/rig.hpp>

#include <span>
#include <string>
#include <vector>

namespace play {

using ledgework::Affinef;
using ledgework::Vec3f;
using support::Colour;

struct Vertex {
  Vec3f position = Vec3f(0, 0, 0);
  /// Of any length. Zero draws the colour unlit.
  Vec3f normal = Vec3f(0, 0, 0);
  Colour colour = {};
  std::uint8_t opacity = 255;
};

/// Three vertices for each triangle, or two for each line.
using Mesh = std::vector<Vertex>;

/// A mesh that never changes and lives as long as its scene. It is uploaded once, and drawn with a metre grid.
struct Prop {
  const Mesh* mesh = nullptr;
  Affinef placement = {};
};

struct Label {
  Vec3f place = Vec3f(0, 0, 0);
  std::string text = {};
};

/// A bar that is `share` full, such as a fighter's health.
struct Gauge {
  Vec3f place = Vec3f(0, 0, 0);
  float share = 1;
  Colour colour = {};
};

struct Picture {
  support::Camera camera = {};
  std::vector<Prop> props = {};
  Mesh bodies = {};
  /// Casts a shadow but is not seen, as the player's own body in first person.
  Mesh shadows = {};
  /// Is seen but neither casts nor takes a shadow, as hands that are scaled toward the eye.
  Mesh hands = {};
  /// Translucent.
  Mesh water = {};
  Mesh lines = {};
  std::vector<Label> labels = {};
  /// Lines of text for the corner of the screen.
  std::vector<std::string> readout = {};
  std::vector<Gauge> gauges = {};
  /// Lines under the readout, and a fault in red at the foot of the screen. Both are shown as they are, and wrapped.
  std::vector<std::string> notes = {};
  std::string fault = {};
  bool centre_dot = false;
  /// A lamp that casts no shadow. At a strength of 1 it is about half as bright as the sun from 3 m.
  Vec3f fill_light = Vec3f(0, 0, 0);
  float fill_strength = 0;
  /// From 0, sunshine, to 1, a grey sky and no shadows.
  float overcast = 0;

  /// Keeps the memory.
  void clear();
};

void add_triangle(Mesh& mesh, const Vec3f& a, const Vec3f& b, const Vec3f& c, Colour colour,
                  std::uint8_t opacity = 255);
void add_level(Mesh& mesh, const support::Level& level, Colour colour, std::uint8_t opacity = 255);
void add_rod(Mesh& mesh, const Vec3f& from, const Vec3f& to, float radius, Colour colour);
void add_capsule(Mesh& mesh, const ledgework::Capsulef& capsule, Colour colour);
void add_trace(Mesh& lines, const Vec3f& from, const Vec3f& to, ledgework::Ink ink);

/// The skinned meshes, or a rod for each bone of a rig that has none. With `roots`, only what hangs from those joints.
void add_rig(Mesh& mesh, const ledgework::Rig& rig, const ledgework::ModelPose& model, const Affinef& placement,
             std::span<const int> roots = {});

}  // namespace play
