#!/usr/bin/env bash
# examples/run.sh [NAME] [ARG...]: builds one example, the level survey by default, and runs it from here.
set -euo pipefail
# shellcheck source=.cmake/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/../.cmake/build.sh"

name=survey
if [[ ${1:-} =~ ^[a-z0-9_]+$ && $1 != support && -d $root/examples/$1 ]]; then
  name=$1
  shift
fi
build examples "example_$name"
exec "$build_root/examples/bin/$name" "$@"
