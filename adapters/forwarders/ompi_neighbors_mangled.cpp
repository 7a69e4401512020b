// Open MPI's neighbour queries, for C++ that declares them without extern "C".
#include <mpi.h>

namespace c {
extern "C" int ompi_comm_neighbors_count(MPI_Comm, int *, int *, int *);
extern "C" int ompi_comm_neighbors(MPI_Comm, int, int *, int *, int, int *, int *);
} // namespace c

int ompi_comm_neighbors_count(MPI_Comm comm, int *indegree, int *outdegree, int *weighted) {
  return c::ompi_comm_neighbors_count(comm, indegree, outdegree, weighted);
}

int ompi_comm_neighbors(MPI_Comm comm, int maxindegree, int sources[], int sourceweights[],
                        int maxoutdegree, int destinations[], int destweights[]) {
  return c::ompi_comm_neighbors(comm, maxindegree, sources, sourceweights, maxoutdegree,
                                destinations, destweights);
}
