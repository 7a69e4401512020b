#!/bin/bash
# The static library keeps its Rust runtime to itself.
. "$(dirname "$0")/common.sh"
need rustc
install_moved

globals() { nm --portability --defined-only --extern-only "$@" | awk 'NF > 1 { print $1 }' | sort -u; }
globals "$libdir/libgraphcomm.a" >static
{ globals --dynamic "$libdir/libgraphcomm.so.1" && globals "$libdir/libgraphcomm_forwarders.a"; } |
  sort -u | diff - static || fail "the static library's symbols are not the shared one's"

for library in libc.so.6 libm.so.6; do
  globals --dynamic --without-symbol-versions "$(cc -print-file-name=$library)" >system
  grep -q -x -E 'malloc|sqrt' system || fail "cannot list $library"
  if comm -12 static system | grep .; then fail "these would replace $library's"; fi
done

build=("$MPICC" "${strict[@]}" -fno-builtin -I "$prefix/include" "$outside/two_runtimes.c")
# Not every wrapper adds its MPI's run path.
read -r -a system < <(pkg-config --libs-only-other graphcomm)
system+=(-lpthread -ldl -lrt -lm)
"${build[@]}" "$libdir/libgraphcomm.a" "${system[@]}"
./a.out || fail "sqrt is not libm's"

rustc --edition 2021 --crate-type staticlib "$outside/other.rs"
"${build[@]}" -DOTHER_LIBRARY "$libdir/libgraphcomm.a" libother.a "${system[@]}"
./a.out
"${build[@]}" -DOTHER_LIBRARY libother.a "$libdir/libgraphcomm.a" "${system[@]}"
./a.out
