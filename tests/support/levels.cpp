#include "support/levels.hpp"

#include "support/course.hpp"
#include "support/level_file.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <span>

namespace testing {
namespace {

enum class Footing { own, needs_ground };

struct LevelFile {
  const char* name;
  float scale = 1;
  Footing footing = Footing::own;
};

constexpr std::size_t timed_count = 3;
constexpr std::array<LevelFile, 11> files = {{{"recast_nav_test"},
                                              {"recast_dungeon"},
                                              {"sauerbraten_zdm2"},
                                              {"recast_undulating"},
                                              {"kaykit_castle", 6, Footing::needs_ground},
                                              {"kaykit_mountain", 6, Footing::needs_ground},
                                              {"kaykit_rubble", 1, Footing::needs_ground},
                                              {"kaykit_box_stacked", 1, Footing::needs_ground},
                                              {"kaykit_stairs_walled", 1, Footing::needs_ground},
                                              {"kaykit_wall_broken", 1, Footing::needs_ground},
                                              {"kaykit_barrier", 1, Footing::needs_ground}}};

/// Adds a plane at y = 0 that reaches well past everything else.
void add_ground(support::Level& level) {
  constexpr float margin = 4;
  ledgework::Vec3f lower = ledgework::Vec3f::Zero();
  ledgework::Vec3f upper = ledgework::Vec3f::Zero();
  for (const ledgework::Vec3f& vertex : level.vertices) {
    lower = lower.cwiseMin(vertex);
    upper = upper.cwiseMax(vertex);
  }
  const auto first = static_cast<std::uint32_t>(level.vertices.size());
  for (const float x : {lower.x() - margin, upper.x() + margin}) {
    for (const float z : {lower.z() - margin, upper.z() + margin}) level.vertices.emplace_back(x, 0.0F, z);
  }
  level.triangles.push_back({first, first + 1, first + 3});
  level.triangles.push_back({first, first + 3, first + 2});
}

std::vector<NamedLevel> load(std::span<const LevelFile> wanted, std::string_view only) {
  const std::filesystem::path folder = data_dir() / "levels";
  if (only == "course" || !std::filesystem::is_directory(folder)) {
    std::printf("Levels: the built-in course, in place of those in %s\n", folder.string().c_str());
    return {{"course", support::make_course()}};
  }
  std::printf("Levels: from %s\n", folder.string().c_str());
  std::vector<NamedLevel> levels;
  for (const LevelFile& file : wanted) {
    if (!only.empty() && only != file.name) continue;
    support::LoadedLevel loaded =
        support::load_level(folder / (std::string(file.name) + ".obj"), {.scale = file.scale});
    if (!loaded.error.empty()) {
      std::printf("Left out: %s\n", loaded.error.c_str());
      continue;
    }
    if (file.footing == Footing::needs_ground) add_ground(loaded.level);
    levels.push_back({file.name, std::move(loaded.level)});
  }
  return levels;
}

}  // namespace

std::vector<NamedLevel> all_levels(std::string_view only) { return load(files, only); }

std::vector<NamedLevel> timed_levels(std::string_view only) { return load(std::span(files).first(timed_count), only); }

bool is_timed_level(std::string_view name) {
  return std::any_of(files.begin(), files.begin() + timed_count,
                     [&](const LevelFile& file) { return name == file.name; });
}

}  // namespace testing
