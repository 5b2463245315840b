#pragma once

#include <ledgework/anim/detail/body_model.hpp>
#include <ledgework/anim/humanoid.hpp>

namespace ledgework::detail {

/// Finds each joint's twin, and the plane between them. The children of twins pair with each other, so the two sides
/// always have the same hierarchy.
class MirrorPairs {
 public:
  MirrorPairs(const JointTree& tree, const Humanoid& roles)
      : tree_(tree),
        hips_(roles[Role::hips]),
        role_twins_(static_cast<std::size_t>(tree.size()), no_joint),
        twins_(role_twins_) {
    for (int i = 0; i < role_count; ++i) {
      const auto role = static_cast<Role>(i);
      if (roles[role] == no_joint || roles[opposite(role)] == no_joint) continue;
      // So are the joints above them, up to where they meet.
      const int fork = tree.fork(roles[role], roles[opposite(role)]);
      const std::vector<int> mine = tree.path(fork, roles[role]);
      const std::vector<int> theirs = tree.path(fork, roles[opposite(role)]);
      for (std::size_t k = 0; k < mine.size() && mine.size() == theirs.size(); ++k)
        role_twins_[at(mine[k])] = theirs[k];
    }
    pair_children(no_joint);
    for (int joint = 0; joint < tree.size(); ++joint) {
      if (twin(joint) != no_joint) pair_children(joint);
    }
  }

  /// Itself for a joint in the middle, and `no_joint` for one that hangs from one side only.
  [[nodiscard]] int twin(int joint) const { return joint == no_joint ? no_joint : twins_[at(joint)]; }

  [[nodiscard]] int hips() const { return hips_; }

  /// Unit, or zero if no twins stand apart. Only the first pair of each branch counts, as a pose moves the rest.
  [[nodiscard]] Vec3f normal() const {
    Vec3f roots = Vec3f::Zero();
    Vec3f all = Vec3f::Zero();
    const auto add = [](Vec3f& sum, const Vec3f& span) { sum += span.dot(sum) < 0 ? Vec3f(-span) : span; };
    for (int joint = 0; joint < tree_.size(); ++joint) {
      if (twin(joint) <= joint) continue;
      add(all, tree_.span(joint, twin(joint)));
      if (tree_[joint].parent == tree_[twin(joint)].parent) add(roots, tree_.span(joint, twin(joint)));
    }
    const Vec3f sum = roots.norm() > 0.01F * all.norm() ? roots : all;
    return snapped_to_axis(unit_or<float>(sum, Vec3f::Zero()), radians(10.0F));
  }

 private:
  [[nodiscard]] static std::size_t at(int joint) { return static_cast<std::size_t>(joint); }

  /// Zero if they cannot be twins. Numbers may differ, since exporters add an index to each name.
  [[nodiscard]] int likeness(int a, int b) const {
    if (role_twins_[at(a)] != no_joint || role_twins_[at(b)] != no_joint) return role_twins_[at(a)] == b ? 3 : 0;
    const JointName& first = tree_[a].name;
    const JointName& second = tree_[b].name;
    const bool sided = first.side != no_side && second.side == 1 - first.side;
    const bool on_twins = tree_[a].parent != tree_[b].parent && first.side == no_side && second.side == no_side;
    if (first.stem != second.stem || !(sided || on_twins)) return 0;
    return first.number == second.number ? 2 : 1;
  }

  void pair_children(int parent) {
    const int other = twin(parent);
    for (int wanted = 3; wanted > 0; --wanted) {
      for (const int child : tree_.children(parent)) {
        for (const int candidate : tree_.children(other)) {
          if (twin(child) != no_joint) break;
          if (twin(candidate) != no_joint || likeness(child, candidate) != wanted) continue;
          twins_[at(child)] = candidate;
          twins_[at(candidate)] = child;
        }
      }
    }
    for (const int child : tree_.children(parent)) {
      if (other == parent && twin(child) == no_joint) twins_[at(child)] = child;
    }
  }

  const JointTree& tree_;
  int hips_;
  std::vector<int> role_twins_;
  std::vector<int> twins_;
};

/// Makes one joint's local transform from its twin's.
struct MirrorRule {
  int twin = no_joint;
  Quatf before = Quatf::Identity();
  Quatf after = Quatf::Identity();
  Eigen::Matrix3f shift = Eigen::Matrix3f::Identity();
  Vec3f offset = Vec3f::Zero();
  std::array<int, 3> scale_axes = {0, 1, 2};
  Vec3f scale = Vec3f::Ones();

  [[nodiscard]] Transformf operator()(const Transformf& local) const {
    const Vec3f swapped(local.scale[scale_axes[0]], local.scale[scale_axes[1]], local.scale[scale_axes[2]]);
    return {offset + shift * local.translation, before * local.rotation * after, scale.cwiseProduct(swapped)};
  }
};

/// With O for a joint's axes in model space and P for the reflection, the mirrored joint has P * O_twin * C, where the
/// constant C takes its own axes to its twin's. So its local rotation is C_parent^T * R_twin * C.
class MirrorRules {
 public:
  MirrorRules(const JointTree& tree, const MirrorPairs& pairs, const Pose& rest, const Vec3f& normal)
      : tree_(tree), pairs_(pairs), rest_(rest), reflection_(Matrix::Identity() - 2 * normal * normal.transpose()) {}

  [[nodiscard]] MirrorRule rule(int joint) const {
    const int twin = pairs_.twin(joint);
    if (twin == no_joint) return {.twin = joint};
    const int parent = tree_[joint].parent;
    const Transformf mine = rest_.local(joint);
    const Transformf theirs = rest_.local(twin);
    const Matrix above = change(parent).transpose();
    const Matrix own = change(joint);
    MirrorRule result = {
        .twin = twin,
        .before = rotation_of(above),
        .after = rotation_of<float>(signs_of(theirs.scale).asDiagonal() * own * signs_of(mine.scale).asDiagonal()),
        .shift = above * ratio(size(tree_[twin].parent), size(parent))};
    // Measured from rest, so each bone keeps its own length. A foot or a control that hangs from the root has none.
    const bool loose = twin != joint && pairs_.twin(parent) == parent && !tree_.holds(pairs_.hips(), joint);
    if (!loose) result.offset = mine.translation - result.shift * theirs.translation;
    for (int axis = 0; axis < 3; ++axis) {
      const int source = axis_along(own, axis);
      result.scale_axes[static_cast<std::size_t>(axis)] = source;
      result.scale[axis] = ratio(mine.scale[axis], theirs.scale[source]);
    }
    return result;
  }

 private:
  using Matrix = Eigen::Matrix3f;

  [[nodiscard]] static float ratio(float a, float b) { return a == 0 || b == 0 ? 1 : a / b; }
  [[nodiscard]] float size(int joint) const { return tree_.model(joint).linear.norm(); }

  /// Where C sends an axis. Unless it sends all three near to axes, each stays itself.
  [[nodiscard]] static int axis_along(const Matrix& own, int axis) {
    int found = axis;
    if (own.cwiseAbs().colwise().maxCoeff().minCoeff() > 0.75F) own.col(axis).cwiseAbs().maxCoeff(&found);
    return found;
  }

  [[nodiscard]] Matrix axes(int joint) const {
    const Matrix linear = tree_.model(joint).linear;
    return rotation_of(linear).toRotationMatrix() * (linear.determinant() < 0 ? -1.0F : 1.0F);
  }

  /// C. Where the two sides rest in different poses, it is turned so that bone lies on bone.
  [[nodiscard]] Matrix change(int joint) const {
    const int twin = pairs_.twin(joint);
    if (twin < joint) return change(twin).transpose();
    Vec3f mine = Vec3f::Zero();
    Vec3f theirs = Vec3f::Zero();
    for (const int child : tree_.children(joint)) {
      if (twin == joint || pairs_.twin(child) == no_joint) continue;
      mine += tree_.span(joint, child);
      theirs += tree_.span(twin, pairs_.twin(child));
    }
    // Children that sit on the joint, to within rounding, show no bone.
    const bool has_bone = twin != joint && mine.norm() > 1e-3F * tree_.distance(joint, twin);
    const Quatf onto = shortest_turn<float>(reflection_ * mine, has_bone ? theirs : Vec3f(Vec3f::Zero()));
    return axes(twin).transpose() * onto.toRotationMatrix() * reflection_ * axes(joint);
  }

  const JointTree& tree_;
  const MirrorPairs& pairs_;
  const Pose& rest_;
  Matrix reflection_;
};

}  // namespace ledgework::detail
