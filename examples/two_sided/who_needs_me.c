// Each rank knows which remote vertices it needs. Their owners find out who is asking.
#include <graphcomm/graphcomm.h>
#include <stdio.h>
#include <stdlib.h>

enum { VERTICES_PER_RANK = 10 };

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  // Some vertices of lower ranks.
  int needed[2], owners[2], nto = 0;
  if (rank >= 1) needed[nto++] = rank % VERTICES_PER_RANK;
  if (rank >= 2) needed[nto++] = (rank - 1) * VERTICES_PER_RANK - 1;
  for (int i = 0; i < nto; i++) owners[i] = needed[i] / VERTICES_PER_RANK;

  int nfrom, *askers, *vertices;
  if (graphcomm_build_two_sided(MPI_COMM_WORLD, 1, MPI_INT, nto, owners, needed, &nfrom, &askers,
                                &vertices) != MPI_SUCCESS)
    graphcomm_abort(graphcomm_last_error());

  if (rank == 0) {
    printf("rank 0 serves:");
    for (int i = 0; i < nfrom; i++)
      printf("%s vertex %d to rank %d", i ? "," : "", vertices[i], askers[i]);
    printf("\n");
  }
  free(askers);
  free(vertices);
  MPI_Finalize();
  return 0;
}
