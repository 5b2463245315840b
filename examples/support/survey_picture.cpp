#include "support/survey_picture.hpp"

#include "support/canvas.hpp"
#include "support/lettering.hpp"
#include "support/solids.hpp"
#include "support/survey_report.hpp"

#include <algorithm>

namespace support {
namespace {

using ledgework::Vec3f;

constexpr Colour paper = {246, 247, 249};
constexpr Colour stone = {238, 234, 226};

struct MoveInk {
  bool Moves::*move;
  Colour colour;
  const char* name;
};

constexpr std::array<MoveInk, 3> move_inks = {{{&Moves::climb, climb_colour, "climb"},
                                               {&Moves::hang, hang_colour, "hang"},
                                               {&Moves::vault, vault_colour, "vault"}}};

struct Panel {
  const char* caption;
  int x, y, width, height;
  Vec3f from;
  float field_of_view;
  float line_width;
  float show_through;
};

/// The whole level, unless the ledges lie in a small part of it, as on a vast ground plane.
std::vector<Vec3f> points_to_frame(const Level& level, std::span<const LedgeRun> ledges) {
  std::vector<bool> used(level.vertices.size());
  for (const auto& [a, b, c] : level.triangles) used[a] = used[b] = used[c] = true;
  std::vector<Vec3f> points;
  ledgework::Boundsf wanted = bounds_of(level);
  if (!ledges.empty()) {
    Eigen::AlignedBox3f box;
    for (const LedgeRun& run : ledges) box.extend(run.start).extend(run.end);
    wanted = ledgework::Boundsf{box.min(), box.max()}.grown(std::max(box.sizes().maxCoeff() / 2, 15.0F));
    for (const LedgeRun& run : ledges) points.insert(points.end(), {run.start, run.end, run.approach.feet});
  }
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (used[i] && wanted.contains({level.vertices[i], level.vertices[i]})) points.push_back(level.vertices[i]);
  }
  return points;
}

/// The moves of one ledge are stripes side by side, the first on the edge itself.
void draw_ledges(Canvas& canvas, const Camera& camera, std::span<const LedgeRun> ledges, const Panel& panel) {
  const float pixel_angle = 2 * std::tan(camera.field_of_view / 2) / static_cast<float>(panel.height);
  for (const LedgeRun& run : ledges) {
    const Vec3f to_eye = camera.eye - run.start;
    const float stripe = to_eye.norm() * pixel_angle * panel.line_width;
    Vec3f aside = to_eye.cross(run.end - run.start).normalized() * stripe;
    if (aside.dot(run.forward + Vec3f::UnitY()) > 0) aside = -aside;
    Vec3f offset = Vec3f::Zero();
    for (const MoveInk& ink : move_inks) {
      if (!(run.moves.*ink.move)) continue;
      canvas.line(run.start + offset, run.end + offset, {ink.colour, panel.line_width, panel.show_through});
      offset += aside + to_eye.normalized() * (2 * stripe);
    }
  }
}

Image draw_panel(const Level& level, std::span<const LedgeRun> ledges, std::span<const Vec3f> subject, Panel panel) {
  const float aspect = static_cast<float>(panel.width) / static_cast<float>(panel.height);
  const Camera camera = frame(subject, {panel.from, aspect, panel.field_of_view, *panel.caption ? 0.88F : 0.96F});
  // On a large level, lines of the full width would hide the geometry.
  const float metres_per_pixel =
      (camera.target - camera.eye).norm() * camera.field_of_view / static_cast<float>(panel.height);
  panel.line_width = std::clamp(0.16F / metres_per_pixel, panel.line_width * 0.7F, panel.line_width);
  Canvas canvas(panel.width, panel.height, camera, paper);
  canvas.mesh(level, stone);
  canvas.outline();
  draw_ledges(canvas, camera, ledges, panel);
  Image image = canvas.image();
  draw_text(image, 8, 4, panel.caption, {.colour = {110, 118, 130}});
  return image;
}

}  // namespace

Image draw_survey(const Level& level, std::span<const LedgeRun> ledges, const std::string& title) {
  constexpr float lens = ledgework::radians(20.0F);
  const std::array<Panel, 3> panels = {{{"", 0, 50, 1300, 850, {0.55F, 0.85F, 1}, lens, 4, 0.7F},
                                        {"from behind", 1300, 50, 500, 400, {-0.55F, 0.85F, -1}, lens, 2.2F, 0.7F},
                                        {"from above", 1300, 450, 500, 450, {0, 1, 0}, lens / 8, 2.2F, 1}}};
  const std::vector<Vec3f> subject = points_to_frame(level, ledges);
  Image picture(1800, 900, paper);
  for (const Panel& panel : panels) picture.paste(draw_panel(level, ledges, subject, panel), panel.x, panel.y);

  std::vector<LegendEntry> legend;
  for (const MoveInk& ink : move_inks) {
    legend.push_back({ink.colour, ink.name + (" " + std::to_string(tally(ledges, ink.move).count))});
  }
  const int legend_end = draw_legend(picture, 24, 16, legend, {.size = 3});
  draw_text(picture, legend_end + 20, 16, title, {.colour = {110, 118, 130}, .size = 3});
  return picture;
}

}  // namespace support
