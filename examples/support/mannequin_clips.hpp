#pragma once

#include <ledgework/anim/clip.hpp>

#include <vector>

namespace support {

/// The clips of `make_mannequin`, for its skeleton.
[[nodiscard]] std::vector<ledgework::Clip> make_mannequin_clips(const ledgework::Skeleton& skeleton);

}  // namespace support
