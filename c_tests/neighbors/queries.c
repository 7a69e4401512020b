// Every C name of the neighbour query against literals, on 4 ranks. MPI's fatal error handlers
// stay in place, so a query that reached one would end the job.
#include <graphcomm/graphcomm.h>

#include "topologies.h"

enum { ROOM = 6, SPARE = -7 };

typedef struct {
  const char *name;
  int (*count)(MPI_Comm, int *, int *, int *);
  int (*list)(MPI_Comm, int, int *, int *, int, int *, int *);
  int too_short, no_topology, null_comm, null_output;
} front_t;

static const front_t fronts[] = {
    {"graphcomm_neighbors", graphcomm_neighbors_count, graphcomm_neighbors, MPI_ERR_TRUNCATE,
     MPI_ERR_TOPOLOGY, MPI_ERR_COMM, MPI_ERR_ARG},
    {"NBC_Comm_neighbors", NBC_Comm_neighbors_count, NBC_Comm_neighbors, 7, 8, 7, 7},
    {"ompi_comm_neighbors", ompi_comm_neighbors_count, ompi_comm_neighbors, MPI_ERR_TRUNCATE,
     MPI_ERR_ARG, MPI_ERR_COMM, MPI_ERR_ARG},
};
_Static_assert(NBC_OK == 0 && NBC_INVALID_PARAM == 7 && NBC_INVALID_TOPOLOGY_COMM == 8, "codes");

typedef struct {
  int in, out, weighted;
  int sources[ROOM], source_weights[ROOM], destinations[ROOM], destination_weights[ROOM];
} answer_t;

static answer_t blank(void) {
  answer_t answer = {.in = SPARE, .out = SPARE, .weighted = SPARE};
  for (int i = 0; i < ROOM; i++)
    answer.sources[i] = answer.source_weights[i] = answer.destinations[i] =
        answer.destination_weights[i] = SPARE;
  return answer;
}

static int ask(const front_t *front, MPI_Comm comm, int in, int out, answer_t *got) {
  return front->list(comm, in, got->sources, got->source_weights, out, got->destinations,
                     got->destination_weights);
}

static void check_array(const int *got, const int *want, int length) {
  for (int i = 0; i < ROOM; i++) CHECK_EQ(got[i], i < length ? want[i] : SPARE);
}

static void check_front(const front_t *front, MPI_Comm comm, const answer_t *want) {
  for (int spare = 0; spare < 2; spare++) {
    answer_t got = blank();
    CHECK_OK(front->count(comm, &got.in, &got.out, &got.weighted));
    CHECK(got.in == want->in && got.out == want->out && got.weighted == want->weighted);
    CHECK_OK(ask(front, comm, spare ? ROOM : want->in, spare ? ROOM : want->out, &got));
    check_array(got.sources, want->sources, want->in);
    check_array(got.destinations, want->destinations, want->out);
    check_array(got.source_weights, want->source_weights, want->weighted ? want->in : 0);
    check_array(got.destination_weights, want->destination_weights, want->weighted ? want->out : 0);
  }
  int *declined[] = {NULL, MPI_UNWEIGHTED, MPI_WEIGHTS_EMPTY};
  for (int i = 0; i < LENGTH(declined); i++) {
    answer_t got = blank();
    CHECK_OK(front->list(comm, ROOM, got.sources, declined[i], ROOM, got.destinations,
                         got.destination_weights));
    check_array(got.sources, want->sources, want->in);
    check_array(got.destination_weights, want->destination_weights, want->weighted ? want->out : 0);
    CHECK_OK(front->list(comm, ROOM, want->in ? got.sources : NULL, got.source_weights, ROOM,
                         want->out ? got.destinations : NULL, declined[i]));
    check_array(got.destinations, want->destinations, want->out);
    check_array(got.source_weights, want->source_weights, want->weighted ? want->in : 0);
  }
}

static void check_proclists(MPI_Comm comm, int rank, const answer_t *want) {
  int topology, nsend, nrecv, *send, *recv;
  MPI_Topo_test(comm, &topology);
  REQUIRE(create_proclists_from_mpi_comm_topology(comm, rank, &nsend, &send, &nrecv, &recv) == 1);
  REQUIRE(nsend == want->out && nrecv == want->in);
  CHECK(recv == (topology == MPI_DIST_GRAPH ? send + nsend : send));
  CHECK_BYTES(send, want->destinations, nsend * sizeof(int));
  CHECK_BYTES(recv, want->sources, nrecv * sizeof(int));
  free(send);
}

// Only `rank` asks, so a query that communicated would hang. Frees the communicator.
static void expect(const char *what, MPI_Comm comm, int rank, answer_t want) {
  if (comm == MPI_COMM_NULL) return;
  for (int copy = 0; copy < 2; copy++) {
    for (int f = 0; f < LENGTH(fronts) && check_rank() == rank; f++) {
      check_case("%s, copy %d, %s", what, copy, fronts[f].name);
      check_front(&fronts[f], comm, &want);
    }
    if (check_rank() == rank) check_proclists(comm, rank, &want);
    MPI_Comm original = comm;
    MPI_Comm_dup(original, &comm);
    release(original);
  }
  release(comm);
}

#define SYMMETRIC(degree, ...)                                                                     \
  ((answer_t){degree, degree, 0, {__VA_ARGS__}, {0}, {__VA_ARGS__}, {0}})

static void lists(void) {
  expect("2x2 grid", grid(2, (int[]){2, 2}, 0), 0, SYMMETRIC(4, NONE, 2, NONE, 1));
  expect("2x2 grid", grid(2, (int[]){2, 2}, 0), 3, SYMMETRIC(4, 1, NONE, 2, NONE));
  expect("2x1x1 torus", grid(3, (int[]){2, 1, 1}, 1), 0, SYMMETRIC(6, 1, 1, 0, 0, 0, 0));
  expect("no dimensions", grid(0, (int[]){1}, 0), 0, SYMMETRIC(0, 0));
  expect("ring of 1", ring(1), 0, SYMMETRIC(2, 0, 0));
  expect("ring of 2", ring(2), 0, SYMMETRIC(2, 1, 1));
  expect("ring of 3", ring(3), 0, SYMMETRIC(2, 2, 1));
  expect("graph", multigraph(), 0, SYMMETRIC(3, 2, 1, 1));
  expect("pair", unweighted_pair(), 0, SYMMETRIC(1, 1));
  expect("triangle", weighted_triangle(), 0, (answer_t){1, 2, 1, {2}, {7}, {1, 2}, {5, 6}});
  expect("triangle", weighted_triangle(), 1, (answer_t){1, 0, 1, {0}, {5}, {0}, {0}});
}

static void refusals(const front_t *front, MPI_Comm triangle, MPI_Comm inter) {
  check_case("refusals of %s", front->name);
  answer_t got = blank(), untouched = blank();
  int *in = &got.in, *out = &got.out, *flag = &got.weighted;
  MPI_Comm comms[] = {MPI_COMM_WORLD, MPI_COMM_SELF, inter, MPI_COMM_NULL};
  for (int c = 0; c < LENGTH(comms); c++) {
    int code = comms[c] == MPI_COMM_NULL ? front->null_comm : front->no_topology;
    CHECK_EQ(front->count(comms[c], in, out, flag), code);
    CHECK_EQ(ask(front, comms[c], ROOM, ROOM, &got), code);
  }
  const int capacities[][2] = {{1, 1}, {0, 2}, {0, 0}, {-1, ROOM}, {ROOM, -1}};
  for (int c = 0; c < LENGTH(capacities); c++)
    CHECK_EQ(ask(front, triangle, capacities[c][0], capacities[c][1], &got), front->too_short);
  CHECK_CONTAINS(graphcomm_last_error(), front->name);
  CHECK_CONTAINS(graphcomm_last_error(), "maxoutdegree is -1");
  CHECK_EQ(front->count(triangle, NULL, out, flag), front->null_output);
  CHECK_EQ(front->count(triangle, in, NULL, flag), front->null_output);
  CHECK_EQ(front->count(triangle, in, out, NULL), front->null_output);
  CHECK_EQ(front->list(triangle, ROOM, NULL, in, ROOM, got.destinations, NULL), front->null_output);
  CHECK_EQ(front->list(triangle, ROOM, got.sources, in, ROOM, NULL, NULL), front->null_output);
  CHECK_BYTES(&got, &untouched, sizeof got);
}

static void proclist_refusals(MPI_Comm graph) {
  check_case("refusals of ZMPI's query");
  int n = SPARE, *list = &n;
  int (*query)(MPI_Comm, int, int *, int **, int *, int **) =
      create_proclists_from_mpi_comm_topology;
  CHECK_EQ(query(MPI_COMM_WORLD, 0, &n, &list, &n, &list), 0);
  CHECK_EQ(query(MPI_COMM_NULL, 0, &n, &list, &n, &list), 0);
  CHECK_EQ(query(graph, -1, &n, &list, &n, &list), 0);
  CHECK_EQ(query(graph, 3, &n, &list, &n, &list), 0);
  CHECK_EQ(query(graph, 0, NULL, &list, &n, &list), 0);
  CHECK_EQ(query(graph, 0, &n, NULL, &n, &list), 0);
  CHECK_EQ(query(graph, 0, &n, &list, NULL, &list), 0);
  CHECK_EQ(query(graph, 0, &n, &list, &n, NULL), 0);
  CHECK(n == SPARE && list == &n);
  check_proclists(graph, 2, &SYMMETRIC(2, 0, 2));
}

static void rules_of_mpi(MPI_Comm triangle, MPI_Comm graph) {
  check_case("graphcomm_dist_graph_neighbors");
  const front_t front = {.count = graphcomm_dist_graph_neighbors_count,
                         .list = graphcomm_dist_graph_neighbors};
  check_front(&front, triangle, &(answer_t){1, 2, 1, {2}, {7}, {1, 2}, {5, 6}});
  answer_t got = blank(), want = blank();
  CHECK_EQ(front.count(graph, &got.in, &got.out, &got.weighted), MPI_ERR_TOPOLOGY);
  CHECK_EQ(ask(&front, graph, ROOM, ROOM, &got), MPI_ERR_TOPOLOGY);
  CHECK_EQ(ask(&front, triangle, ROOM, -1, &got), MPI_ERR_ARG);
  CHECK_OK(ask(&front, triangle, 0, 1, &got));
  want.destinations[0] = 1;
  want.destination_weights[0] = 5;
  CHECK_BYTES(&got, &want, sizeof got);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  lists();
  MPI_Comm triangle = weighted_triangle(), graph = multigraph(), half, inter;
  MPI_Comm_split(MPI_COMM_WORLD, check_rank() % 2, 0, &half);
  MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - check_rank() % 2, 0, &inter);
  if (check_rank() == 0) {
    for (int f = 0; f < LENGTH(fronts); f++) refusals(&fronts[f], triangle, inter);
    proclist_refusals(graph);
    rules_of_mpi(triangle, graph);
  }
  release(inter);
  release(half);
  release(graph);
  release(triangle);
  return check_finish();
}
