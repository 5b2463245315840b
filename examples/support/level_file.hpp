#pragma once

#include "support/level.hpp"

#include <filesystem>
#include <string>

namespace support {

enum class UpAxis { y, z };

/// How a file's coordinates relate to a `Level`'s.
struct LevelOptions {
  /// Metres in one unit of the file.
  float scale = 1;
  UpAxis up = UpAxis::y;
};

struct LoadedLevel {
  /// Empty after an error.
  Level level;
  /// Names the file, the place and the cause. Empty on success.
  std::string error;
};

/// A file with more triangles or vertices than this, instances counted, is refused.
inline constexpr std::size_t max_level_elements = 20'000'000;

/// Reads every triangle of an .obj, .gltf or .glb file. Materials, textures and animation are ignored.
[[nodiscard]] LoadedLevel load_level(const std::filesystem::path& path, const LevelOptions& options = {});

/// A direction of a `Level`, along the axes of the file that it came from.
[[nodiscard]] ledgework::Vec3d direction_in_file(const ledgework::Vec3f& direction, const LevelOptions& options);

/// A point of a `Level`, in the coordinates and units of the file that it came from.
[[nodiscard]] ledgework::Vec3d point_in_file(const ledgework::Vec3f& point, const LevelOptions& options);

}  // namespace support
