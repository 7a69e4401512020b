// A seeded generator (SplitMix64) that gives the same numbers on every rank and platform.
#ifndef GRAPHCOMM_TESTS_RNG_H
#define GRAPHCOMM_TESTS_RNG_H

#include <stdint.h>

typedef struct {
  uint64_t state;
} rng_t;

static inline rng_t rng_seeded(uint64_t seed) {
  rng_t rng = {seed};
  return rng;
}

static inline uint64_t rng_next(rng_t *rng) {
  uint64_t bits = rng->state += 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31);
}

// In [0, bound), or 0 if bound is 0.
static inline uint64_t rng_below(rng_t *rng, uint64_t bound) {
  return bound ? rng_next(rng) % bound : 0;
}

// In [low, high].
static inline int rng_between(rng_t *rng, int low, int high) {
  return (int)(low + (int64_t)rng_below(rng, (uint64_t)((int64_t)high - low + 1)));
}

// In [0, 1).
static inline double rng_unit(rng_t *rng) {
  return (double)(rng_next(rng) >> 11) / 9007199254740992.0;
}

#endif
