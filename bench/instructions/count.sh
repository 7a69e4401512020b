#!/bin/bash
# usage: count.sh FOLDER PROGRAM RANKS LAUNCHER...
# Counts the instructions that a warm 8-byte call runs within libgraphcomm, with messages only. Those
# of MPI and the C library are left out.
#
# Method: callgrind profiles 21 calls of each kind, one by one. A rank's count is the median of its
# calls, and the table has the rank with the highest. Polling would show as a gap between the least
# and the most that this rank needed. The profiles stay in FOLDER, for callgrind_annotate.
set -euo pipefail
folder=$1 program=$2 ranks=$3
if ! command -v valgrind >/dev/null; then
  echo "Skipped: counting instructions needs valgrind"
  exit 77
fi
calls=(allreduce alltoallv halo_update)
declare -A target=([allreduce 2]=500 [allreduce 4]=900 [alltoallv 2]=500 [alltoallv 4]=1200
  [halo_update 2]=600 [halo_update 4]=1000)

rm -rf "$folder" && mkdir -p "$folder"
"${@:4}" env GRAPHCOMM_SHARED_MEMORY=0 valgrind --quiet --tool=callgrind --compress-strings=no \
  --compress-pos=no --callgrind-out-file="$folder/%p" "${calls[@]/#/--zero-before=counted_}" \
  "${calls[@]/#/--dump-after=counted_}" "$program" </dev/null

# Prints for each profile: the call, the process, and the count.
own_counts() {
  awk '
    function report() { if (call != "") print call, process, count }
    FNR == 1 { report(); call = ""; count = 0 }
    /^pid:/ { process = $2 }
    /^desc: Trigger: --dump-after=counted_/ { call = $3; sub(/.*counted_/, "", call) }
    /^ob=/ { is_ours = /\/libgraphcomm\.so[.0-9]*$/ }
    /^calls=/ { getline; next } # the next line has the cost of a callee
    /^[0-9]/ && is_ours { count += $2 }
    END { report() }' "$folder"/*.*
}

printf '\nOur own instructions in a warm 8-byte call, messages only (%d ranks)\n' "$ranks"
printf '%-12s %8s %8s %8s %8s\n' call median least most target
for call in "${calls[@]}"; do
  own_counts | grep "^$call " | sort -k2,2n -k3,3n |
    awk -v call="$call" -v target="${target[$call $ranks]}" '
      { counts[$2, ++calls[$2]] = $3 }
      END {
        for (process in calls) {
          n = calls[process]
          if (counts[process, int((n + 1) / 2)] > median) {
            median = counts[process, int((n + 1) / 2)]
            least = counts[process, 1]
            most = counts[process, n]
          }
        }
        if (!median) { print "callgrind counted nothing within libgraphcomm"; exit 1 }
        printf "%-12s %8d %8d %8d %8d %s\n", call, median, least, most, target,
          median <= target ? "met" : "MISSED"
      }'
done
