#!/bin/sh
# usage: test.sh GENERATOR
set -eux
generate=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"$generate" --format text grid 2 3 grid
[ "$(tr ' ' '>' <grid | xargs)" = '0>1 0>3 1>0 1>2 1>4 2>1 2>5 3>0 3>4 4>1 4>3 4>5 5>2 5>4' ]

for format in text binary32 binary64; do "$generate" --format $format kronecker 12 $format; done
od -An -v -w8 -tu4 --endian=little binary32 | awk '{ print $1, $2 }' | cmp - text
od -An -v -w16 -tu8 --endian=little binary64 | awk '{ print $1, $2 }' | cmp - text
"$generate" --seed 2 kronecker 12 reseeded
if cmp binary32 reseeded; then exit 1; fi

# An edge is a loop with probability (.57 + .05)^12, and leaves the hub with (.57 + .19)^12.
awk 'function near(got, p) { return (got - NR * p) ^ 2 < 16 * NR * p }
     { loops += $1 == $2; if (++degree[$1] > most) { most = degree[$1]; hub = $1 } }
     $1 >= 4096 || $2 >= 4096 { outside++ }
     END { exit outside || NR != 65536 || hub == 0 || !near(loops, .62 ^ 12) || !near(most, .76 ^ 12) }' text

for arguments in 'kronecker 33 out' 'grid 1 1 out' 'grid 2 x out' 'grid 2 2 absent/out' 'tree 2 out'; do
  # shellcheck disable=SC2086 # split on purpose
  if "$generate" $arguments 2>errors; then exit 1; fi
  grep '^generate_graph: ' errors
done
