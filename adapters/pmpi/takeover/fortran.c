// Servers for the Fortran bindings that go straight to PMPI_*: all of Open MPI's, and those of
// MPICH's mpi_f08 that take no buffer. MPICH's others call the C functions.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <graphcomm/generated/pmpi.h>
#include <stdatomic.h>

#include "../loader/call.h"
#include "../loader/objects.h"

_Static_assert(_Generic((MPI_Fint)0, int : 1, default : 0),
               "Fortran's INTEGER arrays are passed on as they are");

struct binding {
  graphcomm_detail_next next;
  const struct call *call;
  // mpi_f08 lets a caller leave it out.
  MPI_Fint *ierror;
  // A communicator that the call makes, and where it goes in C's form.
  const MPI_Fint *made;
  MPI_Comm *made_in_c;
};

static int pass(const graphcomm_detail_next *next) {
  const struct binding *binding = (const struct binding *)next;
  binding->call->pass(binding->call);
  const int code = binding->ierror ? *binding->ierror : MPI_SUCCESS;
  if (binding->made && code == MPI_SUCCESS) *binding->made_in_c = PMPI_Comm_f2c(*binding->made);
  return code;
}

static void report(int code, MPI_Fint *ierror) {
  if (ierror) *ierror = code;
}

#define SERVE(name, ...)                                                                           \
  const struct binding binding = {{pass}, call, ierror, NULL, NULL};                               \
  report(graphcomm_detail_##name(&binding.next, __VA_ARGS__), ierror)

// The handles of mpi_f08 hold just the INTEGER ones, so one function serves every binding.
#ifdef OPEN_MPI
#define SERVER(name, ...)                                                                          \
  void graphcomm_fortran_##name(const struct call *call, __VA_ARGS__)                              \
      __attribute__((alias("graphcomm_f08_" #name)));                                              \
  void graphcomm_f08_##name(const struct call *call, __VA_ARGS__)
#else
#define SERVER(name, ...) void graphcomm_f08_##name(const struct call *call, __VA_ARGS__)
#endif

SERVER(barrier, const MPI_Fint *comm, MPI_Fint *ierror) { SERVE(barrier, PMPI_Comm_f2c(*comm)); }

SERVER(comm_free, const MPI_Fint *comm, MPI_Fint *ierror) {
  const MPI_Comm in_c = PMPI_Comm_f2c(*comm);
  SERVE(comm_free, &in_c);
}

SERVER(comm_disconnect, const MPI_Fint *comm, MPI_Fint *ierror) {
  graphcomm_f08_comm_free(call, comm, ierror);
}

SERVER(finalize, MPI_Fint *ierror) {
  const struct binding binding = {{pass}, call, ierror, NULL, NULL};
  report(graphcomm_detail_finalize(&binding.next), ierror);
}

#ifdef OPEN_MPI

SERVER(comm_idup, const MPI_Fint *comm, const MPI_Fint *newcomm, void *request, MPI_Fint *ierror) {
  (void)request;
  MPI_Comm in_c = MPI_COMM_NULL;
  const struct binding binding = {{pass}, call, ierror, newcomm, &in_c};
  report(graphcomm_detail_comm_idup(&binding.next, PMPI_Comm_f2c(*comm), &in_c), ierror);
}

SERVER(comm_idup_with_info, const MPI_Fint *comm, const MPI_Fint *info, const MPI_Fint *newcomm,
       void *request, MPI_Fint *ierror) {
  (void)info;
  graphcomm_f08_comm_idup(call, comm, newcomm, request, ierror);
}

// MPI_BOTTOM and MPI_IN_PLACE are common blocks, of which every library that uses them has a copy.
// Open MPI's binding compares with the first in the global scope, or if there was none when it was
// loaded, with the first in its local scope.
enum { BOTTOM, IN_PLACE, SENTINELS };
static const void *_Atomic global_copies[SENTINELS], *_Atomic local_copies[SENTINELS];

static void find_sentinels(const struct call *call) {
  static const char *const spellings[SENTINELS][4] = {
      {"mpi_fortran_bottom_", "mpi_fortran_bottom", "mpi_fortran_bottom__", "MPI_FORTRAN_BOTTOM"},
      {"mpi_fortran_in_place_", "mpi_fortran_in_place", "mpi_fortran_in_place__",
       "MPI_FORTRAN_IN_PLACE"}};
  // mpi_f08 leaves the comparison to the library of the older bindings.
  const void *comparer = symbol_near(call->next, "ompi_allreduce_f");
  struct object binding;
  if (!object_at(comparer ? comparer : call->next, &binding)) return;
  for (int sentinel = 0; sentinel < SENTINELS; sentinel++)
    for (int i = 0; i < 4; i++) {
      const char *name = spellings[sentinel][i];
      const void *local = symbol_in_local_scope(&binding, name);
      if (!local) continue;
      local_copies[sentinel] = local;
      global_copies[sentinel] = dlsym(RTLD_DEFAULT, name);
      break;
    }
}

static void *c_buffer(const struct call *call, void *buffer) {
  static atomic_bool are_known;
  if (!are_known) {
    find_sentinels(call);
    are_known = true;
  }
  if (!buffer || buffer == local_copies[BOTTOM] || buffer == global_copies[BOTTOM])
    return MPI_BOTTOM;
  if (buffer == local_copies[IN_PLACE] || buffer == global_copies[IN_PLACE]) return MPI_IN_PLACE;
  return buffer;
}

#define UNIFORM(name)                                                                              \
  SERVER(name, void *sendbuf, const MPI_Fint *sendcount, const MPI_Fint *sendtype, void *recvbuf,  \
         const MPI_Fint *recvcount, const MPI_Fint *recvtype, const MPI_Fint *comm,                \
         MPI_Fint *ierror) {                                                                       \
    SERVE(name, c_buffer(call, sendbuf), *sendcount, PMPI_Type_f2c(*sendtype),                     \
          c_buffer(call, recvbuf), *recvcount, PMPI_Type_f2c(*recvtype), PMPI_Comm_f2c(*comm));    \
  }

#define VARIED(name)                                                                               \
  SERVER(name, void *sendbuf, const MPI_Fint *sendcounts, const MPI_Fint *sdispls,                 \
         const MPI_Fint *sendtype, void *recvbuf, const MPI_Fint *recvcounts,                      \
         const MPI_Fint *rdispls, const MPI_Fint *recvtype, const MPI_Fint *comm,                  \
         MPI_Fint *ierror) {                                                                       \
    SERVE(name, c_buffer(call, sendbuf), sendcounts, sdispls, PMPI_Type_f2c(*sendtype),            \
          c_buffer(call, recvbuf), recvcounts, rdispls, PMPI_Type_f2c(*recvtype),                  \
          PMPI_Comm_f2c(*comm));                                                                   \
  }

UNIFORM(allgather)
UNIFORM(alltoall)
UNIFORM(neighbor_alltoall)
VARIED(alltoallv)
VARIED(neighbor_alltoallv)

SERVER(allgatherv, void *sendbuf, const MPI_Fint *sendcount, const MPI_Fint *sendtype,
       void *recvbuf, const MPI_Fint *recvcounts, const MPI_Fint *displs, const MPI_Fint *recvtype,
       const MPI_Fint *comm, MPI_Fint *ierror) {
  SERVE(allgatherv, c_buffer(call, sendbuf), *sendcount, PMPI_Type_f2c(*sendtype),
        c_buffer(call, recvbuf), recvcounts, displs, PMPI_Type_f2c(*recvtype),
        PMPI_Comm_f2c(*comm));
}

SERVER(bcast, void *buffer, const MPI_Fint *count, const MPI_Fint *datatype, const MPI_Fint *root,
       const MPI_Fint *comm, MPI_Fint *ierror) {
  SERVE(bcast, c_buffer(call, buffer), *count, PMPI_Type_f2c(*datatype), *root,
        PMPI_Comm_f2c(*comm));
}

SERVER(allreduce, void *sendbuf, void *recvbuf, const MPI_Fint *count, const MPI_Fint *datatype,
       const MPI_Fint *op, const MPI_Fint *comm, MPI_Fint *ierror) {
  SERVE(allreduce, c_buffer(call, sendbuf), c_buffer(call, recvbuf), *count,
        PMPI_Type_f2c(*datatype), PMPI_Op_f2c(*op), PMPI_Comm_f2c(*comm));
}

SERVER(reduce, void *sendbuf, void *recvbuf, const MPI_Fint *count, const MPI_Fint *datatype,
       const MPI_Fint *op, const MPI_Fint *root, const MPI_Fint *comm, MPI_Fint *ierror) {
  SERVE(reduce, c_buffer(call, sendbuf), c_buffer(call, recvbuf), *count, PMPI_Type_f2c(*datatype),
        PMPI_Op_f2c(*op), *root, PMPI_Comm_f2c(*comm));
}

#endif
