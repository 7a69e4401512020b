// Each rank has some edges, and sends each to the rank that owns its source.
#include <graphcomm/graphcomm.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  int source, target;
} edge;

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank, size;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);

  const edge mine[2] = {{rank + 2, 0}, {rank, rank + 1}};
  const int to[2] = {mine[0].source % size, mine[1].source % size};
  int64_t n;
  edge *owned;
  int *from;
  if (graphcomm_route(MPI_COMM_WORLD, MPI_2INT, 2, to, mine, &n, &owned, &from) != MPI_SUCCESS)
    graphcomm_abort(graphcomm_last_error());

  if (rank == 0)
    for (int64_t i = 0; i < n; i++)
      printf("%d->%d from rank %d\n", owned[i].source, owned[i].target, from[i]);
  free(owned);
  free(from);
  return MPI_Finalize();
}
