// Audits every ledge found on every level, compares with the exhaustive search, and counts what a host is asked.

#include "ledge_options.hpp"
#include "support/clear_climb.hpp"
#include "support/figures.hpp"
#include "support/ledge_audit.hpp"
#include "support/ledge_routes.hpp"
#include "support/levels.hpp"
#include "support/sites.hpp"

#include <ledgework/trace/triangle_mesh.hpp>

#include <algorithm>
#include <cstdio>
#include <map>

namespace ledge_accuracy_bench {

using ledgework::Ledged;
using ledgework::LedgeQueryf;
using ledgework::Vec3d;
using testing::Route;

constexpr std::array routes = {Route::batch, Route::rays, Route::capsules};
const ledgework::LedgeSettingsf settings;

double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

/// What one route did, on one level or on all.
struct Tally {
  int sites = 0, ledges = 0, false_ledges = 0;
  /// Of the sound ledges.
  int climbs = 0, crouched = 0, hangs = 0, vaults = 0;
  /// Sites that are clearly climbable; those where a climb won; those where one was listed after a nearer ledge.
  int clear = 0, won = 0, listed = 0;
  int rays = 0, calls = 0, most_calls = 0;
  int open_sites = 0, open_rays = 0;
  std::map<std::string_view, int> faults, refusals;

  [[nodiscard]] double false_percent() const { return 100 * ratio(false_ledges, ledges); }
  [[nodiscard]] double recall_percent() const { return 100 - 100 * ratio(clear - won - listed, clear); }
  [[nodiscard]] double strict_recall_percent() const { return 100 - 100 * ratio(clear - won, clear); }
};
using Tallies = std::map<Route, Tally>;

struct Outcome {
  std::optional<Ledged> ledge;
  ledgework::LedgeRefusal reason = {};
  std::string_view fault;
  bool clear = false;
  bool listed = false;
  int rays = 0;
  int calls = 0;

  [[nodiscard]] bool won() const { return ledge && ledge->can_climb; }
  [[nodiscard]] bool missed() const { return clear && !won() && !listed; }
  [[nodiscard]] const char* why_missed() const { return ledge ? "a ledge with no climb" : to_string(reason); }
};

void count(const Outcome& outcome, Tally& tally) {
  ++tally.sites;
  tally.rays += outcome.rays;
  tally.calls += outcome.calls;
  tally.most_calls = std::max(tally.most_calls, outcome.calls);
  tally.clear += outcome.clear;
  tally.won += outcome.clear && outcome.won();
  tally.listed += outcome.listed;
  if (outcome.missed()) ++tally.refusals[outcome.why_missed()];
  if (!outcome.ledge) return;
  ++tally.ledges;
  if (!outcome.fault.empty()) {
    ++tally.false_ledges;
    ++tally.faults[outcome.fault];
    return;
  }
  tally.climbs += outcome.ledge->can_climb;
  tally.crouched += outcome.ledge->can_climb && outcome.ledge->crouched;
  tally.hangs += outcome.ledge->can_hang;
  tally.vaults += outcome.ledge->can_vault;
}

void print_point(const char* name, const Vec3d& point) {
  std::printf(" %s {%.9g, %.9g, %.9g}", name, point.x(), point.y(), point.z());
}

void print_ledge(const char* title, const Ledged& ledge) {
  std::printf("\n   %s:", title);
  print_point("grab", ledge.grab);
  print_point("forward", ledge.forward);
  if (ledge.can_climb) print_point(ledge.crouched ? "crouched stand" : "stand", ledge.stand);
  std::printf("\n     ");
  print_point("start", ledge.start);
  print_point("end", ledge.end);
  if (ledge.can_hang) print_point("hang", ledge.hang);
  if (ledge.can_vault) print_point("landing", ledge.landing);
}

class LevelJudge {
 public:
  explicit LevelJudge(const testing::NamedLevel& level)
      : level_(level), geometry_(level.level), mesh_(level.level.vertices, level.level.triangles) {
    world_.cast = [this](const ledgework::Rayf& ray) { return mesh_(ray); };
  }

  /// Adds to the tallies of all levels, and gives this level's own.
  Tallies run(Tallies& overall) {
    constexpr std::size_t open_count = 300;
    const std::uint32_t seed = bench::number_option("LEDGEWORK_SEED", 1);
    Tallies own;
    for (const auto& site :
         testing::obstacle_sites(level_.level, bench::number_option("LEDGEWORK_SITES", 4000), seed)) {
      const LedgeQueryf query = {site.feet, site.forward};
      const auto clear = testing::find_clear_climb(geometry_, widened(query));
      mesh_.gather(ledgework::ledge_bounds(query, settings), world_.batch);
      for (const Route route : routes) {
        const Outcome outcome = judge(route, query, clear);
        count(outcome, own[route]);
        count(outcome, overall[route]);
        if (verbose_ && (outcome.missed() || !outcome.fault.empty())) describe(route, query, outcome, clear);
      }
    }
    for (const auto& site : testing::open_sites(level_.level, open_count, seed)) {
      benchmark::DoNotOptimize(testing::find_ledge_by(Route::rays, world_, {site.feet, site.forward}, settings));
      for (Tally* tally : {&own[Route::rays], &overall[Route::rays]}) {
        ++tally->open_sites;
        tally->open_rays += world_.rays;
      }
    }
    return own;
  }

 private:
  static ledgework::LedgeQueryd widened(const LedgeQueryf& query) {
    return {query.feet.cast<double>(), query.forward.cast<double>()};
  }

  Outcome judge(Route route, const LedgeQueryf& query, const std::optional<Ledged>& clear) {
    const ledgework::LedgeResultf result = testing::find_ledge_by(route, world_, query, settings);
    Outcome outcome;
    outcome.reason = result.reason;
    outcome.clear = clear.has_value();
    outcome.rays = world_.rays;
    outcome.calls = world_.rays + world_.capsule_queries;
    if (!result.ledge) return outcome;
    outcome.ledge = testing::widened(*result.ledge);
    outcome.fault = testing::failed_claim(geometry_, widened(query), *outcome.ledge);
    if (clear && !outcome.won() && outcome.fault.empty()) {
      const auto ledges = testing::find_ledges_by(route, world_, query, settings);
      outcome.listed = std::any_of(ledges.begin(), ledges.end(), [&](const ledgework::Ledgef& ledge) {
        return ledge.can_climb && testing::failed_claim(geometry_, widened(query), testing::widened(ledge)).empty();
      });
    }
    return outcome;
  }

  void describe(Route route, const LedgeQueryf& query, const Outcome& outcome,
                const std::optional<Ledged>& clear) const {
    const bool is_false = !outcome.fault.empty();
    const std::string why(is_false ? outcome.fault : outcome.why_missed());
    std::printf("%s %s %s [%s]", is_false ? "FALSE" : "MISSED", level_.name.c_str(), to_string(route), why.c_str());
    print_point("feet", query.feet.cast<double>());
    print_point("forward", query.forward.cast<double>());
    if (outcome.ledge) print_ledge("reported", *outcome.ledge);
    if (clear) print_ledge("expected", *clear);
    std::printf("\n");
  }

  const testing::NamedLevel& level_;
  testing::ExactGeometry geometry_;
  ledgework::TriangleMesh<float> mesh_;
  testing::World<float> world_;
  bool verbose_ = !bench::option("LEDGEWORK_VERBOSE").empty();
};

void print_rows(const std::string& name, const Tallies& tallies) {
  for (const auto& [route, t] : tallies) {
    std::printf("%-21s %-8s %5d %6d %6d %5d %5d %5d %7.2f %5d %7.2f %7.2f", name.c_str(), to_string(route), t.sites,
                t.climbs, t.crouched, t.hangs, t.vaults, t.false_ledges, t.false_percent(), t.clear, t.recall_percent(),
                t.strict_recall_percent());
    if (route != Route::batch) {
      std::printf(" %6.1f %6.1f %5d", ratio(t.rays, t.sites), ratio(t.calls, t.sites), t.most_calls);
    }
    if (t.open_sites > 0) std::printf(" %5.1f", ratio(t.open_rays, t.open_sites));
    std::printf("\n");
  }
}

void print_table(const std::map<std::string, Tallies>& by_level, const Tallies& overall) {
  std::printf(
      "Sound ledges by move; false ledges; clear climbs and the share found, then the share where the climb "
      "won;\nmean rays, mean and most calls of any kind, and mean rays on open ground.\n");
  std::printf("%-21s %-8s %5s %6s %6s %5s %5s %5s %7s %5s %7s %7s %6s %6s %5s %5s\n", "level", "route", "sites",
              "climb", "crouch", "hang", "vault", "false", "%", "clear", "found %", "won %", "rays", "calls", "most",
              "open");
  for (const auto& [name, tallies] : by_level) print_rows(name, tallies);
  print_rows("all", overall);
  for (const auto& [route, tally] : overall) {
    for (const auto& [fault, times] : tally.faults) {
      std::printf("%-8s %5d false: %s\n", to_string(route), times, std::string(fault).c_str());
    }
    for (const auto& [reason, times] : tally.refusals) {
      std::printf("%-8s %5d missed: %s\n", to_string(route), times, std::string(reason).c_str());
    }
  }
}

/// Mean calls a query, on the worst of the timed levels, or over all levels if none of those was run.
double worst_calls(const std::map<std::string, Tallies>& by_level, const Tallies& overall, Route route) {
  double worst = 0;
  for (const auto& [name, tallies] : by_level) {
    const auto tally = tallies.find(route);
    if (!testing::is_timed_level(name) || tally == tallies.end()) continue;
    worst = std::max(worst, ratio(tally->second.calls, tally->second.sites));
  }
  return worst > 0 ? worst : ratio(overall.at(route).calls, overall.at(route).sites);
}

void measure(bench::Report& report) {
  if (!bench::wants_part("accuracy")) return;
  std::map<std::string, Tallies> by_level;
  Tallies overall;
  for (const testing::NamedLevel& level : testing::all_levels(bench::option("LEDGEWORK_LEVEL"))) {
    by_level[level.name] = LevelJudge(level).run(overall);
  }
  if (overall.size() < routes.size()) return report.fail("ledge.recall", "no level of that name has any site");
  print_table(by_level, overall);

  report.figure("ledge.false_climbs_batch", overall[Route::batch].false_percent(), "%");
  report.figure("ledge.false_climbs_rays", overall[Route::rays].false_percent(), "%");
  double recall = 100;
  for (const auto& [route, tally] : overall) recall = std::min(recall, tally.recall_percent());
  if (overall[Route::batch].clear > 0) {
    report.figure("ledge.recall", recall, "%");
  } else {
    report.skip("ledge.recall", "no site is clearly climbable");
  }
  report.figure("ledge.rays", worst_calls(by_level, overall, Route::rays), "rays");
  report.figure("ledge.host_calls", worst_calls(by_level, overall, Route::capsules), "calls");
  if (overall[Route::capsules].false_ledges > 0) {
    report.fail("ledge.host_calls", "a host with capsule queries was given false ledges");
  }
}

const bench::FigureGroup figures("ledge", measure);

}  // namespace ledge_accuracy_bench
