// graphcomm_allgather, _allgatherv, _barrier, _bcast and _reduce.
#include "reductions.h"

static void check_allgather(const trial *t, bool in_place) {
  rng_t rng = trial_own_rng(t);
  const int cells = 2 * trial_length(t, MOST_REDUCED / 4 / t->size);
  layout sent_as = trial_layout(t, &rng, 2), got_as = trial_layout(t, &rng, 1);
  laid_out own = layout_allocate(&sent_as, cells), got = layout_allocate(&got_as, cells * t->size),
           want = layout_allocate(&got_as, cells * t->size);
  for (int i = 0; i < cells * t->size; i++)
    *cell_at(&want, i) = trial_value(t, i / cells, 0, i % cells);
  for (int i = 0; i < cells; i++)
    *(in_place ? cell_at(&got, t->rank * cells + i) : cell_at(&own, i)) =
        trial_value(t, t->rank, 0, i);
  CHECK_OK(graphcomm_allgather(in_place ? MPI_IN_PLACE : own.base, cells / 2, sent_as.type,
                               got.base, cells, got_as.type, t->comm));
  check_and_free(got, want);
  free(own.memory);
  layout_free(&sent_as);
  layout_free(&got_as);
}

// Blocks of every length lie in reverse order, with a cell between them.
static void check_allgatherv(const trial *t, bool in_place) {
  rng_t rng = trial_own_rng(t);
  int *counts = NEW(int, t->size), *places = NEW(int, t->size), end = 0;
  for (int rank = t->size - 1; rank >= 0; rank--) {
    counts[rank] = trial_count(t, rank, (int)(t->seed % t->size));
    places[rank] = end;
    end += counts[rank] + 1;
  }
  const int cells = counts[t->rank];
  layout sent_as = trial_layout(t, &rng, 1), got_as = trial_layout(t, &rng, 1);
  laid_out own = layout_allocate(&sent_as, cells), got = layout_allocate(&got_as, end),
           want = layout_allocate(&got_as, end);
  for (int rank = 0; rank < t->size; rank++)
    for (int i = 0; i < counts[rank]; i++)
      *cell_at(&want, places[rank] + i) = trial_value(t, rank, 0, i);
  for (int i = 0; i < cells; i++)
    *(in_place ? cell_at(&got, places[t->rank] + i) : cell_at(&own, i)) =
        trial_value(t, t->rank, 0, i);
  CHECK_OK(graphcomm_allgatherv(in_place ? MPI_IN_PLACE : own.base, cells, sent_as.type, got.base,
                                counts, places, got_as.type, t->comm));
  check_and_free(got, want);
  free(own.memory);
  free(counts);
  free(places);
  layout_free(&sent_as);
  layout_free(&got_as);
}

static void check_bcast(const trial *t, int root) {
  rng_t rng = trial_own_rng(t);
  const int cells = 2 * trial_length(t, MOST_REDUCED / 2);
  layout as = trial_layout(t, &rng, rng_between(&rng, 1, 2));
  laid_out got = layout_allocate(&as, cells), want = layout_allocate(&as, cells);
  for (int i = 0; i < cells; i++) *cell_at(&want, i) = trial_value(t, root, 0, i);
  if (t->rank == root) memcpy(got.memory, want.memory, want.bytes);
  CHECK_OK(graphcomm_bcast(got.base, cells / as.cells, as.type, root, t->comm));
  check_and_free(got, want);
  layout_free(&as);
}

void try_collectives(const trial *t) {
  const int root = (int)(trial_hash(t, 0, 0, 0) % t->size);
  check_allgather(t, false);
  check_allgather(t, true);
  check_allgatherv(t, t->seed % 2);
  CHECK_OK(graphcomm_barrier(t->comm));
  check_bcast(t, root);
  check_reductions(t, graphcomm_reduce, root);
}
