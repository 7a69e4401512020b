// Seeded traffic between all pairs of ranks. Any rank can work out what any other sends.
#ifndef ROUTES_TRIAL_H
#define ROUTES_TRIAL_H

#include <graphcomm/graphcomm.h>

#include "../collectives/layouts.h"
#include "../hpcgraph/model.h"

// A trial's shape is its seed modulo SHAPES.
typedef enum {
  DENSE_SHORT,
  EVERY_LENGTH, // from nothing to several MiB in one call
  SPARSE,
  DENSE_UNEVEN,
  SOME_SILENT,
  ONE_RECEIVER,
  NOTHING,
  SHAPES
} shape;

typedef struct {
  MPI_Comm comm;
  int rank, size;
  uint64_t seed;
  bool has_gaps; // whether datatypes may be other than contiguous
} trial;

// The same on every rank.
uint64_t trial_hash(const trial *t, uint64_t a, uint64_t b, uint64_t c);
// Different on every rank.
rng_t trial_own_rng(const trial *t);
// How many items `from` has for `to`. With items of 24 bytes, the longest messages have 3 MiB.
int trial_count(const trial *t, int from, int to);
uint32_t trial_value(const trial *t, int from, int to, long index);
// A length that all ranks share, up to `longest`.
int trial_length(const trial *t, int longest);

// Each rank's number as often as this rank has items for it, in random order.
int *trial_destinations(const trial *t, int *n);
void shuffle(rng_t *rng, int *items, int count);

layout trial_layout(const trial *t, rng_t *rng, int cells);
static inline uint32_t *cell_at(const laid_out *buffer, long index) {
  return buffer->base + layout_place(buffer->as, index);
}
// Compares gaps and margins too, and frees both.
void check_and_free(laid_out got, laid_out want);

// The map x -> scale * x + shift. Composing such maps is associative, and does not commute.
typedef struct {
  uint32_t scale, shift;
} affine;

affine affine_of(const trial *t, int rank, long index);
static inline affine compose(affine outer, affine inner) {
  return (affine){outer.scale * inner.scale, outer.scale * inner.shift + outer.shift};
}
// Composes elements of two cells in that layout. One such operation may be in use at a time.
MPI_Op composition(const layout *as);

void try_route(const trial *t);
void try_alltoall(const trial *t);
void try_alltoallv(const trial *t);
void try_wrong_lengths(const trial *t);
void try_allreduce(const trial *t);
void try_collectives(const trial *t);
void try_halo(const trial *t);
void try_neighbors(const trial *t);
void try_two_sided(const trial *t);
void try_hpcgraph(const trial *t);
void try_graph(const trial *t);
void try_streams(const trial *t);

#endif
