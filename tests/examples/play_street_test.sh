#!/usr/bin/env bash
# The street with no window: its buttons, reloads, and what it says to a bad script.
set -euo pipefail
# shellcheck source=tests/examples/play_common.sh
source "$(dirname "${BASH_SOURCE[0]}")/play_common.sh"

has_arena || skip "the street needs Lua 5.4 and Recast"
cp "$sources/street.txt" "$sources/street.lua" .
# A tenth of the people, where the crowd is not the point.
sed -E 's/density = ([0-9.]+)/density = \1 \/ 10/' street.lua >quiet.lua

strolls() { scripted 'scene street' 0.1 "$@" && runs --replay run.txt; }

strolls 5
# Eight more places are kept for the casts of interactions.
says 'pedestrians 20[0-8]'

# The tour has a greeting, rain that thins the crowd and a shot, and nobody comes or goes in view.
runs --replay street.txt
says 'pedestrians 1[0-8][0-9]'
says 'seen_pops 0'
says 'spawned [1-9][0-9]*'
says 'removed [1-9][0-9]*'
says 'said (Hello there!|Good day to you!|Morning!|Do I know you.|Not now.) [0-9]+'
says 'said (Run|Help|He has a gun)! [0-9]+'
says 'companion wary.*'
says 'feeling afraid [1-9][0-9]+'

# The stick is relative to the view, which starts along -X, and a camera that whips round sees nobody come or go.
strolls 'moves quiet.lua' 'frame 0.1 0 1 0 0' 'repeat 19' 'frame 0.1 0 0 130 0' 'repeat 40'
says 'feet -1[01]\.[0-9]+ -7\.[0-9]+'
says 'seen_pops 0'

# In a fight she warns and throws a medkit, and afterwards she is sombre. It replays bit for bit.
strolls 'moves quiet.lua' 'station yard' drop 200 drop 30
says 'said (Up ahead|To your side|Behind you)! [0-9]+'
says 'said Catch! [0-9]+'
says 'companion sombre.*'
sed -n 's/^digest/end/p' log >>run.txt
runs --replay run.txt

# An edit takes effect at once. A bad file changes nothing, even when the station starts again.
sed 's/wait_lines = {.*}/wait_lines = { "Hurry up!" }, patience = 1/' quiet.lua >hasty.lua
sed 's/clip = "lean", duration/clip = "leen", duration/' hasty.lua >typo.lua
line=$(grep -n '"leen"' typo.lua | cut -d: -f1)
strolls 'moves quiet.lua' 'station alley' 'reload hasty.lua' 60
says 'said Hurry up! [0-9]+'
strolls 'moves hasty.lua' 'reload typo.lua' 'station alley' 60
says 'said Hurry up! [0-9]+'
says 'refused_reloads 1'
says "fault typo.lua.*\b$line\b.*clip.*leen.*"

refuses 'leen' --scene street --moves typo.lua --list
refuses 'missing.lua: cannot be read' --scene street --moves missing.lua --list
refuses 'missing.glb' --scene street --character missing.glb --list
refuses 'takes no level' --scene street level.obj --list
