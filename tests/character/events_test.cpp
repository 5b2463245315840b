#include "support/dice.hpp"
#include "toy_graph.hpp"

namespace events_test {

using namespace toy;

Player marked(bool loops) {
  Player player{graph_of({slide("a", 0, 1, 1, 0, {{{"S", 0}, {"M", 0.5F}, {"E", 1}}})},
                         {{"base", {{.name = "a", .tree = {"a"}, .loops = loops, .speed_parameter = "speed"}}}})};
  player.animator().parameters.set("speed", 1);
  return player;
}

TEST_CASE("P1: events fire once each, played once or looped, at any step") {
  for (const int updates : {1, 4, 22, 1100}) {
    Player once = marked(false);
    once.play(2.2F, updates);
    CHECK(once.letters() == "SME");
    CHECK(once.animator().playing(once.graph).has_ended);
    Player looped = marked(true);
    looped.play(2.2F, updates);
    CHECK(looped.letters() == "SMESMES");
    CHECK(looped.events.back().id == 6);
  }
  Player hitch = marked(true);
  hitch.play(2.2F);
  CHECK(hitch.events[4].time == doctest::Approx(1.5).epsilon(1e-4));
}

TEST_CASE("spans that end exactly on events fire them on arrival, in either direction") {
  const std::vector<ClipEvent> events = {{"S", 0}, {"M", 0.5F}, {"E", 1}};
  const auto through = [&](std::vector<double> times) {
    std::string text;
    for (std::size_t i = 1; i < times.size(); ++i) {
      for_each_event(events, 1, {times[i - 1], times[i], true, i == 1},
                     [&](std::size_t event, float) { text += "SME"[event]; });
      text += '|';
    }
    return text;
  };
  CHECK(through({0, 0.5, 1, 1, 1.5, 2.25}) == "SM|ES||M|ES|");
  CHECK(through({1, 0.5, 0, -0.75}) == "EM|SE|M|");
  CHECK(through({0, 0.5, 0.25, 0.75, 0.25}) == "SM||M|M|");
}

TEST_CASE("a clip that is reversed plays its events backward") {
  Player player = marked(true);
  player.play(1.2F, 5);
  player.animator().parameters.set("speed", -1);
  player.play(0.9F, 7);
  CHECK(player.letters() == "SMESSEM");
}

TEST_CASE("footfalls alternate through blend spaces and fades whose clips disagree on their phase") {
  const auto gait = [](const char* name, float duration, float left, float right) {
    return slide(name, 0, 1, duration, 0, {{{"L", left * duration}, {"R", right * duration}}});
  };
  const auto to = [](const char* name) { return Transition{.action = name, .to = name, .keeps_phase = true}; };
  for (const float dt : {0.002F, 0.03F, 0.4F}) {
    Player player{
        graph_of({gait("walk", 1, 0.1F, 0.6F), gait("run", 0.6F, 0.72F, 0.25F), gait("sneak", 1.5F, 0.98F, 0.52F)},
                 {{"base",
                   {{"move", blend_1d("speed", {{"walk", 0}, {"run", 1, 0, 0.5F}})}, {"sneak", {"sneak"}}},
                   {to("move"), to("sneak")}}})};
    testing::Dice dice(9);
    for (float time = 0; time < 20; time += dt) {
      player.animator().parameters.set("speed", static_cast<float>(dice.between(0, 1)));
      if (time > 0.5F && dice.between(0, 1) < 3 * dt)
        player.animator().request(dice.between(0, 1) < 0.5 ? "move" : "sneak");
      player.play(dt);
    }
    const std::string letters = player.letters();
    CHECK(letters.size() > 25);
    CHECK_MESSAGE((letters.find("LL") == std::string::npos && letters.find("RR") == std::string::npos), letters);
  }
}

TEST_CASE("events of several layers come in order of time, and a state that is left plays no more") {
  Player player{graph_of({slide("a", 0, 0, 1, 0, {{{"A", 0.305F}, {"X", 0.55F}}}),
                          slide("b", 0, 0, 1, 0, {{{"B", 0.302F}}}), slide("c", 0, 0)},
                         {{"base", {{"a", {"a"}, {{"stop", "c"}}}, {"c", {"c"}}}}, {"face", {{"b", {"b"}}}}})};
  player.play(0.5F);
  player.animator().request("stop");
  player.play(0.4F);
  CHECK(player.letters() == "BA");
  CHECK(player.events[0].layer == Name("face"));
}

TEST_CASE("updates that add up to an event or an end arrive at it, though their times are rounded") {
  for (const int updates : {1, 2, 3, 4, 10, 25, 50, 60, 100}) {
    Player once = marked(false);
    once.play(1, updates);
    CHECK(once.letters() == "SME");
    CHECK(once.animator().playing(once.graph).has_ended);
    Player looped = marked(true);
    looped.play(3, 3 * updates);
    CHECK(looped.letters() == "SMESMESMES");
  }
}

TEST_CASE("a first state that plays backward starts at its end") {
  for (const bool loops : {false, true}) {
    Player player = marked(loops);
    player.animator().parameters.set("speed", -1);
    player.play(0);
    player.play(0.75F);
    CHECK(player.letters() == "EM");
    CHECK(player.legs() == doctest::Approx(0.25));
  }
}

TEST_CASE("a state with no phase to keep starts the next anew, and a layer's ending leaves its own goal be") {
  Player player{graph_of({slide("a", 0, 1, 1, 0, {{{"A", 0}}}), slide("b", 0, 1, 1, 0, {{{"B", 0}}})},
                         {{"base",
                           {{"none"}, {"a", {"a"}, {}, false}, {"b", {"b"}, {}, false}},
                           {{.action = "go", .to = "a", .keeps_phase = true}, {.to = "b"}}}})};
  player.play(0.1F);
  player.animator().request("go");
  player.play(4.5F);
  CHECK(player.letters() == "AB");
}

}  // namespace events_test
