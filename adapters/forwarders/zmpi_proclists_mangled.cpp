// ZMPI's neighbour query, for C++ that declares it without extern "C".
#include <mpi.h>

namespace c {
extern "C" int create_proclists_from_mpi_comm_topology(MPI_Comm, int, int *, int **, int *, int **);
}

int create_proclists_from_mpi_comm_topology(MPI_Comm comm, int rank, int *nsend_procs,
                                            int **send_procs, int *nrecv_procs, int **recv_procs) {
  return c::create_proclists_from_mpi_comm_topology(comm, rank, nsend_procs, send_procs,
                                                    nrecv_procs, recv_procs);
}
