#include "support/parkour_bot.hpp"

#include "support/course.hpp"
#include "support/parkour_course.hpp"
#include "support/parkour_trials.hpp"
#include "support/solids.hpp"

#include <doctest/doctest.h>

namespace parkour_bot_test {

void check_no_faults(const testing::BotTally& tally) {
  for (const std::string& fault : tally.faults) FAIL_CHECK(fault);
  CHECK(tally.penetrations == 0);
  CHECK(tally.stuck == 0);
}

TEST_CASE("a random player completes every move of the course, and is never inside geometry or stuck") {
  testing::ParkourBot bot(support::make_parkour_course());
  bot.play(80'000, 1);
  check_no_faults(bot.tally());
  for (std::size_t move = testing::BotTally::first_move; move < bot.tally().completed.size(); ++move) {
    const std::string name = testing::BotTally::name_of(move);
    CAPTURE(name);
    CHECK(bot.tally().completed[move] > 0);
  }
}

TEST_CASE("a random player is never inside geometry or stuck among rubble and roofs") {
  testing::ParkourBot bot(testing::playground_of(support::make_course(), 200, 1));
  bot.play(30'000, 1);
  check_no_faults(bot.tally());
}

TEST_CASE("the bot's judge sees a body in a mover, and one that is walled in") {
  support::Playground cell;
  support::add_box(cell.level, {-0.4F, 0, -0.4F}, {0.4F, 1.9F, 0.4F});
  cell.movers.push_back({.home = {10, 0, 0}, .swing = {2, 0, 0}, .period = 4, .spin = ledgework::radians(90.0F)});
  support::add_box(cell.movers[0].shape, {-1, 0, -3}, {1, 2, 3});
  // After a second the mover lies along X, from 9 to 15.
  const testing::ExactPlayground exact(cell);
  CHECK(exact.fits({0.3, 1.8}, {15.285, 0, 0}, 1, 0.02));
  CHECK_FALSE(exact.fits({0.3, 1.8}, {15.275, 0, 0}, 1, 0.02));

  const auto world = support::make_mesh_world(cell);
  const ledgework::ParkourSetup setup;
  support::RunnerScratch scratch;
  support::Runner runner;
  runner.place(*world, {0, 0, 0}, setup, scratch);
  CHECK_FALSE(testing::can_get_free(*world, runner, setup, scratch));
  runner.place(*world, {0, 1.9F, 0}, setup, scratch);
  CHECK(testing::can_get_free(*world, runner, setup, scratch));
}

TEST_CASE("a slanted run stays straight over every climb of the course, and mistimed jumps clear a wide gap") {
  const auto world = support::make_mesh_world(support::make_parkour_course());
  for (const support::Station& station : world->playground().stations) {
    if (!station.name.starts_with("climb_")) continue;
    CAPTURE(station.name);
    for (const float degrees : {-30.0F, 30.0F}) {
      CHECK(testing::line_drift(*world, station, {.angle = ledgework::radians(degrees)}, {}).value_or(1) < 0.02F);
    }
  }
  CHECK(testing::share_of_gaps_cleared({}, 100, 1) >= 0.9);
}

}  // namespace parkour_bot_test
