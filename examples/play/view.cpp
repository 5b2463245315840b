#include "view.hpp"

#include <ledgework/trace/capsule_queries.hpp>

#include <algorithm>
#include <cmath>

namespace play {

void Look::turn(const Controls& controls) {
  constexpr float steepest = ledgework::radians(85.0F);
  yaw = std::remainder(yaw - ledgework::radians(controls.yaw), ledgework::radians(360.0F));
  pitch = std::clamp(pitch + ledgework::radians(controls.pitch), -steepest, steepest);
}

Vec3f Look::direction() const {
  return {std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch)};
}

Vec3f Look::stick(const Controls& controls) const {
  const Vec3f ahead(std::sin(yaw), 0, std::cos(yaw));
  const Vec3f right(-ahead.z(), 0, ahead.x());
  const Vec3f wanted = ahead * controls.ahead + right * controls.right;
  return wanted / std::max(wanted.norm(), 1.0F);
}

support::Camera ChaseCamera::update(const support::World& world, const Vec3f& head, const Vec3f& look, float distance,
                                    float dt) {
  constexpr float radius = 0.15F;
  constexpr float follow_time = 0.08F;
  constexpr float extend_time = 0.25F;
  const auto room = [&](const Vec3f& from, const Vec3f& way, float length) {
    const Vec3f to = from + way * length;
    world.gather(ledgework::Boundsf{from.cwiseMin(to), from.cwiseMax(to)}.grown(2 * radius), batch_);
    const std::optional<float> hit = ledgework::sweep(batch_, ledgework::Capsulef{from, from, radius}, way, length);
    return hit ? std::max(*hit - 0.02F, 0.0F) : length;
  };
  if (!pivot_) boom_ = distance;
  Vec3f pivot = head + (pivot_.value_or(head) - head) * std::exp(-dt / follow_time);
  if (const float lag = (pivot - head).norm(); lag > 1e-3F) {
    const Vec3f way = (pivot - head) / lag;
    pivot = head + way * room(head, way, lag);
  }
  pivot_ = pivot;
  const float clear = room(pivot, -look, distance);
  boom_ = std::min(clear, clear + (boom_ - clear) * std::exp(-dt / extend_time));
  const Vec3f eye = pivot - look * boom_;
  // A near target would round to a coarse direction far from the origin.
  return {eye, eye + look * 100};
}

}  // namespace play
