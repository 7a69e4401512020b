// Each rank of a ring asks who its neighbours are, and trades one number with each of them.
#include <graphcomm/graphcomm.h>
#include <stdio.h>

static void require(int code) {
  if (code != MPI_SUCCESS) graphcomm_abort(graphcomm_last_error());
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank, size, periodic = 1;
  MPI_Comm ring;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Cart_create(MPI_COMM_WORLD, 1, &size, &periodic, 0, &ring);
  MPI_Comm_rank(ring, &rank);

  int sources[2], destinations[2];
  require(graphcomm_neighbors(ring, 2, sources, NULL, 2, destinations, NULL));

  // Slot 0 is the rank below, slot 1 the rank above. What goes up arrives from below.
  int sent[2] = {10 * rank, 10 * rank + 1}, got[2];
  require(graphcomm_neighbor_alltoall(sent, 1, MPI_INT, got, 1, MPI_INT, ring));
  printf("rank %d got %d from rank %d and %d from rank %d\n", rank, got[0], sources[0], got[1],
         sources[1]);

  MPI_Comm_free(&ring);
  MPI_Finalize();
  return got[0] == 10 * sources[0] + 1 && got[1] == 10 * sources[1] ? 0 : 1;
}
