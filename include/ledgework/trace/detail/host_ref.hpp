#pragma once

#include <ledgework/trace/capsule_queries.hpp>
#include <ledgework/trace/carpet.hpp>
#include <ledgework/trace/host.hpp>
#include <ledgework/trace/triangle_batch.hpp>

namespace ledgework::detail {

/// The queries of a host or a batch, behind plain pointers. A query that it lacks is null.
template <std::floating_point T>
struct HostRef {
  using Hits = std::span<std::optional<RayHit<T>>>;

  void* host = nullptr;
  std::optional<RayHit<T>> (*cast)(void*, const Ray<T>&) = nullptr;
  void (*cast_many)(void*, std::span<const Ray<T>>, Hits) = nullptr;
  bool (*overlaps)(void*, const Capsule<T>&) = nullptr;
  std::optional<T> (*sweep)(void*, const Capsule<T>&, const Vec3<T>&, T) = nullptr;
  // Only a batch has these two.
  void (*cast_carpet)(void*, const Carpet<T>&, Hits) = nullptr;
  bool (*sweep_overlaps)(void*, const Capsule<T>&, const Vec3<T>&) = nullptr;
};

/// An object to refer to: the host itself, or a pointer if the host is a plain function.
template <class Host>
using HeldHost = std::conditional_t<std::is_function_v<std::remove_reference_t<Host>>, std::decay_t<Host>, Host&>;

template <std::floating_point T, RayCaster<T> Host>
[[nodiscard]] HostRef<T> refer_to_host(Host& host) {
  HostRef<T> ref;
  ref.host = const_cast<std::remove_const_t<Host>*>(&host);
  ref.cast = [](void* self, const Ray<T>& ray) -> std::optional<RayHit<T>> { return (*static_cast<Host*>(self))(ray); };
  if constexpr (ManyRayCaster<Host, T>) {
    ref.cast_many = [](void* self, std::span<const Ray<T>> rays, typename HostRef<T>::Hits hits) {
      static_cast<Host*>(self)->cast_many(rays, hits);
    };
  }
  if constexpr (CapsuleOverlapper<Host, T>) {
    ref.overlaps = [](void* self, const Capsule<T>& body) -> bool { return static_cast<Host*>(self)->overlaps(body); };
  }
  if constexpr (CapsuleSweeper<Host, T>) {
    ref.sweep = [](void* self, const Capsule<T>& body, const Vec3<T>& direction, T length) -> std::optional<T> {
      return static_cast<Host*>(self)->sweep(body, direction, length);
    };
  }
  return ref;
}

template <std::floating_point T>
[[nodiscard]] HostRef<T> refer_to_batch(const TriangleBatch<T>& batch) {
  using Batch = const TriangleBatch<T>;
  HostRef<T> ref;
  ref.host = const_cast<TriangleBatch<T>*>(&batch);
  ref.cast = [](void* self, const Ray<T>& ray) { return cast_ray(*static_cast<Batch*>(self), ray); };
  ref.overlaps = [](void* self, const Capsule<T>& body) { return overlaps(*static_cast<Batch*>(self), body); };
  ref.sweep = [](void* self, const Capsule<T>& body, const Vec3<T>& direction, T length) {
    return sweep(*static_cast<Batch*>(self), body, direction, length);
  };
  ref.cast_carpet = [](void* self, const Carpet<T>& carpet, typename HostRef<T>::Hits hits) {
    cast_carpet(*static_cast<Batch*>(self), carpet, hits);
  };
  ref.sweep_overlaps = [](void* self, const Capsule<T>& body, const Vec3<T>& motion) {
    return sweep_overlaps(*static_cast<Batch*>(self), body, motion);
  };
  return ref;
}

}  // namespace ledgework::detail
