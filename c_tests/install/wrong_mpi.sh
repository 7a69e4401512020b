#!/bin/bash
# The other MPI is refused at each stage, by a message that names both.
. "$(dirname "$0")/common.sh"
other=mpicc.openmpi
[ "$MPI_NAME" = MPICH ] || other=mpicc.mpich
need $other
install_moved
both=('Open[ _]MPI' MPICH --)

must_fail "${both[@]}" cmake -S "$outside" -B by_setting -DLANGUAGE=C \
  -DCMAKE_PREFIX_PATH="$prefix" -DMPI_C_COMPILER=$other
must_fail "${both[@]}" cmake -S "$outside" -B by_compiler -DLANGUAGE=C \
  -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_C_COMPILER=$other

for header in graphcomm.h hpcgraph.h hpcgraph/comms.h; do
  must_fail "${both[@]}" $other -fsyntax-only -x c "$prefix/include/graphcomm/$header"
done

# A relink: this object has seen none of our headers.
cat >old.c <<'C'
#include <mpi.h>
const char *graphcomm_version(void);
int main(void) { return MPI_Barrier(MPI_COMM_WORLD) + *graphcomm_version(); }
C
"$MPICC" old.c -L "$libdir" -lgraphcomm
$other -c old.c
read -r -a libs < <(pkg-config --libs graphcomm)
must_fail "${both[@]}" $other old.o -L "$libdir" -lgraphcomm
must_fail "${both[@]}" $other old.o "${libs[@]}"

# The loader finds this copy for a program that was linked against the other MPI's.
cat >loaded.c <<'C'
#include <mpi.h>
int graphcomm_neighbors_count(MPI_Comm comm, int *indegree, int *outdegree, int *weighted);
int main(void) {
  int counts[3];
  MPI_Init(0, 0);
  graphcomm_neighbors_count(MPI_COMM_WORLD, &counts[0], &counts[1], &counts[2]);
  return MPI_Finalize();
}
C
$other -c loaded.c
# They may need different versions of one library, such as UCX.
$other loaded.o "$libdir/libgraphcomm.so.1" -Wl,-rpath,"$libdir" -o loaded ||
  skip "the check at run time, because these two MPIs cannot be in one program"
must_fail "built with $MPI_NAME, but the program uses" "${both[@]}" timeout 60 ./loaded
