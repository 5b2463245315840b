#pragma once

#include "support/camera.hpp"
#include "support/image.hpp"
#include "support/level.hpp"

#include <optional>

namespace support {

struct LineStyle {
  Colour colour = {};
  /// In pixels.
  float width = 2;
  /// How strongly it shows through whatever hides it, from 0 to 1. There it is drawn half as wide.
  float show_through = 0;
};

/// A software renderer with a depth buffer, for one camera. Everything is in world space. Draw the solids first, then
/// `outline` them if wanted, then the lines.
class Canvas {
 public:
  Canvas(int width, int height, const Camera& camera, Colour background = {246, 247, 249});

  /// Lit, and seen from both sides.
  void triangle(const ledgework::Vec3f& a, const ledgework::Vec3f& b, const ledgework::Vec3f& c, Colour colour);
  void mesh(const Level& level, Colour colour);
  void capsule(const ledgework::Capsulef& capsule, Colour colour);
  void sphere(const ledgework::Vec3f& centre, float radius, Colour colour);

  /// Darkens the silhouettes and creases of what has been drawn, so that parallel faces can be told apart.
  void outline();

  /// A line that lies on a surface is not hidden by it.
  void line(const ledgework::Vec3f& from, const ledgework::Vec3f& to, const LineStyle& style);

  /// Where a point falls in the picture, to put a label there. Nothing if it is behind the eye.
  [[nodiscard]] std::optional<Eigen::Vector2f> pixel_of(const ledgework::Vec3f& point) const;

  /// The anti-aliased picture.
  [[nodiscard]] Image image() const;

 private:
  /// In samples, with the inverse of the depth, which unlike the depth is linear across the picture.
  struct Projected {
    double x = 0;
    double y = 0;
    double nearness = 0;
  };

  [[nodiscard]] ledgework::Vec3d in_view(const ledgework::Vec3f& point) const;
  [[nodiscard]] Projected project(const ledgework::Vec3d& seen) const;
  [[nodiscard]] Colour lit(Colour colour, const ledgework::Vec3f& normal) const;
  [[nodiscard]] float& nearness_at(int x, int y);
  void fill(const Projected& a, Projected b, Projected c, Colour colour);
  void stroke(const Projected& a, const Projected& b, const LineStyle& style);

  Image samples_;
  std::vector<float> nearness_;
  ledgework::Vec3f eye_;
  Eigen::Matrix3f axes_;
  ledgework::Vec3f light_;
  /// Samples that one unit covers at a depth of one.
  double focal_length_;
  double clip_depth_;
};

}  // namespace support
