// Streams beside hand-written rounds of MPI_Alltoallv, which also work in bounded memory.
//
// Each rank has a part of a table that fits its cache, and a list of random entries. A histogram
// adds one to each entry, and an index-gather fetches each with a request and a reply.
#include <graphcomm/graphcomm.h>

#include "bench.h"

enum { ENTRIES = 1 << 13, FEWEST = 1 << 12, MOST = 1 << 22, ROUND = 1 << 13, RANK_BITS = 20 };

typedef struct {
  int64_t slot, value;
} packet;

static int n, ranks;
static int64_t *places; // an entry, shifted, and its rank
static int64_t counts[ENTRIES], values[ENTRIES], *gathered;
static graphcomm_stream *increments, *requests, *replies;
// Of the rounds. Each rank has room for a whole round from each other.
static int *send_counts, *receive_counts, *starts;
static void *outgoing, *incoming;
static MPI_Datatype packet_type;

static int rank_of(int64_t place) { return (int)(place & ((1 << RANK_BITS) - 1)); }
static int64_t entry_of(int64_t place) { return place >> RANK_BITS; }
static int64_t value_at(int rank, int64_t entry) { return entry * 1000003 + rank; }

static int64_t next_place(rng_t *rng) {
  const uint64_t entry = rng_below(rng, ENTRIES);
  return (int64_t)(entry << RANK_BITS | rng_below(rng, ranks));
}

static void increment(void *context, int from, int64_t count, const void *records) {
  (void)context, (void)from;
  for (int64_t i = 0; i < count; i++) counts[((const int64_t *)records)[i]]++;
}

static void answer(void *stream, int from, int64_t count, const void *records) {
  const packet *asked = records;
  for (int64_t i = 0; i < count; i++) {
    const packet reply = {asked[i].slot, values[asked[i].value]};
    graphcomm_stream_send(stream, from, &reply, sizeof reply);
  }
}

static void store(void *context, int from, int64_t count, const void *records) {
  (void)context, (void)from;
  const packet *got = records;
  for (int64_t i = 0; i < count; i++) gathered[got[i].slot] = got[i].value;
}

static void histogram_by_stream(void *unused) {
  (void)unused;
  graphcomm_stream *stream = increments;
  for (const int64_t *place = places, *end = places + n; place < end; place++) {
    const int64_t entry = entry_of(*place);
    graphcomm_stream_send(stream, rank_of(*place), &entry, sizeof entry);
  }
  graphcomm_stream_drain(stream, NULL, NULL);
}

static void gather_by_stream(void *unused) {
  (void)unused;
  graphcomm_stream *stream = requests;
  const int64_t *wanted = places;
  for (int64_t i = 0, end = n; i < end; i++) {
    const packet request = {i, entry_of(wanted[i])};
    graphcomm_stream_send(stream, rank_of(wanted[i]), &request, sizeof request);
  }
  graphcomm_stream_drain(stream, NULL, NULL);
}

static void exchange(MPI_Datatype type) {
  MPI_Alltoall(send_counts, 1, MPI_INT, receive_counts, 1, MPI_INT, MPI_COMM_WORLD);
  MPI_Alltoallv(outgoing, send_counts, starts, type, incoming, receive_counts, starts, type,
                MPI_COMM_WORLD);
}

// All ranks have as many items, so the rounds need not ask whether they are done.
static void histogram_by_rounds(void *unused) {
  (void)unused;
  int64_t *out = outgoing, *in = incoming;
  for (int first = 0; first < n; first += ROUND) {
    memset(send_counts, 0, ranks * sizeof *send_counts);
    for (int i = first, end = n < first + ROUND ? n : first + ROUND; i < end; i++) {
      const int to = rank_of(places[i]);
      out[to * ROUND + send_counts[to]++] = entry_of(places[i]);
    }
    exchange(MPI_INT64_T);
    for (int from = 0; from < ranks; from++)
      increment(NULL, from, receive_counts[from], in + starts[from]);
  }
}

static void gather_by_rounds(void *unused) {
  (void)unused;
  packet *out = outgoing, *in = incoming;
  for (int first = 0; first < n; first += ROUND) {
    memset(send_counts, 0, ranks * sizeof *send_counts);
    for (int i = first, end = n < first + ROUND ? n : first + ROUND; i < end; i++) {
      const int to = rank_of(places[i]);
      out[to * ROUND + send_counts[to]++] = (packet){i, entry_of(places[i])};
    }
    exchange(packet_type);
    for (int from = 0; from < ranks; from++)
      for (packet *it = in + starts[from], *end = it + receive_counts[from]; it < end; it++)
        it->value = values[it->value];
    MPI_Alltoallv(in, receive_counts, starts, packet_type, out, send_counts, starts, packet_type,
                  MPI_COMM_WORLD);
    for (int from = 0; from < ranks; from++)
      store(NULL, from, send_counts[from], out + starts[from]);
  }
}

static void verify_histogram(const bench_contender *contender) {
  const int rank = check_rank();
  memset(counts, 0, sizeof counts);
  contender->run(NULL);
  for (int source = 0; source < ranks; source++) {
    rng_t rng = rng_seeded(source);
    for (int i = 0; i < n; i++) {
      const int64_t place = next_place(&rng);
      counts[entry_of(place)] -= rank_of(place) == rank;
    }
  }
  for (int entry = 0; entry < ENTRIES; entry++) REQUIRE(counts[entry] == 0);
}

static void verify_gather(const bench_contender *contender) {
  memset(gathered, 0xFF, n * sizeof *gathered);
  contender->run(NULL);
  for (int i = 0; i < n; i++)
    REQUIRE(gathered[i] == value_at(rank_of(places[i]), entry_of(places[i])));
}

static void compare(const char *name, void (*ours)(void *), void (*theirs)(void *),
                    void (*verify)(const bench_contender *)) {
  char title[64];
  snprintf(title, sizeof title, "%s%s", name, bench_messages_only() ? ", messages only" : "");
  const bench_contender who[] = {{"graphcomm", ours, NULL}, {"MPI_Alltoallv", theirs, NULL}};
  bench_table table = bench_begin(title, "items", 1.0);
  for (n = FEWEST; n <= MOST; n *= 32) {
    verify(&who[0]);
    verify(&who[1]);
    bench_row(&table, n, who, 2);
  }
  bench_end(&table);
}

static void drain(void *total) { graphcomm_stream_drain(increments, total, total); }

static void allreduce(void *total) {
  MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
}

static void compare_empty_drain(void) {
  int64_t zero = 0;
  const bench_contender who[] = {{"graphcomm", drain, &zero}, {"MPI_Allreduce", allreduce, &zero}};
  bench_table table =
      bench_begin(bench_messages_only() ? "empty drain, messages only" : "empty drain", "items", 0);
  bench_row(&table, 0, who, 2);
  bench_end(&table);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  const int rank = check_rank();
  ranks = check_size();
  places = malloc(MOST * sizeof *places);
  gathered = malloc(MOST * sizeof *gathered);
  outgoing = malloc(sizeof(packet) * ROUND * ranks);
  incoming = malloc(sizeof(packet) * ROUND * ranks);
  starts = malloc(3 * sizeof(int) * ranks);
  REQUIRE(places && gathered && outgoing && incoming && starts);
  send_counts = starts + ranks;
  receive_counts = send_counts + ranks;
  for (int to = 0; to < ranks; to++) starts[to] = to * ROUND;
  rng_t rng = rng_seeded(rank);
  for (int i = 0; i < MOST; i++) places[i] = next_place(&rng);
  for (int entry = 0; entry < ENTRIES; entry++) values[entry] = value_at(rank, entry);
  MPI_Type_contiguous(2, MPI_INT64_T, &packet_type);
  MPI_Type_commit(&packet_type);
  CHECK_OK(graphcomm_stream_create(MPI_COMM_WORLD, sizeof(int64_t), increment, NULL, &increments));
  CHECK_OK(graphcomm_stream_create(MPI_COMM_WORLD, sizeof(packet), store, NULL, &replies));
  CHECK_OK(graphcomm_stream_create(MPI_COMM_WORLD, sizeof(packet), answer, replies, &requests));

  compare("histogram", histogram_by_stream, histogram_by_rounds, verify_histogram);
  compare("index-gather", gather_by_stream, gather_by_rounds, verify_gather);
  compare_empty_drain();

  graphcomm_stream_free(&increments);
  graphcomm_stream_free(&requests);
  graphcomm_stream_free(&replies);
  MPI_Type_free(&packet_type);
  free(places);
  free(gathered);
  free(outgoing);
  free(incoming);
  free(starts);
  return check_finish();
}
