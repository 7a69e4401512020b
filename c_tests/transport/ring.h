// The transport has no calls of its own, so these tests drive it with a neighbour exchange.
#ifndef GRAPHCOMM_TESTS_RING_H
#define GRAPHCOMM_TESTS_RING_H

#include <graphcomm/graphcomm.h>

#include "resources.h"

// graphcomm has not seen the result yet, so its first exchange reads the settings and connects.
static inline MPI_Comm new_ring(MPI_Comm base) {
  int size, periodic = 1;
  MPI_Comm ring;
  MPI_Comm_size(base, &size);
  MPI_Cart_create(base, 1, &size, &periodic, 0, &ring);
  return ring;
}

static inline int ring_value(int rank, int slot, int index, int salt) {
  return index * 64 + rank * 2 + slot + salt;
}

// Trades `count` ints with both neighbours, and checks what arrived.
static inline void check_ring(MPI_Comm ring, int count, int salt) {
  int rank, size, wrong = 0, *sent = calloc(4 * (size_t)count, sizeof *sent);
  REQUIRE(sent);
  int *got = sent + 2 * count;
  MPI_Comm_rank(ring, &rank);
  MPI_Comm_size(ring, &size);
  for (int i = 0; i < 2 * count; i++) sent[i] = ring_value(rank, i / count, i % count, salt);
  CHECK_OK(graphcomm_neighbor_alltoall(sent, count, MPI_INT, got, count, MPI_INT, ring));
  for (int i = 0; i < count; i++) {
    wrong += got[i] != ring_value((rank + size - 1) % size, 1, i, salt);
    wrong += got[count + i] != ring_value((rank + 1) % size, 0, i, salt);
  }
  CHECK_EQ(wrong, 0);
  free(sent);
}

// This process maps two rings for each peer that it shares memory with.
static inline long linked_peers(void) { return (count_rings() + 1) / 2; }

#endif
