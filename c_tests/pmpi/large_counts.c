// MPI 4's large-count forms. Rank 0 alone uses them, so each must meet the others' ordinary call.
// The library has them even where MPI does not.
#include "spy.h"

#if MPI_VERSION < 4
typedef int uniform(const void *, MPI_Count, MPI_Datatype, void *, MPI_Count, MPI_Datatype,
                    MPI_Comm);
typedef int varied(const void *, const MPI_Count *, const MPI_Aint *, MPI_Datatype, void *,
                   const MPI_Count *, const MPI_Aint *, MPI_Datatype, MPI_Comm);
uniform MPI_Allgather_c, MPI_Alltoall_c, MPI_Neighbor_alltoall_c;
varied MPI_Alltoallv_c, MPI_Neighbor_alltoallv_c;
int MPI_Allgatherv_c(const void *, MPI_Count, MPI_Datatype, void *, const MPI_Count *,
                     const MPI_Aint *, MPI_Datatype, MPI_Comm);
int MPI_Allreduce_c(const void *, void *, MPI_Count, MPI_Datatype, MPI_Op, MPI_Comm);
int MPI_Bcast_c(void *, MPI_Count, MPI_Datatype, int, MPI_Comm);
int MPI_Reduce_c(const void *, void *, MPI_Count, MPI_Datatype, MPI_Op, int, MPI_Comm);
#endif

enum { RANKS = 3 };

#define EITHER(name, ...) (rank == 0 ? name##_c(__VA_ARGS__) : name(__VA_ARGS__))
#define EXPECT(call, a, b, c)                                                                      \
  do {                                                                                             \
    check_case("%s, %s", #call, is_taken ? "taken" : "passed");                                    \
    memset(got, 0, sizeof got);                                                                    \
    CHECK_ROUTE(call, is_taken);                                                                   \
    CHECK_BYTES(got, ((int[]){a, b, c}), sizeof got);                                              \
  } while (0)

// Rank 0's displacements are `far` elements higher, from addresses that are as much lower.
static void check_calls(MPI_Comm ring, bool is_taken, MPI_Aint far) {
  const int rank = check_rank(), sent[] = {10 * rank, 10 * rank + 1, 10 * rank + 2};
  const int below = 10 * ((rank + 2) % RANKS) + 1, above = 10 * ((rank + 1) % RANKS);
  const int ones[] = {1, 1, 1}, up[] = {0, 1, 2}, down[] = {2, 1, 0};
  const MPI_Count large_ones[] = {1, 1, 1};
  const MPI_Aint far_up[] = {far, far + 1, far + 2}, far_down[] = {far + 2, far + 1, far};
  int got[RANKS];
  // NOLINTBEGIN(performance-no-int-to-ptr)
  const void *from = (const void *)((uintptr_t)sent - far * sizeof(int));
  void *to = (void *)((uintptr_t)got - far * sizeof(int));
  // NOLINTEND(performance-no-int-to-ptr)
#define VARIED(name)                                                                               \
  (rank == 0                                                                                       \
       ? name##_c(from, large_ones, far_up, MPI_INT, to, large_ones, far_down, MPI_INT, ring)      \
       : name(sent, ones, up, MPI_INT, got, ones, down, MPI_INT, ring))

  EXPECT(EITHER(MPI_Allgather, sent, 1, MPI_INT, got, 1, MPI_INT, ring), 0, 10, 20);
  EXPECT(rank == 0 ? MPI_Allgatherv_c(sent, 1, MPI_INT, to, large_ones, far_down, MPI_INT, ring)
                   : MPI_Allgatherv(sent, 1, MPI_INT, got, ones, down, MPI_INT, ring),
         20, 10, 0);
  EXPECT(EITHER(MPI_Allreduce, sent, got, 3, MPI_INT, MPI_SUM, ring), 30, 33, 36);
  EXPECT(EITHER(MPI_Alltoall, sent, 1, MPI_INT, got, 1, MPI_INT, ring), rank, 10 + rank, 20 + rank);
  EXPECT(VARIED(MPI_Alltoallv), 20 + rank, 10 + rank, rank);
  EXPECT(EITHER(MPI_Neighbor_alltoall, sent, 1, MPI_INT, got, 1, MPI_INT, ring), below, above, 0);
  EXPECT(VARIED(MPI_Neighbor_alltoallv), 0, above, below);
  EXPECT(EITHER(MPI_Reduce, sent, got, 1, MPI_INT, MPI_SUM, 1, ring), rank == 1 ? 30 : 0, 0, 0);
  EXPECT((got[0] = sent[0], EITHER(MPI_Bcast, got, 1, MPI_INT, 2, ring)), 20, 0, 0);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  REQUIRE(check_size() == RANKS);
  MPI_Comm ring;
  MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){RANKS}, (int[]){1}, 0, &ring);
  check_calls(ring, false, 0);
  spy_warm_up(ring);
  check_calls(ring, true, MPI_VERSION >= 4 ? (MPI_Aint)1 << 32 : 0);
  MPI_Comm_free(&ring);
  return check_finish();
}
