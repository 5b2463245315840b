#!/usr/bin/env bash
# A project can use the library through add_subdirectory, and through install and find_package.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=$(dirname "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cached() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"; }

eigen=$(cached Eigen3_DIR)
if [[ ! -d $eigen ]]; then
  echo "skipped: Eigen is not installed as a CMake package"
  exit 77
fi

consume() {
  cmake -S "$here/consumer" -B "$work/$1" -G "$(cached CMAKE_GENERATOR)" "-DEigen3_DIR=$eigen" "$2"
  cmake --build "$work/$1"
  "$work/$1/consumer"
}

consume subdirectory "-DCHECKOUT=$(cd "$here/../.." && pwd)"
cmake --install "$build" --prefix "$work/prefix" >/dev/null
consume installed "-DCMAKE_PREFIX_PATH=$work/prefix"
