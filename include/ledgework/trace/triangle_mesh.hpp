#pragma once

#include <ledgework/trace/detail/mesh_queries.hpp>
#include <ledgework/trace/triangle_batch.hpp>

#include <array>
#include <span>

namespace ledgework {

/// Static geometry for a host with no collision library: a ray caster, and the fastest source of batches.
/// It keeps its own copy of the triangles, and can be read from many threads.
template <std::floating_point T>
class TriangleMesh {
 public:
  TriangleMesh() = default;

  /// In world space. A triangle with an index out of range or a corner that is not finite is left out, which `size`
  /// shows.
  TriangleMesh(std::span<const Vec3<T>> vertices, std::span<const std::array<std::uint32_t, 3>> triangles,
               Surface surface = {})
      : tree_(detail::MeshTreeBuilder<T>(vertices, triangles).build()), surface_(surface) {}

  /// Around all triangles; a point at the origin if there are none.
  [[nodiscard]] const Bounds<T>& bounds() const { return tree_.bounds; }

  /// Triangles held.
  [[nodiscard]] std::size_t size() const { return tree_.size; }

  /// The nearest hit, by the same rules as `cast_ray`.
  [[nodiscard]] LEDGEWORK_FLATTEN std::optional<RayHit<T>> operator()(const Ray<T>& ray) const {
    const T length = detail::usable_length(ray.length, detail::longest_query<T>);
    if (tree_.nodes.empty() || length < 0 || !detail::is_aimed(ray.origin, ray.direction)) return std::nullopt;
    return detail::MeshRay<T>(tree_, {ray.origin, ray.direction, length}).cast(surface_);
  }

  /// Resets the batch to the region and adds every triangle that touches it.
  void gather(const Bounds<T>& region, TriangleBatch<T>& batch) const {
    batch.reset(region);
    if (!tree_.nodes.empty()) detail::gather_node(tree_, tree_.nodes[0], surface_, detail::BatchAccess::store(batch));
  }

 private:
  detail::MeshTree<T> tree_;
  Surface surface_;
};
using TriangleMeshf = TriangleMesh<float>;
using TriangleMeshd = TriangleMesh<double>;

}  // namespace ledgework
