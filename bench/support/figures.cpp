#include "support/figures.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <map>
#include <utility>

namespace bench {
namespace {

using Clock = std::chrono::steady_clock;

/// Long enough to hide the clock and a cold cache, short enough to fit between two interruptions.
constexpr double sample_seconds = 0.004;
constexpr int fewest_samples = 5;

std::multimap<std::string, std::function<void(Report&)>>& groups() {
  static std::multimap<std::string, std::function<void(Report&)>> registered;
  return registered;
}

double seconds_since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

class Sampler {
 public:
  /// Warms the work up, and finds how many calls fill a sample.
  explicit Sampler(const std::function<void()>& work) : work_(work) {
    while (run() < sample_seconds) calls_ *= 2;
  }

  void sample() { samples_.push_back(run() / static_cast<double>(calls_)); }

  [[nodiscard]] double lower_quartile() {
    std::sort(samples_.begin(), samples_.end());
    return samples_[samples_.size() / 4];
  }

 private:
  [[nodiscard]] double run() const {
    const Clock::time_point start = Clock::now();
    for (long call = 0; call < calls_; ++call) work_();
    return seconds_since(start);
  }

  const std::function<void()>& work_;
  long calls_ = 1;
  std::vector<double> samples_;
};

/// Four significant digits and never an exponent, so that any script can read it.
std::string plain_decimal(double value) {
  const int magnitude = value == 0 ? 3 : static_cast<int>(std::floor(std::log10(std::abs(value))));
  std::array<char, 400> text{};
  std::snprintf(text.data(), text.size(), "%.*f", std::clamp(3 - magnitude, 0, 15), value);
  return text.data();
}

}  // namespace

void Report::note(const std::string& line) const {
  std::printf("  %s\n", line.c_str());
  std::fflush(stdout);
}

void Report::figure(const std::string& name, double value, const std::string& unit) {
  if (!std::isfinite(value)) return fail(name, "the value is not finite");
  figures_.push_back(name + ' ' + plain_decimal(value) + ' ' + unit);
}

void Report::skip(const std::string& name, const std::string& reason) const { note("SKIPPED " + name + ": " + reason); }

void Report::fail(const std::string& name, const std::string& reason) {
  note("FAILED " + name + ": " + reason);
  failed_ = true;
}

void Report::print_figures() const {
  std::puts("");
  for (const std::string& line : figures_) std::puts(line.c_str());
}

FigureGroup::FigureGroup(std::string name, std::function<void(Report&)> measure) {
  groups().emplace(std::move(name), std::move(measure));
}

int FigureGroup::measure_matching(const std::string& name, Report& report) {
  int count = 0;
  for (const auto& [group, measure] : groups()) {
    if (!name.empty() && group != name) continue;
    std::printf("\nMeasuring %s\n", group.c_str());
    std::fflush(stdout);
    measure(report);
    ++count;
  }
  return count;
}

std::string FigureGroup::names() {
  std::string list;
  for (auto group = groups().begin(); group != groups().end(); group = groups().upper_bound(group->first)) {
    list += (list.empty() ? "" : " ") + group->first;
  }
  return list;
}

Comparison compare(const std::function<void()>& ours, const std::function<void()>& peer, double seconds) {
  std::array sides{Sampler(ours), Sampler(peer)};
  const Clock::time_point start = Clock::now();
  for (int round = 0; round < fewest_samples || seconds_since(start) < seconds; ++round) {
    for (Sampler& side : sides) side.sample();
  }
  return {sides[0].lower_quartile(), sides[1].lower_quartile()};
}

double time_of(const std::function<void()>& work, double seconds) {
  Sampler sampler(work);
  const Clock::time_point start = Clock::now();
  for (int round = 0; round < fewest_samples || seconds_since(start) < seconds; ++round) sampler.sample();
  return sampler.lower_quartile();
}

}  // namespace bench
