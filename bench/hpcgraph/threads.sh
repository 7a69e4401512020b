#!/bin/bash
# Loads and builds a graph on one rank, with 2 threads beside 1.
#
# Method: each run is a new process, not bound to a core, and timed from init_comm_data to
# init_queue_data. After one untimed run the two take turns, and the table shows medians. Every run
# must give the same checksum of the graph, taken outside the timer. Before each run, twice its
# memory is touched and freed, so that it does not wait for a virtual machine's host.
source "$(dirname "$0")/common.sh"
export OMPI_MCA_hwloc_base_binding_policy=none PRTE_MCA_hwloc_default_binding_policy=none
export HYDRA_BINDING=none

# build THREADS GRAPH: prints the seconds, the checksum and the MiB.
build() {
  "${launcher[@]}" env -u GRAPHCOMM_NUM_THREADS OMP_NUM_THREADS="$1" "$tool" "$2" </dev/null
}

printf '\nLoad and build on one rank (seconds, medians of %d runs; target 1.5x)\n' "$runs"
printf '%-20s %12s %12s %8s %14s\n' "" "1 thread" "2 threads" speed-up range
for graph in "${graphs[@]}"; do
  file=$(graph_file "$graph")
  rm -f "$scratch"/*
  build 1 "$file" >"$scratch/first"
  read -r _ _ mebibytes <"$scratch/first"
  for ((run = 0; run < runs; run++)); do
    for threads in 1 2; do
      "$TOUCH_PAGES" $((2 * mebibytes))
      build $threads "$file" >>"$scratch/$threads"
    done
  done
  checksums=$(cut -d' ' -f2 "$scratch"/{first,1,2} | sort -u | wc -l)
  ((checksums == 1)) || fail "The runs built different graphs from $file"
  row "$graph" "$scratch/1" "$scratch/2" 1 "a / b"
done
