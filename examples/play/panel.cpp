#include "panel.hpp"

#include <algorithm>
#include <cmath>

namespace play {
namespace {

constexpr float margin = 10;

std::string spaced(std::string name) {
  std::replace(name.begin(), name.end(), '_', ' ');
  return name;
}

void draw_help(const Scene& scene, Devices& devices) {
  if (ImGui::BeginTable("controls", 3, ImGuiTableFlags_SizingFixedFit)) {
    const auto row = [](const char* key, const char* pad, const char* action) {
      ImGui::TableNextColumn();
      ImGui::TextColored({1, 0.75F, 0.4F, 1}, "%s", key);
      ImGui::TableNextColumn();
      ImGui::TextDisabled("%s", pad);
      ImGui::TableNextColumn();
      ImGui::TextUnformatted(action);
    };
    row("WASD", "L stick", "move");
    row("Mouse", "R stick", "look");
    for (const auto& [button, action] : scene.actions())
      row(binding_of(button).key_name, binding_of(button).pad_name, action.c_str());
    row("F12", "", "screenshot");
    row("F10", "", "quit");
    ImGui::EndTable();
  }
  ImGui::SliderFloat("mouse speed", &devices.mouse_speed, 0.02F, 0.5F, "%.2f", ImGuiSliderFlags_AlwaysClamp);
  ImGui::Checkbox("invert pitch", &devices.invert_pitch);
}

void draw_stations(Session& session) {
  if (!ImGui::BeginCombo("station", "go to...", ImGuiComboFlags_HeightLarge)) return;
  const std::vector<std::string> stations = session.scene().stations();
  for (std::size_t i = 0; i < stations.size(); ++i) {
    if (ImGui::Selectable(spaced(stations[i]).c_str())) session.go_to(i);
  }
  ImGui::EndCombo();
}

void draw_knob(const Knob& knob) {
  const std::string label = spaced(knob.name.substr(knob.name.find('.') + 1)) + "##" + knob.name;
  if (knob.on != nullptr) {
    ImGui::Checkbox(label.c_str(), knob.on);
    return;
  }
  const bool angle = std::string_view(knob.unit) == "rad";
  const float factor = angle ? 1 / ledgework::radians(1.0F) : 1;
  const std::string format = angle ? "%.0f deg" : std::string("%.2f ") + knob.unit;
  float shown = *knob.number * factor;
  if (ImGui::SliderFloat(label.c_str(), &shown, knob.low * factor, knob.high * factor, format.c_str()) &&
      std::isfinite(shown)) {
    *knob.number = std::clamp(shown / factor, knob.low, knob.high);
  }
}

/// Light text on a dark plate. `anchor` is the share of the plate that lies left of and above the place.
void draw_plate(const char* text, ImVec2 place, ImVec2 anchor, float opacity = 1) {
  const ImVec2 size = ImGui::CalcTextSize(text);
  const ImVec2 corner = {std::floor(place.x - size.x * anchor.x), std::floor(place.y - size.y * anchor.y)};
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.AddRectFilled({corner.x - 5, corner.y - 3}, {corner.x + size.x + 5, corner.y + size.y + 3},
                     ImColor(0.08F, 0.1F, 0.14F, 0.7F * opacity), 4);
  list.AddText(corner, ImColor(1.0F, 1.0F, 1.0F, opacity), text);
}

/// Wrapped to `width`, on a plate of a colour. `anchor` is the share of it that lies above `y`. Returns its height.
float draw_paragraph(const std::string& text, float y, float anchor, float width, ImColor plate) {
  const ImVec2 size = ImGui::CalcTextSize(text.c_str(), nullptr, false, width);
  const ImVec2 corner = {margin + 5, std::floor(y - size.y * anchor)};
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.AddRectFilled({corner.x - 5, corner.y - 1}, {corner.x + size.x + 5, corner.y + size.y + 1}, plate);
  list.AddText(nullptr, 0, corner, ImColor(1.0F, 1.0F, 1.0F), text.c_str(), nullptr, width);
  return size.y + 2;
}

void draw_gauge(const Gauge& gauge, ImVec2 place) {
  constexpr float half = 20;
  const float filled = 2 * half * std::clamp(gauge.share, 0.0F, 1.0F);
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.AddRectFilled({place.x - half - 1, place.y - 3}, {place.x + half + 1, place.y + 3}, ImColor(20, 25, 35, 180));
  list.AddRectFilled({place.x - half, place.y - 2}, {place.x - half + filled, place.y + 2},
                     ImColor(gauge.colour.red, gauge.colour.green, gauge.colour.blue));
}

}  // namespace

void style_panel() {
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().ConfigFlags |= ImGuiConfigFlags_NoMouseCursorChange;
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowRounding = 6;
  style.FrameRounding = style.GrabRounding = 3;
  style.WindowBorderSize = 0;
  style.Colors[ImGuiCol_WindowBg] = {0.08F, 0.1F, 0.14F, 0.9F};
}

void draw_panel(Session& session, Devices& devices) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float width = std::min(330.0F, screen.x / 2);
  ImGui::SetNextWindowPos({screen.x - margin - width, margin});
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, screen.y - 2 * margin});
  ImGui::Begin("panel", nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize);
  ImGui::PushItemWidth(width * 0.45F);
  draw_stations(session);
  if (ImGui::CollapsingHeader("controls", ImGuiTreeNodeFlags_DefaultOpen)) draw_help(session.scene(), devices);
  std::string group;
  bool open = false;
  for (const Knob& knob : session.knobs()) {
    if (const std::string own = knob.name.substr(0, knob.name.find('.')); own != group) {
      group = own;
      open = ImGui::CollapsingHeader(spaced(group).c_str());
    }
    if (open) draw_knob(knob);
  }
  if (ImGui::Button("reset settings")) session.reset_knobs();
  ImGui::SameLine();
  ImGui::TextDisabled("%.0f fps%s", double{ImGui::GetIO().Framerate}, session.recording() ? ", recording" : "");
  ImGui::PopItemWidth();
  ImGui::End();
}

void draw_overlay(const Picture& picture, const char* hint) {
  constexpr float label_range = 18;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const ImVec2 centre = {screen.x / 2, screen.y / 2};
  const Eigen::Matrix3f view = picture.camera.axes();
  const float zoom = centre.y / std::tan(picture.camera.field_of_view / 2);
  for (const Label& label : picture.labels) {
    const Vec3f seen = view * Vec3f(label.place - picture.camera.eye);
    const float opacity = std::min((label_range - seen.norm()) / 4, 1.0F);
    if (seen.z() < 0.3F || opacity <= 0) continue;
    draw_plate(spaced(label.text).c_str(),
               {centre.x + zoom * seen.x() / seen.z(), centre.y - zoom * seen.y() / seen.z()}, {0.5F, 0.5F}, opacity);
  }
  for (const Gauge& gauge : picture.gauges) {
    const Vec3f seen = view * Vec3f(gauge.place - picture.camera.eye);
    if (seen.z() > 0.3F)
      draw_gauge(gauge, {centre.x + zoom * seen.x() / seen.z(), centre.y - zoom * seen.y() / seen.z()});
  }
  float y = margin + 3;
  for (const std::string& line : picture.readout) {
    draw_plate(spaced(line).c_str(), {margin + 5, y}, {0, 0});
    y += ImGui::GetTextLineHeight() + 8;
  }
  // The panel takes the right of a wide window.
  const float width = std::max(screen.x - 370, std::min(screen.x - 3 * margin, 450.0F));
  for (const std::string& note : picture.notes) y += draw_paragraph(note, y, 0, width, ImColor(20, 25, 35, 150));
  if (!picture.fault.empty()) draw_paragraph(picture.fault, screen.y - 4 * margin, 1, width, ImColor(170, 25, 25, 235));
  if (picture.centre_dot) {
    ImGui::GetBackgroundDrawList()->AddCircleFilled(centre, 3.5F, ImColor(0.0F, 0.0F, 0.0F, 0.5F));
    ImGui::GetBackgroundDrawList()->AddCircleFilled(centre, 2.2F, ImColor(1.0F, 1.0F, 1.0F));
  }
  if (*hint != '\0') draw_plate(hint, {margin + 5, screen.y - margin - 3}, {0, 1});
}

}  // namespace play
