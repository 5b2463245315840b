#include "scene.hpp"

#include <stdexcept>

#if defined(LEDGEWORK_HAS_LUA) && defined(LEDGEWORK_HAS_RECAST)

#include "live_script.hpp"
#include "street_crowd.hpp"
#include "view.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace play {
namespace street_play {

using support::StreetPerson;

const Vec3f above(0, 1, 0);

/// Makes the vertices from `first` on shine in their own colour.
void light_up(Mesh& mesh, std::size_t first) {
  for (Vertex& vertex : std::span(mesh).subspan(first)) vertex.normal = Vec3f(0, 0, 0);
}

/// Drops that are fixed in the world, and repeat in every direction so that they are always around the eye.
void add_rain(Picture& picture, double time) {
  constexpr float side = 16;
  constexpr double fall_speed = 9;
  const auto fallen = static_cast<float>(std::fmod(time * fall_speed, double{side}));
  const Vec3f corner = picture.camera.eye - Vec3f(side, side, side) / 2;
  std::uint32_t bits = 1;
  for (int drop = 0; drop < static_cast<int>(4000 * picture.overcast); ++drop) {
    Vec3f place(0, -fallen, 0);
    for (int axis = 0; axis < 3; ++axis) {
      bits = bits * 1664525U + 1013904223U;
      const float along = place[axis] + static_cast<float>(bits >> 16U) / 65536 * side - corner[axis];
      place[axis] = corner[axis] + along - side * std::floor(along / side);
    }
    if ((place - picture.camera.eye).norm() < 2) continue;
    for (const Vec3f& offset : {Vec3f(0.005F, 0, 0.005F), Vec3f(-0.005F, 0, 0), Vec3f(0, 0.45F, 0)}) {
      picture.water.push_back({place + offset, Vec3f(0, 0, 0), {225, 235, 250}, 150});
    }
  }
}

void add_flight(Mesh& mesh, const support::StreetFlight& flight) {
  const auto at = [&](float share) { return Vec3f(flight.from + (flight.to - flight.from) * share); };
  const std::size_t first = mesh.size();
  if (flight.supply) {
    const Vec3f place = at(flight.progress) + above * (4 * flight.progress * (1 - flight.progress));
    add_capsule(mesh, {place, place, 0.11F}, {60, 230, 90});
  } else {
    add_rod(mesh, at(std::max(flight.progress - 0.3F, 0.0F)), at(flight.progress), 0.015F, {255, 230, 110});
  }
  light_up(mesh, first);
}

class StreetScene final : public Scene {
 public:
  explicit StreetScene(const SceneOptions& options) : crowd_(options.character), script_(options.moves, "street.lua") {
    if (!options.level.empty()) throw std::runtime_error("the street scene takes no level");
    const support::StreetLevel level = support::make_street_level();
    stations_ = level.playground.stations;
    for (const support::StreetPaint& paint : level.paints) add_level(level_, paint.shape, paint.colour);
    go_to(0);
  }

  void update(const Controls& controls) override {
    constexpr float start_time = 0.12F;
    constexpr float cloud_time = 3;
    press(controls.down.since(held_));
    held_ = controls.down;
    look_.turn(controls);
    const Vec3f goal = look_.stick(controls) * (held_.has(Button::grab) ? run_speed_ : walk_speed_);
    input_.velocity = goal + (input_.velocity - goal) * std::exp(-controls.dt / start_time);
    if (input_.walks_to_goal) look_ahead(controls.dt);
    overcast_ = std::clamp(overcast_ + (input_.rain ? controls.dt : -controls.dt) / cloud_time, 0.0F, 1.0F);
    time_ += double{controls.dt};
    script_.advance(controls.dt);
    advance(controls.dt);
  }

  void draw(Picture& picture) const override {
    picture.camera = camera_;
    picture.props.push_back({&level_});
    picture.overcast = overcast_;
    add_rain(picture, time_);
    for (const StreetPerson& person : street_->people()) draw_person(person, picture);
    for (const support::StreetFlight& flight : street_->flights()) add_flight(picture.hands, flight);
    draw_signs(picture);
    if (input_.combat) picture.gauges.push_back({player().feet + above * 2, street_->health(), {90, 200, 90}});
    picture.readout.push_back(stations_[station_].name + ", " + std::to_string(pedestrians()) + " pedestrians");
    picture.readout.push_back("companion: " + state_of(street_->people()[1]));
    script_.draw(picture);
  }

  [[nodiscard]] std::vector<Knob> knobs() override {
    return {{"street.rain", &input_.rain},
            {"street.combat", &input_.combat},
            {"player.walks_to_goal", &input_.walks_to_goal},
            {"player.walk_speed", nullptr, &walk_speed_, 0.5F, 3, "m/s"},
            {"player.run_speed", nullptr, &run_speed_, 2, 8, "m/s"},
            {"camera.distance", nullptr, &distance_, 1.5F, 30, "m"},
            {"camera.widest_aspect", nullptr, &input_.aspect, 1, 4},
            {"draw.lines", &shows_lines_},
            {"draw.states", &shows_states_},
            {"draw.gazes", &shows_gazes_},
            {"draw.golden_path", &shows_path_}};
  }

  [[nodiscard]] std::vector<std::string> stations() const override { return names_of(stations_); }

  void go_to(std::size_t index) override {
    const Script& script = script_.last_good();
    street_ = support::value_or_throw(
        support::Street::open({.script = script.path, .text = script.text, .station = stations_[index].name}));
    station_ = index;
    look_ = {std::atan2(stations_[index].forward.x(), stations_[index].forward.z()), ledgework::radians(-12.0F)};
    chase_ = {};
    crowd_.clear();
    places_.clear();
    input_.velocity = Vec3f(0, 0, 0);
    advance(0);
  }

  [[nodiscard]] std::vector<std::pair<Button, std::string>> actions() const override {
    return {{Button::grab, "hold to run"},
            {Button::use, "greet"},
            {Button::attack, "fire a shot"},
            {Button::drop, "start or end combat"},
            {Button::view, "rain"},
            {Button::jump, "walk to the goal"},
            {Button::traces, "gazes, states, path"},
            {Button::restart, "restart station"},
            {Button::next, "next station"},
            {Button::previous, "previous station"}};
  }

  [[nodiscard]] const Script* script() const override { return &script_.last(); }

  void reload(const Script& script) override {
    const auto done = street_->reload(script.path, script.text.value_or(""));
    script_.note(script, done ? "" : done.error().message());
  }

  [[nodiscard]] std::string summary() const override {
    const support::StreetTally& tally = street_->tally();
    std::map<std::string, int> counts = said_;
    counts.insert({{"pedestrians", pedestrians()},
                   {"spawned", tally.spawned},
                   {"removed", tally.removed},
                   {"teleports", tally.teleports},
                   {"seen_pops", seen_pops_},
                   {"interactions", tally.interactions},
                   {"spots_used", tally.spots_used},
                   {"reactions", tally.reactions},
                   {"tosses", tally.tosses},
                   {"goals", tally.goals}});
    for (const StreetPerson& person : street_->people().subspan(2)) {
      if (person.emotion) ++counts["feeling " + text_of(person.emotion)];
      if (person.acting.clip.name) ++counts["playing " + clip_of(person)];
      if (person.waits_at_crossing) ++counts["waiting"];
      if (person.acting.look) ++counts["looking"];
    }
    std::string text = "station " + stations_[station_].name + "\ncompanion " + state_of(street_->people()[1]) + "\n";
    text += "feet " + two_places(player().feet.x()) + " " + two_places(player().feet.z()) + "\n";
    for (const auto& [what, count] : counts) text += what + " " + std::to_string(count) + "\n";
    return text + script_.summary();
  }

  [[nodiscard]] std::uint64_t digest() const override { return digest_.value; }

 private:
  [[nodiscard]] const ledgework::Actor& player() const { return street_->people().front().actor; }
  [[nodiscard]] std::string text_of(ledgework::Name name) const { return std::string(street_->text_of(name)); }

  [[nodiscard]] int pedestrians() const {
    return static_cast<int>(
        std::ranges::count(street_->people(), support::StreetRole::pedestrian, &StreetPerson::role));
  }

  [[nodiscard]] static std::string clip_of(const StreetPerson& person) {
    const support::LifeClip* clip = support::find_life_clip(person.acting.clip.name);
    return clip != nullptr ? clip->clip.name() : person.waits_at_crossing ? "waiting" : "";
  }

  [[nodiscard]] std::string state_of(const StreetPerson& person) const {
    const std::string doing = clip_of(person);
    return text_of(person.emotion) + (doing.empty() ? "" : ", " + doing);
  }

  [[nodiscard]] bool is_hidden(const Vec3f& place) const {
    const Vec3f sight = place - camera_.eye;
    return street_->world()({camera_.eye, sight.normalized(), sight.norm()}).has_value();
  }

  void press(Buttons pressed) {
    if (const auto asked = station_asked(pressed, station_, stations_.size())) go_to(*asked);
    input_.greet = pressed.has(Button::use);
    input_.gunshot = pressed.has(Button::attack);
    if (pressed.has(Button::drop)) input_.combat = !input_.combat;
    if (pressed.has(Button::view)) input_.rain = !input_.rain;
    if (pressed.has(Button::jump)) input_.walks_to_goal = !input_.walks_to_goal;
    if (pressed.has(Button::traces)) shows_states_ = shows_gazes_ = shows_path_ = !shows_states_;
  }

  void look_ahead(float dt) {
    constexpr float turn_time = 0.8F;
    const float heading = std::atan2(player().facing.x(), player().facing.z());
    look_.yaw += std::remainder(heading - look_.yaw, ledgework::radians(360.0F)) * (1 - std::exp(-dt / turn_time));
  }

  void advance(float dt) {
    // The camera moves first, so that the street judges what is in view by the very one that is drawn.
    camera_ = chase_.update(street_->world(), player().feet + above * 1.85F, look_.direction(), distance_, dt);
    camera_.field_of_view = ledgework::radians(50.0F);
    input_.camera = camera_;
    street_->update(input_, dt);
    input_.greet = input_.gunshot = false;
    crowd_.update(street_->people(), overcast_, dt);
    watch();
  }

  /// Counts the lines that begin, and those who appear, vanish or jump where this camera sees them.
  void watch() {
    constexpr float longest_step = 1.5F;
    const Eigen::Matrix3f axes = camera_.axes();
    const auto note_pop = [&](const Vec3f& feet) {
      const auto is_seen = [&](float height) {
        const Vec3f seen = axes * Vec3f(feet + above * height - camera_.eye);
        const float half = seen.z() * std::tan(camera_.field_of_view / 2);
        return std::abs(seen.y()) < half && std::abs(seen.x()) < half * input_.aspect &&
               !is_hidden(feet + above * height);
      };
      if (is_seen(0.9F) || is_seen(1.6F)) ++seen_pops_;
    };
    std::map<ledgework::ActorId, Sighting> now;
    for (const StreetPerson& person : street_->people()) {
      const Sighting sighting = now[person.actor.id] = {person.actor.feet, person.acting.line.name};
      digest_.add(sighting.feet);
      const auto last = places_.find(person.actor.id);
      if (last == places_.end()) {
        if (!places_.empty()) note_pop(sighting.feet);
        continue;
      }
      if (sighting.line && sighting.line != last->second.line) ++said_["said " + text_of(sighting.line)];
      if ((sighting.feet - last->second.feet).norm() < longest_step) continue;
      note_pop(last->second.feet);
      note_pop(sighting.feet);
    }
    for (const auto& [id, last] : places_) {
      if (!now.contains(id)) note_pop(last.feet);
    }
    places_ = std::move(now);
  }

  void draw_person(const StreetPerson& person, Picture& picture) const {
    // Metres within which gazes and states are drawn.
    constexpr float range = 14;
    const std::optional<Vec3f> top = crowd_.draw(person, input_.aspect, picture);
    if (!top) return;
    const bool is_near = (*top - camera_.eye).norm() < range;
    const bool speaks = shows_lines_ && person.acting.line.name;
    if (!(speaks || (is_near && (shows_states_ || shows_gazes_))) || is_hidden(*top)) return;
    if (speaks) picture.labels.push_back({*top, text_of(person.acting.line.name)});
    if (!speaks && shows_states_ && person.emotion) picture.labels.push_back({*top, state_of(person)});
    if (shows_gazes_ && is_near && person.acting.look) {
      add_trace(picture.lines, *top - above * 0.37F, *person.acting.look, ledgework::Ink::edge);
    }
  }

  /// The lights of the crossings, and the goal.
  void draw_signs(Picture& picture) const {
    constexpr Colour gold = {255, 200, 40};
    const std::size_t first = picture.hands.size();
    const std::vector<support::StreetCrossing>& crossings = street_->level().crossings;
    for (std::size_t i = 0; i < crossings.size(); ++i) {
      const Colour colour = street_->may_cross(i) ? Colour{50, 230, 90} : Colour{240, 50, 40};
      for (const Vec3f& lamp : crossings[i].lamps) add_capsule(picture.hands, {lamp, lamp, 0.18F}, colour);
    }
    add_rod(picture.hands, street_->goal() + above * 2.5F, street_->goal() + above * 30, 0.1F, gold);
    const std::span<const Vec3f> path = street_->golden_path();
    for (std::size_t i = 1; shows_path_ && i < path.size(); ++i) {
      add_rod(picture.hands, path[i - 1] + above * 0.05F, path[i] + above * 0.05F, 0.03F, gold);
    }
    light_up(picture.hands, first);
  }

  struct Sighting {
    Vec3f feet = Vec3f(0, 0, 0);
    ledgework::Name line = {};
  };

  StreetCrowd crowd_;
  LiveScript script_;
  std::unique_ptr<support::Street> street_;
  std::vector<support::Station> stations_;
  std::size_t station_ = 0;
  Mesh level_;

  /// A scene does not know its window, so it assumes a wide one.
  support::StreetInput input_ = {.aspect = 2.4F};
  Buttons held_;
  Look look_;
  ChaseCamera chase_;
  support::Camera camera_;
  float walk_speed_ = 1.5F;
  float run_speed_ = 4.5F;
  float distance_ = 4.2F;
  float overcast_ = 0;
  double time_ = 0;

  bool shows_lines_ = true;
  bool shows_states_ = false;
  bool shows_gazes_ = false;
  bool shows_path_ = false;
  std::map<ledgework::ActorId, Sighting> places_;
  std::map<std::string, int> said_;
  int seen_pops_ = 0;
  Digest digest_;
};

}  // namespace street_play

std::unique_ptr<Scene> make_street_scene(const SceneOptions& options) {
  return std::make_unique<street_play::StreetScene>(options);
}

}  // namespace play

#else

namespace play {

std::unique_ptr<Scene> make_street_scene(const SceneOptions& /*options*/) {
  throw std::runtime_error("this build has no street, which needs Lua 5.4 and Recast; see docs/building.md");
}

}  // namespace play

#endif
