// Halo plans beside PetscSF with its default settings, on the same graph and the same arrays.
//
// Each rank owns 2n doubles and has n ghosts, which mirror a random half of the next rank's
// elements in random order. The ghosts are one contiguous array, so PetscSF receives into it and
// sends from it without packing. The plans are made outside the timer. The changed-only update has
// a random 1% of the owned elements flagged, and its time includes reading all the flags and
// reporting what arrived. It takes 16 sets of flags in turn, so that no one set stays in the cache.
#include <graphcomm/graphcomm.h>
#include <petscsf.h>

#include "bench.h"

enum { FLAG_SETS = 16 };

typedef struct {
  int n, next, previous;
  int64_t *index; // the same on every rank
  double *owned, *ghosts;
  uint8_t *changed, *arrived;
  int turn;
  graphcomm_halo *halo;
  PetscSF forest;
} problem;

static void *allocate(size_t count, size_t size) {
  void *block = calloc(count, size);
  REQUIRE(block);
  return block;
}

static problem problem_create(int n) {
  problem p = {.n = n,
               .next = (check_rank() + 1) % check_size(),
               .previous = (check_rank() + check_size() - 1) % check_size()};
  p.index = allocate(2 * n, sizeof *p.index);
  p.owned = allocate(2 * n, sizeof *p.owned);
  p.ghosts = allocate(n, sizeof *p.ghosts);
  p.changed = allocate(FLAG_SETS, 2 * n);
  p.arrived = allocate(n, 1);
  rng_t rng = rng_seeded(n);
  for (int i = 0; i < 2 * n; i++) {
    uint64_t other = rng_below(&rng, i + 1);
    p.index[i] = p.index[other];
    p.index[other] = i;
  }

  int *ranks = allocate(n, sizeof *ranks);
  PetscSFNode *roots = allocate(n, sizeof *roots);
  for (int i = 0; i < n; i++) {
    roots[i].rank = ranks[i] = p.next;
    roots[i].index = (PetscInt)p.index[i];
  }
  REQUIRE(!graphcomm_halo_create(MPI_COMM_WORLD, 2 * n, n, ranks, p.index, &p.halo));
  REQUIRE(!PetscSFCreate(MPI_COMM_WORLD, &p.forest));
  REQUIRE(!PetscSFSetGraph(p.forest, 2 * n, n, NULL, PETSC_COPY_VALUES, roots, PETSC_COPY_VALUES));
  REQUIRE(!PetscSFSetFromOptions(p.forest));
  REQUIRE(!PetscSFSetUp(p.forest));
  free(ranks);
  free(roots);
  return p;
}

static void problem_free(problem *p) {
  CHECK_OK(graphcomm_halo_free(&p->halo));
  CHECK_OK(PetscSFDestroy(&p->forest));
  free(p->index);
  free(p->owned);
  free(p->ghosts);
  free(p->changed);
  free(p->arrived);
}

static void our_update(void *data) {
  problem *p = data;
  REQUIRE(!graphcomm_halo_update(p->halo, MPI_DOUBLE, p->owned, p->ghosts));
}

static void our_sum(void *data) {
  problem *p = data;
  REQUIRE(!graphcomm_halo_reduce(p->halo, MPI_DOUBLE, MPI_SUM, p->ghosts, p->owned));
}

static const uint8_t *flags_of(const problem *p) { return p->changed + (size_t)p->turn * 2 * p->n; }

static void our_changed_update(void *data) {
  problem *p = data;
  p->turn = (p->turn + 1) % FLAG_SETS;
  REQUIRE(!graphcomm_halo_update_changed(p->halo, MPI_DOUBLE, p->owned, p->ghosts, flags_of(p),
                                         p->arrived, NULL));
}

static void their_update(void *data) {
  problem *p = data;
  REQUIRE(!PetscSFBcastBegin(p->forest, MPI_DOUBLE, p->owned, p->ghosts, MPI_REPLACE));
  REQUIRE(!PetscSFBcastEnd(p->forest, MPI_DOUBLE, p->owned, p->ghosts, MPI_REPLACE));
}

static void their_sum(void *data) {
  problem *p = data;
  REQUIRE(!PetscSFReduceBegin(p->forest, MPI_DOUBLE, p->ghosts, p->owned, MPI_SUM));
  REQUIRE(!PetscSFReduceEnd(p->forest, MPI_DOUBLE, p->ghosts, p->owned, MPI_SUM));
}

static double owned_value(int rank, int64_t i) { return (double)(i * 64 + rank); }
static double ghost_value(int rank, int64_t i) { return -owned_value(rank, i) - 0.5; }

static void run_afresh(problem *p, void (*run)(void *)) {
  for (int i = 0; i < 2 * p->n; i++) p->owned[i] = owned_value(check_rank(), i);
  for (int i = 0; i < p->n; i++) p->ghosts[i] = ghost_value(check_rank(), i);
  memset(p->arrived, 0, p->n);
  run(p);
}

static void verify_update(problem *p, void (*run)(void *)) {
  run_afresh(p, run);
  bool is_full = run != our_changed_update;
  for (int i = 0; i < p->n; i++) {
    bool is_new = is_full || flags_of(p)[p->index[i]];
    CHECK(p->ghosts[i] ==
          (is_new ? owned_value(p->next, p->index[i]) : ghost_value(check_rank(), i)));
    CHECK(is_full || p->arrived[i] == is_new);
  }
}

static void verify_sum(problem *p, void (*run)(void *)) {
  run_afresh(p, run);
  for (int i = 0; i < 2 * p->n; i++) {
    double added = i < p->n ? ghost_value(p->previous, i) : 0;
    CHECK(p->owned[p->index[i]] == owned_value(check_rank(), p->index[i]) + added);
  }
}

static void compare(const char *title, double target, int smallest, void (*ours)(void *),
                    void (*theirs)(void *), void (*verify)(problem *, void (*)(void *))) {
  bench_table table = bench_begin(title, "doubles", target);
  for (int n = smallest; n <= 1 << 20; n *= 8) {
    problem p = problem_create(n);
    rng_t rng = rng_seeded(1);
    if (ours == our_changed_update)
      for (int i = 0; i < FLAG_SETS * 2 * n; i++) p.changed[i] = rng_below(&rng, 100) == 0;
    bench_contender who[] = {{"graphcomm", ours, &p}, {"PetscSF", theirs, &p}};
    // Also writes every page: untouched ones would all be the same cached page of zeros.
    verify(&p, ours);
    verify(&p, theirs);
    bench_row(&table, n, who, 2);
    verify(&p, ours);
    problem_free(&p);
  }
  bench_end(&table);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  REQUIRE(!PetscInitialize(&argc, &argv, NULL, NULL));
  const char *setting = getenv("GRAPHCOMM_SHARED_MEMORY");
  if (setting && !strcmp(setting, "0")) {
    compare("halo update, shared memory off", 1, 32, our_update, their_update, verify_update);
    compare("halo sum, shared memory off", 1, 32, our_sum, their_sum, verify_sum);
    compare("halo update of 1% beside a full one, shared memory off", 0, 1 << 20,
            our_changed_update, their_update, verify_update);
  } else {
    compare("halo update", 2.5, 32, our_update, their_update, verify_update);
    compare("halo sum", 2.5, 32, our_sum, their_sum, verify_sum);
    compare("halo update of 1% beside a full one", 10, 1 << 20, our_changed_update, their_update,
            verify_update);
  }
  REQUIRE(!PetscFinalize());
  return check_finish();
}
