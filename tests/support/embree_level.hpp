#pragma once

#include "support/level.hpp"

#include <ledgework/adapters/embree.hpp>

#include <algorithm>

namespace testing {

/// A copy of a level as an Embree scene. Include it only under LEDGEWORK_HAS_EMBREE.
class EmbreeLevel {
 public:
  explicit EmbreeLevel(const support::Level& level, RTCSceneFlags flags = RTC_SCENE_FLAG_ROBUST,
                       RTCBuildQuality quality = RTC_BUILD_QUALITY_MEDIUM) {
    RTCGeometry mesh = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_TRIANGLE);
    auto* vertices = static_cast<float*>(rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                                                 3 * sizeof(float), level.vertices.size()));
    auto* indices = static_cast<std::uint32_t*>(rtcSetNewGeometryBuffer(
        mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 3 * sizeof(std::uint32_t), level.triangles.size()));
    geometry_ = {.vertices = vertices, .indices = indices};
    for (const ledgework::Vec3f& vertex : level.vertices) vertices = std::copy_n(vertex.data(), 3, vertices);
    for (const auto& triangle : level.triangles) indices = std::copy_n(triangle.data(), 3, indices);
    rtcCommitGeometry(mesh);
    rtcAttachGeometry(scene_, mesh);
    rtcReleaseGeometry(mesh);
    rtcSetSceneFlags(scene_, flags);
    rtcSetSceneBuildQuality(scene_, quality);
    rtcCommitScene(scene_);
  }
  EmbreeLevel(const EmbreeLevel&) = delete;
  EmbreeLevel& operator=(const EmbreeLevel&) = delete;
  ~EmbreeLevel() {
    rtcReleaseScene(scene_);
    rtcReleaseDevice(device_);
  }

  [[nodiscard]] const ledgework::EmbreeHost& host() const { return host_; }
  /// For timing Embree itself: see `ledgework::detail::embree_intersect` and `embree_intersect_coherent`.
  [[nodiscard]] RTCScene scene() const { return scene_; }

 private:
  RTCDevice device_ = rtcNewDevice("threads=1");
  RTCScene scene_ = rtcNewScene(device_);
  ledgework::EmbreeGeometry geometry_;
  ledgework::EmbreeHost host_{scene_, {&geometry_, 1}};
};

}  // namespace testing
