// Several streams at once, with handlers that send, over several phases.
#include "trial.h"

enum { STREAMS = 3, PHASES = 3, MOST_BYTES_A_PAIR = 1 << 20, CHAINS = 3, MOST_HOPS = 12 };

typedef struct {
  const trial *t;
  graphcomm_stream *stream;
  size_t size;
  int phase;
  long *received, wrong; // by source
  uint8_t *record;
} checked_stream;

typedef struct {
  int32_t origin, chain, hops_left, phase;
} token;

typedef struct {
  const trial *t;
  graphcomm_stream *streams[2]; // a token changes between them at each hop
  int phase;
  int64_t visits;
  uint64_t digest;
  long wrong;
} chains;

// The second phase is empty. Few pairs get long records, as there are many pairs.
static long count_of(const checked_stream *s, int from, int to) {
  if (s->phase == 1) return 0;
  if (s->size > 1000 && trial_hash(s->t, from, to, 7) % s->t->size > 2) return 0;
  const long count = trial_count(s->t, from, to), most = MOST_BYTES_A_PAIR / (long)s->size;
  return count < most ? count : most;
}

static const uint8_t *record_of(checked_stream *s, int from, int to, long index) {
  const uint32_t value = trial_value(s->t, from, to, index) + s->phase;
  for (size_t i = 0; i < s->size; i++) s->record[i] = (uint8_t)((value >> 8 * (i % 4)) + i / 4);
  return s->record;
}

static void check_records(void *context, int from, int64_t n, const void *records) {
  checked_stream *s = context;
  s->wrong += n <= 0 || (uintptr_t)records % (s->size & -s->size) != 0;
  for (int64_t i = 0; i < n; i++) {
    const uint8_t *want = record_of(s, from, s->t->rank, s->received[from]++);
    s->wrong += memcmp((const uint8_t *)records + i * s->size, want, s->size) != 0;
  }
}

static int holder_of(const trial *t, token it) {
  return (int)(trial_hash(t, it.origin, it.chain, it.hops_left + 100 * it.phase) % t->size);
}

static token first_token(const chains *c, int origin, int chain) {
  return (token){origin, chain, (int32_t)(trial_hash(c->t, origin, chain, 9) % MOST_HOPS),
                 c->phase};
}

static uint64_t digest_of(const trial *t, token it, int from) {
  return trial_hash(t, it.origin, from, it.chain * MOST_HOPS + it.hops_left);
}

static void send_token(chains *c, token it) {
  CHECK_OK(
      graphcomm_stream_send(c->streams[it.hops_left % 2], holder_of(c->t, it), &it, sizeof it));
}

static void pass_tokens(void *context, int from, int64_t n, const void *records) {
  chains *c = context;
  for (int64_t i = 0; i < n; i++) {
    token it = ((const token *)records)[i];
    c->visits++;
    c->digest += digest_of(c->t, it, from);
    c->wrong += it.phase != c->phase;
    if (it.hops_left-- > 0) send_token(c, it);
  }
}

static int chains_in(const chains *c) {
  return c->phase == 1 || c->t->seed % SHAPES == NOTHING ? 0 : CHAINS;
}

// Follows every chain serially.
static void check_chains(chains *c, int64_t total) {
  int64_t visits = 0;
  uint64_t digest = 0;
  for (int origin = 0; origin < c->t->size; origin++)
    for (int chain = 0; chain < chains_in(c); chain++) {
      int from = origin;
      for (token it = first_token(c, origin, chain); it.hops_left >= 0; it.hops_left--, visits++) {
        if (holder_of(c->t, it) == c->t->rank) digest += digest_of(c->t, it, from);
        from = holder_of(c->t, it);
      }
    }
  CHECK_EQ(total, visits);
  CHECK_EQ(c->digest, digest);
  CHECK_EQ(c->wrong, 0);
  c->visits = 0;
  c->digest = 0;
}

static void send_records(const trial *t, checked_stream *streams) {
  int n, *to = trial_destinations(t, &n);
  long *sent = NEW(long, t->size);
  for (int i = 0; i < n; i++) {
    const long index = sent[to[i]]++;
    for (checked_stream *s = streams; s < streams + STREAMS; s++) {
      if (index >= count_of(s, t->rank, to[i])) continue;
      // The handler overwrites this record, which must be copied by then.
      const uint8_t *record = record_of(s, t->rank, to[i], index);
      CHECK_OK(i % 5 ? graphcomm_stream_send(s->stream, to[i], record, s->size)
                     : graphcomm_stream_send_many(s->stream, 1, &to[i], record));
    }
  }
  free(sent);
  free(to);
}

void try_streams(const trial *t) {
  const size_t sizes[STREAMS][4] = {{1, 3, 1, 4}, {8, 12, 64, 25}, {65536, 4096, 40001, 16}};
  checked_stream streams[STREAMS];
  chains c = {.t = t};
  for (int i = 0; i < STREAMS; i++) {
    const size_t size = sizes[i][(t->seed + 3) % 4];
    checked_stream *s = &streams[i];
    *s = (checked_stream){t, NULL, size, 0, NEW(long, t->size), 0, NEW(uint8_t, size)};
    REQUIRE(graphcomm_stream_create(t->comm, size, check_records, s, &s->stream) == MPI_SUCCESS);
  }
  for (int i = 0; i < 2; i++)
    REQUIRE(graphcomm_stream_create(t->comm, sizeof(token), pass_tokens, &c, &c.streams[i]) == 0);

  // Nothing but the drains keeps the phases apart.
  for (c.phase = 0; c.phase < PHASES; c.phase++) {
    for (int i = 0; i < STREAMS; i++) streams[i].phase = c.phase;
    for (int chain = 0; chain < chains_in(&c); chain++)
      send_token(&c, first_token(&c, t->rank, chain));
    send_records(t, streams);
    int64_t total = -1;
    CHECK_OK(graphcomm_stream_drain(streams[t->rank % STREAMS].stream, &c.visits, &total));
    check_chains(&c, total);
    for (checked_stream *s = streams; s < streams + STREAMS; s++) {
      for (int from = 0; from < t->size; from++) {
        CHECK_EQ(s->received[from], count_of(s, from, t->rank));
        s->received[from] = 0;
      }
      CHECK_EQ(s->wrong, 0);
    }
  }

  for (int i = 0; i < 2; i++) CHECK_OK(graphcomm_stream_free(&c.streams[i]));
  for (checked_stream *s = streams; s < streams + STREAMS; s++) {
    CHECK_OK(graphcomm_stream_free(&s->stream));
    free(s->received);
    free(s->record);
  }
}
