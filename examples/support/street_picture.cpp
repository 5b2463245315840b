#include "support/street_picture.hpp"

#if defined(LEDGEWORK_HAS_RECAST) && defined(LEDGEWORK_HAS_LUA)

#include "support/canvas.hpp"
#include "support/lettering.hpp"
#include "support/output_folder.hpp"
#include "support/showcase.hpp"
#include "support/street.hpp"

#include <CLI/CLI.hpp>

#include <chrono>
#include <cstdio>

namespace support {
namespace street_drawing {

using Eigen::Vector2f;
using ledgework::Vec3f;

constexpr int width = 1100;
constexpr int map_height = 470;
constexpr int caption_height = 40;

constexpr Colour player_colour = {20, 90, 230};
constexpr Colour companion_colour = {230, 40, 170};
constexpr Colour walking_colour = {70, 74, 84};
constexpr Colour waiting_colour = {245, 170, 0};
constexpr Colour scene_colour = {20, 160, 80};
constexpr Colour spot_colour = {0, 180, 200};
constexpr Colour reacting_colour = {235, 50, 40};
constexpr Colour threat_colour = {0, 0, 0};
constexpr Colour path_colour = {200, 160, 30};

Colour colour_of(const StreetPerson& person) {
  if (person.role == StreetRole::player) return player_colour;
  if (person.role == StreetRole::companion) return companion_colour;
  if (person.role == StreetRole::threat) return threat_colour;
  if (person.reacts) return reacting_colour;
  if (person.in_interaction) return scene_colour;
  if (person.holds_spot) return spot_colour;
  return person.waits_at_crossing ? waiting_colour : walking_colour;
}

/// A line with round ends, in pixels.
void stroke(Image& image, const Vector2f& from, const Vector2f& to, float radius, Colour colour) {
  const Vector2f along = to - from;
  const Eigen::Array2i low = (from.cwiseMin(to).array() - radius - 1).cast<int>().max(0);
  const Eigen::Array2i high =
      (from.cwiseMax(to).array() + radius + 2).cast<int>().min(Eigen::Array2i(width, map_height));
  for (int y = low.y(); y < high.y(); ++y) {
    for (int x = low.x(); x < high.x(); ++x) {
      const float dx = static_cast<float>(x) + 0.5F - from.x();
      const float dy = static_cast<float>(y) + 0.5F - from.y();
      const float share = std::clamp((dx * along.x() + dy * along.y()) / (along.squaredNorm() + 1e-6F), 0.0F, 1.0F);
      const float cover = radius + 0.5F - std::hypot(dx - share * along.x(), dy - share * along.y());
      if (cover > 0) image.at(x, y) = mix(image.at(x, y), colour, std::min(cover, 1.0F));
    }
  }
}

/// The level is rendered once, and people are marked on copies.
class StreetMap {
 public:
  explicit StreetMap(const StreetLevel& level)
      : canvas_(width, map_height, {{0, 1000, 0}, {0, 0, 0}, 2 * std::atan(26.0F / 1000)}),
        ground_(width, map_height + caption_height) {
    for (const StreetPaint& paint : level.paints) canvas_.mesh(paint.shape, paint.colour);
    canvas_.outline();
    ground_.paste(canvas_.image(), 0, 0);
    const std::array<LegendEntry, 9> legend = {{{player_colour, "player"},
                                                {companion_colour, "companion"},
                                                {path_colour, "golden path"},
                                                {walking_colour, "walking"},
                                                {waiting_colour, "at the lights"},
                                                {scene_colour, "interaction"},
                                                {spot_colour, "smart terrain"},
                                                {reacting_colour, "reacting"},
                                                {threat_colour, "threat"}}};
    draw_legend(ground_, 8, map_height + 4, legend, {.size = 1});
  }

  [[nodiscard]] Image draw(const Street& street, const StreetInput& input, float time) const {
    Image image = ground_;
    const auto line = [&](const Vec3f& from, const Vec3f& to, float radius, Colour colour) {
      stroke(image, pixel_of(from), pixel_of(to), radius, colour);
    };
    for (std::size_t i = 0; i < street.level().crossings.size(); ++i) {
      for (const Vec3f& lamp : street.level().crossings[i].lamps) {
        line(lamp - Vec3f(0.3F, 0, 0), lamp + Vec3f(0.3F, 0, 0), 2,
             street.may_cross(i) ? Colour{60, 230, 90} : Colour{255, 60, 50});
      }
    }
    const std::span<const Vec3f> path = street.golden_path();
    for (std::size_t i = 1; i < path.size(); ++i) line(path[i - 1], path[i], 0.9F, path_colour);
    line(street.goal(), street.goal(), 5, path_colour);
    const Camera camera = street.camera();
    const Eigen::Matrix3f axes = camera.axes();
    for (const float side : {-1.0F, 1.0F}) {
      const Vec3f edge = axes.transpose() * Vec3f(side * input.aspect * std::tan(camera.field_of_view / 2), 0, 1);
      line(camera.eye, camera.eye + edge.normalized() * 12, 0.4F, player_colour);
    }
    for (const StreetFlight& flight : street.flights()) {
      line(flight.from, flight.to, 0.5F, flight.supply ? companion_colour : threat_colour);
    }
    // Backwards, so that the player and the companion are on top.
    for (auto person = street.people().rbegin(); person != street.people().rend(); ++person) {
      const ledgework::Actor& actor = person->actor;
      const float radius = person->role == StreetRole::pedestrian ? 2.7F : 4;
      line(actor.feet, actor.feet, radius + 0.8F, {255, 255, 255});
      line(actor.feet, actor.feet, radius, colour_of(*person));
      line(actor.feet, actor.feet + actor.facing * radius / 5, 0.7F, colour_of(*person));
    }
    draw_text(image, 8, map_height + 22,
              std::to_string(static_cast<int>(time)) + " s, " + std::to_string(street.people().size()) + " people" +
                  (input.combat ? ", combat" : "") + (input.rain ? ", rain" : ""),
              {.size = 1});
    return image;
  }

 private:
  [[nodiscard]] Vector2f pixel_of(const Vec3f& place) const { return canvas_.pixel_of(place).value_or(Vector2f(0, 0)); }

  Canvas canvas_;
  Image ground_;
};

/// A calm first half, then a fight, and then rain.
void film(Street& street, float seconds, const std::filesystem::path& out) {
  constexpr float dt = 1.0F / 30;
  constexpr int most_frames = 60;
  const int updates = static_cast<int>(seconds / dt);
  const StreetMap map(street.level());
  std::vector<Image> frames;
  std::vector<Shot> stills;
  std::chrono::duration<double, std::milli> spent(0);
  for (int i = 0; i < updates; ++i) {
    const int tenth = 10 * i / updates;
    const StreetInput input = {.walks_to_goal = tenth < 5 || tenth > 6,
                               .rain = tenth >= 8,
                               .combat = tenth == 5 || tenth == 6,
                               .greet = i % 200 == 100};
    const auto start = std::chrono::steady_clock::now();
    street.update(input, dt);
    spent += std::chrono::steady_clock::now() - start;
    const float time = static_cast<float>(i + 1) * dt;
    if (i % std::max(updates / most_frames, 6) == 0) frames.push_back(map.draw(street, input, time));
    if (i == updates * 9 / 20 || i == updates * 13 / 20) stills.push_back({map.draw(street, input, time)});
  }
  const StreetTally& tally = street.tally();
  std::printf(
      "%.0f s with %zu people at the end, %.2f ms an update\n%d appeared, %d left, %d interactions, %d spots used, "
      "%d lines, %d reactions, %d tosses, %d teleports, %d goals reached\n",
      static_cast<double>(seconds), street.people().size(), spent.count() / updates, tally.spawned, tally.removed,
      tally.interactions, tally.spots_used, tally.lines, tally.reactions, tally.tosses, tally.teleports, tally.goals);
  write_film(out, "street", strip(stills, 1), frames, 5);
}

}  // namespace street_drawing

int run_street(int argc, char** argv) noexcept {
  try {
    StreetSettings settings = {LEDGEWORK_EXAMPLES_DIR "/play/street.lua"};
    float seconds = 60;
    std::filesystem::path out = "out";
    CLI::App app("Draws a street from above: a calm first half, a fight, and then rain.");
    app.add_option("script", settings.script, "A Lua file in place of examples/play/street.lua");
    app.add_option("--seconds", seconds, "How long the run is, from 1 to 3600");
    app.add_option("--pedestrians", settings.pedestrians, "The most at one time");
    app.add_option("--seed", settings.seed, "Another seed gives another run");
    app.add_option("--station", settings.station, "Where the player starts");
    app.add_option("--out", out, "The folder to write to");
    CLI11_PARSE(app, argc, argv);
    if (!(seconds >= 1 && seconds <= 3600)) throw std::runtime_error("--seconds must be from 1 to 3600");
    const ledgework::Result<std::unique_ptr<Street>> street = Street::open(settings);
    if (!street) throw std::runtime_error(street.error().message());
    require_writable(out);
    street_drawing::film(**street, seconds, out);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
  }
}

}  // namespace support

#endif
