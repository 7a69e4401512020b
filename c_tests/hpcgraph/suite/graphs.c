// The graphs that go through the build and the three patterns.
#include "suite.h"

static void check_patterns(fixture_t *f) {
  check_frontier(f);
  check_values(f);
}

static void check_everything(model_t model, origin_t origin, uint64_t seed) {
  fixture_t f;
  fixture_build(&f, model, origin);
  check_patterns(&f);
  check_search(&f, f.g.max_degree_vert);
  check_repartitioning(&f, seed);
  check_patterns(&f);
  fixture_free(&f);
}

#ifndef OLD_EXCHANGES
static void test_colouring_runs_to_the_end(void) {
  fixture_t f;
  check_case("WCC by colouring");
  fixture_build(&f, model_parse("0>1 2>3 3>4"), FROM_FILE_SERIALLY);
  CHECK_EQ(list_count_distinct(check_colouring(&f, BOTH)), 2);
  fixture_free(&f);

  // In this graph, two vertices share a strong component just if they agree on both colours.
  check_case("SCC by colouring");
  fixture_build(&f, model_parse("1>0 2>1 0>2 3>4 5>4"), FROM_FILE_SERIALLY);
  list_t ancestor = check_colouring(&f, IN), descendant = check_colouring(&f, OUT);
  for (uint64_t id = 0; id < f.g.n; id++) ancestor.items[id] += f.g.n * descendant.items[id];
  CHECK_EQ(list_count_distinct(ancestor), 4);
  free(descendant.items);
  fixture_free(&f);
}
#endif

static void test_search(model_t model, uint64_t root, uint64_t reached) {
  fixture_t f;
  check_case("search from %d among %d vertices", (int)root, (int)model.n);
  fixture_build(&f, model, FROM_FILE_SERIALLY);
  CHECK_EQ(check_search(&f, root), reached);
  fixture_free(&f);
}

// Inputs on which the original crashes, hangs or answers wrongly at some number of ranks.
void test_faults(void) {
  static const char *const graphs[] = {"0>1 1>2 2>0", "0>1", "0>5", "0>1 0>1 3>2", "0>9", "0>0"};
  for (size_t i = 0; i < COUNT_OF(graphs); i++) {
    check_case("%s", graphs[i]);
    check_everything(model_parse(graphs[i]), FROM_FILE_32, i);
    check_everything(model_parse(graphs[i]), nprocs == 1 ? FROM_FILE_SERIALLY : FROM_FILE_64,
                     i + 1);
  }
  test_search(model_parse("0>9"), 5, 1);
  test_search(model_cycle(18), 2, 18);
  test_search(model_cycle(100), 99, 100);
#ifndef OLD_PROBE
  test_search(model_parse("0>1 1>2"), 3, 0);
  test_search(model_parse("0>1 1>2"), (uint64_t)1 << 30, 0);
#endif
#ifndef OLD_EXCHANGES
  test_colouring_runs_to_the_end();
#endif
}

void test_random_graphs(void) {
  for (uint64_t seed = 0; seed < 3 * ORIGIN_COUNT; seed++) {
    rng_t rng = rng_seeded(seed + 1000 * (uint64_t)nprocs);
    uint64_t scale = (uint64_t)12 << 4 * (seed / ORIGIN_COUNT);
    uint64_t n = 1 + rng_below(&rng, scale), m = 1 + rng_below(&rng, 4 * scale);
    check_case("random graph %d: %d vertices, %d edges", (int)seed, (int)n, (int)m);
    check_everything(model_random(n, m, rng_next(&rng)), (origin_t)(seed % ORIGIN_COUNT), seed);
  }
#ifndef OLD_EXCHANGES
  fixture_t f;
  check_case("colouring a random graph");
  fixture_build(&f, model_random(300, 330, 1), FROM_FILE_SERIALLY);
  free(check_colouring(&f, BOTH).items);
  free(check_colouring(&f, IN).items);
  fixture_free(&f);
#endif
}

// Large enough for the paths that small inputs skip: threads, prefetching, several chunks.
void test_large_graphs(void) {
  check_case("large and dense");
  check_everything(model_random(40000, 320000, 1), FROM_FILE_SERIALLY, 1);

  fixture_t f;
  check_case("large with sparse ids");
  fixture_build(&f, model_random(600000, 3000, 2), FROM_FILE_64);
  check_patterns(&f);
  fixture_free(&f);

  check_case("large, on the program's own blocks");
  fixture_build(&f, model_random(70001, 300007, 3), FROM_OWN_EDGES);
  fixture_free(&f);
}
