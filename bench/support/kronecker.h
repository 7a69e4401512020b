// The edges of a Kronecker graph, one at a time.
#ifndef GRAPHCOMM_KRONECKER_H
#define GRAPHCOMM_KRONECKER_H

#include "rng.h"

static inline uint64_t hash(uint64_t value) {
  rng_t rng = rng_seeded(value);
  return rng_next(&rng);
}

// Graph500's probabilities, folded onto 1 vertex for 16 edges.
static inline void kronecker_edge(rng_t *rng, uint64_t edges, uint64_t ends[2]) {
  ends[0] = ends[1] = 0;
  for (uint64_t bit = 1; bit < edges / 16; bit *= 2) {
    const uint64_t percent = rng_below(rng, 100);
    if (percent >= 76) ends[0] |= bit;
    if ((percent >= 57 && percent < 76) || percent >= 95) ends[1] |= bit;
  }
  for (int end = 0; end < 2; end++) ends[end] = hash(ends[end]) % (edges / 16);
}

#endif
