#!/bin/sh
# usage: tutorial.sh PAGE C_COMPILER LAUNCHER...
# Follows the tutorial to the letter, with this build's compiler and launcher.
set -eu
page=$1
source=$(dirname "$0")/../../examples/tutorial/paths.c
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
block() { awk -v kind="$1" '/^```/ { inside = substr($0, 4) == kind; next } inside' "$page"; }

block c >paths.c
diff paths.c "$source"
compiler=$2
shift 2
cc() { command "$compiler" "$@"; }
# The launcher's words are this script's arguments, and hold the number of ranks.
eval "$(block sh | sed 's/^mpirun -n 3 /"$@" /')" >printed
block text | diff - printed
