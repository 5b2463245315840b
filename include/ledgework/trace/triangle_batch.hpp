#pragma once

#include <ledgework/trace/detail/block_store.hpp>
#include <ledgework/trace/detail/ray_kernel.hpp>
#include <ledgework/trace/ray.hpp>
#include <ledgework/trace/shapes.hpp>

namespace ledgework {

/// The triangles around a body, copied from the host once and then asked many questions. Answers are complete
/// inside the region, so one batch serves for as long as it `covers` what the queries touch.
/// A filled batch can be read from many threads. Nothing allocates once it has held its largest load.
template <std::floating_point T>
class TriangleBatch {
 public:
  /// Empties the batch and keeps its memory. A region that is inside out or holds a NaN covers nothing.
  void reset(const Bounds<T>& region) {
    region_ = region;
    store_.reset(region);
  }

  /// In world space, with either winding. Ignores a triangle whose box is outside the region, or that is not finite.
  /// Queries are fastest when neighbours are added one after another, as a host's tree yields them.
  void add(const Vec3<T>& a, const Vec3<T>& b, const Vec3<T>& c, Surface surface = {}) { store_.add(a, b, c, surface); }

  /// Drops the triangles of one body. Add them again where it is now, and the rest need not be gathered again.
  void remove_body(std::uint64_t body) { store_.remove_body(body); }

  [[nodiscard]] const Bounds<T>& region() const { return region_; }

  /// Whether the region holds all of `bounds`.
  [[nodiscard]] bool covers(const Bounds<T>& bounds) const { return store_.region().contains(bounds); }

  /// Triangles held. One that dwarfs the region is cut down to it, and counts once for each piece.
  [[nodiscard]] std::size_t size() const {
    std::size_t count = 0;
    for (std::size_t index = 0; index < store_.block_count(); ++index) {
      count += detail::slot_count(store_.block(index).used);
    }
    return count;
  }

  /// Calls `visit(a, b, c, surface)` for each triangle held, in world space.
  template <std::invocable<const Vec3<T>&, const Vec3<T>&, const Vec3<T>&, Surface> Visitor>
  void visit_triangles(Visitor visit) const {
    const Vec3<T> origin = store_.local(Vec3<T>(0, 0, 0));
    for (std::size_t index = 0; index < store_.block_count(); ++index) {
      const auto& block = store_.block(index);
      for (detail::Slots slots = block.used; slots != 0; slots &= slots - 1) {
        const std::size_t slot = detail::lowest_slot(slots);
        const auto corner = [&](std::size_t which) -> Vec3<T> { return block.triangles.corner(which, slot) - origin; };
        visit(corner(0), corner(1), corner(2), block.surface(slot));
      }
    }
  }

 private:
  friend struct detail::BatchAccess;
  Bounds<T> region_;
  detail::BlockStore<T> store_;
};
using TriangleBatchf = TriangleBatch<float>;
using TriangleBatchd = TriangleBatch<double>;

/// The nearest hit on either side of a triangle, with a unit normal turned toward the ray. No ray slips between two
/// triangles that share an edge. A ray that is not finite, or has no direction, hits nothing.
template <std::floating_point T>
[[nodiscard]] LEDGEWORK_FLATTEN std::optional<RayHit<T>> cast_ray(const TriangleBatch<T>& batch, const Ray<T>& ray) {
  const detail::BlockStore<T>& store = detail::BatchAccess::store(batch);
  return detail::cast_in_store<T>(store, store.local(ray.origin), ray.direction, ray.length);
}

}  // namespace ledgework
