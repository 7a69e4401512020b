// What the standard forbids and some MPI lets through. A taken call must end as MPI's own does.
#include "spy.h"

enum { MOST_RANKS = 8, SLOT = 64 };

static int rank, size;
// MPI's own calls have the second, as its errors may leave messages behind.
static MPI_Comm comm, plain;

// It reads three doubles at a time, and gives the sum of the firsts and the two maxima.
static void merge_records(void *left, void *right, int *count, MPI_Datatype *type) {
  (void)type;
  const double *from = left;
  double *to = right;
  for (int i = 0; i + 3 <= *count; i += 3) {
    to[i] += from[i];
    to[i + 1] = fmax(to[i + 1], from[i + 1]), to[i + 2] = fmax(to[i + 2], from[i + 2]);
  }
}

static void own_operations_are_cut_by_mpi(void) {
  check_case("records of three doubles");
  enum { COUNT = 3 * 343 };
  double own[COUNT], ours[COUNT], theirs[COUNT];
  for (int i = 0; i < COUNT; i++) own[i] = i + rank;
  MPI_Op op;
  MPI_Op_create(merge_records, 1, &op);
  CHECK_ROUTE(MPI_Allreduce(own, ours, COUNT, MPI_DOUBLE, op, comm), false);
  CHECK_OK(PMPI_Allreduce(own, theirs, COUNT, MPI_DOUBLE, op, plain));
  CHECK_BYTES(ours, theirs, sizeof ours);
  MPI_Op_free(&op);
}

static void strings_are_shorter_than_their_slots(void) {
  check_case("short strings");
  const char *letters = "abcdefghij";
  char all[MOST_RANKS][SLOT];
  memset(all, '?', sizeof all);
  // The higher the rank, the shorter the string.
  const int len = (int)strlen(letters + rank) + 1;
  CHECK_ROUTE(MPI_Allgather(letters + rank, len, MPI_CHAR, all, SLOT, MPI_CHAR, comm), true);
  for (int i = 0; i < size; i++) CHECK_BYTES(all[i], letters + i, strlen(letters + i) + 1);

  int counts[MOST_RANKS], places[MOST_RANKS];
  for (int i = 0; i < size; i++) counts[i] = SLOT - i, places[i] = i * SLOT;
  memset(all, '?', sizeof all);
  CHECK_ROUTE(MPI_Allgatherv(letters + rank, len, MPI_CHAR, all, counts, places, MPI_CHAR, comm),
              true);
  for (int i = 0; i < size; i++) CHECK_BYTES(all[i], letters + i, strlen(letters + i) + 1);
}

enum { MOST_INTS = 100000, UNTOUCHED = -1 };

// The others' ints are `stride` apart. Returns the class of the call's error.
static int broadcast(int sent, int room, int stride) {
  check_case("%d ints broadcast to room for %d, %d apart", sent, room, stride);
  static int ints[2 * MOST_INTS];
  for (int i = 0; i < 2 * MOST_INTS; i++) ints[i] = rank == 0 ? i : UNTOUCHED;
  MPI_Datatype spread;
  MPI_Type_vector(room, 1, stride, MPI_INT, &spread);
  MPI_Type_commit(&spread);
  const long passed = spy_wrapped();
  const int code = rank == 0     ? MPI_Bcast(ints, sent, MPI_INT, 0, comm)
                   : stride == 1 ? MPI_Bcast(ints, room, MPI_INT, 0, comm)
                                 : MPI_Bcast(ints, 1, spread, 0, comm);
  CHECK_EQ(spy_wrapped(), passed);
  for (int i = 0; rank != 0 && i < 2 * MOST_INTS; i++) {
    const bool has_come = i % stride == 0 && i / stride < sent && i / stride < room;
    if (!CHECK_EQ(ints[i], has_come ? i / stride : UNTOUCHED)) break;
  }
  MPI_Type_free(&spread);
  return class_of(code);
}

static void broadcasts_have_the_roots_length(void) {
  // In a pair, because after an error MPI may pass nothing on.
  MPI_Comm pair;
  MPI_Comm_split(plain, rank < 2, rank, &pair);
  int two[2] = {0}, verdict = MPI_SUCCESS;
  if (rank < 2) verdict = class_of(PMPI_Bcast(two, rank + 1, MPI_INT, 0, pair));
  PMPI_Bcast(&verdict, 1, MPI_INT, 1, plain);
  MPI_Comm_free(&pair);
  const int lengths[] = {1, 10, 11, 256, 1000, 16384, 32768, MOST_INTS};
  for (int stride = 1; stride <= 2; stride++)
    for (int i = 0; i < 8; i++)
      for (int j = 0; j < 8; j++) {
        const int class = i == j ? MPI_SUCCESS : (i < j ? verdict : MPI_ERR_TRUNCATE);
        CHECK_EQ(broadcast(lengths[i], lengths[j], stride), rank == 0 ? MPI_SUCCESS : class);
      }
}

// Every room is one element of ROOM ints that are `stride` apart. Others send less than that.
static void blocks_are_shorter_than_their_rooms(MPI_Comm ring, int len, int stride) {
  check_case("blocks of %d ints, %d apart, %s", len, stride, ring == comm ? "to all" : "in a ring");
  enum { ROOM = MOST_INTS / MOST_RANKS };
  static int sent[ROOM], got[2 * MOST_INTS];
  for (int i = 0; i < ROOM; i++) sent[i] = i * MOST_RANKS + rank;
  for (int i = 0; i < 2 * MOST_INTS; i++) got[i] = UNTOUCHED;
  MPI_Datatype cell, room;
  MPI_Type_create_resized(MPI_INT, 0, stride * (MPI_Aint)sizeof(int), &cell);
  MPI_Type_contiguous(ROOM, cell, &room);
  MPI_Type_commit(&room);
  int counts[MOST_RANKS], zeros[MOST_RANKS] = {0}, ones[MOST_RANKS], places[MOST_RANKS];
  for (int i = 0; i < size; i++)
    counts[i] = ring == comm && i == rank ? ROOM : len, ones[i] = 1, places[i] = i;
  CHECK_ROUTE((ring == comm ? MPI_Alltoallv : MPI_Neighbor_alltoallv)(
                  sent, counts, zeros, MPI_INT, got, ones, places, room, ring),
              true);
  for (int i = 0; i < (ring == comm ? size : 1) * ROOM * stride; i++) {
    const int slot = i / stride / ROOM, index = i / stride % ROOM;
    const int source = ring == comm ? slot : (rank + size - 1) % size;
    const bool has_come = i % stride == 0 && (index < len || source == rank);
    if (!CHECK_EQ(got[i], has_come ? index * MOST_RANKS + source : UNTOUCHED)) break;
  }
  MPI_Type_free(&room), MPI_Type_free(&cell);
}

static void exchanges_have_the_senders_lengths(void) {
  MPI_Comm ring;
  const int below = (rank + size - 1) % size, above = (rank + 1) % size, weight = 1;
  MPI_Dist_graph_create_adjacent(comm, 1, &below, &weight, 1, &above, &weight, MPI_INFO_NULL, 0,
                                 &ring);
  spy_warm_up(ring);
  const int lengths[] = {0, 1, 100, 12000};
  for (int stride = 1; stride <= 2; stride++)
    for (int i = 0; i < 4; i++) {
      blocks_are_shorter_than_their_rooms(comm, lengths[i], stride);
      blocks_are_shorter_than_their_rooms(ring, lengths[i], stride);
    }
  MPI_Comm_free(&ring);
}

enum {
  ALLGATHER_FROM_START,
  ALLGATHER_FROM_OWN,
  ALLTOALL,
  ALLTOALLV,
  ALLREDUCE,
  REDUCE,
  ALIASINGS
};

static int alias(int call, bool is_mpis, int *ints, int count) {
#define EITHER(name, ...)                                                                          \
  (is_mpis ? PMPI_##name(__VA_ARGS__, plain) : MPI_##name(__VA_ARGS__, comm))
  int counts[MOST_RANKS], places[MOST_RANKS];
  for (int i = 0; i < size; i++) counts[i] = count, places[i] = i * count;
  for (int i = 0; i < size * count; i++) ints[i] = i * MOST_RANKS + rank;
  const int *own = call == ALLGATHER_FROM_OWN ? ints + places[rank] : ints;
  if (call <= ALLGATHER_FROM_OWN)
    return EITHER(Allgather, own, count, MPI_INT, ints, count, MPI_INT);
  if (call == ALLTOALL) return EITHER(Alltoall, own, count, MPI_INT, ints, count, MPI_INT);
  if (call == ALLTOALLV)
    return EITHER(Alltoallv, own, counts, places, MPI_INT, ints, counts, places, MPI_INT);
  if (call == ALLREDUCE) return EITHER(Allreduce, own, ints, count, MPI_INT, MPI_MAX);
  // Only the root can find the mistake, so it alone calls again.
  const int code = EITHER(Reduce, own, ints, count, MPI_INT, MPI_MAX, 0);
  if (code != MPI_SUCCESS) CHECK_OK(EITHER(Reduce, MPI_IN_PLACE, ints, count, MPI_INT, MPI_MAX, 0));
  return code;
}

static void one_buffer_is_both_sides(void) {
  static int ints[MOST_RANKS * 5000];
  const bool refuses_all = alias(ALLREDUCE, true, ints, 1) != MPI_SUCCESS;
  // Rank 0's own block is at the start, so there it alone would be refused.
  for (int call = refuses_all ? ALLGATHER_FROM_OWN : 0; call < ALIASINGS; call++)
    for (int count = 1; count <= 5000; count *= 5000) {
      check_case("aliasing %d with %d ints", call, count);
      const int class = class_of(alias(call, true, ints, count));
      CHECK_EQ(class_of(alias(call, false, ints, count)), class);
      if (class != MPI_SUCCESS || call == REDUCE) continue;
      for (int from = call == ALLREDUCE ? size - 1 : 0; from < size; from++) {
        const int block =
            call == ALLGATHER_FROM_OWN ? from : (call == ALLTOALL || call == ALLTOALLV) * rank;
        const int *got = call == ALLREDUCE ? ints : ints + (long)from * count;
        for (int i = 0; i < count; i++) CHECK_EQ(got[i], (block * count + i) * MOST_RANKS + from);
      }
    }
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  rank = check_rank(), size = check_size();
  REQUIRE(size >= 2 && size <= MOST_RANKS);
  // Open MPI raises some errors on these two, whatever the call's communicator.
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_dup(MPI_COMM_WORLD, &plain);
  spy_warm_up(comm);
  own_operations_are_cut_by_mpi();
  strings_are_shorter_than_their_slots();
  broadcasts_have_the_roots_length();
  exchanges_have_the_senders_lengths();
  one_buffer_is_both_sides();
  MPI_Comm_free(&plain);
  MPI_Comm_free(&comm);
  return check_finish();
}
