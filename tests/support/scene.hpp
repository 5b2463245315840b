#pragma once

// Scenes of convex solids. Unlike a mesh, such a scene knows what is inside it, so it can act as any kind of host.

#include "support/exact_geometry.hpp"

#include <ledgework/trace/ray.hpp>

#include <span>

namespace testing {

/// What a host reports for a ray that starts inside a solid.
enum class FromInside {
  zero_distance,
  exit_face,
  nothing,
  next_front_face,  ///< as when back faces are culled
};

struct Solid {
  struct Plane {
    /// Unit, outward.
    Vec3d normal;
    double offset = 0;
  };
  std::vector<Plane> planes;
  /// Wound so that their normals point out.
  std::vector<std::array<Vec3d, 3>> triangles;
  ledgework::Surface surface;
};

/// In metres, with +Y up. It starts with a floor at y = 0.
class Scene {
 public:
  Scene();

  /// Adds the convex hull of a few points.
  Scene& hull(std::span<const Vec3d> points, ledgework::Surface surface = {});
  /// Adds a box, given by opposite corners.
  Scene& box(const Vec3d& lower, const Vec3d& upper, ledgework::Surface surface = {});
  /// Adds a box that is turned about its centre.
  Scene& turned_box(const Vec3d& centre, const Vec3d& size, const ledgework::Quatd& turn);
  /// Adds a convex outline in (z, y), drawn out from x = -2 to 2.
  Scene& prism(const std::vector<std::array<double, 2>>& outline);

  [[nodiscard]] const std::vector<Solid>& solids() const { return solids_; }
  [[nodiscard]] support::Level level() const;

  /// The nearest hit, with the solid's outward normal.
  [[nodiscard]] std::optional<ledgework::RayHitd> cast(const ledgework::Rayd& ray, FromInside from_inside) const;

 private:
  std::vector<Solid> solids_;
};

}  // namespace testing
