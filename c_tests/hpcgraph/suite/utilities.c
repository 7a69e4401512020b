// Sorting, lists of ids, and what the program's `verbose` and `debug` make the library print.
#include <unistd.h>

#include "suite.h"

// Sorts all but the first and last of `count` + 2 pairs, whose values are their old positions.
static void test_sort(uint64_t count, uint64_t key_bound) {
  rng_t rng = rng_seeded(count);
  list_t keys = list_empty(), values = list_empty();
  for (uint64_t i = 0; i < count + 2; i++) {
    list_push(&keys, rng_below(&rng, key_bound));
    list_push(&values, i);
  }
  list_t before = list_of(keys.items, keys.count);
  quicksort_dec(keys.items, values.items, 1, (int64_t)count);
  CHECK(values.items[0] == 0 && values.items[count + 1] == count + 1);
  for (uint64_t i = 0; i < count + 2; i++) CHECK_EQ(keys.items[i], before.items[values.items[i]]);
  for (uint64_t i = 1; i < count; i++) CHECK(keys.items[i] >= keys.items[i + 1]);
  CHECK_EQ(list_count_distinct(values), count + 2);
  free(keys.items);
  free(before.items);
}

// Entries that the count already held stay free, ahead of the new ones.
static void test_id_list(uint64_t held) {
  char text[] = "1,5,16,18446744073709551614";
  uint64_t count = held, want[] = {1, 5, 16, UINT64_MAX - 1};
  uint64_t *ids = str_to_array(text, &count);
  REQUIRE(ids && count == held + COUNT_OF(want));
  CHECK_BYTES(ids + held, want, sizeof want);
  free(ids);
}

void test_utilities(void) {
  for (uint64_t count = 0; count < 3000; count = 2 * count + 1) {
    test_sort(count, 3);
    test_sort(count, UINT64_MAX);
  }
  test_id_list(0);
  test_id_list(3);
  char nothing[] = "";
  uint64_t count = 0, *ids = str_to_array(nothing, &count);
  CHECK(ids && count == 0);
  free(ids);
}

// What this rank prints while it builds a graph. The result comes from malloc.
static char *printed_by_build(void) {
  enum { MOST = 1 << 16 };
  FILE *file = tmpfile();
  int original = dup(STDOUT_FILENO);
  fflush(stdout);
  REQUIRE(file && dup2(fileno(file), STDOUT_FILENO) >= 0);
  fixture_t f;
  fixture_build(&f, model_cycle(50), FROM_FILE_32);
  fixture_free(&f);
  fflush(stdout);
  REQUIRE(dup2(original, STDOUT_FILENO) >= 0 && close(original) == 0);
  char *text = NEW(char, MOST);
  REQUIRE(pread(fileno(file), text, MOST, 0) >= 0 && fclose(file) == 0);
  return text;
}

static void check_printed(const char *text, const char *start) {
  char line[80];
  snprintf(line, sizeof line, "Task %d %s", procid, start);
  CHECK_CONTAINS(text, line);
}

void test_printing(void) {
  static const char *const steps[] = {"exchange_out_edges()", "exchange_in_edges()",
                                      "create_graph()", "relabel_edges()"};
  char *quiet = printed_by_build();
  verbose = true;
  char *times = printed_by_build();
  verbose = false;
  debug = true;
  char *trace = printed_by_build();
  debug = false;

  CHECK_EQ(strlen(quiet), 0);
  check_printed(times, "read ");
  CHECK_CONTAINS(times, " (s)\n");
  check_printed(trace, "init_queue_data()");
  for (size_t i = 0; i < COUNT_OF(steps); i++) {
    check_printed(times, steps[i]);
    check_printed(trace, steps[i]);
  }
  free(quiet);
  free(times);
  free(trace);
}
