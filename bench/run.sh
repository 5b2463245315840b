#!/usr/bin/env bash
# bench/run.sh [FILTER] [--benchmark_OPTION...]: builds the benchmarks for this processor and runs those that match.
set -euo pipefail
# shellcheck source=.cmake/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/../.cmake/build.sh"

build bench bench
exec "$build_root/bench/bin/bench" "$@"
