#pragma once

// Two-bone IK in two halves that a processor can overlap: the turn that lays the upper bone along the line to the
// target with its knee to the pole, and the corners of the triangle that the bones make with that line. No angle is
// ever formed, and nothing is divided by a length that vanishes at a straight or folded limb, so a rounding error
// moves the end by no more than its own size.
//
// `T` is the precision of the caller's positions, and `N` the type that the work is done in. What few limbs need
// stands behind `any(...)`, and changes only the lanes that asked for it.

#include <ledgework/ik/detail/limb_algebra.hpp>

namespace ledgework::detail::limb {

/// Positions are relative to the root.
template <Number N>
struct Problem {
  /// The two bones, each from its own joint to the next.
  Vector<N> upper, lower;
  Vector<N> hinge, target, pole;
  /// The root's squared distance from the origin, which sets how coarsely the positions were rounded.
  N root_squared;
  N min_bend, max_bend, soft, weight, stretch;
};

template <Number N>
struct Answer {
  Turn<N> upper, lower;
  N scale;
  Mask<N> reached;
};

/// Input is refused when the squares of its vectors add up to this, which leaves room to multiply lengths.
template <Number N>
inline constexpr double longest_squared = sizeof(Lane<N>) == 4 ? 1e30 : 1e120;

/// The share of the limb's length within which a target counts as reached.
inline constexpr double reach_tolerance = 1e-4;

template <std::floating_point T>
inline constexpr double epsilon_squared = squared(static_cast<double>(std::numeric_limits<T>::epsilon()));

/// Under `longest_squared` exactly when the vectors are in range and every number is finite.
template <Number N>
LEDGEWORK_LIMB_INLINE N magnitude(const Problem<N>& p) {
  const N vectors =
      (square(p.upper) + square(p.lower)) + (square(p.target) + square(p.pole)) + (square(p.hinge) + p.root_squared);
  const N options = p.min_bend + p.max_bend + p.soft + p.weight + p.stretch;
  return vectors + abs(options) * constant<N>(sizeof(Lane<N>) == 4 ? 1e-10 : 1e-200);
}

/// The limb as it came in.
template <Number N>
struct Shape {
  /// `x` runs along the upper bone, the lower one bends toward `y`, and `z` is the hinge.
  Frame<N> frame;
  /// The lengths of the bones in the plane of the bend, and of the whole limb.
  N upper_length, lower_length, length;
  /// How far the end lies along the hinge: zero unless a given hinge disagrees with the joints.
  N aside;
  Mask<N> skewed;
  /// A bone has no length, so bending changes nothing.
  Mask<N> rigid;
};

/// The side that a straight limb bends to: it is taken to have its knee facing the pole. The target plays no part,
/// which keeps the result continuous in it.
template <std::floating_point T, Number N>
LEDGEWORK_LIMB_INLINE Vector<N> side_of_straight(const Problem<N>& p, const Vector<N>& along) {
  const Vector<N> away = across(p.pole, along) * N(-1);
  const N noise = constant<N>(16 * epsilon_squared<T>) * (p.root_squared + square(p.pole));
  const Vector<N> other = choose(abs(along.x) < constant<N>(0.7), Vector<N>{N(1), N(0), N(0)}, {N(0), N(1), N(0)});
  return choose(square(away) > noise + constant<N>(shortest_squared<N>), away, across(other, along));
}

/// The side that a given hinge asks for. As the bend grows to 30 degrees the joints take over, and the hinge only tells
/// front from back; that way a sloppy hinge costs no reach. `bend_side` is as long as the sine of the bend.
template <Number N>
LEDGEWORK_LIMB_INLINE Vector<N> side_of_hinged(const Vector<N>& hinge_side, const Vector<N>& bend_side) {
  const N trust = greater(constant<N>(0.25) - dot(bend_side, bend_side), N(0));
  return hinge_side * trust + bend_side * dot(hinge_side, bend_side);
}

template <std::floating_point T, Number N>
LEDGEWORK_LIMB_INLINE Shape<N> measure(const Problem<N>& p) {
  const N shortest = constant<N>(shortest_squared<N>);
  const N upper_squared = square(p.upper);
  const N lower_squared = square(p.lower);
  const N upper_length = sqrt(upper_squared);
  const N lower_length = sqrt(lower_squared);
  const N length = upper_length + lower_length;

  Vector<N> x = p.upper * reciprocal_sqrt(upper_squared);
  Vector<N> bend_side = cross(cross(p.upper, p.lower), p.upper * reciprocal(upper_squared));
  const Mask<N> rigid = lesser(upper_squared, lower_squared) < shortest;
  if (any(rigid)) [[unlikely]] {
    const Vector<N> other = choose(lower_squared < shortest, Vector<N>{N(1), N(0), N(0)}, unit(p.lower));
    x = choose(upper_squared < shortest, other, x);
    bend_side = bend_side * select(rigid, N(0), N(1));
  }

  // A bend that rounding the joints could have made says nothing about the hinge.
  const N noise = constant<N>(2 * epsilon_squared<T>) * (p.root_squared + length * length) + shortest;
  const Mask<N> straight = square(bend_side) < noise;
  Vector<N> side = bend_side;
  if (any(straight)) [[unlikely]] {
    side = choose(straight, side_of_straight<T>(p, x), side);
  }

  const N hinge_squared = square(p.hinge);
  const Mask<N> has_hinge = hinge_squared > shortest;
  if (any(has_hinge)) {
    const Vector<N> asked = side_of_hinged(cross(p.hinge, x), bend_side * reciprocal_sqrt(lower_squared));
    // A hinge that lies along a bone is no hinge.
    side = choose(square(asked) > hinge_squared * constant<N>(1e-6) + shortest, asked, side);
  }
  Shape<N> shape = {frame_of(x, side), upper_length, lower_length, length, N(0), length < N(0), rigid};

  const Mask<N> overruled = either(straight, has_hinge);
  if (any(overruled)) {
    const N aside = dot(p.lower, shape.frame.z);
    shape.skewed = both(overruled, aside * aside > lower_squared * constant<N>(epsilon_squared<T>));
    if (any(shape.skewed)) [[unlikely]] {
      shape.aside = select(shape.skewed, aside, N(0));
      shape.lower_length = sqrt(greater(lower_squared - shape.aside * shape.aside, constant<N>(trace_amount<N>)));
    }
  }
  return shape;
}

/// The bend that the limb came in with. Of its two forms, `(1 + cos, sin)` vanishes when folded and `(sin, 1 - cos)`
/// when straight. The sign that adds them reads a limb that is folded a little too far as just that.
template <Number N>
LEDGEWORK_LIMB_INLINE HalfAngle<N> bend_of(const Problem<N>& p, const Shape<N>& shape) {
  const N per_length = select(shape.rigid, N(0), reciprocal(shape.lower_length));
  const N cos = select(shape.rigid, N(1), dot(p.lower, shape.frame.x) * per_length);
  const N sin = dot(p.lower, shape.frame.y) * per_length;
  const N sign = sign_of(sin + constant<N>(0.5));
  return {N(1) + cos + sign * sin, sin + sign * (N(1) - cos)};
}

/// Eases `distance` toward `limit`, from `band` short of it to twice `band` beyond it. The gap closes as a cube: the
/// knee moves as the gap's square root, so it comes to rest with no jolt.
template <Number N>
LEDGEWORK_LIMB_INLINE N eased(N distance, N limit, N band) {
  const N left = within(limit + N(2) * band - distance, N(0), N(3) * band);
  const N share = left / (N(3) * band + constant<N>(trace_amount<N>));
  return lesser(distance, limit - band * share * share * share);
}

/// The distance from root to end, in the plane of the bend, that the bones, the limits and the easing allow.
template <std::floating_point T, Number N>
LEDGEWORK_LIMB_INLINE N allowed_span(const Problem<N>& p, const Shape<N>& shape, N wanted) {
  const N a = shape.upper_length;
  const N b = shape.lower_length;
  N nearest = abs(a - b);
  N farthest = a + b;

  const N half_turn = constant<N>(static_cast<double>(pi<T>));
  const Mask<N> has_least = p.min_bend > N(0);
  const Mask<N> has_most = p.max_bend < half_turn;
  if (any(either(has_least, has_most))) [[unlikely]] {
    const N least = within(p.min_bend, N(0), half_turn);
    const N cos_least = sine((half_turn - least) * constant<N>(0.5));
    const N cos_most = sine((half_turn - within(p.max_bend, least, half_turn)) * constant<N>(0.5));
    farthest = select(has_least, sqrt(nearest * nearest + N(4) * a * b * cos_least * cos_least), farthest);
    nearest = select(has_most, sqrt(nearest * nearest + N(4) * a * b * cos_most * cos_most), nearest);
  }
  if (any(p.soft > N(0))) {
    const N band = greater(lesser(lesser(p.soft, N(1)) * shape.length, farthest - nearest), N(0));
    wanted = eased(wanted, farthest, band);
  }
  return within(wanted, nearest, farthest);
}

/// The corners of the triangle of the two bones and the span. They add up to the bend.
template <Number N>
struct Corners {
  HalfAngle<N> root, end;
};

/// By the half-angle formulae, from each side's shortfall on the other two as a share of the perimeter.
template <Number N>
LEDGEWORK_LIMB_INLINE Corners<N> corners_of(const Shape<N>& shape, N span) {
  const N a = shape.upper_length;
  const N b = shape.lower_length;
  // Stopping just short of a flat triangle leaves each corner a direction.
  const N least = constant<N>(sizeof(Lane<N>) == 4 ? 1e-15 : 1e-40);
  const N per_perimeter = reciprocal(a + b + span);
  const N upper_short = greater((span - (a - b)) * per_perimeter, least);
  const N lower_short = greater((span + (a - b)) * per_perimeter, least);
  const N span_short = select(shape.rigid, N(0), greater((a + b) - span, N(0)) * per_perimeter);
  const N area = sqrt(span_short * upper_short * lower_short);
  return {{lower_short, area}, {upper_short, area}};
}

/// Where the limb's frame has to go: `x` to the target, and `y` away from the pole.
template <std::floating_point T, Number N>
LEDGEWORK_LIMB_INLINE Frame<N> aim(const Problem<N>& p, const Frame<N>& own) {
  const N shortest = constant<N>(shortest_squared<N>);
  const N per_squared = reciprocal(square(p.target));
  Vector<N> x = p.target * reciprocal_sqrt(square(p.target));
  Vector<N> side = cross(p.target * per_squared, cross(p.target, p.pole));

  // The target is on the line if rounding it or the pole could have put it there.
  const N root_noise = constant<N>(4 * epsilon_squared<T>) * p.root_squared;
  const N share = lesser(root_noise * per_squared, N(1)) + constant<N>(16 * epsilon_squared<T>);
  const Mask<N> on_root = square(p.target) < shortest;
  const Mask<N> on_line = either(square(side) < share * square(p.pole) + root_noise + shortest, on_root);
  if (any(on_line)) [[unlikely]] {
    const Vector<N> to_end = p.upper + p.lower;
    const Mask<N> folded = square(to_end) < square(p.upper) * constant<N>(1e-6) + shortest;
    x = choose(on_root, choose(folded, own.y, unit(to_end)), x);
    const Vector<N> same_hinge = cross(own.z, x);
    const Vector<N> same_side = choose(folded, own.x * N(-1), cross(own.z, unit(to_end)));
    side = choose(on_line, across(choose(square(same_hinge) > constant<N>(1e-4), same_hinge, same_side), x), side);
  }
  return frame_of(x, side);
}

/// How much the bones grow to make `span` meet `distance`.
template <Number N>
LEDGEWORK_LIMB_INLINE N stretch_for(const Problem<N>& p, N span, N distance) {
  if (!any(p.stretch > N(0))) return N(1);
  return greater(lesser(distance / greater(span, constant<N>(shortest_length<N>)), N(1) + p.stretch), N(1));
}

/// Blends a full-weight answer toward no change.
template <std::floating_point T, Number N>
LEDGEWORK_LIMB_INLINE Answer<N> weighted(const Problem<N>& p, const Answer<N>& full, const Turn<N>& change,
                                         N tolerance) {
  const N weight = within(p.weight, N(0), N(1));
  const Turn<N> upper = share_of<T>(full.upper, weight);
  const Turn<N> lower = upper * share_of<T>(change, weight);
  const N scale = N(1) + (full.scale - N(1)) * weight;
  const Vector<N> miss = (turned(upper, p.upper) + turned(lower, p.lower)) * scale - p.target;
  const Mask<N> partial = p.weight < N(1);
  return {choose(partial, upper, full.upper), choose(partial, lower, full.lower), select(partial, scale, full.scale),
          either(both(partial, dot(miss, miss) <= tolerance * tolerance), both(!partial, full.reached))};
}

template <std::floating_point T, Number N>
LEDGEWORK_LIMB_INLINE Answer<N> solve(const Problem<N>& p) {
  const Shape<N> shape = measure<T>(p);
  const N distance = sqrt(square(p.target));
  const N aside_squared = shape.aside * shape.aside;
  const N in_plane = any(shape.skewed) ? sqrt(greater(square(p.target) - aside_squared, N(0))) : distance;
  N span = allowed_span<T>(p, shape, in_plane);
  const Corners<N> corners = corners_of(shape, span);

  Turn<N> laid = turn_between(shape.frame, aim<T>(p, shape.frame));
  if (any(shape.skewed)) [[unlikely]] {
    // The end lies out of the plane of the bend, so that plane tips to bring it onto the line.
    const N whole_span = select(shape.skewed, sqrt(span * span + aside_squared), span);
    const N tip = shape.aside / (whole_span + span + constant<N>(trace_amount<N>));
    laid = laid * Turn<N>{N(1), shape.frame.y * tip};
    span = whole_span;
  }

  // From there each bone turns about the hinge alone.
  const Vector<N>& hinge = shape.frame.z;
  const HalfAngle<N> lower_angle = corners.end + -bend_of(p, shape);
  const N shorter_way = sign_of(laid.w * corners.root.cos + dot(laid.v, hinge) * corners.root.sin);

  const N scale = stretch_for(p, span, distance);
  const N tolerance = greater(shape.length * constant<N>(reach_tolerance), constant<N>(shortest_length<N>));
  const Answer<N> full = {about(laid, hinge, -corners.root, shorter_way), about(laid, hinge, lower_angle, shorter_way),
                          scale, abs(span * scale - distance) <= tolerance};
  if (!any(p.weight < N(1))) [[likely]] {
    return full;
  }
  const N per_root = reciprocal(corners.root.cos + corners.root.sin);
  const HalfAngle<N> change = lower_angle + HalfAngle<N>{corners.root.cos * per_root, corners.root.sin * per_root};
  const N per_change = reciprocal_sqrt(change.cos * change.cos + change.sin * change.sin);
  return weighted<T>(p, full, Turn<N>{change.cos * per_change, hinge * (change.sin * per_change)}, tolerance);
}

}  // namespace ledgework::detail::limb
