#pragma once

// How poses are stored: sixteen joints to a block, whatever the width of the registers.

#include <ledgework/core/transform.hpp>

#include <cstddef>

namespace ledgework::detail {

inline constexpr std::size_t block_joints = 16;
inline constexpr std::size_t translation_row = 0;
inline constexpr std::size_t rotation_row = 3;
inline constexpr std::size_t scale_row = 7;
inline constexpr std::size_t pose_rows = 10;

[[nodiscard]] constexpr std::size_t block_of(int joint) { return static_cast<std::size_t>(joint) / block_joints; }
[[nodiscard]] constexpr std::size_t lane_of(int joint) { return static_cast<std::size_t>(joint) % block_joints; }
[[nodiscard]] constexpr std::size_t blocks_for(int joints) { return joints > 0 ? block_of(joints - 1) + 1 : 0; }

/// A row for each of translation xyz, rotation xyzw and scale xyz. Lanes past the last joint hold the identity.
struct alignas(64) PoseBlock {
  float rows[pose_rows][block_joints];

  [[nodiscard]] static PoseBlock identities() {
    PoseBlock block;
    for (std::size_t row = 0; row < pose_rows; ++row) {
      for (float& value : block.rows[row]) value = row < rotation_row + 3 ? 0.0F : 1.0F;
    }
    return block;
  }

  [[nodiscard]] Transformf get(std::size_t lane) const {
    return {Vec3f(rows[0][lane], rows[1][lane], rows[2][lane]),
            Quatf(rows[6][lane], rows[3][lane], rows[4][lane], rows[5][lane]),
            Vec3f(rows[7][lane], rows[8][lane], rows[9][lane])};
  }

  void set(std::size_t lane, const Transformf& local) {
    for (std::size_t i = 0; i < 3; ++i) rows[translation_row + i][lane] = local.translation.data()[i];
    for (std::size_t i = 0; i < 4; ++i) rows[rotation_row + i][lane] = local.rotation.coeffs().data()[i];
    for (std::size_t i = 0; i < 3; ++i) rows[scale_row + i][lane] = local.scale.data()[i];
  }
};

/// The kernels' way into a pose, a mask or a clip, which keeps the layouts out of the public interface.
struct Storage {
  template <class Owner>
  [[nodiscard]] static auto& of(Owner& owner) {
    return owner.storage_;
  }
};

}  // namespace ledgework::detail
