// Lengths that rise, fall and repeat, some of them wrong. Both ends of a link keep track of them.
#include <graphcomm/graphcomm.h>

#include "check.h"
#include "rng.h"

enum { MOST = 300000, ROUNDS = 600, FILLER = 0xA5 };

static const int lengths[] = {0, 8, 11, 8192, 8193, 20000, 32768, 70000, 262144, MOST};

static int any_length(rng_t *rng) { return lengths[rng_between(rng, 0, 9)]; }

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  const int rank = check_rank(), size = check_size();
  const int next = (rank + 1) % size, previous = (rank + size - 1) % size;
  static uint8_t sent[MOST], got[MOST], filler[MOST], expected[MOST];
  memset(filler, FILLER, MOST);
  MPI_Comm ring;
  MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, &previous, (int[]){1}, 1, &next, (int[]){1},
                                 MPI_INFO_NULL, 0, &ring);
  rng_t rng = rng_seeded(1);
  for (int round = 0, len = 0; round < ROUNDS; round++) {
    if (rng_between(&rng, 0, 2) == 0) len = any_length(&rng);
    const int room = rng_between(&rng, 0, 3) == 0 ? any_length(&rng) : len;
    check_case("round %d: %d bytes into %d", round, len, room);
    memset(sent, (round + rank) % 100, len);
    memset(expected, (round + previous) % 100, len);
    memset(got, FILLER, MOST);
    CHECK_EQ(graphcomm_neighbor_alltoall(sent, len, MPI_BYTE, got, room, MPI_BYTE, ring),
             len == room ? MPI_SUCCESS : MPI_ERR_TRUNCATE);
    if (len == room) CHECK_BYTES(got, expected, len);
    CHECK_BYTES(got + room, filler, MOST - room);
  }
  MPI_Comm_free(&ring);
  return check_finish();
}
