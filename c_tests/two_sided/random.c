// Seeded traffic. Each rank replays every sender's generator to know what it must get.
#include <stddef.h>

#include "api.h"

enum { SEEDS = 40, MOST_TARGETS = 12, MOST_ENTRIES = 200 };

typedef struct {
  char mark;
  double value;
  short tail;
} padded;

typedef struct {
  int nto, toranks[MOST_TARGETS];
} target_list;

static MPI_Datatype padded_type(void) {
  MPI_Aint offsets[] = {offsetof(padded, mark), offsetof(padded, value), offsetof(padded, tail)};
  MPI_Datatype fields, type;
  MPI_Type_create_struct(3, (int[]){1, 1, 1}, offsets,
                         (MPI_Datatype[]){MPI_CHAR, MPI_DOUBLE, MPI_SHORT}, &fields);
  MPI_Type_create_resized(fields, 0, sizeof(padded), &type);
  MPI_Type_commit(&type);
  MPI_Type_free(&fields);
  return type;
}

static target_list targets_of(int seed, int rank) {
  rng_t rng = rng_seeded(seed * 1000 + rank);
  target_list list = {rng_below(&rng, 4) ? rng_between(&rng, 1, MOST_TARGETS) : 0, {0}};
  for (int i = 0; i < list.nto; i++) list.toranks[i] = rng_between(&rng, 0, check_size() - 1);
  return list;
}

static void fill_record(void *record, bool is_padded, int count, int seed, int rank, int index) {
  int key = (seed * 64 + rank) * MOST_TARGETS + index;
  for (int i = 0; i < count; i++) {
    if (!is_padded) {
      ((unsigned char *)record)[i] = (unsigned char)(key + i + i / 251);
      continue;
    }
    padded *element = (padded *)record + i;
    element->mark = (char)i;
    element->value = key + i / 8.0;
    element->tail = (short)key;
  }
}

static void random_records(int seed, MPI_Datatype padded_mpi) {
  // Either side of the lengths at which a message takes another path.
  static const int counts[] = {1, 3, 80, 81, 700, 2048, 2049, 5000, 70000};
  bool is_padded = seed % 4 == 3;
  int count = counts[seed % 9] / (is_padded ? 11 : 1) + is_padded;
  size_t stride = count * (is_padded ? sizeof(padded) : 1);
  target_list mine = targets_of(seed, check_rank());
  char *todata = calloc(MOST_TARGETS, stride), *want = calloc(1, stride);
  REQUIRE(todata && want);
  for (int i = 0; i < mine.nto; i++)
    fill_record(todata + i * stride, is_padded, count, seed, check_rank(), i);

  question q = {.comm = MPI_COMM_WORLD,
                .count = count,
                .type = is_padded ? padded_mpi : MPI_BYTE,
                .nto = mine.nto,
                .toranks = mine.toranks,
                .todata = todata};
  answer a = unanswered();
  REQUIRE(api_exchange(PLAIN, &q, &a) == 0);
  int arrival = 0;
  for (int source = 0; source < check_size(); source++) {
    target_list theirs = targets_of(seed, source);
    for (int i = 0; i < theirs.nto; i++) {
      if (theirs.toranks[i] != check_rank()) continue;
      REQUIRE(arrival < a.nfrom);
      fill_record(want, is_padded, count, seed, source, i);
      CHECK_EQ(a.fromranks[arrival], source);
      CHECK_BYTES((char *)a.fromdata + arrival++ * stride, want, stride);
    }
  }
  CHECK_EQ(a.nfrom, arrival);
  forget(&q, &a);
  free(todata);
  free(want);
}

static int entries_of(int seed, int rank, int *toranks, int *indices) {
  rng_t rng = rng_seeded(seed * 1000 + rank);
  int n = rng_below(&rng, 3) ? rng_between(&rng, 1, MOST_ENTRIES) : 0;
  for (int i = 0; i < n; i++) {
    toranks[i] = rng_between(&rng, -2, check_size() - 1);
    indices[i] = rng_between(&rng, -5, 100);
  }
  return n;
}

static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static void random_indices(int seed) {
  static int want[MOST_ROWS];
  static row_list rows;
  int toranks[MOST_ENTRIES], indices[MOST_ENTRIES], wanted = 0, position = 0;
  bool by_position = seed % 2;
  for (int source = 0; source < check_size(); source++)
    for (int i = 0, n = entries_of(seed, source, toranks, indices); i < n; i++, position++)
      if (toranks[i] == check_rank()) want[wanted++] = by_position ? position : indices[i];
  qsort(want, wanted, sizeof *want, ascending);

  int n = entries_of(seed, check_rank(), toranks, indices);
  REQUIRE(api_redistribute(MPI_COMM_WORLD, n, toranks, by_position ? NULL : indices, &rows) == 0);
  REQUIRE(rows.n == wanted);
  for (int i = 0; i < wanted; i++) CHECK_EQ(rows.values[i], want[i]);
}

void test_random_traffic(int algorithm) {
  MPI_Datatype type = padded_type();
  for (int seed = 0; seed < SEEDS; seed++) {
    check_case("algorithm %d, seed %d", algorithm, seed);
    random_records(seed, type);
    if (seed % 5 == 0) random_indices(seed);
  }
  MPI_Type_free(&type);
}
