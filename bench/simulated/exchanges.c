// Routing, alltoallv and the blocking halo update beside plain MPI.
//
//   exchanges all|grid|far BYTES CALL TARGET [CALL TARGET...]
//
// Each rank sends BYTES to every rank, to its 4 neighbours in a grid with a node for each row, or
// to 4 ranks on distant nodes. CALL is route, alltoallv or halo. Plain MPI is the faster of
// MPI_Alltoallv and a loop of MPI_Irecv and MPI_Isend. Beside route, where the receivers do not
// know the counts, both begin with MPI_Alltoall.
#include <graphcomm/graphcomm.h>

#include "simulated.h"

enum { NODE_SIZE = 16, FEW = 4 };

static int rank, size;

// Every pattern is symmetric, so one layout serves both directions.
static struct {
  int *counts, *places, total;
  int *peers; // of each word
  int64_t *sent;
} traffic;

static struct {
  bool learns_counts;
  int *counts, *places;
  int64_t *words, *routed, n_routed;
  int *sources;
  MPI_Request *requests;
  MPI_Status *statuses; // gcc takes MPICH's MPI_STATUSES_IGNORE for an array of no elements
  graphcomm_halo *halo;
} in;

static void *allocate(size_t count, size_t each) {
  void *memory = calloc(count, each);
  REQUIRE(memory);
  return memory;
}

static int64_t word(int from, int to, int index) {
  return ((int64_t)from * size + to) * 1000003 + index + 1;
}

static bool are_peers(const char *pattern, int a, int b) {
  const int apart = abs(a - b) < size - abs(a - b) ? abs(a - b) : size - abs(a - b);
  if (strcmp(pattern, "grid") == 0) return apart == 1 || apart == NODE_SIZE;
  if (strcmp(pattern, "far") == 0) return apart == size / 7 + 1 || apart == size / 3 + 2;
  return true;
}

static void lay_out(const char *pattern, int words) {
  traffic.counts = allocate(size, sizeof(int));
  traffic.places = allocate(size, sizeof(int));
  traffic.peers = allocate((size_t)size * words, sizeof(int));
  traffic.sent = allocate((size_t)size * words, sizeof(int64_t));
  for (int peer = 0; peer < size; peer++) {
    traffic.places[peer] = traffic.total;
    traffic.counts[peer] = are_peers(pattern, rank, peer) ? words : 0;
    for (int i = 0; i < traffic.counts[peer]; i++, traffic.total++) {
      traffic.peers[traffic.total] = peer;
      traffic.sent[traffic.total] = word(rank, peer, i);
    }
  }
  REQUIRE(traffic.total == words * (strcmp(pattern, "all") == 0 ? size : FEW));
  in.counts = allocate(size, sizeof(int));
  in.places = allocate(size, sizeof(int));
  in.words = allocate(traffic.total, sizeof(int64_t));
  in.requests = allocate(2 * (size_t)size, sizeof(MPI_Request));
  in.statuses = allocate(2 * (size_t)size, sizeof(MPI_Status));
}

// The ghosts mirror what each peer has laid out for this rank.
static void make_halo(void) {
  int64_t *indices = allocate(traffic.total, sizeof *indices);
  int *theirs = allocate(size, sizeof *theirs);
  MPI_Alltoall(traffic.places, 1, MPI_INT, theirs, 1, MPI_INT, MPI_COMM_WORLD);
  for (int i = 0; i < traffic.total; i++)
    indices[i] = theirs[traffic.peers[i]] + i - traffic.places[traffic.peers[i]];
  CHECK_OK(graphcomm_halo_create(MPI_COMM_WORLD, traffic.total, traffic.total, traffic.peers,
                                 indices, &in.halo));
  free(indices);
  free(theirs);
}

static void clear(void *unused) {
  (void)unused;
  memset(in.words, 0, traffic.total * sizeof *in.words);
  free(in.routed);
  free(in.sources);
  in.routed = NULL;
  in.sources = NULL;
  for (int peer = 0; peer < size; peer++) {
    in.counts[peer] = in.learns_counts ? 0 : traffic.counts[peer];
    in.places[peer] = in.learns_counts ? 0 : traffic.places[peer];
  }
}

static bool is_right(void *unused) {
  (void)unused;
  if (in.routed && (in.n_routed != traffic.total ||
                    memcmp(in.sources, traffic.peers, traffic.total * sizeof(int)) != 0))
    return false;
  const int64_t *got = in.routed ? in.routed : in.words;
  for (int i = 0; i < traffic.total; i++)
    if (got[i] != word(traffic.peers[i], rank, i - traffic.places[traffic.peers[i]])) return false;
  return true;
}

static void run_route(void *unused) {
  (void)unused;
  CHECK_OK(graphcomm_route(MPI_COMM_WORLD, MPI_INT64_T, traffic.total, traffic.peers, traffic.sent,
                           &in.n_routed, &in.routed, &in.sources));
}

static void run_alltoallv(void *unused) {
  (void)unused;
  CHECK_OK(graphcomm_alltoallv(traffic.sent, traffic.counts, traffic.places, MPI_INT64_T, in.words,
                               in.counts, in.places, MPI_INT64_T, MPI_COMM_WORLD));
}

static void run_halo(void *unused) {
  (void)unused;
  CHECK_OK(graphcomm_halo_update(in.halo, MPI_INT64_T, traffic.sent, in.words));
}

static void learn_counts(void) {
  if (!in.learns_counts) return;
  MPI_Alltoall(traffic.counts, 1, MPI_INT, in.counts, 1, MPI_INT, MPI_COMM_WORLD);
  for (int peer = 1; peer < size; peer++)
    in.places[peer] = in.places[peer - 1] + in.counts[peer - 1];
}

static void run_collective(void *unused) {
  (void)unused;
  learn_counts();
  MPI_Alltoallv(traffic.sent, traffic.counts, traffic.places, MPI_INT64_T, in.words, in.counts,
                in.places, MPI_INT64_T, MPI_COMM_WORLD);
}

// Receives come first, no empty message is sent, and each rank starts with a different peer.
static void run_loop(void *unused) {
  (void)unused;
  learn_counts();
  int posted = 0;
  for (int step = 1; step < size; step++) {
    const int from = (rank + size - step) % size;
    if (in.counts[from] == 0) continue;
    MPI_Irecv(in.words + in.places[from], in.counts[from], MPI_INT64_T, from, 0, MPI_COMM_WORLD,
              &in.requests[posted++]);
  }
  for (int step = 1; step < size; step++) {
    const int to = (rank + step) % size;
    if (traffic.counts[to] == 0) continue;
    MPI_Isend(traffic.sent + traffic.places[to], traffic.counts[to], MPI_INT64_T, to, 0,
              MPI_COMM_WORLD, &in.requests[posted++]);
  }
  memcpy(in.words + in.places[rank], traffic.sent + traffic.places[rank],
         traffic.counts[rank] * sizeof(int64_t));
  MPI_Waitall(posted, in.requests, in.statuses);
}

static void measure(const char *pattern, int bytes, const char *call, double target) {
  bench_contender who[] = {{"graphcomm", run_alltoallv, NULL},
                           {"MPI_Alltoallv", run_collective, NULL},
                           {"MPI_Isend loop", run_loop, NULL}};
  in.learns_counts = strcmp(call, "route") == 0;
  if (in.learns_counts) {
    who[0].run = run_route;
  } else if (strcmp(call, "halo") == 0) {
    who[0].run = run_halo;
    make_halo();
  } else {
    REQUIRE(strcmp(call, "alltoallv") == 0);
  }
  char title[64];
  snprintf(title, sizeof title, "%s, %d B to %s", call, bytes,
           strcmp(pattern, "grid") == 0  ? "4 grid neighbours"
           : strcmp(pattern, "far") == 0 ? "4 distant ranks"
                                         : "every rank");
  const simulated_check check = {clear, is_right};
  // Plain MPI takes long to simulate, and its times repeat.
  static simulated_peer plain[2];
  simulated_peer *peer = &plain[in.learns_counts];
  if (!peer->name) *peer = simulated_fastest(who + 1, 2, check);
  simulated_print_row(title, simulated_seconds(&who[0], check), *peer, target);
  if (in.halo) CHECK_OK(graphcomm_halo_free(&in.halo));
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  REQUIRE(argc >= 5 && argc % 2 == 1);
  rank = check_rank();
  size = check_size();
  const int bytes = (int)strtol(argv[2], NULL, 10);
  lay_out(argv[1], bytes / (int)sizeof(int64_t));
  for (int i = 3; i < argc; i += 2) measure(argv[1], bytes, argv[i], strtod(argv[i + 1], NULL));
  return check_finish();
}
