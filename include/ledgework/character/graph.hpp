#pragma once

#include <ledgework/character/detail/graph_builder.hpp>

namespace ledgework {

/// A skeleton, its animations and the states that play them. It is an asset: any number of characters share one.
class Graph {
 public:
  /// The first layer is the base, which alone moves the root. The error's cause names every fault, one a line.
  static Result<Graph> build(Skeleton skeleton, std::vector<Animation> animations,
                             const std::vector<LayerSource>& layers) {
    Graph graph;
    graph.data_.skeleton = std::move(skeleton);
    graph.data_.animations = std::move(animations);
    std::string faults = detail::GraphBuilder(graph.data_).build(layers);
    if (!faults.empty()) return Error{.cause = std::move(faults)};
    return graph;
  }

  [[nodiscard]] const Skeleton& skeleton() const { return data_.skeleton; }

  /// Null if there is none of that name.
  [[nodiscard]] const Animation* find(Name clip) const {
    const std::size_t index = data_.animation_index.find(clip).value_or(detail::no_index);
    return index == detail::no_index ? nullptr : &data_.animations[index];
  }

 private:
  friend class Animator;
  Graph() = default;
  detail::GraphData data_;
};

}  // namespace ledgework
