#!/bin/bash
# The released conformance suite and examples, built against the released graphcomm, pass on today's
# shared libraries without a rebuild. Their sources also compile and link against today's install.
. "$(dirname "$0")/common.sh"

# These released tests are not run, as they watch what the manual does not promise. Of the slow ones,
# which repeat the others at scale, only those on test hosts run.
left_out=(
  # The exact bytes and messages in the profile.
  '^diagnostics\.(table|trace|trace_is_json|unwritable_trace)(\.|$)'
  # These link the static library, and so would run the released code.
  '^hpcgraph\.cxx11\.' '^neighbors\.c_prototypes_static\.'
  # These want the library to have the version of the headers.
  '^library\.version\.' '^transport\.lifetime\.'
  # These count the calls that are passed to MPI, and want a set-up in a broadcast. CHANGELOG.md has
  # the step for such programs.
  '^pmpi\.(meaning|earning|chosen|none|rank_0_decides|misspelt|device_memory|failed_set_up)\.'
  '^pmpi\.(profile|sessions|late_mpi|fortran_mpif_h|fortran_mpi|fortran_mpi_f08)\.'
  # This one wants the update calls to miss an edit of ghost_tasks.
  '^hpcgraph\.many_ranks\.'
  # These want a wrong graph, with a warning, from a cut, an undirected and a dynamic file.
  '^formats\.(round_trip|notice\.(miscounted|undirected|deletions))\.'
)
# This one wants repeated neighbours paired as the standard says, which MPICH's own calls do not do.
# CHANGELOG.md has that step too.
[ "$flavour" != mpich ] || left_out+=('^pmpi\.differential\.')
families='coexistence;collectives;crowds;diagnostics;formats;graph;halo;hpcgraph;library;neighbors'
families+=';pmpi;routes;transport;two_sided'

# usage: build_released_programs FOLDER PREFIX
build_released_programs() {
  local options=(--log-level=NOTICE -DCMAKE_PREFIX_PATH="$2" -DGRAPHCOMM_SHARED_DIR="$SHARED")
  cmake -S "$RELEASED/sources/c_tests" -B "$1/c_tests" "${options[@]}" -DGRAPHCOMM_FAMILIES="$families"
  cmake -S "$RELEASED/sources/examples" -B "$1/examples" "${options[@]}"
  cmake -S "$RELEASED/sources/c_tests" -B "$1/hosts" "${options[@]}" -DGRAPHCOMM_FAMILIES=long \
    -DGRAPHCOMM_LONG_TESTS=ON
  for project in c_tests examples hosts; do cmake --build "$1/$project" --parallel "$(nproc)" >/dev/null; done
}

build_release
# On several ranks these two groups of cases want the last rank to write a part of every file.
sed -i -E '/ARGS random large/s/ (bad_input|lifetime)//g' "$RELEASED/sources/c_tests/graph/CMakeLists.txt"
cmake --install "$RELEASED/build" --prefix "$work/upgraded" >/dev/null
build_released_programs old "$work/upgraded"

# The programs' run path names this folder, so they can load no other copy.
install_moved
rm -r upgraded
cp -a "$prefix" upgraded
loaded=$(ldd old/c_tests/halo/halo_tests | awk '$1 == "libgraphcomm.so.1" { print $3 }')
cmp "$loaded" "$libdir/libgraphcomm.so.1" || fail "the programs do not load today's library"

for project in c_tests examples; do
  ctest --test-dir old/$project -E "$(IFS='|' && echo "${left_out[*]}")" --parallel "$(nproc)" \
    --no-tests=error --output-on-failure
done
ctest --test-dir old/hosts -R '^long\.three_hosts\.' --no-tests=error --output-on-failure

build_released_programs new "$prefix"
