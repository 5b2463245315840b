#!/usr/bin/env bash
# The retargeting example as a user runs it. The argument is the folder of the built examples.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$1/retarget" --clip run --mirror --seconds 0.1 --out "$work" | tee "$work/log"
[[ -s $work/retarget.png ]]
[[ -s $work/retarget.gif ]] || grep -q 'Skipped retarget.gif' "$work/log"

if "$1/retarget" --clip hop --out "$work" 2>"$work/log"; then exit 1; fi
grep 'no clip is named "hop"; there are: idle, walk' "$work/log"
