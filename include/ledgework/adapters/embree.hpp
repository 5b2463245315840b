#pragma once

#include <ledgework/adapters/detail/embree_api.hpp>
#include <ledgework/core/detail/vectors.hpp>
#include <ledgework/trace/host.hpp>
#include <ledgework/trace/triangle_batch.hpp>

#include <array>
#include <cassert>
#include <cstddef>
#include <cstring>
#include <span>

namespace ledgework {

enum class EmbreeShape : std::uint8_t { triangles, quads, instance };

/// One geometry of a scene. Embree tells neither a geometry's type nor the layout of its buffers, so the host does.
struct EmbreeGeometry {
  EmbreeShape shape = EmbreeShape::triangles;
  /// A mesh's buffers: three floats a vertex, and three or four 32-bit indices a face.
  const void* vertices = nullptr;
  const void* indices = nullptr;
  /// Bytes from one vertex to the next.
  std::size_t vertex_stride = 3 * sizeof(float);
  /// Bytes from one face to the next; zero means packed.
  std::size_t index_stride = 0;
  /// An instance's meshes, by their id in the instanced scene.
  const EmbreeGeometry* parts = nullptr;
  std::size_t part_count = 0;
  /// An instance gives its body to all its parts, and a part is climbable only if the instance is too.
  Surface surface = {};
};

/// Answers rays, many rays and gathers from a committed Embree 3 or 4 scene with up to one level of instances.
///
/// Build the scene with `RTC_SCENE_FLAG_ROBUST`, or rays leak through shared edges. The host owns nothing: the scene
/// and the descriptions must outlive it. Any number of threads may use it at once.
class EmbreeHost {
 public:
  /// `geometries` is indexed by geometry id. Rays work without it, and then report the default surface.
  explicit EmbreeHost(RTCScene scene, std::span<const EmbreeGeometry> geometries = {})
      : scene_(scene), geometries_(geometries) {}

  /// The nearest hit. Its normal is unit and follows the winding.
  [[nodiscard]] std::optional<RayHitf> operator()(const Rayf& ray) const {
    if (!is_castable(ray)) return std::nullopt;
    RTCRayHit query;
    query.ray = {ray.origin.x(),
                 ray.origin.y(),
                 ray.origin.z(),
                 0,
                 ray.direction.x(),
                 ray.direction.y(),
                 ray.direction.z(),
                 0,
                 ray.length,
                 every_mask,
                 0,
                 0};
    query.hit.geomID = query.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
    detail::embree_intersect(scene_, query);
    const RTCHit& hit = query.hit;
    if (hit.geomID == RTC_INVALID_GEOMETRY_ID) return std::nullopt;
    return world_hit(query.ray.tfar, {hit.Ng_x, hit.Ng_y, hit.Ng_z}, hit.instID[0], hit.geomID);
  }

  /// Casts coherent packets of 16, so it is fastest when neighbours in `rays` are neighbours in space.
  void cast_many(std::span<const Rayf> rays, std::span<std::optional<RayHitf>> hits) const {
    assert(hits.size() >= rays.size());
    for (std::size_t first = 0; first < rays.size(); first += packet_size) {
      const std::size_t count = detail::lesser(packet_size, rays.size() - first);
      if (count >= fewest_in_packet) {
        cast_packet(rays.subspan(first, count), hits.subspan(first, count));
      } else {
        for (std::size_t i = first; i < first + count; ++i) hits[i] = (*this)(rays[i]);
      }
    }
  }

  /// Resets the batch to the region and fills it. Near a geometry that has no description it returns false and leaves
  /// the batch with an empty region, so that queries are refused instead of passing through what is missing.
  bool gather(const Boundsf& region, TriangleBatchf& batch) const {
    batch.reset(region);
    const Vec3f centre = (region.lower + region.upper) * 0.5F;
    const float radius = (region.upper - centre).norm() + rounding * centre.cwiseAbs().maxCoeff();
    if (!detail::is_finite(radius + centre.sum())) return true;
    RTCPointQuery query{centre.x(), centre.y(), centre.z(), 0, radius * (1 + rounding)};
    RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    Gathering gathering{*this, batch, region};
    rtcPointQuery(scene_, &query, &context, add_face, &gathering);
    if (!gathering.complete) batch.reset({centre, centre});
    return gathering.complete;
  }

 private:
  static constexpr std::size_t packet_size = 16;
  /// A packet costs about as much as this many single rays.
  static constexpr std::size_t fewest_in_packet = 4;
  static constexpr unsigned every_mask = ~0U;
  /// A few units in the last place of a float.
  static constexpr float rounding = 1e-6F;

  struct Gathering {
    const EmbreeHost& host;
    TriangleBatchf& batch;
    Boundsf region;
    bool complete = true;
  };

  /// Embree can only search a sphere, so most of the faces that it finds are outside the region. Plain floats stay in
  /// registers while those are turned away.
  struct Corner {
    float x, y, z;

    [[nodiscard]] static Corner read(const std::byte* bytes) {
      Corner corner{};
      std::memcpy(&corner.x, bytes, sizeof(float));
      std::memcpy(&corner.y, bytes + sizeof(float), sizeof(float));
      std::memcpy(&corner.z, bytes + 2 * sizeof(float), sizeof(float));
      return corner;
    }

    /// By a column-major 4 x 4 matrix.
    [[nodiscard]] Corner moved_by(const float* matrix) const {
      const auto row = [&](int i) { return matrix[i] * x + matrix[4 + i] * y + matrix[8 + i] * z + matrix[12 + i]; };
      return {row(0), row(1), row(2)};
    }

    [[nodiscard]] Vec3f point() const { return {x, y, z}; }

    [[nodiscard]] static bool all_to_one_side(const Corner& a, const Corner& b, const Corner& c, const Boundsf& box) {
      using detail::greater;
      using detail::lesser;
      const auto gap = [&](float p, float q, float r, int axis) {
        return greater(box.lower[axis] - greater(greater(p, q), r), lesser(lesser(p, q), r) - box.upper[axis]);
      };
      return greater(greater(gap(a.x, b.x, c.x, 0), gap(a.y, b.y, c.y, 1)), gap(a.z, b.z, c.z, 2)) > 0;
    }
  };

  /// What Embree does with a ray that is not finite is undefined.
  [[nodiscard]] static bool is_castable(const Rayf& ray) {
    return detail::is_finite(ray.origin.sum() + ray.direction.sum()) && ray.length >= 0;
  }

  void cast_packet(std::span<const Rayf> rays, std::span<std::optional<RayHitf>> hits) const {
    alignas(64) std::array<int, packet_size> valid{};
    RTCRayHit16 packet;
    packet.ray = {};
    for (std::size_t i = 0; i < packet_size; ++i) {
      packet.ray.mask[i] = every_mask;
      packet.hit.geomID[i] = packet.hit.instID[0][i] = RTC_INVALID_GEOMETRY_ID;
    }
    for (std::size_t i = 0; i < rays.size(); ++i) {
      const Rayf& ray = rays[i];
      if (!is_castable(ray)) continue;
      valid[i] = -1;
      packet.ray.org_x[i] = ray.origin.x();
      packet.ray.org_y[i] = ray.origin.y();
      packet.ray.org_z[i] = ray.origin.z();
      packet.ray.dir_x[i] = ray.direction.x();
      packet.ray.dir_y[i] = ray.direction.y();
      packet.ray.dir_z[i] = ray.direction.z();
      packet.ray.tfar[i] = ray.length;
    }
    detail::embree_intersect_coherent(scene_, valid.data(), packet);
    const RTCHit16& hit = packet.hit;
    for (std::size_t i = 0; i < rays.size(); ++i) {
      if (hit.geomID[i] == RTC_INVALID_GEOMETRY_ID) {
        hits[i].reset();
      } else {
        hits[i] =
            world_hit(packet.ray.tfar[i], {hit.Ng_x[i], hit.Ng_y[i], hit.Ng_z[i]}, hit.instID[0][i], hit.geomID[i]);
      }
    }
  }

  [[nodiscard]] RayHitf world_hit(float distance, Vec3f normal, unsigned instance, unsigned geometry) const {
    if (instance != RTC_INVALID_GEOMETRY_ID) {
      // Embree leaves the normal in the instance's space. Cofactors carry it through any scale or shear.
      Eigen::Matrix<float, 3, 4, Eigen::DontAlign> pose;
      rtcGetGeometryTransform(rtcGetGeometry(scene_, instance), 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, pose.data());
      const Vec3f x = pose.col(0);
      const Vec3f y = pose.col(1);
      const Vec3f z = pose.col(2);
      normal = y.cross(z) * normal.x() + z.cross(x) * normal.y() + x.cross(y) * normal.z();
    }
    return {distance, detail::unit_or<float>(normal, Vec3f::Zero()), surface_of(instance, geometry)};
  }

  [[nodiscard]] const EmbreeGeometry* find(unsigned instance, unsigned geometry) const {
    if (instance == RTC_INVALID_GEOMETRY_ID) return geometry < geometries_.size() ? &geometries_[geometry] : nullptr;
    if (instance >= geometries_.size() || geometry >= geometries_[instance].part_count) return nullptr;
    return &geometries_[instance].parts[geometry];
  }

  [[nodiscard]] Surface surface_of(unsigned instance, unsigned geometry) const {
    const EmbreeGeometry* mesh = find(instance, geometry);
    const Surface own = mesh != nullptr ? mesh->surface : Surface{};
    if (instance >= geometries_.size()) return own;
    const Surface& whole = geometries_[instance].surface;
    return {whole.body, whole.climbable && own.climbable};
  }

  /// Returns whether the query shrank, which it never does.
  static bool add_face(RTCPointQueryFunctionArguments* found) {
    Gathering& gathering = *static_cast<Gathering*>(found->userPtr);
    const RTCPointQueryContext& context = *found->context;
    const unsigned instance = context.instStackSize > 0 ? context.instID[0] : RTC_INVALID_GEOMETRY_ID;
    const EmbreeGeometry* mesh = gathering.host.find(instance, found->geomID);
    if (mesh == nullptr || mesh->vertices == nullptr || mesh->indices == nullptr || context.instStackSize > 1) {
      gathering.complete = false;
      return false;
    }
    const bool quad = mesh->shape == EmbreeShape::quads;
    const std::size_t stride = mesh->index_stride != 0 ? mesh->index_stride : (quad ? 4 : 3) * sizeof(std::uint32_t);
    const std::byte* indices = static_cast<const std::byte*>(mesh->indices) + found->primID * stride;
    const auto corner = [&](std::size_t which) {
      std::uint32_t index = 0;
      std::memcpy(&index, indices + which * sizeof index, sizeof index);
      const Corner local = Corner::read(static_cast<const std::byte*>(mesh->vertices) + index * mesh->vertex_stride);
      return context.instStackSize == 0 ? local : local.moved_by(context.inst2world[0]);
    };
    const auto add = [&](const Corner& a, const Corner& b, const Corner& c) {
      if (Corner::all_to_one_side(a, b, c, gathering.region)) return;
      gathering.batch.add(a.point(), b.point(), c.point(), gathering.host.surface_of(instance, found->geomID));
    };
    // A quad is split along the diagonal that Embree's rays see.
    add(corner(0), corner(1), corner(quad ? 3 : 2));
    if (quad) add(corner(2), corner(3), corner(1));
    return false;
  }

  RTCScene scene_;
  std::span<const EmbreeGeometry> geometries_;
};

}  // namespace ledgework
