#include <doctest/doctest.h>

#if defined(LEDGEWORK_HAS_RECAST) && defined(LEDGEWORK_HAS_LUA)

#include "support/street.hpp"

#include <map>

namespace street_test {

using namespace ledgework;
using support::StreetPerson;
using support::StreetRole;

constexpr const char* script = LEDGEWORK_EXAMPLES_DIR "/play/street.lua";

/// By projection and a ray to each of three points, with none of the library's views.
bool is_on_screen(const support::Street& street, const Vec3f& feet) {
  const support::Camera camera = street.camera();
  const float slope = std::tan(camera.field_of_view / 2);
  const auto shows = [&](float height) {
    const Vec3f way = feet + Vec3f(0, height, 0) - camera.eye;
    const Vec3f seen = camera.axes() * way;
    return std::abs(seen.y()) < slope * seen.z() && std::abs(seen.x()) < slope * seen.z() * 16 / 9 &&
           !street.world()({camera.eye, way.normalized(), way.norm()});
  };
  return shows(0.1F) || shows(1) || shows(1.75F);
}

/// Compares each frame with the one before.
struct Witness {
  std::map<ActorId, StreetPerson> before = {};
  int pops = 0;
  int jaywalks = 0;
  int waits = 0;
  int looks = 0;
  int runs = 0;

  void watch(const support::Street& street) {
    std::map<ActorId, StreetPerson> now;
    for (const StreetPerson& person : street.people()) {
      const Vec3f& feet = person.actor.feet;
      now[person.actor.id] = person;
      waits += person.waits_at_crossing ? 1 : 0;
      looks += person.acting.look ? 1 : 0;
      runs += person.reacts && person.actor.velocity.norm() > 3 ? 1 : 0;
      const auto old = before.find(person.actor.id);
      if (old == before.end() || (old->second.actor.feet - feet).norm() > 1.5F) {
        pops += !before.empty() && is_on_screen(street, feet) ? 1 : 0;
      } else if (person.role == StreetRole::pedestrian && !person.reacts && !old->second.reacts &&
                 std::abs(feet.z()) < 3.5F && std::abs(old->second.actor.feet.z()) >= 3.5F) {
        const auto crossing = static_cast<std::size_t>((feet.x() + 60) / 30);
        jaywalks += red_for[crossing] > 20 ? 1 : 0;
      }
    }
    for (const auto& [id, old] : before) pops += !now.contains(id) && is_on_screen(street, old.actor.feet) ? 1 : 0;
    for (std::size_t i = 0; i < red_for.size(); ++i) red_for[i] = street.may_cross(i) ? 0 : red_for[i] + 1;
    before = std::move(now);
  }

  /// In frames.
  std::array<int, 4> red_for = {};
};

TEST_CASE("street: every system performs through calm, combat and rain, and nobody pops in view") {
  const auto opened = support::Street::open({.script = script, .pedestrians = 80});
  REQUIRE_MESSAGE(static_cast<bool>(opened), opened.error().message());
  support::Street& street = **opened;
  CHECK(street.people().size() >= 80);
  Witness witness;
  const auto run = [&](const support::StreetInput& input, int seconds) {
    for (int i = 0; i < 10 * seconds; ++i) {
      street.update(input, 0.1F);
      witness.watch(street);
    }
  };
  run({.walks_to_goal = true}, 20);
  CHECK(witness.waits > 0);
  CHECK(witness.jaywalks == 0);
  CHECK(witness.looks > 1000);
  CHECK(street.tally().interactions > 3);
  CHECK(street.tally().spots_used > 0);
  CHECK(street.tally().lines > 10);
  CHECK((street.people()[1].actor.feet - street.people()[0].actor.feet).norm() < 12);

  run({.combat = true}, 12);
  CHECK(witness.runs > 100);
  CHECK(street.people()[2].role == StreetRole::threat);
  run({.rain = true}, 6);
  CHECK(street.text_of(street.people()[1].emotion) == "sombre");
  CHECK(!street.people()[1].holds_spot);
  CHECK(street.tally().spawned > 0);
  CHECK(street.tally().removed > 0);
  CHECK(witness.pops == 0);

  // A bad script changes nothing, and one with nobody in it leaves those who are in view where they are.
  CHECK(street.reload("bad.lua", "spot 'bench' { clip = 'sitt' }").error().message().starts_with("bad.lua"));
  CHECK(street.text_of("sombre") == "sombre");
  CHECK(static_cast<bool>(street.reload("empty.lua", "fact 'rain' {}")));
  run({}, 2);
  CHECK(witness.pops == 0);
}

TEST_CASE("street: a seed repeats its run, and bad settings are refused") {
  const auto end_of_run = [] {
    const auto street = support::Street::open({.script = script, .pedestrians = 30, .seed = 5, .station = "crossing"});
    for (int i = 0; i < 60; ++i) (*street)->update({.gunshot = i == 40}, 0.1F);
    std::vector<Actor> actors;
    for (const StreetPerson& person : (*street)->people()) actors.push_back(person.actor);
    return actors;
  };
  const std::vector<Actor> actors = end_of_run();
  CHECK((actors == end_of_run()));
  CHECK_MESSAGE(std::abs(actors[1].feet.z()) > 4, "the companion does not stand in the road");
  CHECK(support::Street::open({.script = script, .station = "moon"}).error().cause.find("moon") != std::string::npos);
  CHECK(!support::Street::open({.script = script, .pedestrians = -1}));
}

}  // namespace street_test

#endif
