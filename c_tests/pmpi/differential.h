// Random calls, each made as MPI_* and as PMPI_*. Every rank draws the same numbers from `rng`.
#ifndef PMPI_DIFFERENTIAL_H
#define PMPI_DIFFERENTIAL_H

#include "spy.h"

enum { MOST_RANKS = 16, MOST_SLOTS = 2 * MOST_RANKS };

typedef struct {
  MPI_Comm comm;
  int rank, size;
  bool is_set_up, has_topology, repeats_edges;
  int in, out;
  // For each slot: whom it hears, and which of that rank's slots.
  int sources[MOST_SLOTS], source_slots[MOST_SLOTS];
} group;

// Each says whether the MPI_* call was taken over.
bool compare_movement(rng_t *rng, const group *among);
bool compare_reduction(rng_t *rng, const group *among);

// Mostly a few, sometimes none, and sometimes enough to travel in pieces.
static inline int random_length(rng_t *rng) {
  const int kind = rng_between(rng, 0, 19);
  return kind == 0 ? 0 : rng_between(rng, 1, kind == 1 ? 6000 : (kind < 5 ? 400 : 9));
}

#endif
