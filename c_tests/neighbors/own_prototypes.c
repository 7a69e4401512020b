// A program that declares the legacy names by itself, built as C and as C++, with graphcomm's
// header before them, after them or not at all. It exports its symbols, and MPI's own non-blocking
// neighbour exchange, which in Open MPI calls functions of LibNBC's names, must still work.
#ifdef HEADER_FIRST
#include <graphcomm/graphcomm.h>
#endif
#include <dlfcn.h>

#include "topologies.h"

#ifdef C_LINKAGE
extern "C" {
#endif
extern int NBC_Comm_neighbors_count(MPI_Comm, int *, int *, int *);
extern int NBC_Comm_neighbors(MPI_Comm, int, int[], int[], int, int[], int[]);
extern int ompi_comm_neighbors_count(MPI_Comm, int *, int *, int *);
extern int ompi_comm_neighbors(MPI_Comm, int, int[], int[], int, int[], int[]);
extern int create_proclists_from_mpi_comm_topology(MPI_Comm, int, int *, int **, int *, int **);
#ifdef C_LINKAGE
}
#endif

#ifdef HEADER_LAST
#include <graphcomm/graphcomm.h>
#endif

static void queries(MPI_Comm triangle) {
  for (int nbc = 0; nbc < 2; nbc++) {
    int got[9] = {0};
    const int want[] = {1, 2, 1, 2, 7, 1, 2, 5, 6};
    CHECK_OK((nbc ? NBC_Comm_neighbors_count : ompi_comm_neighbors_count)(triangle, got, got + 1,
                                                                          got + 2));
    CHECK_OK((nbc ? NBC_Comm_neighbors : ompi_comm_neighbors)(triangle, 1, got + 3, got + 4, 2,
                                                              got + 5, got + 7));
    CHECK_BYTES(got, want, sizeof want);
  }
  int nsend, nrecv, *send, *recv;
  REQUIRE(create_proclists_from_mpi_comm_topology(triangle, 0, &nsend, &send, &nrecv, &recv));
  CHECK(nsend == 2 && nrecv == 1 && send[0] == 1 && send[1] == 2 && recv[0] == 2);
  free(send);
  CHECK_EQ(NBC_Comm_neighbors_count(MPI_COMM_WORLD, &nsend, &nsend, &nsend), 8);
}

int main(int argc, char **argv) {
  // Open MPI 5 exports its own function of this name.
  void *exported = dlsym(RTLD_DEFAULT, "NBC_Comm_neighbors_count");
  Dl_info owner;
  if (exported && CHECK(dladdr(exported, &owner))) CHECK_CONTAINS(owner.dli_fname, "/libmpi");
  MPI_Init(&argc, &argv);
  MPI_Comm triangle = weighted_triangle(), circle = ring(3);
  if (check_rank() == 0) queries(triangle);

  int sent[] = {10 * check_rank(), 10 * check_rank() + 1}, got[] = {-1, -1};
  MPI_Request request;
  CHECK_OK(MPI_Ineighbor_alltoall(sent, 1, MPI_INT, got, 1, MPI_INT, circle, &request));
  CHECK_OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
  if (check_rank() == 0) CHECK(got[0] == 21 && got[1] == 10);
  release(circle);
  release(triangle);
  return check_finish();
}
