// Distributed graphs from seeded weight matrices: both constructors, with and without reordering.
// A communicator and its duplicate must each give back exactly their row and column.
#include <graphcomm/graphcomm.h>

#include "topologies.h"

enum { MOST = 8, SEEDS = 5 };

// Zero means no edge.
static int matrix[MOST][MOST];

static void fill_matrix(int seed) {
  rng_t rng = rng_seeded(seed);
  double density = (double)seed / (SEEDS - 1);
  for (int from = 0; from < check_size(); from++)
    for (int to = 0; to < check_size(); to++)
      matrix[from][to] = rng_unit(&rng) < density ? rng_between(&rng, 1, 1000) : 0;
}

static int weight_of(int rank, int other, bool incoming) {
  return incoming ? matrix[other][rank] : matrix[rank][other];
}

static int edges_of(int rank, bool incoming, int *others, int *weights) {
  int degree = 0;
  for (int other = check_size() - 1; other >= 0; other--) {
    if (!weight_of(rank, other, incoming)) continue;
    weights[degree] = weight_of(rank, other, incoming);
    others[degree++] = other;
  }
  return degree;
}

static MPI_Comm from_adjacent_lists(int reorder) {
  int from[MOST] = {0}, to[MOST] = {0}, weights[2][MOST];
  int in = edges_of(check_rank(), true, from, weights[0]);
  int out = edges_of(check_rank(), false, to, weights[1]);
  MPI_Comm comm;
  MPI_Dist_graph_create_adjacent(
      MPI_COMM_WORLD, in, from, in ? weights[0] : opaque(MPI_WEIGHTS_EMPTY), out, to,
      out ? weights[1] : opaque(MPI_WEIGHTS_EMPTY), MPI_INFO_NULL, reorder, &comm);
  return comm;
}

// Each rank describes the next one's row.
static MPI_Comm from_another_ranks_row(int reorder) {
  int source = (check_rank() + 1) % check_size(), to[MOST] = {0}, weights[MOST] = {0};
  int degree = edges_of(source, false, to, weights);
  // Open MPI 4.1 hangs now and then in this constructor on a communicator that it has used a lot.
  MPI_Comm base, comm;
  MPI_Comm_dup(MPI_COMM_WORLD, &base);
  MPI_Dist_graph_create(base, 1, &source, &degree, to, weights, MPI_INFO_NULL, reorder, &comm);
  release(base);
  return comm;
}

static void check_side(int rank, bool incoming, int degree, const int *others, const int *weights) {
  int listed[MOST] = {0};
  for (int i = 0; i < degree; i++) {
    REQUIRE(others[i] >= 0 && others[i] < check_size());
    CHECK(weights[i] != 0 && listed[others[i]] == 0);
    listed[others[i]] = weights[i];
  }
  for (int other = 0; other < check_size(); other++)
    CHECK_EQ(listed[other], weight_of(rank, other, incoming));
}

static void verify(MPI_Comm comm) {
  int rank, topology, in, out, weighted, ours[4][MOST] = {{0}}, theirs[4][MOST] = {{0}};
  MPI_Comm_rank(comm, &rank);
  MPI_Topo_test(comm, &topology);
  CHECK_EQ(topology, MPI_DIST_GRAPH);
  REQUIRE(graphcomm_neighbors_count(comm, &in, &out, &weighted) == MPI_SUCCESS);
  REQUIRE(in <= MOST && out <= MOST);
  CHECK(weighted || in + out == 0);
  CHECK_OK(graphcomm_neighbors(comm, in, ours[0], ours[1], out, ours[2], ours[3]));
  check_side(rank, true, in, ours[0], ours[1]);
  check_side(rank, false, out, ours[2], ours[3]);
  MPI_Dist_graph_neighbors(comm, in, theirs[0], theirs[1], out, theirs[2], theirs[3]);
  CHECK_BYTES(ours, theirs, sizeof ours);

  // Each edge carries its own weight, so the exchange must agree with the query.
  int arrived[MOST] = {0};
  CHECK_OK(graphcomm_neighbor_alltoall(ours[3], 1, MPI_INT, arrived, 1, MPI_INT, comm));
  CHECK_BYTES(arrived, ours[1], sizeof arrived);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  REQUIRE(check_size() <= MOST);
  for (int seed = 0; seed < SEEDS; seed++) {
    fill_matrix(seed);
    for (int variant = 0; variant < 4; variant++) {
      int adjacent = variant / 2, reorder = variant % 2;
      check_case("seed %d, adjacent %d, reorder %d", seed, adjacent, reorder);
      MPI_Comm comm = adjacent ? from_adjacent_lists(reorder) : from_another_ranks_row(reorder);
      MPI_Comm copy;
      verify(comm);
      MPI_Comm_dup(comm, &copy);
      verify(copy);
      release(copy);
      release(comm);
    }
  }
  return check_finish();
}
