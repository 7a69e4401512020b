// exchange_data beside HPCGraph's own, one bare MPI_Alltoallv, and a memcpy of the same bytes.
//
//   make bench FAMILY=hpcgraph HPCGRAPH_HEADERS=folder-of-its-comms.h
//
// As in a halo, each rank sends the same amount to every other rank and nothing to itself. All
// contenders use the same buffers. For the timing method see bench.h.
#include <graphcomm/hpcgraph.h>

#include "bench.h"

int procid, nprocs;
bool verbose, debug, verify, output;

enum { FEWEST_BYTES = 64, MOST_BYTES = 64 << 20 };

void run_original(void *comm);

static void run_graphcomm(void *comm) { exchange_data((mpi_data_t *)comm); }

// Ranks send what they receive, so one pair of arrays serves both directions.
static int *counts, *offsets;

static void run_alltoallv(void *data) {
  mpi_data_t *comm = data;
  MPI_Alltoallv(comm->sendbuf_data, counts, offsets, MPI_UINT64_T, comm->recvbuf_data, counts,
                offsets, MPI_UINT64_T, MPI_COMM_WORLD);
}

static void run_memcpy(void *data) {
  mpi_data_t *comm = data;
  memcpy(comm->recvbuf_data, comm->sendbuf_data, comm->total_send * sizeof(uint64_t));
}

static uint64_t value(int from, int to, int index) {
  return (uint64_t)from << 48 | (uint64_t)to << 32 | (uint64_t)index;
}

static void lay_out(mpi_data_t *comm, int count) {
  for (int rank = 0; rank < nprocs; rank++)
    comm->sendcounts_temp[rank] = counts[rank] = rank == procid ? 0 : count;
  init_sendbuf_vid_data(comm);
  init_recvbuf_vid_data(comm);
  for (int rank = 0; rank < nprocs; rank++) {
    offsets[rank] = (int)comm->sdispls_temp[rank];
    for (int i = 0; i < counts[rank]; i++)
      comm->sendbuf_data[offsets[rank] + i] = value(procid, rank, i);
  }
}

static void check_delivery(const bench_contender *contender, mpi_data_t *comm) {
  memset(comm->recvbuf_data, 0, comm->total_recv * sizeof(uint64_t));
  contender->run(comm);
  for (int rank = 0; rank < nprocs; rank++)
    for (int i = 0; i < counts[rank]; i++)
      REQUIRE(comm->recvbuf_data[offsets[rank] + i] == value(rank, procid, i));
}

static void compare(const char *title, const char *peer, void (*run_peer)(void *), double target) {
  mpi_data_t comm;
  init_comm_data(&comm);
  bench_contender who[] = {{"graphcomm", run_graphcomm, &comm}, {peer, run_peer, &comm}};
  bench_table table = bench_begin(title, "bytes a peer", target);
  table.runs = 7;
  for (int bytes = FEWEST_BYTES; bytes <= MOST_BYTES; bytes *= 4) {
    lay_out(&comm, bytes / (int)sizeof(uint64_t));
    check_delivery(&who[0], &comm);
    if (run_peer != run_memcpy) check_delivery(&who[1], &comm);
    bench_row(&table, bytes, who, 2);
    clear_allbuf_vid_data(&comm);
  }
  bench_end(&table);
  clear_comm_data(&comm);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  procid = check_rank();
  nprocs = check_size();
  counts = calloc((size_t)nprocs, sizeof *counts);
  offsets = calloc((size_t)nprocs, sizeof *offsets);
  REQUIRE(nprocs > 1 && counts && offsets);
#ifdef WITH_ORIGINAL
  compare("exchange_data beside HPCGraph's", "HPCGraph", run_original, 1.8);
#else
  if (procid == 0) puts("Skipped HPCGraph's exchange_data: set HPCGRAPH_HEADERS to its folder");
#endif
  compare("exchange_data beside MPI_Alltoallv", "MPI_Alltoallv", run_alltoallv, 1.15);
  compare("exchange_data beside memcpy", "memcpy", run_memcpy, 0);
  free(counts);
  free(offsets);
  return check_finish();
}
