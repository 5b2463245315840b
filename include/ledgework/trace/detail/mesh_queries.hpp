#pragma once

// Walks over a mesh's tree: along a ray, and through a box.

#include <ledgework/trace/detail/block_store.hpp>
#include <ledgework/trace/detail/mesh_tree.hpp>
#include <ledgework/trace/detail/ray_kernel.hpp>

namespace ledgework::detail {
inline namespace LEDGEWORK_ISA {

template <std::floating_point T>
class MeshRay {
 public:
  MeshRay(const MeshTree<T>& tree, const Ray<T>& ray)
      : tree_(tree), ray_(ray), kernel_(ray.origin, ray.direction, ray.length) {}

  [[nodiscard]] std::optional<RayHit<T>> cast(Surface surface) {
    visit(tree_.nodes[0]);
    if (nearest_ == nullptr) return std::nullopt;
    return RayHit<T>{kernel_.nearest(), nearest_->facing(slot_, ray_.direction), surface};
  }

 private:
  /// A triangle this many times the ray's length is cut down to it, so a hit errs by under 1/2,000 of that length.
  static constexpr T oversize = T(1024);

  /// Nearest child first, so that a hit rules out most of the others.
  LEDGEWORK_OUTLINE LEDGEWORK_FLATTEN void visit(const typename MeshTree<T>::Node& node) {
    T entries[block_size];
    Slots rest = kernel_.enters(node.boxes, node.count, entries);
    while (rest != 0) {
      std::size_t slot = lowest_slot(rest);
      for (Slots others = rest & (rest - 1); others != 0; others &= others - 1) {
        slot = entries[lowest_slot(others)] < entries[slot] ? lowest_slot(others) : slot;
      }
      if (entries[slot] > kernel_.nearest()) return;
      rest &= ~(1U << slot);
      if ((node.leaves >> slot & 1U) != 0) {
        visit(tree_.leaves[node.children[slot]], first_slots(node.sizes[slot]));
      } else {
        visit(tree_.nodes[node.children[slot]]);
      }
    }
  }

  LEDGEWORK_INLINE void visit(const TriangleBlock<T>& leaf, Slots slots) {
    Slots huge = slots & larger_than(leaf, ray_.length * oversize);
    if (kernel_.cast(leaf, slots & ~huge)) {
      nearest_ = &leaf;
      slot_ = kernel_.slot();
    }
    for (; huge != 0; huge &= huge - 1) cast_clipped(leaf, lowest_slot(huge));
  }

  LEDGEWORK_OUTLINE void cast_clipped(const TriangleBlock<T>& leaf, std::size_t slot) {
    const Triangle<T> triangle = {leaf.corner(0, slot), leaf.corner(1, slot), leaf.corner(2, slot)};
    TriangleBlock<T> pieces;
    const std::size_t count = clip_to_box(triangle, ray_.origin, Bounds<T>{}.grown(2 * ray_.length), pieces);
    RayKernel<T> local(Vec3<T>::Zero(), ray_.direction, kernel_.nearest());
    if (!local.cast(pieces, first_slots(count))) return;
    kernel_ = RayKernel<T>(ray_.origin, ray_.direction, local.nearest());
    nearest_ = &leaf;
    slot_ = slot;
  }

  const MeshTree<T>& tree_;
  Ray<T> ray_;
  RayKernel<T> kernel_;
  const TriangleBlock<T>* nearest_ = nullptr;
  std::size_t slot_ = 0;
};

/// Adds the triangles under `node` that are in the store's region.
template <std::floating_point T>
LEDGEWORK_OUTLINE LEDGEWORK_FLATTEN void gather_node(const MeshTree<T>& tree, const typename MeshTree<T>::Node& node,
                                                     Surface surface, BlockStore<T>& store) {
  for (Slots rest = touching(node.boxes, node.count, store.region()); rest != 0; rest &= rest - 1) {
    const std::size_t child = lowest_slot(rest);
    if ((node.leaves >> child & 1U) == 0) {
      gather_node(tree, tree.nodes[node.children[child]], surface, store);
      continue;
    }
    const TriangleBlock<T>& leaf = tree.leaves[node.children[child]];
    const Slots slots = touching(leaf, store.region()) & first_slots(node.sizes[child]);
    Slots huge = slots & larger_than(leaf, store.largest_extent());
    store.add(leaf, slots & ~huge, node.boxes.get(child), surface);
    for (; huge != 0; huge &= huge - 1) {
      const std::size_t slot = lowest_slot(huge);
      store.add_clipped({leaf.corner(0, slot), leaf.corner(1, slot), leaf.corner(2, slot)}, surface);
    }
  }
}

}  // namespace LEDGEWORK_ISA
}  // namespace ledgework::detail
