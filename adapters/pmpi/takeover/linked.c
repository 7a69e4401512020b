// The simulator's entries. It has no dynamic linker to ask, so passed calls go to PMPI_*.
#include <graphcomm/generated/pmpi.h>

// simgrid.ld asks for this file by this name.
const char graphcomm_takeover_calls = 0;

// A call's arguments, under the names that every function below gives them.
struct call {
  graphcomm_detail_next next;
  const void *sendbuf;
  void *recvbuf;
  int sendcount, recvcount, root;
  const int *sendcounts, *sdispls, *recvcounts, *rdispls;
  MPI_Datatype sendtype, recvtype;
  MPI_Op op;
  MPI_Comm comm;
};

// `ARGUMENTS(F)` lists F(type, name) for each.
#define PARAMETER(type, name) type name
#define FIELD(type, name) .name = (name)
#define VALUE(type, name) name
#define STORED(type, name) ((const struct call *)next)->name
#define ENTRY(c, lower, ARGUMENTS)                                                                 \
  static int pass_##lower(const graphcomm_detail_next *next) {                                     \
    return PMPI_##c(ARGUMENTS(STORED));                                                            \
  }                                                                                                \
  int MPI_##c(ARGUMENTS(PARAMETER)) {                                                              \
    const struct call call = {.next = {pass_##lower}, ARGUMENTS(FIELD)};                           \
    return graphcomm_detail_##lower(&call.next, ARGUMENTS(VALUE));                                 \
  }

#define COMM(F) F(MPI_Comm, comm)
#define SENT(F) F(const void *, sendbuf), F(int, sendcount), F(MPI_Datatype, sendtype)
#define RECEIVED(F) F(void *, recvbuf), F(int, recvcount), F(MPI_Datatype, recvtype)
#define SENT_V(F)                                                                                  \
  F(const void *, sendbuf), F(const int *, sendcounts), F(const int *, sdispls),                   \
      F(MPI_Datatype, sendtype)
#define RECEIVED_V(F)                                                                              \
  F(void *, recvbuf), F(const int *, recvcounts), F(const int *, rdispls), F(MPI_Datatype, recvtype)
#define OPERANDS(F) F(const void *, sendbuf), RECEIVED(F), F(MPI_Op, op)

#define UNIFORM(F) SENT(F), RECEIVED(F), COMM(F)
#define VARIED(F) SENT_V(F), RECEIVED_V(F), COMM(F)
#define ALLGATHERV(F) SENT(F), RECEIVED_V(F), COMM(F)
#define ALLREDUCE(F) OPERANDS(F), COMM(F)
#define BCAST(F) RECEIVED(F), F(int, root), COMM(F)
#define REDUCE(F) OPERANDS(F), F(int, root), COMM(F)

ENTRY(Allgather, allgather, UNIFORM)
ENTRY(Allgatherv, allgatherv, ALLGATHERV)
ENTRY(Allreduce, allreduce, ALLREDUCE)
ENTRY(Alltoall, alltoall, UNIFORM)
ENTRY(Alltoallv, alltoallv, VARIED)
ENTRY(Barrier, barrier, COMM)
ENTRY(Bcast, bcast, BCAST)
ENTRY(Neighbor_alltoall, neighbor_alltoall, UNIFORM)
ENTRY(Neighbor_alltoallv, neighbor_alltoallv, VARIED)
ENTRY(Reduce, reduce, REDUCE)
