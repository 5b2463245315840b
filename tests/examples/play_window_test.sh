#!/usr/bin/env bash
# The sandbox's real window, driven by keyboard and mouse on a virtual display. It waits for what the recording shows,
# never for the clock, so a slow machine only makes it take longer.
set -euo pipefail
# shellcheck source=tests/examples/play_common.sh
source "$(dirname "${BASH_SOURCE[0]}")/play_common.sh"

for tool in Xvfb xdotool; do command -v $tool >/dev/null || skip "$tool is not installed"; done

game=
Xvfb -displayfd 3 -screen 0 640x480x24 -nolisten tcp -noreset 3>display >log 2>&1 &
server=$!
trap 'kill $game $server 2>/dev/null || true; wait; rm -rf "$work"' EXIT

# await WHAT COMMAND...
await() {
  local -ri limit=SECONDS+60
  until "${@:2}" 2>/dev/null; do
    if ((SECONDS > limit)) || ! kill -0 "${game:-$server}" 2>/dev/null; then fail "gave up waiting for $1"; fi
    sleep 0.05
  done
}

# held PATTERN SECONDS: the frames that match last that long together.
held() { awk -v pattern="$1" -v least="$2" '$1 == "frame" && $0 ~ pattern { sum += $2 } END { exit sum < least }' live.txt; }
longer_than() { (($(wc -l <live.txt) > $1)); }
settle() { await 'frames' longer_than $(($(wc -l <live.txt) + 2)); }

# click X Y: the panel needs a frame to see each part.
click() {
  xdotool mousemove "$1" "$2" && settle
  xdotool mousedown 1 && settle
  xdotool mouseup 1 && settle
}

await 'the display' test -s display
DISPLAY=:$(cat display)
export DISPLAY SDL_VIDEODRIVER=x11 LIBGL_ALWAYS_SOFTWARE=1
"$play" --size 640x480 --station climb_chest --record live.txt >live 2>log &
game=$!
await 'the first frame' held . 0.01
xdotool search --name '^ledgework$' windowfocus --sync
settle

# The jump comes first, as a slow machine runs on past the block before it sees the keys go up.
xdotool key space
await 'a jump' held jump 0.001
xdotool keydown q
await 'the landing' held ' walk$' 1
xdotool keyup q keydown w keydown Shift_L
await 'a run at the block' held ' 0 1 0 0 grab$' 2
xdotool keyup w keyup Shift_L
xdotool key F12
await 'a screenshot' test -s out/play-1.png
xdotool key v
await 'the other view' held view 0.001
settle
xdotool key F12
await 'a second screenshot' test -s out/play-2.png

# In the panel: fold the controls away, open the aids, and switch the first.
click 400 50
click 400 73
click 327 96
await 'the switch in the panel' grep -qx 'set aids.free_run on' live.txt

click 100 300
xdotool mousemove_relative 50 0
await 'the mouse to turn the view' grep -qE '^frame [^ ]+ 0 0 [1-9]' live.txt

xdotool key F10
await 'the end of the recording' grep -q '^end ' live.txt
wait "$game" || fail "the sandbox ended with $?"
game=

runs --replay live.txt
diff log live || fail "the replay is not the run that was played"
says 'completed climb 1'
says 'jumps 1'
says 'view first'

# A picture of one colour takes about ten kilobytes.
for shot in out/play-{1,2}.png; do (($(wc -c <"$shot") > 30000)) || fail "$shot is all but empty"; done
runs --replay live.txt --size 640x480 --film last.png
(($(wc -c <last.png) > 20000)) || fail "the film is all but empty"

refuses 'cannot be written' --size 160x120 --record no/such/folder.txt

# The arena reads its script again as the file changes, and the recording keeps each version.
has_arena || exit 0
cp "$sources/arena.lua" .
rm live.txt
"$play" --size 320x200 --scene arena --station duel --moves "$PWD/arena.lua" --record live.txt >live 2>log &
game=$!
await 'the arena' held . 0.01
xdotool search --name '^ledgework$' windowfocus --sync
reloaded() { (($(grep -c '^reload ' live.txt) >= $1)); }
sed -i 's/amount = 10, reaction/amount = 3, reaction/' arena.lua
await 'a reload' reloaded 1
sed -i 's/clip = "stagger"/clip = "stager"/' arena.lua
await 'a second reload' reloaded 2
xdotool key f
await 'an attack' held attack 0.001
xdotool key F10
wait "$game" || fail "the arena ended with $?"
game=

rm arena.lua
runs --replay live.txt
diff log live || fail "the replay is not the bout that was played"
says 'reloads 1'
says 'fault .*stager.*'
