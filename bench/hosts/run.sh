#!/bin/bash
# usage: run.sh BENCH_BUILD_DIRECTORY     (from the top of the repository, as root)
# Runs the benchmarks on test hosts that talk real TCP. `make bench-hosts` passes these on:
#
#   LAYOUT  one or more of NODESxRANKS (default "2x1 4x4 8x8")
#   CALL    one call, such as allreduce or neighbor_alltoallv, or hpcgraph for only the whole runs
#   BYTES   one block size
#
# With HPCGRAPH_BASELINE and HPCGRAPH_CANDIDATE it also compares those two, as ../hpcgraph/compare.sh
# describes, by default on smaller graphs.
set -euo pipefail
built=$1 call=${CALL:-all}
executables=${HPCGRAPH_BASELINE:-}${HPCGRAPH_CANDIDATE:-}

fail() {
  echo "$*" >&2
  exit 1
}

((EUID == 0)) || fail "The test hosts are network namespaces, which only root can make."
[[ $call != hpcgraph || $executables ]] || fail "Set HPCGRAPH_BASELINE and HPCGRAPH_CANDIDATE."
[[ ${BYTES:-8} =~ ^[1-9][0-9]*$ && $((${BYTES:-8} % 8)) == 0 ]] || fail "BYTES must be a multiple of 8."
echo "All hosts share this machine's $(nproc) cores."

for layout in ${LAYOUT:-2x1 4x4 8x8}; do
  [[ $layout =~ ^([1-9][0-9]*)x([1-9][0-9]*)$ ]] || fail "LAYOUT is '$layout': give one such as 4x4."
  nodes=${BASH_REMATCH[1]} each=${BASH_REMATCH[2]}
  # The largest block, and the factor from one size to the next. Every range has 2 KiB.
  if ((nodes * each <= 2)); then
    sizes=($((8 << 20)) 2)
  elif ((nodes * each <= 16)); then
    sizes=($((128 << 10)) 4)
  else
    sizes=($((32 << 10)) 16)
  fi
  if [[ $call != hpcgraph ]]; then
    cluster/hosts "$nodes" "$each" "$built/hosts/hosts_calls" "$each" "${sizes[@]}" "$call" \
      ${BYTES:+"$BYTES"} </dev/null
  fi
  if [[ $executables && ($call == all || $call == hpcgraph) ]]; then
    printf '\nWhole HPCGraph runs on %d x %d ranks over TCP\n' "$nodes" "$each"
    HPCGRAPH_GRAPHS=${HPCGRAPH_GRAPHS:-kronecker18 grid512} \
      TOUCH_PAGES=$built/hpcgraph/hpcgraph_touch_pages \
      bash bench/hpcgraph/compare.sh "$built/hpcgraph" "$built/hpcgraph/generator/generate_graph" \
      "$built/hpcgraph/libhpcgraph_probe.so" cluster/hosts "$nodes" "$each"
  fi
done
