#pragma once

#include <ledgework/trace/shapes.hpp>

#include <span>

namespace support {

/// Looks from `eye` at `target`, in world space, with +Y up. Straight down, -Z is at the top of the picture.
struct Camera {
  ledgework::Vec3f eye = {0, 1, 5};
  ledgework::Vec3f target = {0, 1, 0};
  /// From the top of the picture to its bottom, in radians.
  float field_of_view = ledgework::radians(30.0F);

  /// Rows: right, up and ahead.
  [[nodiscard]] Eigen::Matrix3f axes() const;
};

/// How to look at something that is to fill the picture.
struct Framing {
  /// From the subject toward the eye.
  ledgework::Vec3f from = {0.5F, 0.8F, 1};
  /// The picture's width over its height.
  float aspect = 1.6F;
  float field_of_view = ledgework::radians(20.0F);
  /// Share of the picture's width or height that the subject takes.
  float fill = 0.94F;
};

/// The nearest camera that sees every point.
[[nodiscard]] Camera frame(std::span<const ledgework::Vec3f> points, const Framing& framing = {});
[[nodiscard]] Camera frame(const ledgework::Boundsf& bounds, const Framing& framing = {});

}  // namespace support
