// MPI_Dist_graph_neighbors and its count form, under every name that Fortran reaches them by.
// In C, because it consists of weak references and aliases, which stable Rust lacks.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for dladdr and strcasestr
#include <dlfcn.h>
#include <graphcomm/graphcomm.h>
#include <string.h>

#include "handles.h"

_Static_assert(_Generic((MPI_Fint)0, int : 1, default : 0),
               "Fortran's INTEGER arrays are passed on as they are");

// MPI_UNWEIGHTED and MPI_WEIGHTS_EMPTY are variables in Fortran, known only by their addresses.
// Those of the other MPI, or of a binding that is not linked, are null.
extern __attribute__((weak)) MPI_Fint mpi_fortran_unweighted_, mpi_fortran_weights_empty_;
extern __attribute__((weak)) MPI_Fint mpifcmb5_, mpifcmb9_;
// MPICH's mpi_f08 has them in a module, which gfortran and Intel's compilers spell differently.
extern __attribute__((weak)) MPI_Fint __mpi_f08_link_constants_MOD_mpi_unweighted,
    __mpi_f08_link_constants_MOD_mpi_weights_empty, mpi_f08_link_constants_mp_mpi_unweighted_,
    mpi_f08_link_constants_mp_mpi_weights_empty_;

static int *wanted_weights(MPI_Fint *weights) {
  const MPI_Fint *sentinels[] = {&mpi_fortran_unweighted_,
                                 &mpi_fortran_weights_empty_,
                                 &mpifcmb5_,
                                 &mpifcmb9_,
                                 &__mpi_f08_link_constants_MOD_mpi_unweighted,
                                 &__mpi_f08_link_constants_MOD_mpi_weights_empty,
                                 &mpi_f08_link_constants_mp_mpi_unweighted_,
                                 &mpi_f08_link_constants_mp_mpi_weights_empty_};
  for (size_t i = 0; i < sizeof sentinels / sizeof *sentinels; i++)
    if (weights == sentinels[i]) return NULL;
  // However else a compiler spells a module's variables, their symbols have the module's name.
  Dl_info place;
  const bool is_named = dladdr(weights, &place) && place.dli_sname;
  return is_named && strcasestr(place.dli_sname, "mpi_f08_link_constants") ? NULL : weights;
}

// mpi_f08 lets a caller leave `ierror` out. Only the error handler can tell that one of a failure.
static void report(int code, MPI_Comm comm, MPI_Fint *ierror) {
  if (ierror)
    *ierror = code;
  else if (code != MPI_SUCCESS)
    MPI_Comm_call_errhandler(code == MPI_ERR_COMM ? MPI_COMM_WORLD : comm, code);
}

// `weighted` is a LOGICAL.
void ompi_dist_graph_neighbors_count_f(MPI_Fint *comm, MPI_Fint *indegree, MPI_Fint *outdegree,
                                       MPI_Fint *weighted, MPI_Fint *ierror) {
  MPI_Comm handle = c_comm(comm);
  report(graphcomm_dist_graph_neighbors_count(handle, indegree, outdegree, weighted), handle,
         ierror);
}

void ompi_dist_graph_neighbors_f(MPI_Fint *comm, MPI_Fint *maxindegree, MPI_Fint *sources,
                                 MPI_Fint *sourceweights, MPI_Fint *maxoutdegree,
                                 MPI_Fint *destinations, MPI_Fint *destweights, MPI_Fint *ierror) {
  MPI_Comm handle = c_comm(comm);
  int code = MPI_ERR_ARG;
  if (maxindegree && maxoutdegree)
    code =
        graphcomm_dist_graph_neighbors(handle, *maxindegree, sources, wanted_weights(sourceweights),
                                       *maxoutdegree, destinations, wanted_weights(destweights));
  report(code, handle, ierror);
}

#define ALIASES(list, count)                                                                       \
  extern __typeof__(ompi_dist_graph_neighbors_f)(list)                                             \
      __attribute__((alias("ompi_dist_graph_neighbors_f")));                                       \
  extern __typeof__(ompi_dist_graph_neighbors_count_f)(count)                                      \
      __attribute__((alias("ompi_dist_graph_neighbors_count_f")))

// mpif.h and `use mpi`, as different compilers spell them.
ALIASES(mpi_dist_graph_neighbors, mpi_dist_graph_neighbors_count);
ALIASES(mpi_dist_graph_neighbors_, mpi_dist_graph_neighbors_count_);
ALIASES(mpi_dist_graph_neighbors__, mpi_dist_graph_neighbors_count__);
ALIASES(MPI_DIST_GRAPH_NEIGHBORS, MPI_DIST_GRAPH_NEIGHBORS_COUNT);
// `use mpi_f08` in both MPIs. Its type(MPI_Comm) holds just the INTEGER handle.
ALIASES(mpi_dist_graph_neighbors_f08_, mpi_dist_graph_neighbors_count_f08_);
