#!/bin/sh
# usage: prelink.sh SHARED_LIBRARY CARGO_ARCHIVE OUTPUT.o     (with NM, LD and OBJCOPY set)
#
# Cargo's archive would clash with other Rust libraries and replace the program's libm functions.
# This makes one object of it, in which only the shared library's exports are global.
set -eu
exports=$3.exports
"$NM" --dynamic --defined-only --portability "$1" | cut -d ' ' -f 1 >"$exports"
sed 's/^/--undefined=/' "$exports" >"$3.roots"
"$LD" -r --force-group-allocation --gc-sections "@$3.roots" "$2" -o "$3"
"$OBJCOPY" --keep-global-symbols="$exports" --remove-section=.llvmbc --remove-section=.llvmcmd "$3"
# ld leaves the imports of the code that it dropped behind, and makes the weak ones strong.
"$NM" --undefined-only --portability "$3" | cut -d ' ' -f 1 >"$3.imports"
"$OBJCOPY" --strip-debug --strip-unneeded-symbols="$3.imports" "$3"
