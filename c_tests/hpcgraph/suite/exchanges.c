// Exchanges of values that the program addresses itself, to any rank and to its own.
#include "suite.h"

typedef struct {
  mpi_data_t comm;
  uint64_t scale;
} traffic_t;

// Zero for some pairs of ranks, and on either side of a full thread buffer for a scale of 1024.
static uint64_t count_between(const traffic_t *t, int from, int to) {
  int kind = (3 * from + to) % 4;
  return t->scale == 0 || kind == 3 ? 0 : t->scale + (uint64_t)kind - 1;
}

// All 64 bits matter. As doubles, these include NaNs and subnormals.
static uint64_t bits_between(int from, int to, uint64_t i) {
  rng_t rng = rng_seeded((uint64_t)from << 48 | (uint64_t)to << 32 | i);
  return i == 1 ? 0x7ff8000000000123U : i == 2 ? 1 : rng_next(&rng);
}

static uint64_t total_traffic(const traffic_t *t) {
  uint64_t total = 0;
  for (int pair = 0; pair < nprocs * nprocs; pair++)
    total += count_between(t, pair / nprocs, pair % nprocs);
  return total;
}

static void add_value(thread_comm_t *tc, mpi_data_t *comm, bool doubles, int to, uint64_t i) {
  uint64_t bits = bits_between(procid, to, i);
  double value;
  memcpy(&value, &bits, sizeof value);
  if (doubles)
    add_vid_data_to_send_flt(tc, comm, ~bits, value, to);
  else
    add_vid_data_to_send(tc, comm, ~bits, bits, to);
}

static void pack_traffic(traffic_t *t, uint64_t scale, bool doubles) {
  mpi_data_t *comm = &t->comm;
  fill_with_garbage(t, sizeof *t);
  t->scale = scale;
  init_comm_data(comm);
  for (int to = 0; to < nprocs; to++) comm->sendcounts_temp[to] = count_between(t, procid, to);
  doubles ? init_sendbuf_vid_data_flt(comm) : init_sendbuf_vid_data(comm);
  CHECK_EQ(comm->global_queue_size, total_traffic(t));
  REQUIRE(comm->sendbuf_vert && !comm->sendbuf_data == doubles);
  REQUIRE(!comm->sendbuf_data_flt == !doubles);

  thread_comm_t tc;
  doubles ? init_thread_comm_flt(&tc) : init_thread_comm(&tc);
  for (uint64_t i = 0; i <= scale; i++)
    for (int to = 0; to < nprocs; to++)
      if (i < count_between(t, procid, to)) add_value(&tc, comm, doubles, to, i);
  doubles ? empty_vid_data_flt(&tc, comm) : empty_vid_data(&tc, comm);
  clear_thread_comm(&tc);

  uint64_t position = 0;
  for (int to = 0; to < nprocs; position += count_between(t, procid, to++))
    CHECK_EQ(comm->sdispls_temp[to], position);
  CHECK_EQ(comm->total_send, position);
}

// `flip` is all ones for the ids.
static void check_traffic(const traffic_t *t, const void *received, uint64_t flip) {
  list_t want = list_empty();
  for (int from = 0; from < nprocs; from++)
    for (uint64_t i = 0; i < count_between(t, from, procid); i++)
      list_push(&want, bits_between(from, procid, i) ^ flip);
  REQUIRE(received && t->comm.total_recv == want.count);
  CHECK_BYTES(received, want.items, want.count * sizeof(uint64_t));
  free(want.items);
}

static void check_counts_are_zero(const mpi_data_t *comm) {
  for (int rank = 0; rank < nprocs; rank++)
    CHECK(comm->sendcounts[rank] == 0 && comm->sendcounts_temp[rank] == 0);
}

static void test_fixed_layout(uint64_t scale, bool doubles) {
  traffic_t t;
  mpi_data_t *comm = &t.comm;
  pack_traffic(&t, scale, doubles);
  doubles ? init_recvbuf_vid_data_flt(comm) : init_recvbuf_vid_data(comm);
  REQUIRE(!comm->recvbuf_data == doubles && !comm->recvbuf_data_flt == !doubles);
  uint64_t position = 0;
  for (int from = 0; from < nprocs; position += count_between(&t, from++, procid))
    CHECK_EQ(comm->rdispls_temp[from], position);

  exchange_verts(comm);
  doubles ? exchange_data_flt(comm) : exchange_data(comm);
  check_traffic(&t, comm->recvbuf_vert, NULL_KEY);
  check_traffic(&t, doubles ? (void *)comm->recvbuf_data_flt : (void *)comm->recvbuf_data, 0);
  CHECK_EQ(comm->global_queue_size, total_traffic(&t));
  comm->sendcounts[nprocs - 1] = 7;
  clear_allbuf_vid_data(comm);
  check_counts_are_zero(comm);
  clear_comm_data(comm);
}

static void test_with_queue(fixture_t *f, uint64_t scale) {
  traffic_t t;
  mpi_data_t *comm = &t.comm;
  pack_traffic(&t, scale, false);
  queue_data_t q = f->q;
  q.queue_size = 100;
  q.next_size = 10;
  q.send_size = 1;
  exchange_vert_data(&f->g, comm, &q);
  check_traffic(&t, comm->recvbuf_vert, NULL_KEY);
  check_traffic(&t, comm->recvbuf_data, 0);
  CHECK(!comm->recvbuf_data_flt);
  CHECK(q.queue == f->q.queue && q.queue_size == 100 && q.next_size == 10 && q.send_size == 0);
#ifndef OLD_EXCHANGES
  CHECK_EQ(comm->global_queue_size, total_traffic(&t) + 11 * (uint64_t)nprocs);
#endif

  // The layout that it leaves serves for further values.
  memset(comm->recvbuf_data, 0, comm->total_recv * sizeof(uint64_t));
  exchange_data(comm);
  check_traffic(&t, comm->recvbuf_data, 0);

  comm->sendcounts[0] = 7;
  clear_recvbuf_vid_data(comm);
  check_counts_are_zero(comm);
  free(comm->sendbuf_vert);
  free(comm->sendbuf_data);
  clear_comm_data(comm);
}

#ifndef OLD_EXCHANGES
static void test_without_queue(fixture_t *f, uint64_t scale) {
  traffic_t t;
  mpi_data_t *comm = &t.comm;
  pack_traffic(&t, scale, false);
  exchange_vert_data(&f->g, comm);
  check_traffic(&t, comm->recvbuf_vert, NULL_KEY);
  check_traffic(&t, comm->recvbuf_data, 0);
  CHECK_EQ(comm->global_queue_size, total_traffic(&t));
  uint64_t *buffers[] = {comm->sendbuf_vert, comm->sendbuf_data, comm->recvbuf_vert,
                         comm->recvbuf_data};
  for (size_t i = 0; i < COUNT_OF(buffers); i++) free(buffers[i]);
  clear_comm_data(comm);
}
#endif

// The program lays out both sides itself: the last rank's values first, with gaps between ranks.
static void test_own_layout(uint64_t scale) {
  traffic_t t;
  mpi_data_t *comm = &t.comm;
  fill_with_garbage(&t, sizeof t);
  t.scale = scale;
  init_comm_data(comm);
  comm->sendbuf_data = NEW(uint64_t, (scale + 2) * nprocs);
  for (int rank = 0; rank < nprocs; rank++) {
    comm->sendcounts_temp[rank] = count_between(&t, procid, rank);
    comm->sdispls_temp[rank] = (scale + 2) * (nprocs - 1 - rank);
    comm->recvcounts_temp[rank] = count_between(&t, rank, procid);
    comm->rdispls_temp[rank] = comm->total_recv;
    comm->total_send += comm->sendcounts_temp[rank];
    comm->total_recv += comm->recvcounts_temp[rank];
    for (uint64_t i = 0; i < comm->sendcounts_temp[rank]; i++)
      comm->sendbuf_data[comm->sdispls_temp[rank] + i] = bits_between(procid, rank, i);
  }
  comm->recvbuf_data = NEW(uint64_t, comm->total_recv);
  exchange_data(comm);
  check_traffic(&t, comm->recvbuf_data, 0);
  free(comm->sendbuf_data);
  free(comm->recvbuf_data);
  clear_comm_data(comm);
}

#ifndef OLD_EXCHANGES
// The library's messages must never reach a receive of the program's.
static void test_beside_a_wildcard_receive(fixture_t *f) {
  int token = -1, arrived;
  MPI_Request request;
  MPI_Irecv(&token, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
  test_with_queue(f, 5);
  MPI_Test(&request, &arrived, MPI_STATUS_IGNORE);
  REQUIRE(!arrived);
  MPI_Send(&procid, 1, MPI_INT, procid, 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  CHECK_EQ(token, procid);
}
#endif

void test_exchanges(void) {
  fixture_t f;
  fixture_build(&f, model_cycle(40), FROM_FILE_32);
  uint64_t scales[] = {0, 1, 9, THREAD_QUEUE_SIZE, 300000 / (uint64_t)(nprocs * nprocs)};
  for (size_t i = 0; i < COUNT_OF(scales); i++) {
    check_case("about %d values between two ranks", (int)scales[i]);
    test_fixed_layout(scales[i], false);
    test_fixed_layout(scales[i], true);
    test_with_queue(&f, scales[i]);
    test_own_layout(scales[i]);
#ifndef OLD_EXCHANGES
    test_without_queue(&f, scales[i]);
#endif
  }
#ifndef OLD_EXCHANGES
  check_case("a pending wildcard receive");
  test_beside_a_wildcard_receive(&f);
#endif
  fixture_free(&f);
}
