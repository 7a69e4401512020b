// What a stream refuses, what handlers may do, and how long a stream lasts.
#include <graphcomm/graphcomm.h>

#include "resources.h"

static graphcomm_stream *stream;
static int64_t received;
static int depth;

static void count(void *context, int from, int64_t n, const void *records) {
  (void)context, (void)from, (void)records;
  received += n;
}

static void open_stream(MPI_Comm comm, graphcomm_handler *handler) {
  received = 0;
  REQUIRE(graphcomm_stream_create(comm, sizeof(int), handler, NULL, &stream) == MPI_SUCCESS);
}

static void check_drain(int64_t want) {
  int64_t total = -1;
  CHECK_OK(graphcomm_stream_drain(stream, &received, &total));
  CHECK_EQ(total, want);
}

static void check_bad_creation(void) {
  const bool is_last = check_rank() == check_size() - 1;
  MPI_Comm world = MPI_COMM_WORLD;
  CHECK_EQ(graphcomm_stream_create(world, is_last ? 0 : 4, count, NULL, &stream), MPI_ERR_COUNT);
  CHECK_EQ(graphcomm_stream_create(world, 65537, count, NULL, &stream), MPI_ERR_COUNT);
  CHECK_EQ(graphcomm_stream_create(world, 4, is_last ? NULL : count, NULL, &stream), MPI_ERR_ARG);
  CHECK_EQ(graphcomm_stream_create(world, 4, count, NULL, is_last ? NULL : &stream), MPI_ERR_ARG);
  CHECK_EQ(graphcomm_stream_create(MPI_COMM_NULL, 4, count, NULL, &stream), MPI_ERR_COMM);
  if (check_size() > 1) {
    CHECK_EQ(graphcomm_stream_create(world, 4 + is_last, count, NULL, &stream), MPI_ERR_COUNT);
    CHECK_CONTAINS(graphcomm_last_error(), "4 on one rank and 5 on another");
  }
  CHECK(!stream);
  CHECK_OK(graphcomm_stream_free(&stream));
}

static void check_bad_sends(void) {
  int (*volatile exported)(graphcomm_stream *, int, const void *, size_t) = graphcomm_stream_send;
  const int size = check_size(), records[3] = {0}, to[3] = {0, -1, 0};
  open_stream(MPI_COMM_WORLD, count);
  // Once with no lane open, and once with one.
  for (int round = 0; round < 2; round++) {
    CHECK_EQ(graphcomm_stream_send(stream, size, records, sizeof(int)), MPI_ERR_RANK);
    CHECK_EQ(graphcomm_stream_send(stream, -1, records, sizeof(int)), MPI_ERR_RANK);
    CHECK_EQ(graphcomm_stream_send(stream, 0, records, 2), MPI_ERR_COUNT);
    CHECK_EQ(graphcomm_stream_send(stream, 0, NULL, sizeof(int)), MPI_ERR_ARG);
    CHECK_EQ(graphcomm_stream_send(NULL, 0, records, sizeof(int)), MPI_ERR_ARG);
    CHECK_EQ(graphcomm_stream_send_many(stream, 3, to, records), MPI_ERR_RANK);
    CHECK_EQ(graphcomm_stream_send_many(stream, -1, to, records), MPI_ERR_COUNT);
    CHECK_OK(graphcomm_stream_send_many(stream, 0, NULL, NULL));
    CHECK_OK(exported(stream, 0, records, sizeof(int)));
  }
  CHECK_EQ(graphcomm_stream_free(&stream), MPI_ERR_OTHER);
  check_drain(2L * size);
  CHECK_OK(graphcomm_stream_free(&stream));
  CHECK(!stream);
}

// A record of n makes two of n - 1, far past what the links hold.
static void multiply(void *context, int from, int64_t n, const void *records) {
  (void)context;
  CHECK_EQ(depth++, 0);
  if (received == 0) {
    CHECK_EQ(graphcomm_stream_drain(stream, NULL, NULL), MPI_ERR_OTHER);
    CHECK_EQ(graphcomm_stream_free(&stream), MPI_ERR_OTHER);
  }
  received += n;
  for (int64_t i = 0; i < n; i++) {
    const int less = ((const int *)records)[i] - 1, both[2] = {less, less};
    const int to[2] = {from, (int)((from + i + 1) % check_size())};
    if (less >= 0) CHECK_OK(graphcomm_stream_send_many(stream, 2, to, both));
  }
  depth--;
}

static void check_handlers(void) {
  const int levels = 20;
  open_stream(MPI_COMM_WORLD, multiply);
  if (check_rank() == 0) CHECK_OK(graphcomm_stream_send(stream, 0, &levels, sizeof levels));
  check_drain((2L << levels) - 1);
  CHECK_OK(graphcomm_stream_free(&stream));
}

static void check_freed_too_early(void) {
  graphcomm_stream *early;
  open_stream(MPI_COMM_WORLD, count);
  REQUIRE(graphcomm_stream_create(MPI_COMM_WORLD, 1, count, NULL, &early) == MPI_SUCCESS);
  CHECK_OK(check_rank() == 0 ? graphcomm_stream_free(&early)
                             : graphcomm_stream_send(early, 0, "", 1));
  CHECK_EQ(graphcomm_stream_drain(stream, NULL, NULL), MPI_ERR_OTHER);
  CHECK_CONTAINS(graphcomm_last_error(), "had freed their stream");
  check_drain(0);
  CHECK_OK(graphcomm_stream_free(&early));
  CHECK_OK(graphcomm_stream_free(&stream));
}

static void check_outliving_its_communicator(void) {
  const long rings = count_rings();
  MPI_Comm comm;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  open_stream(comm, count);
  MPI_Comm_free(&comm);
  CHECK_OK(graphcomm_stream_send(stream, 0, &depth, sizeof depth));
  check_drain(check_size());
  CHECK_OK(graphcomm_stream_free(&stream));
  CHECK_EQ(count_rings(), rings);
}

static void check_forgotten_drain(void) {
  for (int senders = 1; senders <= check_size(); senders += 2) {
    open_stream(MPI_COMM_WORLD, count);
    if (check_rank() < senders) CHECK_OK(graphcomm_stream_send(stream, 0, &depth, sizeof depth));
    int one = 1;
    CHECK_EQ(graphcomm_allreduce(MPI_IN_PLACE, &one, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD),
             MPI_ERR_OTHER);
    CHECK_CONTAINS(graphcomm_last_error(), "before it drained");
    check_drain(senders);
    CHECK_OK(graphcomm_stream_free(&stream));
  }
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  check_bad_creation();
  check_bad_sends();
  check_handlers();
  if (check_size() > 1) check_freed_too_early();
  check_outliving_its_communicator();
  if (getenv("GRAPHCOMM_CHECK")) check_forgotten_drain();
  // This one is never freed.
  open_stream(MPI_COMM_WORLD, count);
  const int status = check_finish();
  return status ? status : graphcomm_stream_send(stream, 0, &depth, sizeof depth) != MPI_ERR_OTHER;
}
