// What a plan took is given back when it is freed: its buffers, and MPI's communicator.
#include <graphcomm/graphcomm.h>

#include "resources.h"

// MPICH has about 2,000 communicators to give.
enum { WIDE = 1 << 20, ELEMENTS = 32, COMMUNICATORS = 1500 };

static graphcomm_halo *mirror_next_rank(MPI_Comm comm, int n) {
  int ranks[ELEMENTS];
  int64_t indices[ELEMENTS];
  for (int i = 0; i < n; i++) ranks[i] = (check_rank() + 1) % check_size(), indices[i] = i;
  graphcomm_halo *halo;
  REQUIRE(CHECK_OK(graphcomm_halo_create(comm, n, n, ranks, indices, &halo)));
  return halo;
}

// With `is_late`, rank 0 ends its exchange only after the others have freed their plans.
static void check_buffers(bool is_late) {
  check_case("a split exchange's buffers, late %d", is_late);
  const long bytes = (long)ELEMENTS * WIDE;
  char *owned = malloc(2 * bytes), *ghosts = owned + bytes;
  REQUIRE(owned);
  memset(owned, check_rank() + 1, bytes);
  MPI_Datatype wide;
  MPI_Type_contiguous(WIDE, MPI_CHAR, &wide);
  MPI_Type_commit(&wide);
  const long before = heap_in_use();
  graphcomm_halo *halo = mirror_next_rank(MPI_COMM_WORLD, ELEMENTS);
  graphcomm_halo_request request;
  CHECK_OK(graphcomm_halo_update_begin(halo, wide, owned, ghosts, &request));
  if (is_late && check_rank() == 0) MPI_Barrier(MPI_COMM_WORLD);
  CHECK_OK(graphcomm_halo_end(halo, request));
  CHECK_OK(graphcomm_halo_free(&halo));
  if (is_late && check_rank() != 0) MPI_Barrier(MPI_COMM_WORLD);
  CHECK_EQ(ghosts[bytes - 1], (check_rank() + 1) % check_size() + 1);
  for (int round = 0; round < 3; round++) CHECK_OK(graphcomm_barrier(MPI_COMM_WORLD));
  CHECK(heap_in_use() - before < bytes / 2);
  MPI_Type_free(&wide);
  free(owned);
}

static void check_update(graphcomm_halo *halo) {
  int owned = check_rank(), ghost = -1, any = 0;
  graphcomm_halo_request request;
  CHECK_OK(graphcomm_halo_update_changed_begin(halo, MPI_INT, &owned, &ghost, (uint8_t[]){1}, NULL,
                                               &any, &request));
  CHECK_OK(graphcomm_halo_end(halo, request));
  CHECK(any == 1 && ghost == (check_rank() + 1) % check_size());
}

static void check_communicators(void) {
  check_case("many communicators that once had a plan");
  static MPI_Comm comms[COMMUNICATORS];
  for (int i = 0; i < COMMUNICATORS; i++) {
    MPI_Comm_dup(MPI_COMM_WORLD, &comms[i]);
    graphcomm_halo *halo = mirror_next_rank(comms[i], 1);
    CHECK_OK(graphcomm_halo_free(&halo));
  }
  check_case("a second plan, when only rank 0 still has the first");
  graphcomm_halo *first = mirror_next_rank(comms[COMMUNICATORS - 1], 1);
  check_update(first);
  if (check_rank() != 0) CHECK_OK(graphcomm_halo_free(&first));
  graphcomm_halo *second = mirror_next_rank(comms[COMMUNICATORS - 1], 1);
  if (check_rank() == 0) CHECK_OK(graphcomm_halo_free(&first));
  check_update(second);
  CHECK_OK(graphcomm_halo_free(&second));
  for (int i = 0; i < COMMUNICATORS; i++) MPI_Comm_free(&comms[i]);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  check_buffers(false);
  check_buffers(true);
  check_communicators();
  return check_finish();
}
