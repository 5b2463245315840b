#pragma once

// One swing against many targets: each is hit once, in time order, and only inside the attack window.

#include <ledgework/melee/impact.hpp>

namespace ledgework {

/// What an attack hits with, and when.
template <std::floating_point T>
struct Attack {
  /// Its shapes, such as a forearm and a blade.
  std::span<const SwingPath<T>> paths = {};
  /// The attack window, on the paths' clock. By default it is all of each path.
  T opens = -detail::largest<T>;
  T closes = detail::largest<T>;
};
using Attackf = Attack<float>;
using Attackd = Attack<double>;

template <std::floating_point T>
struct Hit {
  /// In world space.
  Impact<T> impact = {};
  /// The `HitShape::target`, and the places in their lists of the shape that was hit and of the path that hit it.
  std::uint64_t target = 0;
  std::size_t shape = 0;
  std::size_t path = 0;
  /// The swing's id times 65536, plus the number of its hits before this one. A replay repeats it.
  std::uint64_t id = 0;
};
using Hitf = Hit<float>;
using Hitd = Hit<double>;

/// Remembers whom one swing has hit. Assign a new one for each attack.
class Swing {
 public:
  /// A swing that has hit this many hits no more.
  static constexpr std::size_t max_targets = 64;

  Swing() = default;
  explicit Swing(std::uint64_t id) : id_(id) {}

  /// Writes this update's new hits to `hits`, earliest first, and returns the part that it filled. Of a target's
  /// shapes, the one touched first is reported. If `hits` has no room for all, the earliest are kept.
  template <std::floating_point T>
  std::span<Hit<T>> update(const Attack<T>& attack, const SwingStep<T>& step,
                           std::type_identity_t<std::span<const HitShape<T>>> shapes,
                           std::type_identity_t<std::span<Hit<T>>> hits) {
    hits = hits.first(detail::lesser(hits.size(), max_targets - detail::lesser<std::size_t>(count_, max_targets)));
    std::size_t found = 0;
    for (std::size_t shape = 0; shape < shapes.size(); ++shape) {
      if (has_hit(shapes[shape].target)) continue;
      for (std::size_t path = 0; path < attack.paths.size(); ++path) {
        const auto impact =
            detail::first_impact_within(attack.paths[path], step, shapes[shape], attack.opens, attack.closes);
        if (impact) found = keep<T>({*impact, shapes[shape].target, shape, path}, hits, found);
      }
    }
    for (Hit<T>& hit : hits.first(found)) {
      hit.id = id_ * ids_a_swing + count_;
      targets_[count_++] = hit.target;
    }
    return hits.first(found);
  }

  [[nodiscard]] bool has_hit(std::uint64_t target) const {
    const auto known = std::span(targets_).first(detail::lesser<std::size_t>(count_, max_targets));
    return std::find(known.begin(), known.end(), target) != known.end();
  }

  friend bool operator==(const Swing&, const Swing&) = default;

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
  static constexpr std::uint64_t ids_a_swing = 65536;

  template <class Self, class Visitor>
  requires std::same_as<std::remove_const_t<Self>, Swing>
  static void list_fields(Self& self, Visitor& visit) {
    visit("id", self.id_);
    visit("count", self.count_);
    visit("targets", self.targets_);
  }

  /// Sorts a hit into the first `count`, in place of any later one on its target. Returns the new count.
  template <std::floating_point T>
  static std::size_t keep(const Hit<T>& hit, std::span<Hit<T>> hits, std::size_t count) {
    std::size_t place = 0;
    while (place < count && hits[place].target != hit.target) ++place;
    if (place == count && count < hits.size()) {
      ++count;
    } else {
      if (count == 0) return count;
      place = detail::lesser(place, count - 1);
      if (hits[place].impact.share <= hit.impact.share) return count;
    }
    for (; place > 0 && hits[place - 1].impact.share > hit.impact.share; --place) hits[place] = hits[place - 1];
    hits[place] = hit;
    return count;
  }

  std::uint64_t id_ = 0;
  std::uint32_t count_ = 0;
  std::array<std::uint64_t, max_targets> targets_ = {};
};

}  // namespace ledgework
