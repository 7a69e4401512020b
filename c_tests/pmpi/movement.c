// The calls that only move data. Each rank lays its cells out in its own way on each side.
#include "../collectives/layouts.h"
#include "differential.h"

enum { BCAST, ALLGATHER, ALLGATHERV, ALLTOALL, ALLTOALLV, NEIGHBOR_ALLTOALL, NEIGHBOR_ALLTOALLV };
// Lengths are multiples of this many cells, so that elements of 1, 2, 3 or 6 cells fit.
enum { UNIT = 6 };

typedef struct {
  layout as;
  int slots, counts[MOST_SLOTS], places[MOST_SLOTS];
  long cells;
} side;

typedef struct {
  const group *among;
  int call, root, units;
  bool is_varied, in_place;
  uint64_t seed;
  side send, receive;
} trial;

static int source_of(const trial *t, int slot) {
  if (t->call >= NEIGHBOR_ALLTOALL) return t->among->sources[slot];
  return t->call == BCAST ? t->root : slot;
}

static int source_slot_of(const trial *t, int slot) {
  if (t->call >= NEIGHBOR_ALLTOALL) return t->among->source_slots[slot];
  return t->call >= ALLTOALL ? t->among->rank : 0;
}

static int cells_sent(const trial *t, int rank, int slot) {
  if (!t->is_varied) return UNIT * t->units;
  // In place, a pair of ranks trades equal amounts.
  rng_t rng = rng_seeded(
      t->seed + (t->in_place && t->call == ALLTOALLV ? rank + slot : MOST_SLOTS * rank + slot));
  return rng_below(&rng, 3) ? UNIT * rng_between(&rng, 0, t->units) : 0;
}

static side make_side(rng_t *own, const trial *t, int slots, bool receives) {
  const int cells[] = {1, 2, 3, 6};
  side s = {.as = layout_random(own, cells[rng_below(own, 4)]), .slots = slots};
  // Open MPI 4.1's own MPI_Allgather fails on a negative extent.
  while (s.as.extent < 0) {
    layout_free(&s.as);
    s.as = layout_random(own, s.as.cells);
  }
  const bool is_reversed = t->is_varied && rng_below(own, 2);
  int elements = 0;
  for (int i = 0; i < slots; i++) {
    const int slot = is_reversed ? slots - 1 - i : i;
    s.counts[slot] = (receives ? cells_sent(t, source_of(t, slot), source_slot_of(t, slot))
                               : cells_sent(t, t->among->rank, slot)) /
                     s.as.cells;
    s.places[slot] = elements + (t->is_varied ? rng_between(own, 0, 2) : 0);
    elements = s.places[slot] + s.counts[slot];
  }
  s.cells = (long)elements * s.as.cells;
  return s;
}

static void fill(const side *s, laid_out *buffer, int slot, int rank, int sent_from) {
  const long first = (long)s->places[slot] * s->as.cells;
  for (long i = 0; i < (long)s->counts[slot] * s->as.cells; i++)
    buffer->base[layout_place(&s->as, first + i)] = (uint32_t)(i << 10 | rank << 5 | sent_from);
}

static laid_out prepare_receiver(const trial *t) {
  laid_out buffer = layout_allocate(&t->receive.as, t->receive.cells);
  const int rank = t->among->rank;
  if (t->call == BCAST && rank == t->root) fill(&t->receive, &buffer, 0, rank, 0);
  if ((t->call == ALLGATHER || t->call == ALLGATHERV) && t->in_place)
    fill(&t->receive, &buffer, rank, rank, 0);
  if (t->call >= ALLTOALL && t->in_place)
    for (int slot = 0; slot < t->receive.slots; slot++)
      fill(&t->receive, &buffer, slot, rank, slot);
  return buffer;
}

static int run(const trial *t, bool is_mpis, const void *sent, void *received) {
  const side *s = &t->send, *r = &t->receive;
  MPI_Comm comm = t->among->comm;
  MPI_Datatype type = t->in_place ? MPI_DATATYPE_NULL : s->as.type;
  if (t->in_place) sent = MPI_IN_PLACE;
  const int out = UNIT * t->units / s->as.cells, in = UNIT * t->units / r->as.cells;
#define EITHER(name) (is_mpis ? PMPI_##name : MPI_##name)
  if (t->call == BCAST) return EITHER(Bcast)(received, in, r->as.type, t->root, comm);
  if (t->call == ALLGATHERV)
    return EITHER(Allgatherv)(sent, s->counts[0], type, received, r->counts, r->places, r->as.type,
                              comm);
  if (t->is_varied)
    return (t->call == ALLTOALLV ? EITHER(Alltoallv) : EITHER(Neighbor_alltoallv))(
        sent, s->counts, s->places, type, received, r->counts, r->places, r->as.type, comm);
  if (t->call == ALLGATHER)
    return EITHER(Allgather)(sent, out, type, received, in, r->as.type, comm);
  return (t->call == ALLTOALL ? EITHER(Alltoall) : EITHER(Neighbor_alltoall))(
      sent, out, type, received, in, r->as.type, comm);
}

bool compare_movement(rng_t *rng, const group *among) {
  trial t = {.among = among, .seed = rng_next(rng)};
  t.call = rng_between(rng, BCAST, ALLTOALLV);
  if (among->has_topology && rng_below(rng, 2)) t.call = NEIGHBOR_ALLTOALL + rng_between(rng, 0, 1);
  // With such datatypes, the MPI_Allgatherv of Open MPI 4.1 can hang, and that of MPICH 4.0 fail.
  if (t.call == ALLGATHERV && !among->is_set_up) t.call = ALLGATHER;
  t.root = rng_between(rng, 0, among->size - 1);
  t.units = random_length(rng);
  t.is_varied = t.call == ALLGATHERV || t.call == ALLTOALLV || t.call == NEIGHBOR_ALLTOALLV;
  const bool is_neighborly = t.call >= NEIGHBOR_ALLTOALL;
  t.in_place = !is_neighborly && rng_below(rng, 4) == 0;
  rng_t own = rng_seeded(t.seed ^ (uint64_t)among->rank);
  const int everyone = t.call == BCAST ? 1 : among->size;
  t.send = make_side(&own, &t, is_neighborly ? among->out : everyone, false);
  if (t.call == ALLGATHERV) t.send.places[0] = 0, t.send.slots = 1;
  t.receive = make_side(&own, &t, is_neighborly ? among->in : everyone, true);

  laid_out sent = layout_allocate(&t.send.as, t.send.cells);
  for (int slot = 0; slot < t.send.slots; slot++) fill(&t.send, &sent, slot, among->rank, slot);
  laid_out ours = prepare_receiver(&t), theirs = prepare_receiver(&t), right = prepare_receiver(&t);
  for (int slot = 0; slot < t.receive.slots; slot++)
    if (source_of(&t, slot) != MPI_PROC_NULL)
      fill(&t.receive, &right, slot, source_of(&t, slot), source_slot_of(&t, slot));

  const long before = spy_passed();
  CHECK_OK(run(&t, false, sent.base, ours.base));
  const bool is_taken = spy_passed() == before;
  if (t.call != ALLGATHERV) {
    CHECK_OK(run(&t, true, sent.base, theirs.base));
    CHECK_BYTES(ours.memory, theirs.memory, ours.bytes);
  }
  // Where an edge repeats, MPI's way stands even if it is not the standard's.
  if (!is_neighborly || !among->repeats_edges) CHECK_BYTES(ours.memory, right.memory, ours.bytes);
  free(sent.memory), free(ours.memory), free(theirs.memory), free(right.memory);
  layout_free(&t.send.as), layout_free(&t.receive.as);
  return is_taken;
}
