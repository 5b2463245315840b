#pragma once

#include <ledgework/core/detail/function_ref.hpp>
#include <ledgework/core/math.hpp>

#include <cstdint>

namespace ledgework {

/// What a drawn line stands for. The host picks the colours.
enum class Ink : std::uint8_t {
  ray_clear,  ///< a ray that hit nothing
  ray_hit,    ///< a ray, up to what it hit
  edge,       ///< an edge that was considered
  blocked,    ///< a body or path that does not fit
  clear,      ///< a body or path that fits
  result,     ///< the answer
};

/// A callable that receives world-space lines.
template <class Sink, class T>
concept LineSink = std::invocable < Sink&,
        const Vec3<T>
&, const Vec3<T>&, Ink > ;

/// Refers to the host's line sink, which must outlive it. The default draws nothing.
template <std::floating_point T>
class DebugDraw {
 public:
  DebugDraw() = default;

  template <LineSink<T> Sink>
  DebugDraw(Sink& sink) : sink_(sink) {}  // NOLINT(google-explicit-constructor): a lambda is a sink

  explicit operator bool() const { return static_cast<bool>(sink_); }

  void line(const Vec3<T>& from, const Vec3<T>& to, Ink ink) const {
    if (sink_) sink_(from, to, ink);
  }

 private:
  detail::FunctionRef<void(const Vec3<T>&, const Vec3<T>&, Ink)> sink_;
};
using DebugDrawf = DebugDraw<float>;
using DebugDrawd = DebugDraw<double>;

}  // namespace ledgework
