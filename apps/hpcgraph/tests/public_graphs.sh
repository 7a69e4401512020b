#!/bin/sh
# usage: public_graphs.sh FOLDER LAUNCH_COMMAND...
# Loads each graph in the table of FOLDER/README.md as it is, and looks for all of its listed values
# in the program's report.
set -eu
folder=$1
shift
if [ ! -f "$folder/README.md" ]; then
  echo "Skipped: GRAPHCOMM_SHARED_DIR has no graphs"
  exit 77
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

awk -F'|' 'NF == 15 && $3 ~ /[0-9]/' "$folder/README.md" | tr -d '|`' >"$scratch/table"
[ -s "$scratch/table" ]
while read -r file n m wccs wcc sccs scc root reached depth harmonic top value; do
  "$@" "$folder/$file" bfs harmonic wcc scc pagerank </dev/null >"$scratch/report"
  sed -E 's/ +[0-9.]+ s +/: /; s/ \(ranks.*//' "$scratch/report" >"$scratch/got"
  diff "$scratch/got" - <<END
load: $n vertices, $m edges
bfs: from vertex $root: $reached reached, depth $depth
harmonic: of vertex $root: $harmonic
wcc: components: $wccs, the largest has $wcc vertices
scc: components: $sccs, the largest has $scc vertices
pagerank: top vertex $top: $value
END
  echo "$file: as listed"
done <"$scratch/table"
