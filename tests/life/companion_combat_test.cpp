#ifdef LEDGEWORK_HAS_RECAST

#include "companion_play.hpp"

namespace companion_test {

TEST_CASE("a companion steps out of the line of fire at once, or in a narrow passage gets behind the player") {
  for (const float dt : {0.1F, 0.002F}) {
    Play play(open_ground(), {0.2F, 0, 4});
    play.dt = dt;
    play.sense.aim = Vec3f(0, 0, 1);
    play.run(dt);
    CHECK(play.companion.mode() == CompanionMode::dodging);
    play.run(0.6F);
    play.run(3, [&] { CHECK(play.feet().x() > 0.9F); });
  }
  CompanionLevel passage = level_of({}, 1);
  Play play(passage, {0, 0, 4});
  play.sense.aim = Vec3f(0, 0, 1);
  play.run(4);
  CHECK(play.feet().z() < 0);
}

TEST_CASE("a companion hides, peeks, and leaves cover that is flanked, rushed or shot into") {
  Play play(yard(), {1, 0, -2});
  std::vector<Threat> threats = {{10, {3, 1.6F, 16}}};
  play.sense.threats = threats;
  play.run(14);
  REQUIRE(play.companion.mode() == CompanionMode::hiding);
  CHECK(play.is_hidden_from(threats[0]));
  CHECK(play.count(IntentKind::play, "peek") >= 2);
  CHECK(play.count(IntentKind::play, "cower") >= play.count(IntentKind::play, "peek"));
  CHECK(play.count(IntentKind::go_to) == 1);

  const Vec3f first = play.feet();
  const Gunshot shot = {{11, 1.6F, -6}, first};
  SUBCASE("flanked") { threats[0].eye = shot.from; }
  SUBCASE("rushed") { threats[0].eye = first + Vec3f(0, 0.8F, 2.5F); }
  SUBCASE("shot into by somebody whom the host does not list") {
    threats[0].eye = shot.from;
    play.sense.threats = {};
    play.sense.shots = {&shot, 1};
  }
  play.run(0.25F);
  CHECK(play.companion.mode() == CompanionMode::taking_cover);
  play.run(3.2F);
  CHECK(play.companion.mode() == CompanionMode::hiding);
  CHECK(play.is_hidden_from(threats[0]));
  CHECK((play.feet() - threats[0].eye).norm() > 4);

  play.sense.threats = {};
  play.run(1.5F);
  CHECK(play.companion.in_combat());
  play.run(5);
  CHECK(play.companion.mode() == CompanionMode::waiting);
}

TEST_CASE("a companion takes marked cover over her own, and with none keeps down behind the player") {
  const Threat threat = {10, {0, 1.6F, 16}};
  const std::array<Vec3f, 2> marks = {Vec3f(0, 0, 5), Vec3f(-4.2F, 0, -3.6F)};
  Play marked(yard(), {0, 0, -2});
  Play open(open_ground(), {1, 0, 4});
  marked.sense.cover = marks;
  for (Play* play : {&marked, &open}) {
    play->sense.threats = {&threat, 1};
    play->run(6);
  }
  CHECK((marked.feet() - marks[1]).norm() < 0.3F);
  CHECK(open.companion.mode() == CompanionMode::exposed);
  CHECK(open.feet().z() < 0);
  const std::size_t walks = open.count(IntentKind::go_to);
  open.run(20);
  CHECK(open.count(IntentKind::go_to) == walks);
  CHECK(open.count(IntentKind::play, "peek") == 0);
}

TEST_CASE("a companion does not cross the player's line of fire to reach cover") {
  CompanionLevel level = level_of({{{2, 0, 8}, {5, 1.1F, 8.4F}}});
  Play play(level, {-1.5F, 0, 2});
  const Threat threat = {10, {0, 1.6F, 19}};
  play.sense.threats = {&threat, 1};
  play.sense.aim = Vec3f(0, 0, 1);
  play.run(6, [&] { CHECK((play.feet().x() < -0.85F || play.feet().z() < 0)); });
  CHECK(play.count(IntentKind::go_to) <= 3);
  play.sense.aim = Vec3f(0, 0, 0);
  play.run(6);
  CHECK(play.companion.mode() == CompanionMode::hiding);
}

TEST_CASE("a companion flinches at near shots only, and does not peek under fire") {
  Play play(yard(), {3.5F, 0, 1.5F});
  const Threat threat = {10, {3, 1.6F, 16}};
  play.sense.threats = {&threat, 1};
  const Gunshot wide = {threat.eye, {-3, 1.6F, -10}};
  const Gunshot close = {threat.eye, {3.6F, 1.8F, -10}};
  play.run(1, [&] { play.sense.shots = {&wide, 1}; });
  CHECK(play.count(IntentKind::gesture, "flinch") == 0);
  play.run(9, [&] { play.sense.shots = {&close, 1}; });
  CHECK(play.count(IntentKind::gesture, "flinch") == 15);
  CHECK(play.count(IntentKind::play, "peek") == 0);
  CHECK(play.companion.mode() == CompanionMode::hiding);
}

TEST_CASE("a companion calls out each threat that the player cannot see, nearest first, in the words that fit") {
  Play play(open_ground(), {2, 0, 0});
  const std::vector<Threat> threats = {{10, {0, 1.6F, 6}},  {11, {0, 1.6F, -12}},
                                       {12, {1, 1.6F, -8}}, {13, {9, 12, 0}},
                                       {14, {16, 1.6F, 0}}, {15, {0, 1.6F, -30}, {0, 0, 0}, "sniper"},
                                       {16, {0, -5, -3}}};
  play.sense.threats = threats;
  play.run(19);
  std::vector<Name> lines;
  for (const Intent& intent : play.asked) {
    if (intent.kind == IntentKind::say) lines.push_back(intent.name);
  }
  CHECK((lines == std::vector<Name>{"behind you", "at your back", "up there", "look out", "sniper"}));
}

TEST_CASE("a companion tosses what is needed most, once for each cooldown, at any update rate") {
  for (const float dt : {0.1F, 0.002F}) {
    Play play(open_ground(), {1, 0, 3});
    play.dt = dt;
    play.run(1);
    CHECK(play.count(IntentKind::toss) == 0);
    play.facts = {{"ammo", 0.0F}, {"health", 0.1F}};
    play.run(11.5F);
    const std::vector<float> medkits = play.when(IntentKind::toss, "medkit");
    REQUIRE(medkits.size() == 2);
    CHECK(std::abs(medkits[0] - 1.6F) < 0.05F);
    CHECK(std::abs(medkits[1] - 12) < 0.05F);
    CHECK(play.count(IntentKind::toss, "ammo") == 1);
    CHECK(play.count(IntentKind::say, "catch") == 1);
  }
}

TEST_CASE("a companion breaks cover to get a clear throw, and keeps what is no longer needed") {
  Play play(yard(), {-7.5F, 0, 9.6F});
  const Threat threat = {10, {4, 1.6F, -16}};
  play.sense.threats = {&threat, 1};
  play.player.actor.feet = Vec3f(-7.5F, 0, 4);
  play.run(2);
  REQUIRE(play.feet().z() > 9);
  play.facts.set("ammo", 0);
  Play spared = play;
  const testing::ExactGeometry judge(play.level->level);
  play.run(5, [&] {
    for (const Intent& intent : play.companion.intents()) {
      const Vec3d hand = (play.feet() + 1.2F * up).cast<double>();
      if (intent.kind == IntentKind::toss) CHECK(!judge.blocks(hand, (intent.place + 1.2F * up).cast<double>()));
    }
  });
  CHECK(play.count(IntentKind::toss, "ammo") == 1);
  spared.run(5, [&] {
    if (spared.count(IntentKind::gesture, "toss") > 0) spared.facts.set("ammo", 30);
  });
  CHECK(spared.count(IntentKind::gesture, "toss") == 1);
  CHECK(spared.count(IntentKind::toss) == 0);
}

}  // namespace companion_test

#endif
