// The neighbour exchange against literals that follow from MPI 4.1, and its refusals. On 4 ranks.
#include <graphcomm/graphcomm.h>

#include "topologies.h"

enum { ROOM = 6 };

static const int ones[ROOM] = {1, 1, 1, 1, 1, 1}, places[ROOM] = {0, 1, 2, 3, 4, 5};

// Sends 10 * rank + slot into buffers of -1, with both calls. Frees the communicator.
static void expect(const char *what, MPI_Comm comm, int rank, const int *want, int length) {
  if (comm == MPI_COMM_NULL) return;
  for (int varied = 0; varied < 2; varied++) {
    check_case("%s, varied %d", what, varied);
    int sent[ROOM], got[ROOM];
    for (int slot = 0; slot < ROOM; slot++) sent[slot] = 10 * check_rank() + slot, got[slot] = -1;
    CHECK_OK(varied ? graphcomm_neighbor_alltoallv(sent, ones, places, MPI_INT, got, ones, places,
                                                   MPI_INT, comm)
                    : graphcomm_neighbor_alltoall(sent, 1, MPI_INT, got, 1, MPI_INT, comm));
    for (int slot = 0; slot < ROOM && check_rank() == rank; slot++)
      CHECK_EQ(got[slot], slot < length ? want[slot] : -1);
  }
  release(comm);
}
#define EXPECT(comm, rank, ...)                                                                    \
  expect(#comm, comm, rank, (int[]){__VA_ARGS__}, LENGTH(((int[]){__VA_ARGS__})))

static void literals(void) {
  const edge_t one_way[] = {{0, 1, 0}};
  const edge_t threefold[] = {{0, 1, 0}, {0, 1, 0}, {0, 1, 0}, {1, 0, 0}, {1, 0, 0}, {1, 0, 0}};
  const edge_t loose[] = {{NONE, 0, 0}, {1, NONE, 0}, {1, 0, 0}, {0, 0, 0}, {0, NONE, 0}};
  EXPECT(distributed_graph(2, one_way, 1, false), 1, 0);
  EXPECT(distributed_graph(2, one_way, 1, false), 0, -1);
  EXPECT(distributed_graph(2, threefold, 6, false), 0, 10, 11, 12);
  EXPECT(distributed_graph(2, loose, 5, false), 0, -1, 11, 0);
  EXPECT(ring(1), 0, 1, 0);
  EXPECT(ring(2), 0, 11, 10);
  EXPECT(ring(3), 0, 21, 10);
  EXPECT(grid(3, (int[]){2, 1, 1}, 1), 0, 11, 10, 3, 2, 5, 4);
  EXPECT(grid(2, (int[]){2, 2}, 0), 0, -1, 20, -1, 12);
  EXPECT(grid(0, ones, 0), 0, -1);
  EXPECT(multigraph(), 0, 20, 10, 11);
  EXPECT(multigraph(), 2, 0, 21);
}

static void unequal_blocks(MPI_Comm pair) {
  check_case("slot s sends s + 1 copies");
  int mine = 10 * check_rank(), theirs = 10 - mine;
  int sent[] = {mine, mine + 1, mine + 1}, got[] = {-1, -1, -1};
  CHECK_OK(graphcomm_neighbor_alltoallv(sent, (int[]){1, 2}, (int[]){0, 1}, MPI_INT, got,
                                        (int[]){2, 1}, (int[]){0, 2}, MPI_INT, pair));
  CHECK(got[0] == theirs + 1 && got[1] == theirs + 1 && got[2] == theirs);

  check_case("one array, with negative displacements");
  int line[] = {-1, mine, mine + 1, -1};
  CHECK_OK(graphcomm_neighbor_alltoallv(line + 2, ones, (int[]){-1, 0}, MPI_INT, line + 2, ones,
                                        (int[]){-2, 1}, MPI_INT, pair));
  CHECK(line[0] == theirs + 1 && line[3] == theirs);
}

static void absolute_addresses(MPI_Comm pair) {
  check_case("MPI_BOTTOM");
  int data[2][2] = {{10 * check_rank(), 10 * check_rank() + 1}, {-1, -1}};
  MPI_Datatype types[2];
  for (int side = 0; side < 2; side++) {
    MPI_Aint address;
    MPI_Get_address(data[side], &address);
    MPI_Type_create_hindexed(1, ones, &address, MPI_INT, &types[side]);
    MPI_Type_commit(&types[side]);
  }
  CHECK_OK(graphcomm_neighbor_alltoall(MPI_BOTTOM, 1, types[0], MPI_BOTTOM, 1, types[1], pair));
  CHECK(data[1][0] == 11 - data[0][0] && data[1][1] == 10 - data[0][0]);
  for (int side = 0; side < 2; side++) MPI_Type_free(&types[side]);
}

// Of an array of more than 4 GiB, only the pages under the blocks are ever touched.
static void distant_blocks(MPI_Comm pair) {
  check_case("byte offsets beyond 32 bits");
  const int far = (1 << 29) + 8;
  int64_t *array = malloc((far + 2) * sizeof *array);
  int mine = array != NULL, both;
  MPI_Allreduce(&mine, &both, 1, MPI_INT, MPI_LAND, pair);
  if (array && both) {
    array[0] = 10 * check_rank(), array[far] = 10 * check_rank() + 1;
    CHECK_OK(graphcomm_neighbor_alltoallv(array, ones, (int[]){0, far}, MPI_INT64_T, array, ones,
                                          (int[]){far + 1, 1}, MPI_INT64_T, pair));
    CHECK(array[far + 1] == 11 - array[0] && array[1] == 10 - array[0]);
  } else if (check_rank() == 0) {
    puts("Skipped the distant blocks: no 4 GiB of address space");
  }
  free(array);
}

// Rank 0 calls alone, so a refusal that waited for its peer would hang.
static void local_refusals(MPI_Comm pair) {
  check_case("local refusals");
  int out[2] = {1, 2}, in[2] = {-1, -1};
  MPI_Datatype type = MPI_INT, none = MPI_DATATYPE_NULL;
  const int *counts = ones, negative[] = {1, -1};
#define UNIFORM graphcomm_neighbor_alltoall
#define VARIED graphcomm_neighbor_alltoallv
  CHECK_EQ(UNIFORM(out, 1, type, in, 1, type, MPI_COMM_NULL), MPI_ERR_COMM);
  CHECK_EQ(UNIFORM(out, 1, type, in, 1, type, MPI_COMM_WORLD), MPI_ERR_TOPOLOGY);
  CHECK_EQ(UNIFORM(out, -1, type, in, 1, type, pair), MPI_ERR_COUNT);
  CHECK_EQ(UNIFORM(out, 1, type, in, -1, type, pair), MPI_ERR_COUNT);
  CHECK_EQ(UNIFORM(out, 1, none, in, 1, type, pair), MPI_ERR_TYPE);
  CHECK_EQ(UNIFORM(out, 1, type, in, 1, none, pair), MPI_ERR_TYPE);
  CHECK_EQ(UNIFORM(NULL, 1, type, in, 1, type, pair), MPI_ERR_BUFFER);
  CHECK_EQ(UNIFORM(out, 1, type, NULL, 1, type, pair), MPI_ERR_BUFFER);
  CHECK_EQ(UNIFORM(MPI_IN_PLACE, 1, type, in, 1, type, pair), MPI_ERR_BUFFER);
  CHECK_EQ(UNIFORM(in, 1, type, in, 1, type, pair), MPI_ERR_BUFFER);
  CHECK_EQ(VARIED(out, counts, places, type, in, counts, places, type, MPI_COMM_NULL),
           MPI_ERR_COMM);
  CHECK_EQ(VARIED(out, counts, places, type, in, counts, places, type, MPI_COMM_SELF),
           MPI_ERR_TOPOLOGY);
  CHECK_EQ(VARIED(out, NULL, places, type, in, counts, places, type, pair), MPI_ERR_ARG);
  CHECK_EQ(VARIED(out, counts, places, type, in, counts, NULL, type, pair), MPI_ERR_ARG);
  CHECK_EQ(VARIED(out, counts, places, type, NULL, counts, ones, type, pair), MPI_ERR_BUFFER);
  CHECK_EQ(VARIED(out, counts, places, type, in, negative, places, type, pair), MPI_ERR_COUNT);
  CHECK_CONTAINS(graphcomm_last_error(), "graphcomm_neighbor_alltoallv: recvcounts[1] is negative");
  CHECK(in[0] == -1 && in[1] == -1);
}

// Rank 0 expects the wrong length. It alone fails, writes nothing beyond its blocks, and the
// communicator works afterwards.
static void wrong_lengths(MPI_Comm comm) {
  enum { LARGE = 1 << 20 };
  static char out[2 * LARGE], in[2 * LARGE], zeros[2 * LARGE];
  const int lengths[][2] = {{8, 4},
                            {4, 8},
                            {0, 4},
                            {4, 0},
                            {LARGE, 0},
                            {LARGE, 8},
                            {8, LARGE},
                            {LARGE, LARGE / 2},
                            {LARGE / 2, LARGE},
                            {5000, 3000}};
  memset(out, 1, sizeof out);
  for (int i = 0; i < LENGTH(lengths); i++) {
    int sent = lengths[i][0], expected = check_rank() == 0 ? lengths[i][1] : sent;
    check_case("%d bytes sent, %d expected", sent, expected);
    memset(in, 0, sizeof in);
    CHECK_EQ(graphcomm_neighbor_alltoall(out, sent, MPI_CHAR, in, expected, MPI_CHAR, comm),
             check_rank() == 0 ? MPI_ERR_TRUNCATE : MPI_SUCCESS);
    CHECK_BYTES(in + 2 * expected, zeros, sizeof in - 2 * (size_t)expected);
    int next[] = {i, i}, got[] = {-1, -1};
    CHECK_OK(graphcomm_neighbor_alltoall(next, 1, MPI_INT, got, 1, MPI_INT, comm));
    CHECK(got[0] == i && got[1] == i);
  }
}

static void one_sided_edge(void) {
  check_case("an edge that only its source lists");
  const int ends[] = {1, 1}, neighbors[] = {1};
  int out = 1, in = -1;
  MPI_Comm comm;
  MPI_Graph_create(MPI_COMM_WORLD, 2, ends, neighbors, 0, &comm);
  for (int i = 0; i < 2 && comm != MPI_COMM_NULL; i++)
    CHECK_EQ(graphcomm_neighbor_alltoall(&out, 1, MPI_INT, &in, 1, MPI_INT, comm),
             MPI_ERR_TOPOLOGY);
  release(comm);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  literals();
  one_sided_edge();
  MPI_Comm pair = ring(2);
  if (check_rank() == 0) local_refusals(pair);
  if (pair != MPI_COMM_NULL) {
    unequal_blocks(pair);
    absolute_addresses(pair);
    distant_blocks(pair);
    CHECK_OK(graphcomm_neighbor_alltoall(NULL, 0, MPI_INT, NULL, 0, MPI_INT, pair));
  }
  release(pair);
  for (int size = 1; size <= 4; size++) {
    MPI_Comm comm = ring(size);
    if (comm != MPI_COMM_NULL) wrong_lengths(comm);
    release(comm);
  }
  return check_finish();
}
