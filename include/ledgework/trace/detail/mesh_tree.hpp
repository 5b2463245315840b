#pragma once

// A tree of boxes with sixteen children to a node, whose leaves are blocks of triangles.

#include <ledgework/trace/detail/blocks.hpp>

#include <algorithm>
#include <span>
#include <vector>

namespace ledgework::detail {

template <std::floating_point T>
struct MeshTree {
  struct Node {
    BoxBlock<T> boxes;
    /// Index of a node, or of a leaf where `leaves` says so.
    std::array<std::uint32_t, block_size> children;
    /// For each leaf, how many triangles it has.
    std::array<std::uint8_t, block_size> sizes;
    std::uint32_t count;
    Slots leaves;
  };

  /// The root is first. There is none without triangles.
  std::vector<Node> nodes;
  /// In world space.
  std::vector<TriangleBlock<T>> leaves;
  Bounds<T> bounds;
  std::size_t size = 0;
};

/// Splits from the top down, each time where the halves' surface areas times their block counts are least.
template <std::floating_point T>
class MeshTreeBuilder {
 public:
  using Indices = std::array<std::uint32_t, 3>;

  MeshTreeBuilder(std::span<const Vec3<T>> vertices, std::span<const Indices> triangles)
      : vertices_(vertices), triangles_(triangles) {}

  /// Leaves out triangles that are not finite or have an index out of range.
  [[nodiscard]] MeshTree<T> build() && {
    items_.reserve(triangles_.size());
    for (std::size_t index = 0; index < triangles_.size(); ++index) {
      const auto [a, b, c] = triangles_[index];
      if (greater(greater(a, b), c) >= vertices_.size()) continue;
      if (!is_finite(vertices_[a]) || !is_finite(vertices_[b]) || !is_finite(vertices_[c])) continue;
      items_.push_back({bounds_of(vertices_[a], vertices_[b], vertices_[c]), static_cast<std::uint32_t>(index)});
    }
    if (items_.empty()) return {};
    const Part all = part_of(items_);
    tree_.bounds = all.box;
    tree_.size = items_.size();
    add_node(all, 0);
    tree_.nodes.shrink_to_fit();
    tree_.leaves.resize(leaves_.size());
    for (std::size_t index = 0; index < leaves_.size(); ++index) fill_leaf(leaves_[index], tree_.leaves[index]);
    return std::move(tree_);
  }

 private:
  static constexpr std::size_t bin_count = 16;
  /// A split is chosen from about this many of a part's triangles.
  static constexpr std::size_t sample_size = 128;
  /// Below this depth parts are halved, which bounds the recursion on any input.
  static constexpr int deepest_free_split = 12;

  struct Item {
    Bounds<T> box;
    std::uint32_t triangle;

    /// Half the centre, so that no difference of two overflows.
    [[nodiscard]] T place(int axis) const { return box.lower[axis] / 4 + box.upper[axis] / 4; }
  };

  struct Part {
    std::span<Item> items;
    Bounds<T> box;
  };

  struct Plane {
    int axis = 0;
    T place = T(0);
    double cost = largest<double>;
  };

  [[nodiscard]] static double half_area(const Bounds<T>& box) {
    constexpr double longest = 1e100;
    const Vec3d side =
        (box.upper.template cast<double>() / 2 - box.lower.template cast<double>() / 2).cwiseMin(longest);
    return side.x() * side.y() + side.y() * side.z() + side.z() * side.x();
  }

  [[nodiscard]] static Part part_of(std::span<Item> items) {
    Bounds<T> box = no_bounds<T>();
    for (const Item& item : items) join(box, item.box);
    return {items, box};
  }

  /// The best plane across one axis, judged by every `stride`th item.
  [[nodiscard]] static Plane best_plane(std::span<const Item> items, std::size_t stride, int axis) {
    T low = largest<T>;
    T high = -largest<T>;
    for (std::size_t i = 0; i < items.size(); i += stride) {
      low = lesser(low, items[i].place(axis));
      high = greater(high, items[i].place(axis));
    }
    const T step = (high - low) / T(bin_count);
    if (step <= (std::numeric_limits<T>::min)()) return {};

    std::array<Bounds<T>, bin_count> boxes;
    boxes.fill(no_bounds<T>());
    std::array<std::size_t, bin_count> counts = {};
    for (std::size_t i = 0; i < items.size(); i += stride) {
      const auto bin =
          lesser(static_cast<std::size_t>(static_cast<int>((items[i].place(axis) - low) / step)), bin_count - 1);
      join(boxes[bin], items[i].box);
      counts[bin] += stride;
    }
    // Both end bins hold an item, so no side is ever empty.
    std::array<double, bin_count> costs = {};
    for (const bool from_low : {true, false}) {
      Bounds<T> box = no_bounds<T>();
      std::size_t count = 0;
      for (std::size_t i = 0; i + 1 < bin_count; ++i) {
        const std::size_t bin = from_low ? i : bin_count - 1 - i;
        join(box, boxes[bin]);
        count += counts[bin];
        const std::size_t blocks = (count + block_size - 1) / block_size;
        costs[from_low ? bin + 1 : bin] += half_area(box) * static_cast<double>(blocks);
      }
    }
    const auto best = std::min_element(costs.begin() + 1, costs.end());
    return {axis, low + step * T(best - costs.begin()), *best};
  }

  /// Reorders the items and returns how many form the first half.
  [[nodiscard]] static std::size_t split(std::span<Item> items, int depth) {
    Plane plane;
    for (int axis = 0; axis < 3; ++axis) {
      const Plane other = best_plane(items, items.size() / sample_size | 1, axis);
      if (other.cost < plane.cost) plane = other;
    }
    const int axis = plane.axis;
    if (plane.cost < largest<double> && depth <= deepest_free_split) {
      const auto is_low = [&](const Item& item) { return item.place(axis) < plane.place; };
      const auto middle = std::partition(items.begin(), items.end(), is_low);
      if (middle != items.begin() && middle != items.end()) return static_cast<std::size_t>(middle - items.begin());
    }
    const auto half = static_cast<std::ptrdiff_t>(items.size() / 2);
    std::nth_element(items.begin(), items.begin() + half, items.end(),
                     [axis](const Item& a, const Item& b) { return a.place(axis) < b.place(axis); });
    return items.size() / 2;
  }

  /// Splits the fullest part until there are sixteen or all are leaves. Neighbours stay next to each other.
  [[nodiscard]] static std::size_t divide(std::array<Part, block_size>& parts, int depth) {
    const auto smaller = [](const Part& a, const Part& b) { return a.items.size() < b.items.size(); };
    auto end = parts.begin() + 1;
    for (; end != parts.end(); ++end) {
      const auto fullest = std::max_element(parts.begin(), end, smaller);
      const std::span<Item> items = fullest->items;
      if (items.size() <= block_size) break;
      const std::size_t half = split(items, depth);
      std::move_backward(fullest + 1, end, end + 1);
      fullest[0] = part_of(items.first(half));
      fullest[1] = part_of(items.subspan(half));
    }
    return static_cast<std::size_t>(end - parts.begin());
  }

  std::uint32_t add_node(const Part& whole, int depth) {
    const std::size_t index = tree_.nodes.size();
    tree_.nodes.emplace_back();
    std::array<Part, block_size> parts = {whole};
    typename MeshTree<T>::Node node = {};
    node.count = static_cast<std::uint32_t>(divide(parts, depth));
    for (std::size_t slot = 0; slot < node.count; ++slot) {
      const Part& part = parts[slot];
      const Bounds<T> scaled = {part.box.lower * rounding_slack<T>, part.box.upper * rounding_slack<T>};
      const Bounds<T> widened = part.box.grown(lesser(longest_side(scaled), longest_margin));
      node.boxes.set(slot, widened);
      if (part.items.size() > block_size) {
        node.children[slot] = add_node(part, depth + 1);
        continue;
      }
      node.leaves |= 1U << slot;
      node.sizes[slot] = static_cast<std::uint8_t>(part.items.size());
      node.children[slot] = static_cast<std::uint32_t>(leaves_.size());
      leaves_.push_back(part.items);
    }
    tree_.nodes[index] = node;
    return static_cast<std::uint32_t>(index);
  }

  void fill_leaf(std::span<const Item> items, TriangleBlock<T>& block) const {
    for (std::size_t slot = 0; slot < items.size(); ++slot) {
      const auto [a, b, c] = triangles_[items[slot].triangle];
      const Bounds<T> halved = {items[slot].box.lower / 2, items[slot].box.upper / 2};
      const T extent = 2 * lesser(longest_side(halved), largest<T> / 2);
      block.set(slot, vertices_[a], vertices_[b], vertices_[c],
                normal_of(vertices_[a], vertices_[b], vertices_[c], extent), extent);
    }
  }

  /// Small enough that the largest finite box stays finite when it is widened.
  static constexpr T longest_margin = T(1e20);

  std::span<const Vec3<T>> vertices_;
  std::span<const Indices> triangles_;
  std::vector<Item> items_;
  std::vector<std::span<const Item>> leaves_;
  MeshTree<T> tree_;
};

}  // namespace ledgework::detail
