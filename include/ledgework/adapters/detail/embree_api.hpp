#pragma once

// Hides the differences between Embree 3 and 4. A version that the host has already included wins, then
// LEDGEWORK_EMBREE_VERSION, then the newest that is installed.
#if !defined(RTC_VERSION_MAJOR)
#if defined(LEDGEWORK_EMBREE_VERSION) ? LEDGEWORK_EMBREE_VERSION >= 4 : __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif
#endif

namespace ledgework::detail {

inline void embree_intersect(RTCScene scene, RTCRayHit& ray) {
#if RTC_VERSION_MAJOR >= 4
  rtcIntersect1(scene, &ray);
#else
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  rtcIntersect1(scene, &context, &ray);
#endif
}

inline void embree_intersect_coherent(RTCScene scene, const int* valid, RTCRayHit16& packet) {
#if RTC_VERSION_MAJOR >= 4
  RTCIntersectArguments arguments;
  rtcInitIntersectArguments(&arguments);
  arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
  rtcIntersect16(valid, scene, &packet, &arguments);
#else
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
  rtcIntersect16(valid, scene, &context, &packet);
#endif
}

}  // namespace ledgework::detail
