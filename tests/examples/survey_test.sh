#!/usr/bin/env bash
# The survey as a user runs it. The argument is the folder of the built examples.
set -euo pipefail

survey=$(cd "$1" && pwd)/survey
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
  echo "FAILED: $*" >&2
  cat log >&2
  exit 1
}

# succeeds WORDS ARGUMENT...
succeeds() {
  "$survey" "${@:2}" >log 2>&1 || fail "survey ${*:2}"
  grep -qF -- "$1" log || fail "survey ${*:2} did not say '$1'"
}

# refuses WORDS ARGUMENT...: an error and no crash, with the earlier output untouched.
refuses() {
  local -i status=0
  "$survey" "${@:2}" >/dev/null 2>log || status=$?
  ((status > 0 && status < 126)) || fail "survey ${*:2} ended with $status"
  grep -qF -- "$1" log || fail "survey ${*:2} did not say '$1'"
  diff -r out earlier || fail "survey ${*:2} changed the earlier output"
}

succeeds 100%
for file in ledges.json ledges.obj ledges.png; do [[ -s out/$file ]] || fail "no $file"; done
cp -R out earlier

# A block in centimetres with Z up, 4 m square and 1.5 m high.
{
  for z in 0 150; do printf 'v %s\n' "0 0 $z" "400 0 $z" "400 400 $z" "0 400 $z"; done
  printf 'f %s\n' '4 3 2 1' '5 6 7 8' '1 2 6 5' '2 3 7 6' '3 4 8 7' '4 1 5 8'
} >'a block.obj'
succeeds 'Found 4 ledges' 'a block.obj' --scale 0.01 --up Z --ground --out 'new/deep folder'
awk '$1 == "v" && $4 > 149 && $4 < 151 { n++ } END { exit n != 8 }' 'new/deep folder/ledges.obj' ||
  fail 'the ledges are not in the coordinates of the level'
succeeds 'give --scale' 'a block.obj' --out nothing

: >empty.obj
printf 'v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 9\n' >index.obj
printf 'glTF\002' >cut.glb
refuses 'missing.obj: cannot be read' missing.obj
refuses 'empty.obj: the file is empty' empty.obj
refuses 'index.obj: line 4' index.obj
refuses 'truncated' cut.glb
refuses 'over the limit' 'a block.obj' --scale 1000
refuses 'would replace this level' out/ledges.obj
refuses 'cannot be written' --out empty.obj
refuses '--scale' 'a block.obj' --scale nan
refuses '--scale' 'a block.obj' --scale -1
refuses '--up' 'a block.obj' --up x
