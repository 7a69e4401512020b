// Shares the sizes of a graph's parts, then finds its busiest vertex over a binary tree.
#include <graphcomm/graphcomm.h>
#include <stdio.h>
#include <stdlib.h>

static void require(int error) {
  if (error != MPI_SUCCESS) graphcomm_abort(graphcomm_last_error());
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm comm = MPI_COMM_WORLD;
  int rank, size;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &size);

  // Every rank learns the id of its first vertex.
  int owned = 100 + rank, first = 0, *parts = malloc(sizeof(int) * size);
  require(graphcomm_allgather(&owned, 1, MPI_INT, parts, 1, MPI_INT, comm));
  for (int r = 0; r < rank; r++) first += parts[r];
  free(parts);

  struct {
    int degree, vertex;
  } mine = {10 + rank % 2, first}, busiest;
  graphcomm_tree *tree;
  require(graphcomm_tree_create_shape(GRAPHCOMM_TREE_BINARY, size, 0, &tree));
  require(graphcomm_tree_reduce(tree, L2R, &mine, &busiest, 1, MPI_2INT, MPI_MAXLOC, comm));
  require(graphcomm_tree_bcast(tree, R2L, &busiest, 1, MPI_2INT, comm));
  require(graphcomm_tree_free(&tree));

  if (rank == size - 1) printf("vertex %d has degree %d\n", busiest.vertex, busiest.degree);
  MPI_Finalize();
  return 0;
}
