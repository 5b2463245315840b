#!/usr/bin/env bash
# The arena with no window: its Lua moves at each station, reloads, and what it says to a bad script.
set -euo pipefail
# shellcheck source=tests/examples/play_common.sh
source "$(dirname "${BASH_SOURCE[0]}")/play_common.sh"

has_arena || skip "the arena needs Lua 5.4 and Recast"
cp "$sources/arena.txt" "$sources/arena.lua" .

# Nobody else acts unless a step says so.
bout() { scripted 'scene arena' 0.02 'set fighters.enemies_act off' "$@"; }
fights() { bout "$@" && runs --replay run.txt; }
never() { ! grep -qxE -- "$1" log || fail "a line is '$1'"; }
# After a change of station, which ends every move.
balanced() { says "ends $(sed -n 's/^starts //p' log)"; }

# The tour replays bit for bit, and the camera never loses the player.
runs --replay arena.txt
for line in 'started player finisher' 'landed player wall_slam' 'landed player sword_cut' 'snapped ally pull_off'; do
  says "$line [0-9]+"
done
says 'hidden_updates 0'
{ cat arena.txt && sed -n 's/^digest/end/p' log; } >sealed.txt
runs --replay sealed.txt

# One attack serves every class and ground. A thug has 80 points and a brute 160; a first punch takes 10 and a cut 16.
steps=()
for station in duel brute stairs slope cover; do steps+=("station $station" attack 50); done
fights "${steps[@]}" use 1 "${steps[@]}"
(($(awk '/^landed player (jab|cross) / { n += $4 } END { print n + 0 }' log) == 5)) || fail "a punch missed"
says 'landed player sword_cut 5'
says 'fighter thug fists health 64.00 feet [^ ]+ 1.00 [^ ]+'
says 'started thug hit_front 8'
says 'started brute flinch_front 2'

# A wall move outranks a blow, and leaves its victim open to a finisher, whose slow motion ends with it.
fights 'station wall' attack 110 attack 150
says 'camera along_wall 1'
says 'choice finisher: won.*'
says 'choice jab: outranked.*'
says 'choice sword_cut: shut out.*weapon.*'
says 'died thug 1'
says 'pace 1.00'
fights 'station wall' attack 110 attack 55
says 'pace 0.40'
fights 'station wall' attack 110 attack 55 'station duel'
says 'pace 1.00'
says 'ended removed 1'
balanced

# A throw needs room behind the thrower, and a pane 2 cm thick is in the way.
fights 'station duel' 'frame 0.1 0 1 0 0' grab 130 'station pane' grab 60
says 'landed player throw 1'
says 'choice throw: vetoed.*'
says 'started player whiff 1'

# A grab is ended by the ally from 11 m away, or by a press, or runs its course.
grabbed=('set fighters.enemies_act on' 'station rescue')
fights "${grabbed[@]}" 160
says 'snapped ally pull_off 1'
says 'fighter player fists health (200|192).00 .*'
fights 'set fighters.ally_acts off' "${grabbed[@]}" 100 attack 40
says 'landed player kick 1'
fights 'set fighters.ally_acts off' "${grabbed[@]}" 150
says 'landed thug grab 3'

# Enemies find their way into the corridor, and kill a player who stands still.
fights 'set fighters.enemies_act on' 'station corridor' 1500 'station duel'
says 'landed brute club_[a-z]+ [0-9]+'
says 'died player [0-9]+'
says 'camera death [0-9]+'
says 'hidden_updates 0'
balanced

# One edit to a template changes every move that is made from it, and a bad file changes nothing.
sed 's/amount = 10, reaction/amount = 3, reaction/' arena.lua >weak.lua
sed 's/clip = "stagger"/clip = "stager"/' weak.lua >typo.lua
line=$(grep -n '"stager"' typo.lua | cut -d: -f1)
fights 'station duel' attack 50 'reload weak.lua' attack 50 'reload typo.lua' attack 50
says 'fighter thug fists health 64.00 .*'
says 'refused_reloads 1'
says "fault typo.lua.*\b$line\b.*clip.*stager.*"

# A throw that is under way lands, though the script that is loaded meanwhile no longer has it.
sed 's/move "throw"/move "toss"/; s/"specials", "throw"/"specials", "toss"/' arena.lua >renamed.lua
fights 'station duel' 'frame 0.1 0 1 0 0' grab 10 'reload renamed.lua' 130
says 'fighter thug fists health 60.00 .*'
never 'fault .*'
balanced

refuses 'stager' --scene arena --moves typo.lua --list
grep -v '^list "deaths"' arena.lua >short.lua
refuses "short.lua: the arena needs a list named 'deaths'" --scene arena --moves short.lua --list
refuses 'missing.lua: cannot be read' --scene arena --moves missing.lua --list
refuses 'takes no moves' --moves arena.lua --list
recording 'reload arena.lua'
refuses 'line 2: this scene has no moves' --replay run.txt
