// Bad arguments and misuse give an error class and a cause, and leave the library usable.
#include "model.h"

namespace {

struct Creation {
  int64_t n_owned, n_ghost;
  int rank;
  int64_t index;
  int null_argument; // counted among the pointers, from 1
  int error_class;
  const char *cause;
};

void test_creation_fails_on_all() {
  const Creation good = {4, 1, 0, 3, 0, MPI_SUCCESS, ""};
  const Creation cases[] = {
      {4, 1, check_size(), 0, 0, MPI_ERR_RANK, "ghost 0 names rank"},
      {4, 1, -1, 0, 0, MPI_ERR_RANK, "ghost 0 names rank -1"},
      {4, 1, 0, -1, 0, MPI_ERR_ARG, "element -1 of rank 0"},
      {4, 1, 0, 4, 0, MPI_ERR_ARG, "element 4 of rank 0, which owns 4"},
      {4, 1, 0, INT64_C(1) << 32, 0, MPI_ERR_ARG, "element 4294967296 of rank 0"},
      {4, 1, 0, INT64_MAX, 0, MPI_ERR_ARG, "element 9223372036854775807 of rank 0"},
      {-1, 1, 0, 0, 0, MPI_ERR_COUNT, "n_owned is negative"},
      {4, -1, 0, 0, 0, MPI_ERR_COUNT, "n_ghost is negative"},
      {4, INT64_MAX, 0, 0, 0, MPI_ERR_COUNT, "n_ghost"},
      {4, 1, 0, 0, 1, MPI_ERR_ARG, "ghost_rank is null"},
      {4, 1, 0, 0, 2, MPI_ERR_ARG, "ghost_index is null"},
      {4, 1, 0, 0, 3, MPI_ERR_ARG, "halo is null"},
  };
  int culprit = 0;
  for (const Creation &bad : cases) {
    check_case("creation with %s", bad.cause);
    const Creation &mine = check_rank() == culprit++ % check_size() ? bad : good;
    graphcomm_halo *halo = (graphcomm_halo *)&culprit;
    CHECK_FAILS(graphcomm_halo_create(MPI_COMM_WORLD, mine.n_owned, mine.n_ghost,
                                      mine.null_argument == 1 ? nullptr : &mine.rank,
                                      mine.null_argument == 2 ? nullptr : &mine.index,
                                      mine.null_argument == 3 ? nullptr : &halo),
                bad.error_class, bad.cause);
    CHECK(!halo || mine.null_argument == 3);
  }
}

void test_bad_communicators() {
  check_case("bad communicators");
  graphcomm_halo *halo;
  CHECK_FAILS(graphcomm_halo_create(MPI_COMM_NULL, 0, 0, nullptr, nullptr, &halo), MPI_ERR_COMM,
              "null");
  if (check_size() == 1) return;
  MPI_Comm half, inter;
  int side = check_rank() % 2;
  MPI_Comm_split(MPI_COMM_WORLD, side, 0, &half);
  MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - side, 0, &inter);
  CHECK_FAILS(graphcomm_halo_create(inter, 0, 0, nullptr, nullptr, &halo), MPI_ERR_COMM,
              "intercomm");
  MPI_Comm_free(&inter);
  MPI_Comm_free(&half);
}

void require_usable(const Plan &plan) {
  rng_t rng = rng_seeded(1);
  for (int form = 0; form < 4; form++)
    Exchange(plan, kinds().front(), form & 1, form & 2, &rng).run();
}

// Only rank 0 errs, so a call that sent anything would leave the ranks out of step.
void test_local_errors() {
  check_case("local errors");
  Plan plan(MPI_COMM_WORLD, 2);
  graphcomm_halo *halo = plan.halo;
  double a[8] = {0}, b[8] = {0};
  if (check_rank() == 0) {
    CHECK_FAILS(graphcomm_halo_update(nullptr, MPI_DOUBLE, a, b), MPI_ERR_ARG, "plan is null");
    CHECK_FAILS(graphcomm_halo_update(halo, MPI_DATATYPE_NULL, a, b), MPI_ERR_TYPE, "null");
    CHECK_FAILS(graphcomm_halo_update(halo, MPI_DOUBLE, nullptr, b), MPI_ERR_BUFFER, "null");
    CHECK_FAILS(graphcomm_halo_update(halo, MPI_DOUBLE, a, nullptr), MPI_ERR_BUFFER, "null");
    CHECK_FAILS(graphcomm_halo_update(halo, MPI_DOUBLE, MPI_IN_PLACE, b), MPI_ERR_BUFFER,
                "IN_PLACE");
    CHECK_FAILS(graphcomm_halo_reduce(halo, MPI_DOUBLE, MPI_OP_NULL, a, b), MPI_ERR_OP, "null");
    CHECK_FAILS(graphcomm_halo_reduce(halo, MPI_DOUBLE, MPI_BOR, a, b), MPI_ERR_OP, "MPI_BOR");
    CHECK_FAILS(graphcomm_halo_update_changed(halo, MPI_DOUBLE, a, b, nullptr, nullptr, nullptr),
                MPI_ERR_ARG, "changed is null");
    CHECK_FAILS(graphcomm_halo_update_begin(halo, MPI_DOUBLE, a, b, nullptr), MPI_ERR_ARG,
                "request is null");
    MPI_Datatype uncommitted;
    MPI_Type_vector(2, 1, 2, MPI_DOUBLE, &uncommitted);
    graphcomm_halo_request request = 1;
    CHECK_EQ(graphcomm_halo_update_begin(halo, uncommitted, a, b, &request), MPI_ERR_TYPE);
    CHECK_EQ(request, 0);
    MPI_Type_free(&uncommitted);
    MPI_Op idle;
    MPI_Op_create([](void *, void *, int *, MPI_Datatype *) {}, 1, &idle);
    MPI_Type_contiguous(2, MPI_INT, &uncommitted);
    CHECK_EQ(graphcomm_halo_reduce(halo, uncommitted, idle, a, b), MPI_ERR_TYPE);
    MPI_Type_free(&uncommitted);
    MPI_Op_free(&idle);
  }
  require_usable(plan);
}

void test_misuse() {
  check_case("misuse");
  Plan plan(MPI_COMM_WORLD, 1), other(MPI_COMM_WORLD, 1);
  graphcomm_halo *halo = plan.halo, *stale = nullptr;
  int owned = check_rank(), ghosts[2] = {-1, -1};
  graphcomm_halo_request first, second, foreign;
  CHECK_OK(graphcomm_halo_update_begin(halo, MPI_INT, &owned, &ghosts[0], &first));
  CHECK_OK(graphcomm_halo_update_begin(other.halo, MPI_INT, &owned, &ghosts[1], &foreign));
  CHECK_FAILS(graphcomm_halo_free(&halo), MPI_ERR_REQUEST, "in flight");
  CHECK(halo == plan.halo);
  CHECK_FAILS(graphcomm_halo_end(halo, foreign), MPI_ERR_REQUEST, "not one of this plan's");
  CHECK_FAILS(graphcomm_halo_end(halo, 0), MPI_ERR_REQUEST, "not one of this plan's");
  CHECK_FAILS(graphcomm_halo_end(nullptr, first), MPI_ERR_ARG, "plan is null");
  CHECK_OK(graphcomm_halo_end(halo, first));
  CHECK_OK(graphcomm_halo_end(other.halo, foreign));
  CHECK_EQ(ghosts[0], (check_rank() + 1) % check_size());
  CHECK_FAILS(graphcomm_halo_end(halo, first), MPI_ERR_REQUEST, "already ended");
  CHECK_OK(graphcomm_halo_update_begin(halo, MPI_INT, &owned, &ghosts[0], &second));
  CHECK_FAILS(graphcomm_halo_end(halo, first), MPI_ERR_REQUEST, "already ended");
  CHECK_OK(graphcomm_halo_end(halo, second));

  CHECK_FAILS(graphcomm_halo_free(nullptr), MPI_ERR_ARG, "halo is null");
  CHECK_FAILS(graphcomm_halo_free(&stale), MPI_ERR_ARG, "plan is null");
  stale = Plan(MPI_COMM_WORLD, 1).halo;
  Plan successor(MPI_COMM_WORLD, 1);
  CHECK_FAILS(graphcomm_halo_update(stale, MPI_INT, &owned, ghosts), MPI_ERR_ARG, "was freed");
  CHECK_FAILS(graphcomm_halo_free(&stale), MPI_ERR_ARG, "was freed");
  require_usable(plan);
}

// Rank 0's elements are smaller than the others'. Those who hear across that line are told.
void test_sizes_disagree(int n, MPI_Datatype smaller) {
  check_case("sizes disagree on %d elements", n);
  Plan plan(MPI_COMM_WORLD, n);
  MPI_Datatype type = check_rank() == 0 ? smaller : MPI_DOUBLE;
  int after_update = check_rank() == 0 || check_rank() == check_size() - 1 ? MPI_ERR_TRUNCATE : 0;
  int after_reduce = check_rank() <= 1 ? MPI_ERR_TRUNCATE : 0;
  std::vector<double> a(n), b(n);
  Bytes changed(n);
  changed[0] = changed[2] = 1;
  CHECK_EQ(graphcomm_halo_update(plan.halo, type, a.data(), b.data()), after_update);
  if (after_update) CHECK_CONTAINS(graphcomm_last_error(), "bytes where");
  CHECK_EQ(graphcomm_halo_reduce(plan.halo, type, MPI_SUM, a.data(), b.data()), after_reduce);
  CHECK_EQ(graphcomm_halo_update_changed(plan.halo, type, a.data(), b.data(), changed.data(),
                                         nullptr, nullptr),
           after_update);

  // Far more than the receiver is ready for.
  MPI_Datatype wide;
  MPI_Type_contiguous(check_rank() == 0 ? 1 : 9, MPI_DOUBLE, &wide);
  MPI_Type_commit(&wide);
  std::vector<double> from(9 * n), to(check_rank() == 0 ? n : 9 * n);
  graphcomm_halo_request request;
  CHECK_OK(graphcomm_halo_update_begin(plan.halo, wide, from.data(), to.data(), &request));
  CHECK_EQ(graphcomm_halo_end(plan.halo, request), after_update);
  CHECK_EQ(graphcomm_halo_update(plan.halo, wide, from.data(), to.data()), after_update);
  MPI_Type_free(&wide);
  require_usable(plan);
}

// On one rank alone a plan needs no shared memory, so the tags are what runs out.
void test_too_many_plans() {
  check_case("too many plans");
  std::vector<graphcomm_halo *> plans(4088);
  for (graphcomm_halo *&halo : plans)
    CHECK_OK(graphcomm_halo_create(MPI_COMM_SELF, 0, 0, nullptr, nullptr, &halo));
  graphcomm_halo *extra;
  CHECK_FAILS(graphcomm_halo_create(MPI_COMM_SELF, 0, 0, nullptr, nullptr, &extra), MPI_ERR_OTHER,
              "already has 4088 plans");
  for (graphcomm_halo *&halo : plans) CHECK_OK(graphcomm_halo_free(&halo));
}

} // namespace

void test_bad_input() {
  test_creation_fails_on_all();
  test_bad_communicators();
  test_local_errors();
  test_misuse();
  if (check_size() == 1) return test_too_many_plans();
  for (MPI_Datatype smaller : {MPI_FLOAT, MPI_UINT8_T})
    for (int n : {3, 20000}) test_sizes_disagree(n, smaller);
}
