#!/bin/sh
# usage: simulate.sh PREFIX FOLDER
# Builds many_ranks.c in FOLDER, against a graphcomm for SimGrid, and runs it on simulated nodes.
set -eu
top=$(realpath "$(dirname "$0")/../..")
mkdir -p "$2"
smpicc -O1 -I"$1/include" -I"$top/c_tests/support" "$top/c_tests/kernels/many_ranks.c" \
  "$1/lib/libgraphcomm.a" -o "$2/many_ranks"
echo "BFS and WCC on 256 simulated ranks"
cd "$2"
timeout 900 "$top/cluster/simulate" 256 ./many_ranks
