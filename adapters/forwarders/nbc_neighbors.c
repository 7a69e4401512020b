// LibNBC's names, for programs that declare them by themselves. graphcomm/nbc.h says why the
// shared library must not export them.
#include <graphcomm/generated/neighbors.h>

int NBC_Comm_neighbors_count(MPI_Comm comm, int *indegree, int *outdegree, int *weighted) {
  return graphcomm_nbc_neighbors_count(comm, indegree, outdegree, weighted);
}

int NBC_Comm_neighbors(MPI_Comm comm, int maxindegree, int sources[], int sourceweights[],
                       int maxoutdegree, int destinations[], int destweights[]) {
  return graphcomm_nbc_neighbors(comm, maxindegree, sources, sourceweights, maxoutdegree,
                                 destinations, destweights);
}
