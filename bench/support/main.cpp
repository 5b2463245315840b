#include "support/figures.hpp"

#include <cstdio>
#include <string>

namespace {

void print_usage() {
  std::printf(
      "usage: bench/run.sh [FILTER] [--benchmark_OPTION...]\n"
      "Runs the cases whose names match FILTER, then measures the figures of that group.\n"
      "Groups: %s\n\n",
      bench::FigureGroup::names().c_str());
  benchmark::PrintDefaultHelp();
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv, print_usage);
  if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
    std::fprintf(stderr, "error: unexpected argument '%s'; see --help\n", argv[argc - 1]);
    return 2;
  }
  const std::string filter = argc == 2 ? argv[1] : "";
  const std::string group = filter.substr(0, filter.find('.'));

  const std::size_t cases =
      group.empty() ? benchmark::RunSpecifiedBenchmarks() : benchmark::RunSpecifiedBenchmarks(group);
  benchmark::Shutdown();

  bench::Report report;
  const int groups = filter.empty() || !group.empty() ? bench::FigureGroup::measure_matching(group, report) : 0;
  if (cases == 0 && groups == 0) {
    std::fprintf(stderr, "error: nothing matches '%s'. The groups are: %s\n", filter.c_str(),
                 bench::FigureGroup::names().c_str());
    return 2;
  }
  report.print_figures();
  return report.failed() ? 1 : 0;
}
