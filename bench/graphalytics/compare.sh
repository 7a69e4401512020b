#!/bin/bash
# usage: compare.sh FOLDER GENERATOR PUBLISH COMMAND LAUNCHER...
# graphcomm-analytics beside libgrape-lite, from text file to text file, with one thread a rank.
#
#   GRAPE          libgrape-lite's run_app, built with the same MPI; without it, this is skipped
#   GRAPE_OPTIONS  more options for it, such as its partitioner
#   GRAPE_LAUNCH   more options for its launcher; its helper threads are quicker unbound
#   GRAPE_GRAPHS   kroneckerSCALE or gridSIDE (default "kronecker20 grid2048")
#   GRAPE_KERNELS  (default all six)
#   GRAPE_RUNS     runs of each contender, in turns (default 5)
#
# "Whole" is the launcher's wall time. "Kernel" is what each program reports for the algorithm;
# libgrape-lite's leaves out its preparation of the application. Memory is the sum of the ranks'
# peak resident sizes. Each is a median, and each ratio is theirs over ours, with its range.
set -euo pipefail
export LC_ALL=C GRAPHCOMM_NUM_THREADS=1 OMP_NUM_THREADS=1
folder=$1 generator=$2 publish=$3 ours=$4
launcher=("${@:5}")
if [[ ! ${GRAPE:-} || ! -x /usr/bin/time ]]; then
  echo "Skipped: it needs GNU time, and libgrape-lite's run_app named in GRAPE"
  exit 77
fi
read -r -a grape_options <<<"${GRAPE_OPTIONS:-}"
read -r -a grape_launch <<<"${GRAPE_LAUNCH:-}"
scratch=$(mktemp -d "$folder/run.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
with_peak=(/usr/bin/time -f %M -a -o "$scratch/peaks")

# Generated graphs are kept for the next time.
make_graph() {
  local shape=(grid "${1#grid}" "${1#grid}")
  [[ $1 != kronecker* ]] || shape=(kronecker "${1#kronecker}")
  [[ ! -f $folder/$1.facts ]] || return 0
  "$generator" "${shape[@]}" "$scratch/graph.bin"
  "$publish" "$scratch/graph.bin" "$folder/$1.v" "$folder/$1.e" >"$scratch/facts"
  mv "$scratch/facts" "$folder/$1.facts"
}

# measure PATTERN LAUNCHER_ARGUMENT...: prints whole seconds, the number after PATTERN, and MiB.
measure() {
  rm -f "$scratch/peaks"
  local start=$EPOCHREALTIME
  "${launcher[@]}" "${@:2}" >"$scratch/log" 2>&1 ||
    { cat "$scratch/log" >&2 && exit 1; }
  awk -v start="$start" -v end="$EPOCHREALTIME" -v kernel="$(sed -n "s/$1\([^ ]*\).*/\1/p" "$scratch/log")" \
    '{ peak += $1 } END { printf "%f %f %f ", end - start, kernel, peak / 1024 }' "$scratch/peaks"
}

# By Graphalytics's rules: whole numbers are equal, others are within 0.01%, and the names of
# components correspond.
verify() {
  sort -n "$scratch"/result_frag_* | paste -d ' ' "$scratch/ours" - | awk -v kernel="$1" -v n="$2" '
    { same = $2 "" == $4 "" }
    kernel ~ /sssp|pagerank|lcc/ && $2 $4 !~ /inf/ { same = ($2 - $4) ^ 2 <= (1e-4 * $4) ^ 2 }
    kernel == "wcc" {
      if (!($2 in theirs) && !($4 in taken)) { theirs[$2] = $4; taken[$4] }
      same = theirs[$2] == $4
    }
    $1 != $3 || !same { print kernel ": the results differ: " $0; exit 1 }
    END { if (NR != n) exit 1 }' >&2
}

# Reads one line for each run: our three figures, then theirs.
summarise() {
  awk -v kernel="$1" '
    function median(column,    i, j, below, above) {
      for (i = 1; i <= NR; i++) {
        below = above = 0
        for (j = 1; j <= NR; j++) { below += cell[j, column] < cell[i, column]; above += cell[j, column] > cell[i, column] }
        if (below <= NR / 2 && above <= NR / 2) return cell[i, column]
      }
    }
    { for (c = 1; c <= 3; c++) {
        cell[NR, c] = $c; cell[NR, c + 3] = $(c + 3); ratio = $(c + 3) / $c
        if (NR == 1 || ratio < low[c]) low[c] = ratio
        if (ratio > high[c]) high[c] = ratio
    } }
    END {
      printf "%-9s", kernel
      for (c = 1; c <= 3; c++)
        printf " %9.3f %9.3f %6.2f %11s", median(c), median(c + 3), median(c + 3) / median(c),
          sprintf("%.2f-%.2f", low[c], high[c])
      print ""
    }'
}

for graph in ${GRAPE_GRAPHS:-kronecker20 grid2048}; do
  make_graph "$graph"
  read -r n m source <"$folder/$graph.facts"
  echo "$graph: $n vertices, $m undirected edges"
  printf '%-9s' kernel && printf ' %9s %9s %6s %11s' "whole, s" theirs ratio range \
    "kernel, s" theirs ratio range MiB theirs ratio range && echo
  for kernel in ${GRAPE_KERNELS:-bfs sssp pagerank wcc cdlp lcc}; do
    options=(--undirected)
    [[ $kernel != bfs && $kernel != sssp ]] || options+=(--source "$source")
    for ((run = 0; run < ${GRAPE_RUNS:-5}; run++)); do
      rm -f "$scratch"/result_frag_* "$scratch/ours"
      measure "^$kernel: " "${with_peak[@]}" "$ours" "$kernel" "$folder/$graph.e" "$scratch/ours" \
        "${options[@]}"
      measure "^ - run algorithm: " "${grape_launch[@]}" "${with_peak[@]}" "$GRAPE" \
        --opt --application "$kernel" --nodirected \
        --vfile "$folder/$graph.v" --efile "$folder/$graph.e" --vertex_num "$n" --edge_num "$m" \
        --bfs_source "$source" --sssp_source "$source" --app_concurrency 1 \
        --out_prefix "$scratch" "${grape_options[@]}"
      echo
    done | summarise "$kernel"
    verify "$kernel" "$n"
  done | tee "$scratch/table"
  awk '{ whole += log($4); kernel += log($8); memory += log($12) } END {
    printf "geometric means: whole %.2fx, kernel %.2fx, memory %.2f of theirs\n\n",
      exp(whole / NR), exp(kernel / NR), exp(-memory / NR) }' "$scratch/table"
done
