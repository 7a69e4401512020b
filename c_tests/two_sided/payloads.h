// Callbacks that check their arguments and move two payloads for each record, whose first int
// identifies it. The second is long enough that MPI cannot send it eagerly.
#ifndef TWO_SIDED_PAYLOADS_H
#define TWO_SIDED_PAYLOADS_H

#include "api.h"

enum { MOST_PEERS = 8, LONG_PAYLOAD = 20000 };

typedef struct {
  int key;
  int bulk[LONG_PAYLOAD];
} payload;

typedef struct {
  const question *q;
  int sends, receives;
  // The number of the callback that fails, counting from 1, and its result.
  int failing_call, failure;
  int sources[MOST_PEERS];
  int *records[MOST_PEERS];
  payload out[MOST_PEERS], in[MOST_PEERS];
} courier;

static inline int courier_enter(courier *c, MPI_Comm comm, const int *tags, MPI_Request *requests) {
  int relation;
  MPI_Comm_compare(comm, c->q->comm, &relation);
  CHECK_EQ(relation, MPI_CONGRUENT);
  for (int i = 0; i < c->q->ntags; i++) CHECK(requests[i] == MPI_REQUEST_NULL);
  if (c->q->ntags == 2) CHECK(tags[0] != tags[1]);
  return c->sends + c->receives + 1 == c->failing_call ? c->failure : 0;
}

static inline int courier_send(MPI_Comm comm, const int *tags, int index, int rank, void *record,
                               MPI_Request *requests, void *state) {
  courier *c = state;
  int failure = courier_enter(c, comm, tags, requests);
  REQUIRE(index == c->sends++ && index < MOST_PEERS);
  CHECK_EQ(rank, c->q->toranks[index]);
  CHECK(record == (const int *)c->q->todata + index);
  if (failure || c->q->ntags == 0) return failure;
  payload *out = &c->out[index];
  out->key = out->bulk[0] = out->bulk[LONG_PAYLOAD - 1] = *(int *)record + 1000;
  MPI_Isend(&out->key, 1, MPI_INT, rank, tags[0], comm, &requests[0]);
  return MPI_Isend(out->bulk, LONG_PAYLOAD, MPI_INT, rank, tags[1], comm, &requests[1]);
}

static inline int courier_receive(MPI_Comm comm, const int *tags, int rank, void *record,
                                  MPI_Request *requests, void *state) {
  courier *c = state;
  int failure = courier_enter(c, comm, tags, requests), index = c->receives++;
  REQUIRE(index < MOST_PEERS);
  c->sources[index] = rank;
  c->records[index] = record;
  if (failure || c->q->ntags == 0) return failure;
  payload *in = &c->in[index];
  in->key = in->bulk[0] = in->bulk[LONG_PAYLOAD - 1] = -1;
  MPI_Irecv(in->bulk, LONG_PAYLOAD, MPI_INT, rank, tags[1], comm, &requests[1]);
  return MPI_Irecv(&in->key, 1, MPI_INT, rank, tags[0], comm, &requests[0]);
}

// `ntags` is 0 or 2. The courier serves until the next call.
static inline courier *hire_courier(question *q, int ntags) {
  static courier c;
  c.q = q;
  c.sends = c.receives = c.failing_call = 0;
  q->ntags = ntags;
  q->send = courier_send;
  q->receive = courier_receive;
  q->state = &c;
  return &c;
}

static inline void check_delivery(const courier *c, const answer *a) {
  CHECK_EQ(c->sends, c->q->nto);
  REQUIRE(c->receives == a->nfrom);
  for (int i = 0; i < a->nfrom; i++) {
    CHECK_EQ(c->sources[i], a->fromranks[i]);
    if (c->q->null_fromdata) continue;
    const int *record = (const int *)a->fromdata + i;
    CHECK(c->records[i] == record);
    if (c->q->ntags == 0) continue;
    CHECK_EQ(c->in[i].key, *record + 1000);
    CHECK_EQ(c->in[i].bulk[0], *record + 1000);
    CHECK_EQ(c->in[i].bulk[LONG_PAYLOAD - 1], *record + 1000);
  }
}

#endif
