# shellcheck shell=bash disable=SC2034 # the scripts that read this file use its variables
# Shared by compare.sh and threads.sh, which CTest starts as: SCRIPT FOLDER GENERATOR TOOL LAUNCHER...
#
#   HPCGRAPH_GRAPHS  kroneckerSCALE, gridSIDE or binary files (default "kronecker21 grid2048")
#   HPCGRAPH_RUNS    timed runs of each contender (default 5)
set -euo pipefail
export LC_ALL=C
folder=$1 generator=$2 tool=$3
launcher=("${@:4}")
read -r -a graphs <<<"${HPCGRAPH_GRAPHS:-kronecker21 grid2048}"
runs=${HPCGRAPH_RUNS:-5}

scratch=$(mktemp -d "$folder/run.XXXXXX")
trap 'rm -rf "$scratch"' EXIT

fail() {
  echo "$*" >&2
  exit 1
}

[[ $runs =~ ^[1-9][0-9]*$ ]] || fail "HPCGRAPH_RUNS must be a positive number, not '$runs'"

# graph_file NAME: prints its path. Generated graphs are kept for the next time.
graph_file() {
  local file=$folder/$1.bin shape
  if [[ $1 =~ ^kronecker([0-9]+)$ ]]; then
    shape=(kronecker "${BASH_REMATCH[1]}")
  elif [[ $1 =~ ^grid([0-9]+)$ ]]; then
    shape=(grid "${BASH_REMATCH[1]}" "${BASH_REMATCH[1]}")
  else
    [[ -f $1 ]] || fail "HPCGRAPH_GRAPHS: there is no file '$1'"
    file=$1
  fi
  if [[ ! -f $file ]]; then
    "$generator" "${shape[@]}" "$scratch/graph" || exit
    mv "$scratch/graph" "$file"
  fi
  echo "$file"
}

# median FILE COLUMN
median() {
  cut -d' ' -f"$2" "$1" | sort -g |
    awk '{ v[NR] = $1 } END { print (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2 }'
}

# row TITLE FILE_A FILE_B COLUMN RATIO: RATIO is an awk expression in a and b.
row() {
  paste <(cut -d' ' -f"$4" "$2") <(cut -d' ' -f"$4" "$3") |
    awk -v title="$1" -v left="$(median "$2" "$4")" -v right="$(median "$3" "$4")" "
      function ratio(a, b) { return $5 }"'
      { it = ratio($1, $2); if (NR == 1 || it < low) low = it; if (it > high) high = it }
      END {
        printf "%-20s %12.3f %12.3f %8.2f %6.2f to %.2f\n", title, left, right, ratio(left, right), low, high
      }'
}
