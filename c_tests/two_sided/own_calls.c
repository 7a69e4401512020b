// What graphcomm's calls promise beyond PETSc's: options, allocators, texts and re-entry.
#include "api.h"
#include "resources.h"

typedef struct {
  int live, until_refusal;
} ledger;

static int rank, size, next, previous;

static void *allocate(size_t bytes, void *state) {
  ledger *books = state;
  CHECK(bytes > 0);
  if (books->until_refusal-- == 0) return NULL;
  books->live++;
  return malloc(bytes);
}

static void release(void *block, void *state) {
  ((ledger *)state)->live--;
  free(block);
}

static int ring_with(const graphcomm_two_sided_options *options) {
  int nfrom, *fromranks;
  int code = graphcomm_build_two_sided_with(MPI_COMM_WORLD, 1, MPI_INT, 1, &next, &rank, &nfrom,
                                            &fromranks, NULL, options);
  CHECK_EQ(nfrom, code == MPI_SUCCESS);
  free(fromranks);
  return code;
}

static void expect_refusal(const void *options_of_last_rank, const char *cause) {
  CHECK_EQ(ring_with(rank == size - 1 ? options_of_last_rank : NULL), MPI_ERR_ARG);
  CHECK_CONTAINS(graphcomm_last_error(), cause);
}

static void wrong_options(void) {
  typedef graphcomm_two_sided_options options;
  check_case("options");
  expect_refusal(&(options){.size = 0}, "options->size is 0");
  expect_refusal(&(options){.size = sizeof(options), .algorithm = 9}, "algorithm is unknown: 9");
  expect_refusal(&(options){.size = sizeof(options), .allocate = allocate}, "only one of");
  struct {
    options known;
    long newer;
  } later = {{.size = sizeof later}, 0};
  CHECK_OK(ring_with(&later.known));
  later.newer = 1;
  expect_refusal(&later, "this version does not have");
}

// Rank 0's allocator refuses each of the four results in turn, and then none.
static void refusing_allocator(void) {
  for (int granted = 0; granted <= 4; granted++) {
    check_case("%d blocks granted", granted);
    ledger books = {0, rank == 0 ? granted : -1};
    graphcomm_two_sided_options options = {sizeof options, 0, allocate, release, &books};
    answer a;
    CHECK_EQ(graphcomm_build_two_sided_requests(MPI_COMM_WORLD, 1, MPI_INT, 1, &next, &rank,
                                                &a.nfrom, &a.fromranks, &a.fromdata, 1, &a.toreqs,
                                                &a.fromreqs, NULL, NULL, NULL, &options),
             granted < 4 ? MPI_ERR_NO_MEM : MPI_SUCCESS);
    CHECK_EQ(books.live, granted < 4 ? 0 : 4);
    forget(&(question){0}, &a);
  }
}

static void texts_and_communicators(void) {
  check_case("error texts");
  int target = rank == size - 1 ? size : 0;
  char cause[100];
  question q = ask_ints(MPI_COMM_WORLD, 1, &target, &rank);
  answer a;
  CHECK_EQ(api_exchange(PLAIN, &q, &a), MPI_ERR_RANK);
  snprintf(cause, sizeof cause, "graphcomm_build_two_sided: rank %d: toranks[0] is %d", size - 1,
           size);
  CHECK_CONTAINS(graphcomm_last_error(), cause);
  q.comm = MPI_COMM_NULL;
  CHECK_EQ(api_exchange(PLAIN, &q, &a), MPI_ERR_COMM);
  CHECK_EQ(graphcomm_build_two_sided_requests(MPI_COMM_WORLD, 1, MPI_INT, 0, NULL, NULL, &a.nfrom,
                                              &a.fromranks, NULL, 1, &a.toreqs,
                                              rank ? &a.fromreqs : NULL, NULL, NULL, NULL, NULL),
           MPI_ERR_ARG);
  CHECK_CONTAINS(graphcomm_last_error(), "rank 0: fromreqs is null");

  setenv("GRAPHCOMM_TWO_SIDED", "quickest", 1);
  MPI_Comm_dup(MPI_COMM_WORLD, &q.comm);
  CHECK_EQ(api_exchange(PLAIN, &q, &a), MPI_ERR_ARG);
  CHECK_CONTAINS(graphcomm_last_error(), "GRAPHCOMM_TWO_SIDED is \"quickest\"");
  MPI_Comm_free(&q.comm);
  unsetenv("GRAPHCOMM_TWO_SIDED");
}

static void wide_indices(void) {
  check_case("64-bit indices");
  int64_t toranks[] = {next, next}, indices[] = {INT64_MAX - rank, INT64_MIN}, nrows, *rows;
  REQUIRE(graphcomm_redistribute_indices64(MPI_COMM_WORLD, 2, toranks, indices, &nrows, &rows,
                                           NULL) == 0);
  CHECK(nrows == 2 && rows[0] == INT64_MIN && rows[1] == INT64_MAX - previous);
  free(rows);
  toranks[1] = rank == 0 ? INT64_C(1) << 32 : 0;
  CHECK_EQ(graphcomm_redistribute_indices64(MPI_COMM_WORLD, 2, toranks, NULL, &nrows, &rows, NULL),
           MPI_ERR_RANK);
  CHECK_EQ(graphcomm_redistribute_indices64(MPI_COMM_WORLD, rank - 1, toranks, NULL, &nrows, &rows,
                                            NULL),
           MPI_ERR_COUNT);
  CHECK(nrows == 0 && !rows);
}

typedef struct {
  int depth, tags[3];
} nest;

static int reenter(MPI_Comm comm, const int *tags, int source, void *record, MPI_Request *requests,
                   void *state) {
  (void)comm, (void)requests;
  nest *calls = state;
  calls->tags[calls->depth++] = tags[0];
  question q = ask_ints(MPI_COMM_WORLD, 1, &next, &rank);
  q.ntags = 1;
  q.receive = reenter;
  q.state = state;
  answer a = unanswered();
  REQUIRE(api_exchange(calls->depth < 3 ? WAITING : PLAIN, &q, &a) == 0);
  CHECK(source == previous && *(int *)record == previous && *(int *)a.fromdata == previous);
  forget(&q, &a);
  return 0;
}

static void callbacks_that_call_again(void) {
  check_case("re-entry");
  nest calls = {0};
  reenter(MPI_COMM_NULL, (int[]){-1}, previous, &previous, NULL, &calls);
  CHECK_EQ(calls.depth, 3);
  CHECK(calls.tags[1] != calls.tags[2]);
}

static void fail_once(int round, void *asked) {
  answer a;
  api_use(round & 3);
  CHECK_EQ(api_exchange(PLAIN, asked, &a), MPI_ERR_RANK);
}

static void failures_do_not_leak(void) {
  check_case("leaks");
  int target = rank == 0 ? -1 : 0;
  question q = ask_ints(MPI_COMM_WORLD, 1, &target, &rank);
  CHECK(heap_settles(1000, fail_once, &q));
}

int main(int argc, char **argv) {
  api_begin(&argc, &argv);
  rank = check_rank();
  size = check_size();
  next = (rank + 1) % size;
  previous = (rank + size - 1) % size;
  wrong_options();
  refusing_allocator();
  texts_and_communicators();
  wide_indices();
  callbacks_that_call_again();
  failures_do_not_leak();
  return check_finish();
}
