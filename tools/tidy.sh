#!/bin/sh
# usage: tidy.sh BUILD_DIRECTORY...
# Runs clang-tidy once on each of the checkout's C and C++ files that those CMake builds compile.
set -eu
for build; do
  database=$build/compile_commands.json
  [ -f "$database" ] || continue
  files=$(sed -n 's/^ *"file": "\(.*\.\(c\|cpp\)\)",\{0,1\}$/\1/p' "$database" |
    xargs -d '\n' realpath -m --relative-base=. | grep -v -e '^/' -e '^build/' | sort -u)
  [ -n "$files" ] || { echo "$database names no file of this checkout" >&2 && exit 1; }
  printf '%s\n' "$files" | xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy --quiet -p "$build" \
    --extra-arg=-fno-caret-diagnostics --extra-arg=-Wno-unknown-warning-option
done
