#include "support/survey.hpp"

#include "support/course.hpp"
#include "support/footing.hpp"
#include "support/solids.hpp"
#include "support/survey_picture.hpp"
#include "support/survey_report.hpp"

#include <ledgework/core/detail/vectors.hpp>
#include <ledgework/traversal/ledge.hpp>

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <random>
#include <sstream>

namespace survey_test {

using ledgework::Vec3f;
using support::add_box;
using support::LedgeRun;
using support::Level;
using support::Moves;
using support::survey_level;

Level with_floor() {
  Level level;
  add_box(level, {-12, -1, -12}, {12, 0, 12});
  return level;
}

/// A block 4 m square on a floor.
Level block(float height) {
  Level level = with_floor();
  add_box(level, {-2, 0, -2}, {2, height, 2});
  return level;
}

void turn_inside_out(Level& level) {
  for (auto& triangle : level.triangles) std::swap(triangle[1], triangle[2]);
}

double metres_of(const Level& level, bool Moves::*move) {
  return support::tally(survey_level(level).ledges, move).metres;
}

std::string as_json(std::span<const LedgeRun> ledges, const support::SurveySubject& subject = {}) {
  std::ostringstream text;
  support::write_ledges_json(text, ledges, subject);
  return text.str();
}

TEST_CASE("a block gives one run along each side, however it is turned, wound or far away") {
  Level level = block(1.5F);
  Vec3f centre = Vec3f::Zero();
  float angle = 0;
  SUBCASE("plain") {}
  SUBCASE("turned") { angle = 0.6F; }
  SUBCASE("inside out") { turn_inside_out(level); }
  SUBCASE("5 km out") { centre = {5000, 0, -5000}; }
  Level placed;
  support::add_part(placed, level, centre, support::yaw(angle));
  const support::Survey survey = survey_level(placed);
  CHECK(survey.ledges.size() == 4);
  for (const LedgeRun& run : survey.ledges) {
    CHECK(run.moves == Moves{.climb = true});
    CHECK(run.length() > 3.7F);
    CHECK(run.length() < 4.05F);
    CHECK(((run.start + run.end) / 2 + 2 * run.forward - centre - Vec3f(0, 1.5F, 0)).norm() < 0.15F);
    CHECK((run.end - run.start).dot(Vec3f::UnitY().cross(run.forward)) > 0);
  }
}

TEST_CASE("the moves follow the shape of the obstacle") {
  CHECK(survey_level(block(0.35F)).ledges.empty());
  CHECK(survey_level(block(2.4F)).ledges.empty());
  CHECK(metres_of(block(2.2F), &Moves::hang) > 15);
  Level rail = with_floor();
  add_box(rail, {-5, 0, 0}, {5, 1, 0.05F});
  CHECK(metres_of(rail, &Moves::vault) == doctest::Approx(20).epsilon(0.03));
}

TEST_CASE("every storey is surveyed, indoors too") {
  Level tower;
  for (const float floor : {0.0F, 4.0F, 8.0F}) {
    Level room;
    add_box(room, {-5, floor, -5}, {5, floor + 3.7F, 5});
    turn_inside_out(room);
    add_box(room, {-1, floor, -1}, {1, floor + 1.5F, 1});
    support::add_part(tower, room, Vec3f::Zero());
  }
  CHECK(survey_level(tower).ledges.size() == 12);
}

TEST_CASE("a ledge behind a nearer, lower one is found") {
  Level level = with_floor();
  add_box(level, {-3, 0, 0}, {3, 2.2F, 3});
  add_box(level, {-3, 0, -0.2F}, {3, 0.9F, 0});
  const auto ledges = survey_level(level).ledges;
  CHECK(std::any_of(ledges.begin(), ledges.end(), [](const LedgeRun& run) {
    return run.start.y() > 2 && run.forward.z() > 0.99F && run.length() > 5;
  }));
}

TEST_CASE("nothing is found inside a solid, but it is in a room of two-sided walls") {
  Level level = block(1.5F);
  Level shell;
  add_box(shell, {-6, -0.5F, -6}, {6, 5, 6});
  support::add_part(level, shell, Vec3f::Zero());
  const support::Survey buried = survey_level(level);
  CHECK(buried.ledges.empty());
  CHECK(support::advice_on_empty_survey(level, buried, {}).find("inside solids") != std::string::npos);
  turn_inside_out(shell);
  support::add_part(level, shell, Vec3f::Zero());
  CHECK(survey_level(level).ledges.size() == 4);
}

TEST_CASE("the work follows the obstacles, not the space between them") {
  Level level;
  add_box(level, {-2500, -1, -2500}, {2500, 0, 2500});
  for (const float at : {-2400.0F, 2400.0F}) add_box(level, {at, 0, at}, {at + 4, 1.5F, at + 4});
  const support::Survey survey = survey_level(level);
  CHECK(survey.ledges.size() == 8);
  CHECK(survey.spots < 3 * survey_level(block(1.5F)).spots);
}

TEST_CASE("a level past a limit is refused") {
  Level level = block(1);
  level.vertices[0].x() = -1e30F;
  CHECK(survey_level(level).error.find("limit of 32 km") != std::string::npos);
  Level slabs;
  for (float y = 0; y < 100; y += 2) add_box(slabs, {-30'000, y, -30'000}, {30'000, y + 1, 30'000});
  CHECK(survey_level(slabs).error.find("24000 km of edges") != std::string::npos);
}

TEST_CASE("the course gives the same ledges on any number of threads, and progress rises to the end") {
  std::vector<double> shares;
  const auto record = [&](double share) { shares.push_back(share); };
  const support::Survey many = survey_level(support::make_course(), {.threads = 5, .progress = record});
  CHECK(as_json(many.ledges) == as_json(survey_level(support::make_course(), {.threads = 1}).ledges));
  for (const auto move : {&Moves::climb, &Moves::crouched, &Moves::hang, &Moves::vault}) {
    CHECK(support::tally(many.ledges, move).count > 0);
  }
  REQUIRE(shares.size() > 10);
  CHECK(std::is_sorted(shares.begin(), shares.end()));
  CHECK(shares.back() == 1);
}

TEST_CASE("what a player finds from anywhere on the course, the survey has found too") {
  const Level course = support::make_course();
  const std::vector<LedgeRun> runs = survey_level(course).ledges;
  const ledgework::LedgeSettingsf body;
  const support::Footing footing(course, body);
  ledgework::TriangleBatch<float> batch;
  std::minstd_rand random(5);
  const auto up_to = [&](float most) { return most * static_cast<float>(random() % 10'000) / 10'000; };
  int found = 0;
  int surveyed = 0;
  for (int i = 0; i < 10'000; ++i) {
    const auto feet = footing.feet_under(Vec3f{up_to(34) - 17, up_to(8), up_to(26) - 13}, 0, 8, batch);
    if (!feet) continue;
    const ledgework::LedgeQueryf query = {*feet, support::yaw(up_to(6.283F)) * Vec3f::UnitZ()};
    footing.mesh().gather(ledge_bounds(query, body), batch);
    const auto ledge = find_ledge(batch, query, body).ledge;
    if (!ledge) continue;
    ++found;
    surveyed += std::any_of(runs.begin(), runs.end(), [&](const LedgeRun& run) {
      const Vec3f nearest = ledgework::detail::nearest_on_segment(run.start, run.end, ledge->grab);
      return (nearest - ledge->grab).norm() < 0.2F && run.forward.dot(ledge->forward) > 0.5F;
    });
  }
  CHECK(found > 300);
  CHECK(surveyed >= 0.99 * found);
}

LedgeRun stretch(const Vec3f& start, const Vec3f& end, Moves moves = {.climb = true}) {
  return {start, end, (end - start).cross(Vec3f::UnitY()).normalized(), moves};
}

TEST_CASE("runs join only when in line, touching and alike") {
  const auto joins = [](const LedgeRun& other) {
    return support::merge_runs(std::array{stretch({0, 1, 0}, {1, 1, 0}), other}, 0.02F).size() == 1;
  };
  CHECK(joins(stretch({1.01F, 1, 0}, {2, 1, 0})));
  CHECK(joins(stretch({0.2F, 1, 0}, {0.5F, 1, 0})));
  CHECK_FALSE(joins(stretch({1.1F, 1, 0}, {2, 1, 0})));
  CHECK_FALSE(joins(stretch({1, 1.1F, 0}, {2, 1.1F, 0})));
  CHECK_FALSE(joins(stretch({1, 1, 0}, {0, 1, 0})));
  CHECK_FALSE(joins(stretch({1, 1, 0}, {2, 1, 0}, {.hang = true})));
}

TEST_CASE("a round edge becomes a chain that stays on it") {
  const auto on_circle = [](int step) -> Vec3f {
    return support::yaw(ledgework::radians(static_cast<float>(step))) * Vec3f(10, 0, 0);
  };
  std::vector<LedgeRun> stretches;
  for (int step = 0; step < 360; ++step) stretches.push_back(stretch(on_circle(step), on_circle(step + 2)));
  const std::vector<LedgeRun> chain = support::merge_runs(stretches, 0.02F);
  CHECK(chain.size() < 90);
  CHECK(support::tally(chain, &Moves::climb).metres > 62.7);
  for (const LedgeRun& run : chain) CHECK(((run.start + run.end) / 2).norm() > 9.975F);
}

TEST_CASE("files are in the level's own coordinates, and its name stays text") {
  const std::array ledges = {stretch({1, 1.2F, -3}, {2, 1.2F, -3})};
  const support::LevelOptions centimetres = {0.01F, support::UpAxis::z};
  const auto json = nlohmann::json::parse(as_json(ledges, {"a \"b\"\n\xff.obj", centimetres}));
  CHECK(json["version"] == 1);
  CHECK(json["level"] == "a \"b\"\n\xef\xbf\xbd.obj");
  CHECK(json["scale"] == 0.01);
  CHECK(json["body"]["radius"] == 30);
  CHECK(json["ledges"][0]["start"] == nlohmann::json{100, 300, 120});
  CHECK(json["ledges"][0]["forward"] == nlohmann::json{0, -1, 0});
  std::ostringstream obj;
  support::write_ledges_obj(obj, ledges, centimetres);
  CHECK(obj.str().ends_with("o climb\nv 100 300 120\nv 200 300 120\nl 1 2\n"));
}

TEST_CASE("the picture shows a ledge that is under a roof, in the colour of its move") {
  Level shed;
  add_box(shed, {-5, 0, -5}, {5, 4, 5});
  const support::Image picture =
      support::draw_survey(shed, std::array{stretch({-2, 1, 0}, {2, 1, 0}, {.vault = true})}, "");
  int orange = 0;
  int blue = 0;
  for (int y = 60; y < picture.height(); ++y) {  // under the legend
    for (int x = 0; x < picture.width(); ++x) {
      orange += picture.at(x, y).red > picture.at(x, y).blue + 60;
      blue += picture.at(x, y).blue > picture.at(x, y).red + 60;
    }
  }
  CHECK(orange > 300);
  CHECK(blue == 0);
}

}  // namespace survey_test
