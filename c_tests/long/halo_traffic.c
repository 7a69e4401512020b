// All ranks exchange values, through shared memory wherever they share a host. Then:
//   hosts  checks that there are three hosts, with two ranks, two ranks and one
//   kill   goes on exchanging until a timer kills the last rank
#include <graphcomm/hpcgraph.h>

#include <signal.h>
#include <time.h>

#include "check.h"

int procid, nprocs;
bool verbose, debug, verify, output;

enum { VALUES_A_PEER = 1 << 20 };

static bool maps_shared_memory(void) {
  char line[512];
  bool found = false;
  FILE *maps = fopen("/proc/self/maps", "r");
  REQUIRE(maps);
  while (fgets(line, sizeof line, maps)) found |= strstr(line, "/dev/shm/graphcomm") != NULL;
  fclose(maps);
  return found;
}

static int ranks_on_this_host(void) {
  MPI_Comm host;
  int size;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  MPI_Comm_size(host, &size);
  MPI_Comm_free(&host);
  return size;
}

static void exchange_once(mpi_data_t *comm) {
  for (int rank = 0; rank < nprocs; rank++) comm->sendcounts_temp[rank] = VALUES_A_PEER;
  init_sendbuf_vid_data(comm);
  init_recvbuf_vid_data(comm);
  for (uint64_t i = 0; i < comm->total_send; i++) comm->sendbuf_data[i] = i * nprocs + procid;
  exchange_data(comm);
  for (uint64_t i = 0; i < comm->total_recv; i++) {
    uint64_t sent_from = (uint64_t)procid * VALUES_A_PEER + i % VALUES_A_PEER;
    CHECK_EQ(comm->recvbuf_data[i], sent_from * nprocs + i / VALUES_A_PEER);
  }
}

static void exchange_until_killed(mpi_data_t *comm) {
  if (procid == nprocs - 1) {
    timer_t timer;
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
    struct itimerspec delay = {.it_value.tv_nsec = 200000000};
    REQUIRE(maps_shared_memory() && timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
    puts("The last rank is about to be killed");
    fflush(stdout);
    REQUIRE(timer_settime(timer, 0, &delay, NULL) == 0);
  }
  for (;;) exchange_data(comm);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  procid = check_rank();
  nprocs = check_size();
  REQUIRE(argc == 2);
  mpi_data_t comm;
  init_comm_data(&comm);
  exchange_once(&comm);
  if (strcmp(argv[1], "kill") == 0) exchange_until_killed(&comm);

  bool alone = procid == nprocs - 1;
  CHECK_EQ(ranks_on_this_host(), alone ? 1 : 2);
  CHECK_EQ(maps_shared_memory(), !alone);
  clear_allbuf_vid_data(&comm);
  clear_comm_data(&comm);
  return check_finish();
}
