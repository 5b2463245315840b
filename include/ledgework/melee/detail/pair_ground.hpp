#pragma once

#include <ledgework/melee/detail/pair_probe.hpp>

namespace ledgework::detail {

/// Follows the ground under one fighter's path and writes it to the track. Each ray starts on one that was clear, so
/// none starts inside a solid, where hosts differ. Heights are over the shared point.
class PairGround {
 public:
  PairGround(const PairProbe& probe, PairPlacement& placement, FightRole role)
      : probe_(probe), placement_(placement), role_(role), step_(probe.settings.step_height) {}

  [[nodiscard]] PairFault follow() {
    PairTrack& track = placement_.tracks[static_cast<std::size_t>(role_)];
    if (const PairFault fault = begin(track)) return fault;

    const int steps = probe_.steps();
    float length = 0;
    Vec3f last = place_at(0);
    for (int step = 1; step <= steps; ++step) length += advance(last, step);
    const float spacing = greater(stride(), length / (PairTrack::most_knots - 3));

    track.lifts[0] = ground_;
    track.knots = 1;
    last = place_at(0);
    float since_knot = 0;
    for (int step = 1; step <= steps; ++step) {
      since_knot += advance(last, step);
      if (since_knot < spacing && step < steps) continue;
      since_knot = 0;
      if (const PairFault fault = walk_to(last)) return fault;
      track.times[track.knots] = probe_.time_of(step);
      track.lifts[track.knots++] = ground_;
    }
    return is_supported_ ? PairFault{} : PairFault{PairRefusal::no_ground, probe_.way(place_at(0) - last)};
  }

 private:
  /// Shorter than a stair's tread.
  [[nodiscard]] float stride() const { return probe_.settings.radius * 0.6F; }
  [[nodiscard]] float height_of(const Vec3f& place) const {
    return (place - placement_.point.translation).dot(placement_.up);
  }
  [[nodiscard]] Vec3f place_at(int step) const {
    return level_pair_root(placement_, probe_.move, role_, probe_.time_of(step)).translation;
  }
  float advance(Vec3f& last, int step) const {
    const Vec3f next = place_at(step);
    const float moved = (next - last).norm();
    last = next;
    return moved;
  }

  /// One that snaps has no ground of its own, and takes what can be walked to from the other.
  PairFault begin(PairTrack& track) {
    const FightRole standing = probe_.snaps(role_) ? FightRole::defender : role_;
    const Vec3f feet = probe_.start(standing).translation;
    const float flight = greater(height_of(probe_.authored(placement_.point, standing, 0)), 0);
    eye_ = feet + probe_.rise(step_);
    const std::optional<float> ground = ground_under(eye_, 3 * step_ + flight);
    if (!ground) return {PairRefusal::no_ground};
    ground_ = *ground;
    place_ = feet - probe_.rise(ground_);
    if (probe_.snaps(role_)) return walk_to(place_at(0));
    track.shift -= probe_.rise(ground_);
    return {};
  }

  /// A crack or a bevel under the axis is no reason to fall, so it looks to the sides too.
  [[nodiscard]] std::optional<float> ground_under(const Vec3f& eye, float depth) const {
    constexpr float least_flatness = 0.64F;  // 50 degrees
    for (int look = 0; look < 4; ++look) {
      const Vec3f from =
          look == 0 ? eye : Vec3f(eye + probe_.compass(static_cast<float>(look) / 3) * (probe_.settings.radius / 2));
      if (probe_.cast(eye, from)) continue;
      const auto hit = probe_.cast(from, from - probe_.rise(depth));
      if (hit && hit->normal.dot(placement_.up) >= least_flatness) return height_of(hit->point);
    }
    return std::nullopt;
  }

  PairFault walk_to(const Vec3f& goal) {
    const Vec3f from = place_;
    const int count = static_cast<int>(clamped(std::round((goal - from).norm() / stride()), 1, 512));
    for (int i = 1; i <= count; ++i) {
      place_ = from + (goal - from) * (static_cast<float>(i) / static_cast<float>(count));
      const float flight = greater(height_of(place_), 0);
      const Vec3f eye = place_ + probe_.rise(ground_ + flight - height_of(place_) + step_);
      if (const auto hit = probe_.cast(eye_, eye)) return probe_.blocked_by(*hit, goal - from);
      eye_ = eye;
      const std::optional<float> ground = ground_under(eye, flight + 2 * step_);
      is_supported_ = ground && *ground <= ground_ + step_;
      if (is_supported_) ground_ = *ground;
      // A body in flight may cross a gap, or something low.
      if (!is_supported_ && flight < step_ / 2) return {PairRefusal::no_ground, probe_.way(from - goal)};
    }
    return {};
  }

  const PairProbe& probe_;
  PairPlacement& placement_;
  FightRole role_;
  float step_;
  float ground_ = 0;
  bool is_supported_ = true;
  /// The root over level ground, and the free point from which its ground was last seen.
  Vec3f place_ = Vec3f(0, 0, 0);
  Vec3f eye_ = Vec3f(0, 0, 0);
};

}  // namespace ledgework::detail
