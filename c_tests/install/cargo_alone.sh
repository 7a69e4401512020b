#!/bin/bash
# `cargo build --release`, without CMake, gives a shared and a static library that C can link.
. "$(dirname "$0")/common.sh"
(cd "$SOURCES" && cargo build --release --locked --target-dir "$work/target")
release=$work/target/release
build=("$MPICC" "${strict[@]}" -fopenmp -I "$SOURCES/include" "$outside/search.c")

"${build[@]}" -L "$release" -lgraphcomm -Wl,-rpath,"$release" -o shared
run_search ./shared
"${build[@]}" "$release/libgraphcomm.a" -lpthread -ldl -lm -o static
run_search ./static

# Another MPI in the same directory is refused.
other=mpicc.openmpi
[ "$flavour" = mpich ] || other=mpicc.mpich
if command -v $other >/dev/null; then
  cd "$SOURCES"
  must_fail 'cargo clean' -- env MPICC=$other cargo build --release --locked --target-dir "$work/target"
fi
