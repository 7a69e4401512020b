#!/bin/bash
# Compares two HPCGraph executables, built with the same MPI as this benchmark:
#
#   make bench FAMILY=hpcgraph HPCGRAPH_BASELINE=path HPCGRAPH_CANDIDATE=path
#
# Method: `-w -s -r -c` on 2 ranks of 1 thread. Each executable first runs once, untimed, and the
# result files of the two must be equal. They then take turns, and the table shows medians,
# and the lowest and highest ratio of two runs that followed each other. Before each run, twice its
# memory is touched and freed, so that it does not wait for a virtual machine's host.
#   analytics       the times that HPCGraph prints
#   load and build  all the rest between MPI_Init and MPI_Finalize, freeing the graph included; the
#                   steps that -v prints would leave work out
#   whole run       the launcher's wall time, MPI's start-up included
#   peak memory     the sum of the ranks' peak resident sizes, so shared pages count twice
source "$(dirname "$0")/common.sh"

if [[ -z ${HPCGRAPH_BASELINE:-}${HPCGRAPH_CANDIDATE:-} ]]; then
  echo "Skipped: set HPCGRAPH_BASELINE and HPCGRAPH_CANDIDATE to two HPCGraph executables"
  exit 77
fi
for name in HPCGRAPH_BASELINE HPCGRAPH_CANDIDATE; do
  [[ -f ${!name:-} && -x ${!name} ]] || fail "$name: '${!name:-}' is not an executable"
done
declare -A mebibytes program=(
  [baseline]=$(realpath "$HPCGRAPH_BASELINE") [candidate]=$(realpath "$HPCGRAPH_CANDIDATE"))

# launch CONTENDER GRAPH [OPTION...]
launch() {
  HYDRA_BINDING=core "${launcher[@]}" env OMP_NUM_THREADS=1 LD_PRELOAD="$tool" \
    "${program[$1]}" "$2" -w -s -r -c "${@:3}" >"$scratch/log" </dev/null ||
    fail "${program[$1]} failed on $2"
}

verify() {
  for contender in baseline candidate; do
    launch $contender "$1" -o "$scratch/$contender"
    mebibytes[$contender]=$(awk '$1 == "Probe" { print int(2 * $3) }' "$scratch/log")
  done
  for result in wcc scc pagerank harmonic; do
    cmp "$scratch/baseline.$result" "$scratch/candidate.$result" ||
      fail "The two executables disagree on $result for $1"
  done
}

# Prints: build, WCC, SCC, PageRank, harmonic, whole run, memory.
measure() {
  "$TOUCH_PAGES" "${mebibytes[$1]:-1}"
  local start=$EPOCHREALTIME
  launch "$1" "$2"
  awk -v start="$start" -v end="$EPOCHREALTIME" '
    $2 == "time" { t[$1] = $3; analytics += $3 }
    $1 == "Probe" { inside = $2; memory = $3 }
    END {
      if (!inside || !t["WCC"] || !t["SCC"] || !t["PageRank"] || !t["Harmonic"]) exit 1
      print inside - analytics, t["WCC"], t["SCC"], t["PageRank"], t["Harmonic"], end - start, memory
    }' "$scratch/log" || fail "${program[$1]} did not print HPCGraph's times, or bypassed the probe"
}

report() {
  local titles=("load and build (s)" "WCC (s)" "SCC (s)" "PageRank (s)" "harmonic (s)" "whole run (s)")
  printf '\n%s: results equal, medians of %d runs\n' "$1" "$runs"
  printf '%-20s %12s %12s %8s %14s\n' "" baseline candidate speed-up range
  for i in "${!titles[@]}"; do
    row "${titles[i]}" "$scratch/baseline" "$scratch/candidate" $((i + 1)) "a / b"
  done
  printf '%-20s %34s\n' "" share
  row "peak memory (MiB)" "$scratch/baseline" "$scratch/candidate" 7 "b / a"
}

for graph in "${graphs[@]}"; do
  file=$(graph_file "$graph")
  rm -f "$scratch"/*
  verify "$file"
  # Deleted now, the files are never written back to disk during a timed run.
  rm -f "$scratch"/*
  for ((run = 0; run < runs; run++)); do
    for contender in baseline candidate; do
      measure $contender "$file" >>"$scratch/$contender"
    done
  done
  report "$graph"
done
