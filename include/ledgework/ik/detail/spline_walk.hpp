#pragma once

#include <ledgework/core/spline.hpp>
#include <ledgework/ik/detail/chain.hpp>

namespace ledgework::detail {

/// Steps along a spline as a pair of dividers would, by straight distances, and straight on past its end.
template <std::floating_point T>
class SplineWalk {
 public:
  SplineWalk(const Spline<T>& spline, const ChainSpace<T>& space)
      : spline_(spline), space_(space), pieces_(spline.points.empty() ? 0 : spline.points.size() - 1) {
    if (pieces_ > 0) load();
  }

  /// Moves to the first place ahead that is `length` away, and returns the chord.
  [[nodiscard]] Vec3<T> step(T length) {
    if (length <= T(0)) return Vec3<T>::Zero();
    // From where the step began to the start of the current piece.
    Vec3<T> behind = index_ < pieces_ ? Vec3<T>(-piece_.point(place_)) : Vec3<T>::Zero();
    while (index_ < pieces_) {
      if (land_on_piece(behind, length)) return behind + piece_.point(place_);
      behind += piece_.point(1);
      leave_piece();
    }
    const T along = behind.dot(heading_);
    const T further = std::sqrt(greater(along * along + length * length - behind.squaredNorm(), T(0))) - along;
    overrun_ += further;
    return behind + heading_ * further;
  }

  /// Ends the walk, with the length of curve that was left. Past the end it is negative.
  [[nodiscard]] T finish() {
    T left = -overrun_;
    for (; index_ < pieces_; leave_piece()) left += piece_.length_from(place_);
    return left;
  }

 private:
  void load() {
    const CubicPiece<T> piece = piece_of(spline_, index_);
    piece_ = {space_.vector(piece.linear), space_.vector(piece.quadratic), space_.vector(piece.cubic)};
    place_ = 0;
  }

  void leave_piece() {
    if (++index_ == pieces_ || spline_.points[index_] == spline_.points[index_ + 1]) {
      // Before a repeated point the curve comes to rest, and its last stretch tells the way it was going.
      const Vec3<T> end = piece_.point(1);
      const Vec3<T> arriving = piece_.velocity(1);
      const bool moving = arriving.squaredNorm() > end.squaredNorm() * T(1e-6);
      heading_ = unit_or<T>(moving ? arriving : Vec3<T>(end - piece_.point(T(0.9))), heading_);
    }
    if (index_ < pieces_) load();
  }

  /// Newton's method on the squared distance, in strides too short to pass over a bend, and kept in a bracket once it
  /// has one.
  [[nodiscard]] bool land_on_piece(const Vec3<T>& behind, T length) {
    constexpr T longest_stride = T(0.25);
    constexpr int most_tries = 64;
    // One more stride squares the error, so from this near it needs no check.
    constexpr T near_enough = sizeof(T) == 4 ? T(3e-4) : T(1e-8);
    const T wanted = length * length;
    T low = place_;
    T high = 1;
    bool bracketed = false;
    T place = place_;
    // The first guess takes the piece for straight.
    const T left = length - (behind + piece_.point(place)).norm();
    const T speed = piece_.velocity(place).norm();
    place = lesser(place + (speed * longest_stride > left ? greater(left, T(0)) / speed : longest_stride), T(1));
    for (int i = 0; i < most_tries; ++i) {
      const Vec3<T> chord = behind + piece_.point(place);
      const T missing = wanted - chord.squaredNorm();
      if (missing > T(0) && place >= T(1)) return false;
      (missing > T(0) ? low : high) = place;
      bracketed = bracketed || missing <= T(0);

      const T rate = T(2) * chord.dot(piece_.velocity(place));
      const bool steady = rate * longest_stride > std::abs(missing);
      const T next = place + (steady ? missing / rate : longest_stride);
      if (std::abs(missing) <= wanted * near_enough && steady && next <= T(1)) {
        place = next;
        break;
      }
      place = !bracketed ? lesser(next, T(1)) : next > low && next < high ? next : (low + high) / T(2);
    }
    place_ = place;
    return true;
  }

  const Spline<T>& spline_;
  const ChainSpace<T>& space_;
  std::size_t pieces_;
  std::size_t index_ = 0;
  CubicPiece<T> piece_;
  T place_ = 0;
  Vec3<T> heading_ = Vec3<T>::Zero();
  T overrun_ = 0;
};

/// Whether a spline is finite and goes anywhere.
template <std::floating_point T>
[[nodiscard]] bool has_shape(const Spline<T>& spline) {
  T extent = 0;
  for (const Vec3<T>& point : spline.points) extent += (point - spline.points.front()).squaredNorm();
  return is_finite(extent + spline.start_direction.squaredNorm() + spline.end_direction.squaredNorm()) &&
         extent > (std::numeric_limits<T>::min)() * T(1024);
}

template <std::floating_point T>
[[nodiscard]] bool same_spline(const Spline<T>& a, const Spline<T>& b) {
  bool same = a.points.size() == b.points.size() && a.start_direction == b.start_direction &&
              a.end_direction == b.end_direction;
  for (std::size_t i = 0; same && i < a.points.size(); ++i) same = a.points[i] == b.points[i];
  return same;
}

}  // namespace ledgework::detail
