// Seeded multigraphs and grids, block lengths and datatypes. Every rank derives each block from
// the list of all edges, and compares its whole buffer, gaps included.
#include <graphcomm/graphcomm.h>

#include "topologies.h"

enum { MOST_EDGES = 96, GRAPHS = 12, ROUNDS = 10, MARGIN = 4, UNTOUCHED = -1 };

// A datatype of two ints: where each lies, and how far apart the elements are, all in ints.
typedef struct {
  MPI_Datatype type;
  int first, second, extent;
} pair_t;

static pair_t pairs[] = {{.first = 0, .second = 1, .extent = 2},   // plain
                         {.first = 1, .second = 0, .extent = 2},   // no gaps, but out of order
                         {.first = 0, .second = 2, .extent = 4},   // gaps
                         {.first = -1, .second = 1, .extent = 3},  // starts before its address
                         {.first = 0, .second = 1, .extent = -2}}; // runs backwards

static void make_types(void) {
  for (pair_t *pair = pairs; pair < pairs + LENGTH(pairs); pair++) {
    MPI_Datatype inner;
    if (pair->second == pair->first + 1)
      MPI_Type_contiguous(2, MPI_INT, &inner);
    else
      MPI_Type_create_indexed_block(2, 1, (int[]){pair->first, pair->second}, MPI_INT, &inner);
    MPI_Type_create_resized(inner, 0, pair->extent * (MPI_Aint)sizeof(int), &pair->type);
    MPI_Type_commit(&pair->type);
    MPI_Type_free(&inner);
  }
}

// An edge and its slot at each end. A rank's slots that no edge has are MPI_PROC_NULL.
typedef struct {
  int from, from_slot, to, to_slot;
} wire_t;

typedef struct {
  MPI_Comm comm;
  int count;
  wire_t wires[MOST_EDGES];
} network_t;

static void random_multigraph(rng_t *rng, network_t *net) {
  edge_t edges[MOST_EDGES];
  int size = check_size(), out[MOST_EDGES] = {0}, in[MOST_EDGES] = {0};
  net->count = rng_between(rng, 0, 5 * size);
  for (int e = 0; e < net->count; e++) {
    int from = rng_between(rng, 0, size - 1), to = rng_between(rng, 0, size - 1);
    edges[e] = (edge_t){from, to, 0};
    net->wires[e] = (wire_t){from, out[from]++, to, in[to]++};
  }
  net->comm = distributed_graph(size, edges, net->count, false);
}

static void random_grid(rng_t *rng, network_t *net) {
  int dimensions = rng_between(rng, 1, 3), sizes[3] = {0}, periods[3];
  MPI_Dims_create(check_size(), dimensions, sizes);
  net->count = 0;
  for (int d = dimensions - 1, stride = 1; d >= 0; stride *= sizes[d--]) {
    periods[d] = rng_below(rng, 3) != 0;
    for (int rank = 0; rank < check_size(); rank++) {
      bool last = rank / stride % sizes[d] == sizes[d] - 1;
      if (last && !periods[d]) continue;
      int above = rank + (last ? 1 - sizes[d] : 1) * stride;
      net->wires[net->count++] = (wire_t){rank, 2 * d + 1, above, 2 * d};
      net->wires[net->count++] = (wire_t){above, 2 * d, rank, 2 * d + 1};
    }
  }
  MPI_Cart_create(MPI_COMM_WORLD, dimensions, sizes, periods, 0, &net->comm);
}

// One rank's send or receive buffer.
typedef struct {
  const pair_t *pair;
  int counts[MOST_EDGES], places[MOST_EDGES];
  size_t ints, origin;
} side_t;

// Varied blocks lie in reverse order with an element between them.
static void lay_out(side_t *side, int degree, bool uniform) {
  int end = 0;
  for (int i = 0; i < degree; i++) {
    int slot = uniform ? i : degree - 1 - i;
    side->places[slot] = end;
    end += side->counts[slot] + !uniform;
  }
  side->ints = (size_t)end * abs(side->pair->extent) + 2 * MARGIN;
  side->origin = side->pair->extent > 0 ? MARGIN : side->ints - MARGIN;
}

static int *blank_buffer(const side_t *side) {
  int *buffer = malloc(side->ints * sizeof *buffer);
  REQUIRE(buffer);
  for (size_t i = 0; i < side->ints; i++) buffer[i] = UNTOUCHED;
  return buffer;
}

static void write_block(const side_t *side, int *buffer, int slot, int wire) {
  for (int i = 0; i < side->counts[slot]; i++) {
    int *element = buffer + side->origin + (ptrdiff_t)(side->places[slot] + i) * side->pair->extent;
    element[side->pair->first] = 2 * (i * MOST_EDGES + wire);
    element[side->pair->second] = 2 * (i * MOST_EDGES + wire) + 1;
  }
}

// Mostly short. A few are longer than a ring in shared memory.
static int random_count(rng_t *rng) {
  int kind = rng_between(rng, 0, 49);
  return rng_between(rng, 0, kind == 0 ? 90000 : kind < 10 ? 3000 : kind < 30 ? 20 : 2);
}

static void exchange(rng_t *rng, const network_t *net, bool uniform) {
  int rank = check_rank(), in, out, weighted, count = random_count(rng);
  CHECK_OK(graphcomm_neighbors_count(net->comm, &in, &out, &weighted));
  rng_t own = rng_seeded(rng_next(rng) + rank);
  side_t send = {.pair = &pairs[rng_below(&own, 2) * rng_below(&own, LENGTH(pairs))]};
  side_t receive = {.pair = &pairs[rng_below(&own, 2) * rng_below(&own, LENGTH(pairs))]};
  for (int slot = 0; slot < MOST_EDGES; slot++) send.counts[slot] = receive.counts[slot] = count;
  for (const wire_t *wire = net->wires; wire < net->wires + net->count && !uniform; wire++) {
    count = random_count(rng);
    if (wire->from == rank) send.counts[wire->from_slot] = count;
    if (wire->to == rank) receive.counts[wire->to_slot] = count;
  }
  lay_out(&send, out, uniform);
  lay_out(&receive, in, uniform);
  int *sent = blank_buffer(&send), *got = blank_buffer(&receive), *want = blank_buffer(&receive);
  for (int w = 0; w < net->count; w++) {
    if (net->wires[w].from == rank) write_block(&send, sent, net->wires[w].from_slot, w);
    if (net->wires[w].to == rank) write_block(&receive, want, net->wires[w].to_slot, w);
  }
  int *from = sent + send.origin, *to = got + receive.origin;
  if (uniform)
    CHECK_OK(graphcomm_neighbor_alltoall(from, count, send.pair->type, to, count,
                                         receive.pair->type, net->comm));
  else
    CHECK_OK(graphcomm_neighbor_alltoallv(from, send.counts, send.places, send.pair->type, to,
                                          receive.counts, receive.places, receive.pair->type,
                                          net->comm));
  CHECK_BYTES(got, want, receive.ints * sizeof *got);
  free(sent);
  free(got);
  free(want);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  REQUIRE(6 * check_size() <= MOST_EDGES);
  make_types();
  for (int seed = 0; seed < GRAPHS; seed++) {
    rng_t rng = rng_seeded(100 * check_size() + seed);
    network_t net;
    (seed % 2 ? random_grid : random_multigraph)(&rng, &net);
    for (int round = 0; round < ROUNDS; round++) {
      check_case("seed %d, round %d", seed, round);
      exchange(&rng, &net, round % 2);
    }
    release(net.comm);
  }
  for (int p = 0; p < LENGTH(pairs); p++) MPI_Type_free(&pairs[p].type);
  return check_finish();
}
