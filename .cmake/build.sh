# shellcheck shell=bash
# Sourced by the run scripts: gets the dependencies, configures a preset and builds it. It prints only to stderr.
#
#   LEDGEWORK_BUILD_DIR    where to build, in place of .build in the checkout
#   LEDGEWORK_CMAKE_ARGS   more arguments for cmake, between spaces

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_root=${LEDGEWORK_BUILD_DIR:-$root/.build}
[[ $build_root == /* ]] || build_root=$PWD/$build_root
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

say() { printf '%s\n' "$*" >&2; }
has() { command -v "$1" >/dev/null; }
has_apt() { has apt-get && has dpkg-deb; }

# Whether packages can be installed without asking for a password.
can_install() { has_apt && { [[ $(id -u) == 0 ]] || sudo -n true 2>/dev/null; }; }

# install_packages PACKAGE...
install_packages() {
  local -a apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
  [[ $(id -u) == 0 ]] || apt=(sudo -n "${apt[@]}")
  say "Installing $*"
  # One broken source fails the update, but seldom the install.
  "${apt[@]}" update </dev/null >&2 || true
  "${apt[@]}" install -y --no-install-recommends "$@" </dev/null >/dev/null
}

# unpack_packages PACKAGE...: needs no root. It keeps its own package lists, as the system's may be stale or absent.
unpack_packages() {
  local -r work=$build_root/apt
  local -ra apt=(apt-get -qq -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache")
  local package
  say "Unpacking $* into $build_root/packages"
  mkdir -p "$work/lists/partial" "$work/cache/archives/partial"
  "${apt[@]}" update </dev/null >&2 || true
  (cd "$work" && "${apt[@]}" download "$@" </dev/null >&2) || return
  for package in "$work"/*.deb; do dpkg-deb --extract "$package" "$build_root/packages" || return; done
  rm -rf "$work"
}

require_tools() {
  local -a packages=()
  has "${CXX:-c++}" || has g++ || has clang++ || packages+=(g++)
  has cmake || packages+=(cmake)
  has ninja || has make || packages+=(ninja-build)
  if ((${#packages[@]} == 0)) || { can_install && install_packages "${packages[@]}"; }; then return; fi
  say "error: building needs a C++20 compiler, CMake 3.21 or later, and Ninja or Make. Run:"
  if has_apt; then
    say "  sudo apt-get install ${packages[*]}"
  elif has dnf; then
    say "  sudo dnf install gcc-c++ cmake ninja-build git"
  elif has pacman; then
    say "  sudo pacman -S gcc cmake ninja git"
  elif has xcode-select; then
    say "  xcode-select --install; brew install cmake ninja"
  else
    say "  your system's package manager, for g++, cmake and ninja"
  fi
  exit 1
}

# run_cmake PRESET ARG...: the output goes to configure.log.
run_cmake() {
  local -r preset=$1 folder=$build_root/$1
  local -a extra=()
  shift
  read -ra extra <<<"${LEDGEWORK_CMAKE_ARGS:-}"
  if [[ ! -f $folder/CMakeCache.txt && -z ${CMAKE_GENERATOR:-} ]] && has ninja; then extra+=(-G Ninja); fi
  CMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH:+$CMAKE_PREFIX_PATH:}$build_root/packages/usr \
    cmake -S "$root" -B "$folder" --preset "$preset" "$@" ${extra[@]+"${extra[@]}"} >"$folder/configure.log" 2>&1
}

# missing PRESET required|optional|sandbox COLUMN: prints Debian's names for column 2 and vcpkg's for column 3.
missing() {
  [[ ! -f $build_root/$1/missing.txt ]] ||
    awk -v kind="$2" -v column="$3" '$1 == kind { printf "%s ", $column }' "$build_root/$1/missing.txt"
}

# get_packages PRESET: whatever this cannot get is left for CMake to fetch.
get_packages() {
  local -a required optional headers=()
  local package
  read -ra required <<<"$(missing "$1" required 2)"
  read -ra optional <<<"$(missing "$1" optional 2)$(missing "$1" sandbox 2)"
  if [[ $1 != examples ]] && ((${#optional[@]} > 0)) && can_install; then install_packages "${optional[@]}" || true; fi
  if ((${#required[@]} == 0)) || { can_install && install_packages "${required[@]}"; }; then return; fi
  for package in "${required[@]}"; do [[ $package == libbenchmark-dev ]] || headers+=("$package"); done
  if ((${#headers[@]} > 0)) && has_apt; then unpack_packages "${headers[@]}" || true; fi
}

# set_up PRESET: the first configuration, which finds out what is missing and gets it.
set_up() {
  local -r folder=$build_root/$1
  rm -rf "$folder/CMakeCache.txt" "$folder/CMakeFiles" "$folder/missing.txt" "$folder/ready"
  if run_cmake "$1" -DLEDGEWORK_FETCH=OFF && [[ ! -s $folder/missing.txt ]]; then return; fi
  get_packages "$1"
  run_cmake "$1" -DLEDGEWORK_FETCH=OFF && return
  local -r debian=$(missing "$1" required 2) vcpkg=$(missing "$1" required 3)
  if [[ -n $vcpkg ]]; then
    say "Fetching ${vcpkg% }"
    run_cmake "$1" -DLEDGEWORK_FETCH=ON && return
  fi
  cat "$folder/configure.log" >&2
  [[ -n $vcpkg ]] || exit 1
  say "error: some dependencies could be neither installed nor fetched. Run this, then try again:"
  if has_apt; then
    say "  sudo apt-get install ${debian% }"
  else
    say "  vcpkg install ${vcpkg% } && export CMAKE_TOOLCHAIN_FILE=\$VCPKG_ROOT/scripts/buildsystems/vcpkg.cmake"
  fi
  exit 1
}

# configure PRESET: runs every time, so that a dependency that has come or gone is noticed.
configure() {
  local -r folder=$build_root/$1
  mkdir -p "$folder"
  require_tools
  if [[ ! -f $folder/ready ]] || ! run_cmake "$1"; then set_up "$1"; fi
  touch "$folder/ready"
  [[ $1 == examples ]] || sed -n 's/^-- \(Without .*\)/\1/p' "$folder/configure.log" >&2
}

# require_sandbox PRESET: gets what only the sandbox needs, or names it and stops.
require_sandbox() {
  local -a packages
  read -ra packages <<<"$(missing "$1" sandbox 2)"
  if ((${#packages[@]} > 0)) && can_install && install_packages "${packages[@]}"; then configure "$1"; fi
  if grep -q '^-- With SDL2' "$build_root/$1/configure.log"; then return; fi
  local -r debian=$(missing "$1" sandbox 2) vcpkg=$(missing "$1" sandbox 3)
  if [[ -z $debian ]]; then
    say "error: the sandbox is switched off: LEDGEWORK_USE_SANDBOX and LEDGEWORK_USE_BULLET must both be on."
  else
    say "error: the sandbox needs SDL2, Dear ImGui and Bullet. Run this, then try again:"
    if has_apt; then
      say "  sudo apt-get install ${debian% }"
    else
      say "  vcpkg install ${vcpkg% } && export CMAKE_TOOLCHAIN_FILE=\$VCPKG_ROOT/scripts/buildsystems/vcpkg.cmake"
    fi
  fi
  say "The other examples need neither these nor a display: try examples/run.sh character, or examples/run.sh survey."
  exit 1
}

# build PRESET TARGET...: two runs at once take turns.
build() {
  mkdir -p "$build_root/$1"
  {
    if has flock; then flock 9; fi
    configure "$1"
    [[ $2 != example_play ]] || require_sandbox "$1"
    cmake --build "$build_root/$1" --config Release --target "${@:2}" 9>&- | sed '/^ninja: no work to do/d' >&2
  } 9>"$build_root/$1/lock"
}
