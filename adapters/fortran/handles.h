// Converts Fortran's handles. Open MPI's conversions abort when MPI is not running, which graphcomm
// reports as an error.
#ifndef GRAPHCOMM_FORTRAN_HANDLES_H
#define GRAPHCOMM_FORTRAN_HANDLES_H

#include <mpi.h>
#include <stdbool.h>

static inline bool is_running(void) {
  int started, finished;
  MPI_Initialized(&started);
  MPI_Finalized(&finished);
  return started && !finished;
}

static inline MPI_Comm c_comm(const MPI_Fint *comm) {
  return comm && is_running() ? MPI_Comm_f2c(*comm) : MPI_COMM_NULL;
}

#endif
