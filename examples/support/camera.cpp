#include "support/camera.hpp"

#include <ledgework/core/detail/vectors.hpp>

#include <algorithm>
#include <array>

namespace support {

using ledgework::Vec3f;

Eigen::Matrix3f Camera::axes() const {
  const Vec3f ahead = ledgework::detail::unit_or<float>(target - eye, -Vec3f::UnitZ());
  const Vec3f right = ledgework::detail::unit_or<float>(ahead.cross(Vec3f::UnitY()), Vec3f::UnitX());
  Eigen::Matrix3f rows;
  rows << right.transpose(), right.cross(ahead).transpose(), ahead.transpose();
  return rows;
}

Camera frame(std::span<const Vec3f> points, const Framing& framing) {
  if (points.empty()) return {};
  const Eigen::Matrix3f axes = Camera{framing.from, Vec3f::Zero()}.axes();
  const Eigen::Array2f slope = Eigen::Array2f(framing.aspect, 1) * std::tan(framing.field_of_view / 2) * framing.fill;
  // Each side of the view is pushed in until it touches a point. The eye is where opposite sides meet.
  Eigen::Array2f low = Eigen::Array2f::Zero();
  Eigen::Array2f high = Eigen::Array2f::Zero();
  float nearest = 0;
  float farthest = 0;
  for (const Vec3f& point : points) {
    const Vec3f seen = axes * (point - points[0]);
    low = low.min(seen.head<2>().array() + slope * seen.z());
    high = high.max(seen.head<2>().array() - slope * seen.z());
    nearest = std::min(nearest, seen.z());
    farthest = std::max(farthest, seen.z());
  }
  const float least_gap = farthest > nearest || (high > low).any() ? 0.05F * (farthest - nearest) : 1;
  const float depth = std::min(((low - high) / (2 * slope)).minCoeff(), nearest - least_gap);
  const Vec3f eye((low.x() + high.x()) / 2, (low.y() + high.y()) / 2, depth);
  const Vec3f target(eye.x(), eye.y(), (nearest + farthest) / 2);
  return {points[0] + axes.transpose() * eye, points[0] + axes.transpose() * target, framing.field_of_view};
}

Camera frame(const ledgework::Boundsf& bounds, const Framing& framing) {
  std::array<Vec3f, 8> corners;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const auto side = [&](std::size_t bit) -> const Vec3f& { return i & bit ? bounds.upper : bounds.lower; };
    corners[i] = Vec3f(side(1).x(), side(2).y(), side(4).z());
  }
  return frame(corners, framing);
}

}  // namespace support
