// All ranks flood one slow rank, and no rank's memory passes the budget.
//
//   streams_flood MEBIBYTES     what the slow rank gets, in short records and again in long ones
#include <graphcomm/graphcomm.h>
#include <unistd.h>

#include "resources.h"

enum { BUDGET = 16 << 20, MOST_WORDS = 8192, BYTES_BETWEEN_NAPS = 1 << 20 };

typedef struct {
  size_t words;
  uint64_t *next; // by source
  long wrong, bytes, peak;
} flood;

// Its own rings count, and so does whatever MPI keeps for it.
static long resident_bytes(void) {
  FILE *file = fopen("/proc/self/statm", "r");
  char line[256];
  REQUIRE(file && fgets(line, sizeof line, file) && fclose(file) == 0);
  return strtol(strchr(line, ' '), NULL, 10) * sysconf(_SC_PAGESIZE);
}

static bool is_time_to_measure(flood *f, long bytes) {
  f->bytes += bytes;
  if (f->bytes < BYTES_BETWEEN_NAPS) return false;
  const long now = resident_bytes();
  f->peak = now > f->peak ? now : f->peak;
  f->bytes = 0;
  return true;
}

static void receive_slowly(void *context, int from, int64_t n, const void *records) {
  flood *f = context;
  for (const uint64_t *it = records; it < (const uint64_t *)records + n * f->words; it += f->words)
    f->wrong += it[0] != f->next[from]++ || it[f->words - 1] != it[0];
  if (is_time_to_measure(f, n * (long)f->words * 8)) usleep(500);
}

static void check_flood(size_t words, uint64_t bytes, int slow) {
  static uint64_t record[MOST_WORDS];
  const int size = check_size();
  const uint64_t each = bytes / size / (words * 8);
  check_case("records of %zu bytes to rank %d", words * 8, slow);
  flood f = {.words = words, .next = calloc(size, sizeof(uint64_t))};
  graphcomm_stream *stream;
  REQUIRE(graphcomm_stream_create(MPI_COMM_WORLD, words * 8, receive_slowly, &f, &stream) == 0);
  const long before = resident_bytes();
  if (check_rank() == slow) usleep(100000);
  for (uint64_t i = 0; i < each; i++) {
    record[0] = record[words - 1] = i;
    f.wrong += graphcomm_stream_send(stream, slow, record, words * 8) != MPI_SUCCESS;
    is_time_to_measure(&f, (long)words * 8);
  }
  CHECK_OK(graphcomm_stream_drain(stream, NULL, NULL));
  is_time_to_measure(&f, BYTES_BETWEEN_NAPS);
  for (int from = 0; from < size; from++) CHECK_EQ(f.next[from], check_rank() == slow ? each : 0);
  CHECK_EQ(f.wrong, 0);
  long growth = f.peak - before;
#ifndef __SANITIZE_ADDRESS__ // it keeps freed memory
  CHECK(growth <= BUDGET);
#endif
  MPI_Allreduce(MPI_IN_PLACE, &growth, 1, MPI_LONG, MPI_MAX, MPI_COMM_WORLD);
  if (check_rank() == 0) printf("%s: a rank grew by %ld KiB\n", check_current_case, growth >> 10);
  CHECK_OK(graphcomm_stream_free(&stream));
  free(f.next);
}

static void count(void *context, int from, int64_t n, const void *records) {
  (void)from, (void)records;
  *(int64_t *)context += n;
}

// The lanes of so many streams would take several times the budget.
static void check_many_streams(void) {
  enum { STREAMS = 200, ROUNDS = 2 };
  static uint64_t record[MOST_WORDS];
  check_case("many streams");
  graphcomm_stream *streams[STREAMS];
  int64_t received = 0;
  for (int i = 0; i < STREAMS; i++)
    REQUIRE(graphcomm_stream_create(MPI_COMM_WORLD, sizeof record, count, &received, &streams[i]) ==
            0);
  const long before = heap_in_use();
  for (int i = 0; i < ROUNDS * STREAMS; i++)
    for (int to = 0; to < 2; to++) {
      const int rank = (check_rank() + to) % check_size();
      CHECK_OK(graphcomm_stream_send(streams[i % STREAMS], rank, record, sizeof record));
    }
  CHECK(heap_in_use() - before <= BUDGET);
  CHECK_OK(graphcomm_stream_drain(streams[0], NULL, NULL));
  CHECK_EQ(received, 2 * ROUNDS * STREAMS);
  for (int i = 0; i < STREAMS; i++) CHECK_OK(graphcomm_stream_free(&streams[i]));
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  REQUIRE(argc == 2);
  const uint64_t bytes = strtoull(argv[1], NULL, 10) << 20;
  check_flood(4, bytes, check_size() - 1);
  check_flood(MOST_WORDS, bytes, 1 % check_size());
  check_many_streams();
  return check_finish();
}
