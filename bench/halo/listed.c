// A listed exchange of 10 entries, on a plan of 10 million ghosts and on one of 10 thousand. The
// ratio is the small plan's time over the large one's.
#include <graphcomm/graphcomm.h>

#include "bench.h"

enum { LISTED = 10, WARM_UP_CALLS = 1000 };

typedef struct {
  graphcomm_halo *halo;
  int64_t n, *owned, *ghosts, *arrived, n_arrived, list[LISTED], stamp;
  bool is_reduce, moves;
  rng_t rng;
} side;

// Ghost j mirrors element j of the next rank.
static side make_side(int64_t n) {
  side it = {.n = n, .rng = rng_seeded(1)};
  it.owned = calloc(n, sizeof(int64_t));
  it.ghosts = calloc(n, sizeof(int64_t));
  it.arrived = calloc(n, sizeof(int64_t));
  REQUIRE(it.owned && it.ghosts && it.arrived);
  for (int64_t j = 0; j < n; j++) {
    it.arrived[j] = (check_rank() + 1) % check_size() * n + j;
    it.owned[j] = it.ghosts[j] = -1;
  }
  REQUIRE(!graphcomm_halo_create_global(MPI_COMM_WORLD, n, n, it.arrived, &it.halo));
  return it;
}

// All ranks list the same indices: one from each tenth of the plan.
static void exchange(void *data) {
  side *it = data;
  const int64_t tenth = it->n / LISTED;
  int64_t *source = it->is_reduce ? it->ghosts : it->owned, total;
  it->stamp++;
  for (int i = 0; i < LISTED; i++) {
    it->list[i] = i * tenth + (it->moves ? (int64_t)rng_below(&it->rng, tenth) : 0);
    source[it->list[i]] = it->stamp;
  }
  if (it->is_reduce)
    graphcomm_halo_reduce_listed(it->halo, MPI_INT64_T, MPI_MAX, it->ghosts, it->owned, LISTED,
                                 it->list, &it->n_arrived, it->arrived, LISTED, &total);
  else
    graphcomm_halo_update_listed(it->halo, MPI_INT64_T, it->owned, it->ghosts, LISTED, it->list,
                                 &it->n_arrived, it->arrived, LISTED, &total);
}

static void verify(side *it) {
  exchange(it);
  CHECK_EQ(it->n_arrived, LISTED);
  for (int i = 0; i < LISTED; i++)
    CHECK_EQ((it->is_reduce ? it->owned : it->ghosts)[it->list[i]], it->stamp);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  side sides[] = {make_side(10000000), make_side(10000)};
  bench_contender who[] = {{"10M ghosts", exchange, &sides[0]},
                           {"10k ghosts", exchange, &sides[1]}};
  const char *titles[] = {"update_listed, one list", "reduce_listed, one list",
                          "update_listed, new lists", "reduce_listed, new lists"};
  for (int form = 0; form < 4; form++) {
    for (int s = 0; s < 2; s++) {
      sides[s].is_reduce = form & 1;
      sides[s].moves = form & 2;
      // A plan's marks get their pages on first use, which one call does not complete.
      for (int call = 0; call < WARM_UP_CALLS; call++) verify(&sides[s]);
    }
    bench_table table = bench_begin(titles[form], "entries", 0.5);
    bench_row(&table, LISTED, who, 2);
    bench_end(&table);
  }
  for (int s = 0; s < 2; s++) {
    CHECK_OK(graphcomm_halo_free(&sides[s].halo));
    free(sides[s].owned);
    free(sides[s].ghosts);
    free(sides[s].arrived);
  }
  return check_finish();
}
