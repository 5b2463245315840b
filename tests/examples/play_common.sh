# shellcheck shell=bash
# Sourced by the sandbox's tests, whose argument is the folder of the built examples.

play=$(cd "$1" && pwd)/play
sources=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../examples/play" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
unset DISPLAY WAYLAND_DISPLAY
export SDL_VIDEODRIVER=dummy

skip() {
  echo "skipped: $*"
  exit 77
}

fail() {
  echo "FAILED: $*" >&2
  cat log >&2
  exit 1
}

# says PATTERN: a whole line of the last output matches.
says() { grep -qxE -- "$1" log || fail "no line is '$1'"; }

runs() { "$play" "$@" >log 2>&1 || fail "play $*"; }

# refuses WORDS ARGUMENT...: an error and no crash.
refuses() {
  local -i status=0
  "$play" "${@:2}" >/dev/null 2>log || status=$?
  ((status == 1)) || fail "play ${*:2} ended with $status"
  grep -qF -- "$1" log || fail "play ${*:2} did not say '$1'"
}

# recording LINE...: writes run.txt.
recording() { printf '%s\n' 'ledgework-play 1' "$@" >run.txt; }

# scripted FIRST SECONDS STEP...: writes run.txt, of the line FIRST and frames of that length. A step is a button to
# press, a number of frames to wait, or a line as it is.
scripted() {
  local lines=("$1") step
  for step in "${@:3}"; do
    case $step in
    attack | grab | use | drop) lines+=("frame $2 0 0 0 0 $step") ;;
    [0-9]*) lines+=("frame $2 0 0 0 0" "repeat $((step - 1))") ;;
    *) lines+=("$step") ;;
    esac
  done
  recording "${lines[@]}"
}

# A build that has it stops at the missing file instead.
has_arena() { [[ $("$play" --scene arena --character missing.glb --list 2>&1) != *'has no arena'* ]]; }

[[ -x $play ]] || skip "the sandbox needs SDL2, Dear ImGui and Bullet"
cp "$sources/tour.txt" .
