#pragma once

// The areas of neighbourhoods, cut along a level grid, so that a place is found and people are spread in constant time.

#include <ledgework/core/detail/hash.hpp>
#include <ledgework/core/detail/name_index.hpp>
#include <ledgework/life/neighbourhood_source.hpp>

#include <algorithm>
#include <cmath>

namespace ledgework::detail {

/// The part of one area that lies in one cell.
struct Patch {
  Boundsf box = {};
  /// The middle of its floor.
  Vec3f centre = Vec3f(0, 0, 0);
  /// In square metres, without what earlier areas cover.
  float size = 0;
  std::uint32_t neighbourhood = 0;
  /// The next patch of the cell, or 0.
  std::uint32_t next = 0;
  bool is_first = false;
};

class PatchMap {
 public:
  static constexpr std::size_t most_patches = 1U << 18U;
  static constexpr std::size_t most_in_a_cell = 64;
  static constexpr float cell_metres = 8;

  /// `up` is a unit axis, and the boxes are finite. A neighbourhood's patches lie together, in the sources' order.
  [[nodiscard]] static Result<PatchMap> build(std::span<const NeighbourhoodSource> sources, const Vec3f& up,
                                              float metre) {
    PatchMap map;
    map.up_ = up;
    map.metre_ = metre;
    const int vertical = up.x() != 0 ? 0 : up.y() != 0 ? 1 : 2;
    map.u_ = (vertical + 1) % 3;
    map.v_ = (vertical + 2) % 3;
    for (std::size_t i = 0; i < sources.size(); ++i) {
      for (const Boundsf& area : sources[i].areas) {
        const std::string fault = map.add(area, static_cast<std::uint32_t>(i));
        if (!fault.empty()) return sources[i].place.error("neighbourhood '" + sources[i].name + "'", "areas", fault);
      }
    }
    return map;
  }

  [[nodiscard]] const std::vector<Patch>& patches() const { return patches_; }

  [[nodiscard]] const Patch* at(const Vec3f& feet) const {
    const std::optional<std::size_t> first = cells_.find(key(cell_of(feet[u_]), cell_of(feet[v_])));
    if (!first) return nullptr;
    for (std::size_t i = *first;; i = patches_[i].next) {
      if (holds(patches_[i], feet)) return &patches_[i];
      if (patches_[i].next == 0) return nullptr;
    }
  }

  /// The same, trying the patch `guess` first and leaving there the one that it finds.
  [[nodiscard]] const Patch* at(const Vec3f& feet, std::uint32_t& guess) const {
    if (guess < patches_.size() && patches_[guess].is_first && holds(patches_[guess], feet)) return &patches_[guess];
    const Patch* patch = at(feet);
    if (patch != nullptr) guess = static_cast<std::uint32_t>(patch - patches_.data());
    return patch;
  }

  /// A place on a patch's floor, by two shares of its sides.
  [[nodiscard]] Vec3f on_floor(const Patch& patch, float along, float across) const {
    Vec3f place = up_.sum() > 0 ? patch.box.lower : patch.box.upper;
    place[u_] = patch.box.lower[u_] + along * (patch.box.upper[u_] - patch.box.lower[u_]);
    place[v_] = patch.box.lower[v_] + across * (patch.box.upper[v_] - patch.box.lower[v_]);
    return place;
  }

 private:
  static constexpr float last_cell = 1e6F;

  [[nodiscard]] bool holds(const Patch& patch, const Vec3f& feet) const {
    // A navigation mesh lies a little over or under the ground that a box was drawn on.
    const Vec3f slack = up_.cwiseAbs() * (0.5F * metre_);
    return Boundsf{patch.box.lower - slack, patch.box.upper + slack}.contains({feet, feet});
  }

  [[nodiscard]] std::int64_t cell_of(float length) const {
    return static_cast<std::int64_t>(std::floor(clamped(length / (cell_metres * metre_), -last_cell, last_cell)));
  }
  [[nodiscard]] static Name key(std::int64_t a, std::int64_t b) {
    Name name;
    name.id = hashed(static_cast<std::uint64_t>(a), static_cast<std::uint64_t>(b));
    return name;
  }

  /// Returns what is wrong, if anything.
  [[nodiscard]] std::string add(const Boundsf& area, std::uint32_t neighbourhood) {
    if (area.lower[u_] == area.upper[u_] || area.lower[v_] == area.upper[v_]) return "one covers no ground";
    const float side = cell_metres * metre_;
    if (greater(area.lower.cwiseAbs().maxCoeff(), area.upper.cwiseAbs().maxCoeff()) >= last_cell * side) {
      return "one reaches past the limit of 8,000 km from the origin";
    }
    const std::int64_t u0 = cell_of(area.lower[u_]);
    const std::int64_t u1 = cell_of(area.upper[u_]);
    const std::int64_t v0 = cell_of(area.lower[v_]);
    const std::int64_t v1 = cell_of(area.upper[v_]);
    if ((u1 - u0 + 1) * (v1 - v0 + 1) > static_cast<std::int64_t>(most_patches - patches_.size())) {
      return "more than the limit of " + std::to_string(most_patches) + " squares of 8 m are covered";
    }
    for (std::int64_t a = u0; a <= u1; ++a) {
      for (std::int64_t b = v0; b <= v1; ++b) {
        Patch patch = {.box = area, .neighbourhood = neighbourhood};
        for (const auto& [axis, cell] : {std::pair(u_, a), std::pair(v_, b)}) {
          patch.box.lower[axis] = greater(area.lower[axis], static_cast<float>(cell) * side);
          patch.box.upper[axis] = lesser(area.upper[axis], static_cast<float>(cell + 1) * side);
        }
        if (!link(patch, key(a, b))) {
          return "more than the limit of " + std::to_string(most_in_a_cell) + " lie in one square of 8 m";
        }
      }
    }
    return {};
  }

  [[nodiscard]] bool link(Patch patch, Name cell) {
    const Vec3f sides = (patch.box.upper - patch.box.lower).cwiseMax(0) / metre_;
    patch.centre = on_floor(patch, 0.5F, 0.5F);
    patch.size = sides[u_] * sides[v_];
    if (const std::optional<std::size_t> first = cells_.find(cell)) {
      std::size_t last = *first;
      for (std::size_t count = 1; patches_[last].next != 0; last = patches_[last].next) {
        if (++count == most_in_a_cell) return false;
      }
      patch.size *= uncovered_share(patch);
      patches_[last].next = static_cast<std::uint32_t>(patches_.size());
    }
    patch.is_first = cells_.add(cell, patches_.size());
    patches_.push_back(patch);
    return true;
  }

  [[nodiscard]] float uncovered_share(const Patch& patch) const {
    constexpr std::array<float, 4> samples = {0.125F, 0.375F, 0.625F, 0.875F};
    float share = 0;
    for (const float along : samples) {
      for (const float across : samples) share += at(on_floor(patch, along, across)) == nullptr ? 1.0F / 16 : 0;
    }
    return share;
  }

  Vec3f up_ = Vec3f(0, 1, 0);
  float metre_ = 1;
  // The level axes.
  int u_ = 2;
  int v_ = 0;
  std::vector<Patch> patches_;
  NameIndex cells_;
};

}  // namespace ledgework::detail
