#pragma once

#include <ledgework/core/detail/hash.hpp>
#include <ledgework/core/detail/vectors.hpp>

#include <algorithm>
#include <array>

namespace ledgework {

struct ShakeSettings {
  /// Seconds until a shake has died away. Raise it and it rings on.
  float duration = 0.35F;
  /// Swings a second. Raise it for a rattle, and lower it for a heave.
  float frequency = 14;
  /// Metres and radians that the camera never goes beyond, however many shakes overlap. Raise them for more shake.
  float max_offset = 0.05F;
  float max_turn = radians(2.0F);

  [[nodiscard]] ShakeSettings scaled(float factor) const {
    return {duration, frequency, max_offset * factor, max_turn};
  }
};

/// To add to the camera.
struct Shake {
  /// In the space of the directions that were given.
  Vec3f offset = Vec3f(0, 0, 0);
  /// Radians about the camera's own three axes.
  Vec3f turn = Vec3f(0, 0, 0);
};

/// Each shake is a function of its seed and its age alone, so it is the same at any frame rate.
class CameraShake {
 public:
  /// One more than this takes the place of the oldest.
  static constexpr std::size_t max_shakes = 8;

  CameraShake() = default;
  explicit CameraShake(std::uint64_t seed) : seed_(seed) {}

  /// Call it once an update, before that update's impacts are added.
  void update(float dt) {
    if (!detail::is_finite(dt) || dt <= 0) return;
    for (float& age : ages_) age = detail::lesser(age + dt, oldest);
  }

  /// Starts a shake that first throws the camera along `direction`. `strength` goes from 0 to 1. `age` is how long ago
  /// it began: `(1 - impact.share) * dt`.
  void add(float strength, const Vec3f& direction, float age = 0) {
    if (!detail::is_finite(strength + direction.squaredNorm() + age) || strength <= 0) return;
    const std::size_t slot = count_++ % max_shakes;
    ages_[slot] = detail::clamped(age, 0, oldest);
    strengths_[slot] = detail::lesser(strength, 1);
    directions_[slot] = detail::unit_or<float>(direction, Vec3f::Zero());
  }

  [[nodiscard]] Shake value(const ShakeSettings& settings = {}) const {
    Shake sum;
    if (!detail::is_finite(settings.duration + settings.frequency + settings.max_offset + settings.max_turn))
      return sum;
    for (std::uint64_t number = count_ - detail::lesser<std::uint64_t>(count_, max_shakes); number < count_; ++number) {
      const std::size_t slot = number % max_shakes;
      if (ages_[slot] >= detail::lesser(settings.duration, oldest)) continue;
      const float size = strengths_[slot] * detail::squared(1 - ages_[slot] / settings.duration);
      const float swings = ages_[slot] * detail::clamped(settings.frequency, 0, 1000);
      const std::uint64_t seed = detail::hashed(seed_, number);
      sum.offset += (directions_[slot] * std::sin(2 * pi<float> * swings) + wobble(seed, swings) / 2) * size;
      sum.turn += wobble(~seed, swings) * size;
    }
    return {limited(sum.offset) * settings.max_offset, limited(sum.turn) * settings.max_turn};
  }

  friend bool operator==(const CameraShake&, const CameraShake&) = default;

  /// Calls `visit(name, field)` for each field.
  template <class Visitor>
  void visit_fields(Visitor&& visit) {
    list_fields(*this, visit);
  }
  template <class Visitor>
  void visit_fields(Visitor&& visit) const {
    list_fields(*this, visit);
  }

 private:
  /// In seconds: the longest that a shake can last.
  static constexpr float oldest = 3600;

  template <class Self, class Visitor>
  requires std::same_as<std::remove_const_t<Self>, CameraShake>
  static void list_fields(Self& self, Visitor& visit) {
    visit("seed", self.seed_);
    visit("count", self.count_);
    visit("ages", self.ages_);
    visit("strengths", self.strengths_);
    visit("directions", self.directions_);
  }

  /// Smooth noise that starts at zero and has a new random value every half swing.
  [[nodiscard]] static Vec3f wobble(std::uint64_t seed, float swings) {
    const auto knot = [&](std::uint64_t index) {
      const auto part = [&](std::uint64_t axis) {
        return 2 * detail::share_of_hash(detail::hashed(seed, 3 * index + axis)) - 1;
      };
      return index == 0 ? Vec3f(0, 0, 0) : Vec3f(part(0), part(1), part(2));
    };
    const auto index = static_cast<std::uint64_t>(2 * swings);
    const float share = 2 * swings - static_cast<float>(index);
    return knot(index) + (knot(index + 1) - knot(index)) * (share * share * (3 - 2 * share));
  }

  /// Eases toward unit length, and never gets there.
  [[nodiscard]] static Vec3f limited(const Vec3f& v) { return v / std::sqrt(1 + v.squaredNorm()); }

  [[nodiscard]] static std::array<Vec3f, max_shakes> no_directions() {
    std::array<Vec3f, max_shakes> directions;
    directions.fill(Vec3f::Zero());
    return directions;
  }

  std::uint64_t seed_ = 0;
  std::uint64_t count_ = 0;
  std::array<float, max_shakes> ages_ = {};
  std::array<float, max_shakes> strengths_ = {};
  std::array<Vec3f, max_shakes> directions_ = no_directions();
};

}  // namespace ledgework
