// Small cases whose answers are written out.
#include "payloads.h"

#define INTS(...) ((const int[]){__VA_ARGS__})

// `data` may be NULL.
static void expect(form how, question q, int ntags, int nfrom, const int *ranks, const int *data) {
  courier *c = hire_courier(&q, ntags);
  answer a = unanswered();
  REQUIRE(api_exchange(how, &q, &a) == 0 && a.nfrom == nfrom);
  if (how == REQUESTS) {
    CHECK_EQ(a.toreqs != NULL, q.nto * ntags > 0);
    CHECK_EQ(a.fromreqs != NULL, nfrom * ntags > 0);
    for (int i = 0; a.fromreqs && i < nfrom * ntags; i++) CHECK(a.fromreqs[i] != MPI_REQUEST_NULL);
    for (int i = 0; a.toreqs && i < q.nto * ntags; i++) CHECK(a.toreqs[i] != MPI_REQUEST_NULL);
  }
  complete(how, &q, &a);
  if (how != PLAIN) check_delivery(c, &a);
  CHECK_BYTES(a.fromranks, ranks, nfrom * sizeof(int));
  if (data) CHECK_BYTES(a.fromdata, data, nfrom * sizeof(int));
  if (nfrom == 0) CHECK(!a.fromranks);
  if (nfrom * q.count == 0 && !q.null_fromdata) CHECK(!a.fromdata);
  forget(&q, &a);
}

static void next_two(form how, MPI_Comm comm) {
  int rank, size;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &size);
  int a = (rank + size - 1) % size, b = (rank + 2 * size - 2) % size;
  int sources[] = {a < b ? a : b, a < b ? b : a};
  if (size == 4 && rank == 0) CHECK(sources[0] == 2 && sources[1] == 3);
  question q = ask_ints(comm, 2, INTS((rank + 1) % size, (rank + 2) % size), INTS(rank, rank));
  expect(how, q, 2, 2, sources, sources);
}

static void first_to_second(form how) {
  int second = 1 % check_size(), sends = check_rank() == 0, gets = check_rank() == second;
  question twice = ask_ints(MPI_COMM_WORLD, 2 * sends, INTS(second, second), INTS(7, 8));
  expect(how, twice, 2, 2 * gets, INTS(0, 0), INTS(7, 8));

  question once = ask_ints(MPI_COMM_WORLD, sends, &second, INTS(7));
  expect(how, once, 0, gets, INTS(0), INTS(7));
  once.null_fromdata = true;
  expect(how, once, 2, gets, INTS(0), NULL);

  // PetscSF asks in this way, for the sources alone.
  twice.count = 0;
  twice.todata = NULL;
  if (how == PLAIN) expect(how, twice, 0, 2 * gets, INTS(0, 0), NULL);
}

static void expect_rows(MPI_Comm comm, const int *to, const int *indices, int n, const int *want) {
  static row_list rows;
  REQUIRE(api_redistribute(comm, 3, to, indices, &rows) == 0 && rows.n == n);
  for (int i = 0; i < n; i++) CHECK_EQ(rows.values[i], want[i]);
}

static void index_sets(MPI_Comm comm) {
  int rank, size;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &size);
  if (size == 1) {
    expect_rows(comm, INTS(0, -1, 0), INTS(9, 8, 5), 2, INTS(5, 9));
    expect_rows(comm, INTS(0, -1, 0), NULL, 2, INTS(0, 2));
  } else if (rank == 0) {
    expect_rows(comm, INTS(1, -1, 0), INTS(9, 8, 5), 3, INTS(3, 5, 5));
    expect_rows(comm, INTS(1, -1, 0), NULL, 3, INTS(2, 3, 5));
  } else {
    expect_rows(comm, INTS(0, 1, 0), INTS(5, 2, 3), 2, INTS(2, 9));
    expect_rows(comm, INTS(0, 1, 0), NULL, 2, INTS(0, 4));
  }
  CHECK_OK(api_redistribute(comm, 1, INTS(0), NULL, NULL));
}

static MPI_Comm groups_of(int size) {
  MPI_Comm comm;
  MPI_Comm_split(MPI_COMM_WORLD, check_rank() / size, -check_rank(), &comm);
  return comm;
}

void test_examples(int algorithm) {
  MPI_Comm four = groups_of(4), two = groups_of(2);
  for (form how = PLAIN; how < FORMS; how++) {
    check_case("algorithm %d, form %d, examples", algorithm, how);
    next_two(how, MPI_COMM_WORLD);
    next_two(how, four);
    expect(how, ask_ints(MPI_COMM_WORLD, 0, NULL, NULL), 2, 0, NULL, NULL);
    first_to_second(how);
  }
  check_case("algorithm %d, index sets", algorithm);
  index_sets(two);
  MPI_Comm_free(&four);
  MPI_Comm_free(&two);
}
