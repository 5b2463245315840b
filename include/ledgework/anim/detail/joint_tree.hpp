#pragma once

#include <ledgework/anim/detail/joint_names.hpp>
#include <ledgework/anim/skeleton.hpp>
#include <ledgework/ik/pose_accessor.hpp>

#include <algorithm>
#include <vector>

namespace ledgework::detail {

/// A skeleton in one pose, laid out for searching.
class JointTree {
 public:
  struct Node {
    JointName name;
    int parent = no_joint;
    Affinef model = {};
    std::vector<int> children = {};
  };

  JointTree(const Skeleton& skeleton, const Pose& pose) {
    for (int joint = 0; joint < skeleton.size(); ++joint) {
      const int parent = skeleton.parent(joint);
      nodes_.push_back({JointName(skeleton.name(joint)), parent, model(parent) * to_affine(pose.local(joint))});
      (parent == no_joint ? roots_ : nodes_[static_cast<std::size_t>(parent)].children).push_back(joint);
    }
  }

  [[nodiscard]] int size() const { return static_cast<int>(nodes_.size()); }
  [[nodiscard]] const Node& operator[](int joint) const { return nodes_[static_cast<std::size_t>(joint)]; }
  [[nodiscard]] Affinef model(int joint) const { return joint == no_joint ? Affinef{} : (*this)[joint].model; }
  [[nodiscard]] const Vec3f& place(int joint) const { return (*this)[joint].model.translation; }
  [[nodiscard]] Vec3f span(int from, int to) const { return place(to) - place(from); }
  [[nodiscard]] float distance(int a, int b) const { return span(a, b).norm(); }

  /// Those of `no_joint` are the roots.
  [[nodiscard]] const std::vector<int>& children(int joint) const {
    return joint == no_joint ? roots_ : (*this)[joint].children;
  }

  /// Whether `joint` is `top` or lies under it.
  [[nodiscard]] bool holds(int top, int joint) const {
    while (joint > top) joint = (*this)[joint].parent;
    return joint == top;
  }

  /// The lowest joint that holds both.
  [[nodiscard]] int fork(int a, int b) const {
    while (a != b) (a > b ? a : b) = (*this)[a > b ? a : b].parent;
    return a;
  }

  /// From under `top` down to `bottom`, which is included. Empty unless `top` holds it.
  [[nodiscard]] std::vector<int> path(int top, int bottom) const {
    std::vector<int> joints;
    for (; bottom > top; bottom = (*this)[bottom].parent) joints.push_back(bottom);
    if (bottom != top) joints.clear();
    std::reverse(joints.begin(), joints.end());
    return joints;
  }

  /// Everything under a joint, the nearest first.
  [[nodiscard]] std::vector<int> under(int top) const {
    std::vector<int> joints = children(top);
    for (std::size_t i = 0; i < joints.size(); ++i) {
      joints.insert(joints.end(), children(joints[i]).begin(), children(joints[i]).end());
    }
    return joints;
  }

  /// The first of those that best name one of `parts`, or `no_joint`.
  [[nodiscard]] int best_named(const std::vector<int>& joints, std::string_view parts, int side) const {
    int best = no_joint;
    int best_fit = 0;
    for (const int joint : joints) {
      const int fit = (*this)[joint].name.fit(parts, side);
      if (fit <= best_fit) continue;
      best = joint;
      best_fit = fit;
    }
    return best;
  }

 private:
  std::vector<Node> nodes_;
  std::vector<int> roots_;
};

}  // namespace ledgework::detail
