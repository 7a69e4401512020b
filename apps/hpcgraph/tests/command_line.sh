#!/bin/sh
# usage: command_line.sh LAUNCH_COMMAND...
# The options, on a triangle with a tail (0>1 1>2 2>0 2>3) and an isolated loop (4>4).
set -eux
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
perl -e 'print pack("Q<*", 0, 1, 1, 2, 2, 0, 2, 3, 4, 4)' >graph.bin
echo 2 0 2 0 2 >owners

"$@" --64 --root 1 --iterations 1 --parts owners --output out graph.bin >report
grep -F 'from vertex 1: 4 reached, depth 2' report
grep -F 'of vertex 1: 1.500000' report
grep -E '^wcc .* 2, the largest has 4' report
grep -E '^scc .* 3, the largest has 3' report
grep -F 'top vertex 1: 2.340000000e-01' report
grep -F 'the 2-core is the deepest, with 3' report
[ "$(xargs <out.bfs)" = '2 0 1 2 -1' ]
[ "$(xargs <out.labelprop)" = '0 0 0 2 4' ]
[ "$(xargs <out.kcore)" = '2 2 2 1 0' ]

"$@" --help >report
[ "$(grep -c ^Usage report)" = 1 ]

refused() {
  message=$1
  shift
  status=0
  "$@" 2>errors || status=$?
  [ "$status" = 1 ] && [ "$(grep -c -F -e "$message" errors)" = 1 ]
}
refused 'no graph file' "$@"
refused "no analytic 'dfs'" "$@" graph.bin dfs
refused "not '-1'" "$@" --root -1 graph.bin
refused '5 is not in the graph' "$@" --64 --root 5 graph.bin
refused 'cannot write absent/out.bfs' "$@" --64 --output absent/out graph.bin
