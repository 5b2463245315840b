#include "scene.hpp"

#include <bit>
#include <stdexcept>

namespace play {

void Digest::add(float number) {
  const auto bits = std::bit_cast<std::uint32_t>(number);
  for (unsigned shift = 0; shift < 32; shift += 8) value = (value ^ (bits >> shift & 0xFFU)) * 0x100000001b3;
}

void Digest::add(const Vec3f& vector) {
  for (int axis = 0; axis < 3; ++axis) add(vector[axis]);
}

std::vector<std::string> names_of(std::span<const support::Station> stations) {
  std::vector<std::string> names;
  for (const support::Station& station : stations) names.push_back(station.name);
  return names;
}

std::optional<std::size_t> station_asked(Buttons pressed, std::size_t current, std::size_t count) {
  if (pressed.has(Button::next)) return (current + 1) % count;
  if (pressed.has(Button::previous)) return (current + count - 1) % count;
  if (pressed.has(Button::restart)) return current;
  return {};
}

std::unique_ptr<Scene> make_scene(const SceneOptions& options) {
  struct Maker {
    std::string_view name;
    std::unique_ptr<Scene> (*make)(const SceneOptions&);
  };
  constexpr std::array makers = {Maker{"parkour", make_parkour_scene}, Maker{"arena", make_arena_scene},
                                 Maker{"street", make_street_scene}};
  std::string names;
  for (const Maker& maker : makers) {
    if (maker.name == options.scene) return maker.make(options);
    names += (names.empty() ? "" : ", ") + std::string(maker.name);
  }
  throw std::runtime_error(in_quotes(options.scene) + " is not a scene; choose from: " + names);
}

}  // namespace play
