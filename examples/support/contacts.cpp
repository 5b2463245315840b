#include "support/contacts.hpp"

#include <algorithm>
#include <cmath>

namespace support {
namespace {

using ledgework::Vec3f;

/// The shortest way from a triangle to an axis that runs from the origin up to `top`.
class WayToAxis {
 public:
  WayToAxis(const std::array<Vec3f, 3>& corners, const Vec3f& face, float top) : top_(top) {
    for (std::size_t i = 0; i < 3; ++i) try_edge(corners[i], corners[(i + 1) % 3]);
    if (face.isZero()) return;
    try_face(corners, face, Vec3f(0, 0, 0));
    try_face(corners, face, Vec3f(0, top, 0));
  }

  [[nodiscard]] const Vec3f& shortest() const { return way_; }

 private:
  void offer(const Vec3f& way) {
    if (way.squaredNorm() < way_.squaredNorm()) way_ = way;
  }

  /// The edge's point that is nearest in plan, then the axis's nearest to that, then the edge's again.
  void try_edge(const Vec3f& from, const Vec3f& to) {
    constexpr float tiny = 1e-12F;
    const Vec3f along = to - from;
    const float in_plan = along.x() * along.x() + along.z() * along.z();
    float share = in_plan > tiny ? -(from.x() * along.x() + from.z() * along.z()) / in_plan : 0;
    const Vec3f on_axis(0, std::clamp(from.y() + along.y() * std::clamp(share, 0.0F, 1.0F), 0.0F, top_), 0);
    share = std::clamp((on_axis - from).dot(along) / std::max(along.squaredNorm(), tiny), 0.0F, 1.0F);
    offer(on_axis - from - along * share);
  }

  void try_face(const std::array<Vec3f, 3>& corners, const Vec3f& face, const Vec3f& end) {
    for (std::size_t i = 0; i < 3; ++i) {
      if ((corners[(i + 1) % 3] - corners[i]).cross(end - corners[i]).dot(face) < 0) return;
    }
    offer(face * face.dot(end - corners[0]));
  }

  float top_;
  Vec3f way_ = Vec3f(1e9F, 0, 0);
};

}  // namespace

std::optional<CapsuleContact> deepest_contact(const ledgework::TriangleBatchf& batch, const UprightCapsule& capsule,
                                              float margin, float least_rise) {
  const Vec3f base = capsule.feet + Vec3f(0, capsule.radius, 0);
  const float top = std::max(capsule.height - 2 * capsule.radius, 0.0F);
  const float reach = capsule.radius + margin;
  std::optional<CapsuleContact> deepest;
  batch.visit_triangles([&](const Vec3f& a, const Vec3f& b, const Vec3f& c, ledgework::Surface surface) {
    const std::array<Vec3f, 3> corners = {a - base, b - base, c - base};
    const Vec3f lower = corners[0].cwiseMin(corners[1]).cwiseMin(corners[2]) - Vec3f(0, top, 0);
    const Vec3f upper = corners[0].cwiseMax(corners[1]).cwiseMax(corners[2]);
    if (lower.maxCoeff() > reach || upper.minCoeff() < -reach) return;
    const Vec3f face = (b - a).cross(c - a).normalized();
    const Vec3f way = WayToAxis(corners, face, top).shortest();
    const float distance = way.norm();
    if (distance > (deepest ? capsule.radius - deepest->depth : reach)) return;
    const Vec3f normal = distance > 0 ? Vec3f(way / distance) : face;
    if (normal.y() < least_rise) return;
    deepest = CapsuleContact{normal, face.dot(normal) < 0 ? Vec3f(-face) : face, capsule.radius - distance, surface};
  });
  return deepest;
}

}  // namespace support
