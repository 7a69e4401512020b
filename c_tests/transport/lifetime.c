// Calls before MPI_Init and after MPI_Finalize, and what is released when.
#include "ring.h"
#include "unfreed_communicator.h"

// More than MPICH has communicators, so that leaking one a round would show.
enum { ROUNDS = 2100 };

static void check_refused(MPI_Comm comm, const char *cause) {
  int sent[2] = {0}, got[2];
  CHECK_EQ(graphcomm_neighbors_count(comm, got, got, got), MPI_ERR_OTHER);
  CHECK_EQ(graphcomm_neighbor_alltoall(sent, 1, MPI_INT, got, 1, MPI_INT, comm), MPI_ERR_OTHER);
  CHECK_CONTAINS(graphcomm_last_error(), "graphcomm_neighbor_alltoall: ");
  CHECK_CONTAINS(graphcomm_last_error(), cause);
  char version[32];
  snprintf(version, sizeof version, "%d.%d.%d", GRAPHCOMM_VERSION_MAJOR, GRAPHCOMM_VERSION_MINOR,
           GRAPHCOMM_VERSION_PATCH);
  CHECK(strcmp(graphcomm_version(), version) == 0);
}

static void create_use_free(int rounds) {
  for (int round = 0; round < rounds; round++) {
    MPI_Comm ring = new_ring(MPI_COMM_WORLD);
    check_ring(ring, 1, round);
    if (round == rounds - 1) CHECK_EQ(linked_peers(), check_size() - 1);
    MPI_Comm_free(&ring);
  }
  CHECK_EQ(linked_peers(), 0);
}

static void copy_outlives_original(void) {
  MPI_Comm ring = new_ring(MPI_COMM_WORLD), copy;
  check_ring(ring, 1, 0);
  MPI_Comm_dup(ring, &copy);
  check_ring(copy, 1, 1);
  MPI_Comm_free(&ring);
  check_ring(copy, 1, 2);
  MPI_Comm_free(&copy);
}

int main(int argc, char **argv) {
  CHECK(strcmp(graphcomm_last_error(), "") == 0);
  check_refused(MPI_COMM_WORLD, "before MPI_Init");
  MPI_Init(&argc, &argv);
  if (!all_ranks_share_a_node()) return check_skip("the ranks are on several nodes");
  copy_outlives_original();
  long files = count_open_files();
  create_use_free(ROUNDS);
  CHECK_EQ(count_open_files(), files);

  MPI_Comm left_alive = new_ring(MPI_COMM_WORLD);
  check_ring(left_alive, 1, 0);
  CHECK_CONTAINS(graphcomm_last_error(), "before MPI_Init");
  int status = check_finish();
  CHECK_EQ(linked_peers(), 0);
  check_refused(left_alive, "after MPI_Finalize");
  return check_failures ? CHECK_FAILED : status;
}
