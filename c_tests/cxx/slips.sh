#!/bin/sh
# usage: slips.sh COMPILER FLAG...
# The corrections in slips.cpp compile, and each line of each slip fails as its comment says.
set -eu
source=$(dirname "$0")/slips.cpp
export LC_ALL=C
"$@" -std=c++17 -fsyntax-only -DSLIP=0 "$source"
for slip in 1 2 3; do
  if errors=$("$@" -std=c++17 -fsyntax-only -DSLIP=$slip "$source" 2>&1); then
    echo "Slip $slip compiles." && exit 1
  fi
  wanted=$(awk -v slip=$slip '/^#/ { inside = $4 == slip; next }
    inside { sub(/.*\/\/ /, ""); print NR, $0 }' "$source")
  [ -n "$wanted" ]
  printf '%s\n' "$wanted" | while read -r line reason; do
    # An error stands on the line itself, or in a template that the line instantiates.
    printf '%s\n' "$errors" | grep -E 'error|slips.cpp:.*(required from|requested here)' |
      grep -C 1 "slips.cpp:$line:" | grep -q -E "error.*($reason)" ||
      { printf 'Line %s does not fail with "%s":\n%s\n' "$line" "$reason" "$errors" && exit 1; }
  done
done
