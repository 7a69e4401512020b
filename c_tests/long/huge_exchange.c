// Rank 0 sends rank 1 more than MPI's int can count, in bytes (over_4_gib) or in elements
// (over_int_max). Most of the send buffers is never written, and so takes no memory.
#include <graphcomm/hpcgraph.h>

#include "check.h"

int procid, nprocs;
bool verbose, debug, verify, output;

enum { MARK_EVERY = (1 << 24) - 3 };

static bool has_memory(uint64_t bytes) {
  char line[128];
  uint64_t kibibytes = 0;
  FILE *file = fopen("/proc/meminfo", "r");
  REQUIRE(file);
  while (fgets(line, sizeof line, file))
    if (strncmp(line, "MemAvailable:", 13) == 0) kibibytes = strtoull(line + 13, NULL, 10);
  fclose(file);
  int enough = kibibytes * 1024 > bytes + ((uint64_t)2 << 30);
  MPI_Bcast(&enough, 1, MPI_INT, 1, MPI_COMM_WORLD);
  return enough;
}

// Marks count back from the end, so that the last element is one.
static uint64_t *marked(uint64_t count, uint64_t salt) {
  uint64_t *values = calloc(count + 1, sizeof *values);
  REQUIRE(values);
  for (uint64_t back = 0; back < count; back += MARK_EVERY) values[count - 1 - back] = ~back ^ salt;
  return values;
}

static void check_marks(uint64_t *values, uint64_t count, uint64_t salt) {
  uint64_t wrong = 0;
  for (uint64_t back = 0; back < count; back += MARK_EVERY)
    values[count - 1 - back] ^= ~back ^ salt;
  for (uint64_t i = 0; i < count; i++) wrong += values[i] != 0;
  CHECK_EQ(wrong, 0);
}

static void prepare(mpi_data_t *comm, uint64_t count) {
  init_comm_data(comm);
  comm->sendcounts_temp[0] = 0;
  comm->sendcounts_temp[1] = procid == 0 ? count : 0;
  init_sendbuf_vid_data(comm);
  CHECK_EQ(comm->global_queue_size, count);
  free(comm->sendbuf_vert);
  free(comm->sendbuf_data);
  comm->sendbuf_vert = marked(comm->total_send, 1);
  comm->sendbuf_data = marked(comm->total_send, 2);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  procid = check_rank();
  nprocs = check_size();
  REQUIRE(argc == 2 && nprocs == 2);
  bool with_ids = strcmp(argv[1], "over_4_gib") == 0;
  uint64_t count = ((uint64_t)1 << (with_ids ? 29 : 31)) + 5;
  if (!has_memory(count * (with_ids ? 16 : 8))) return check_skip("too little memory is free");

  mpi_data_t comm;
  prepare(&comm, count);
  if (with_ids) {
    dist_graph_t g = {0};
    exchange_vert_data(&g, &comm);
    check_marks(comm.recvbuf_vert, comm.total_recv, 1);
  } else {
    init_recvbuf_vid_data(&comm);
    memset(comm.recvbuf_data, 0xff, comm.total_recv * sizeof(uint64_t));
    exchange_data(&comm);
  }
  CHECK_EQ(comm.total_recv, procid == 1 ? count : 0);
  check_marks(comm.recvbuf_data, comm.total_recv, 2);
  clear_allbuf_vid_data(&comm);
  clear_comm_data(&comm);
  return check_finish();
}
