// One rank errs. Every rank must get the same code and empty outputs, and the next call must work.
#include <limits.h>

#include "payloads.h"

typedef enum {
  TARGET_TOO_HIGH,
  TARGET_NEGATIVE,
  COUNT_NEGATIVE,
  NTO_NEGATIVE,
  TYPE_NULL,
  LOWER_BOUND,
  DATA_OUTSIDE_EXTENT,
  TORANKS_NULL,
  TODATA_NULL,
  NFROM_NULL,
  FROMRANKS_NULL,
  COUNT_DIFFERS,
  NTAGS_DIFFERS,
  NTAGS_NEGATIVE,
  NTAGS_TOO_HIGH,
  FAULTS
} fault;

static MPI_Datatype shifted, narrowed;

static MPI_Datatype resized_int(MPI_Aint lower_bound, MPI_Aint extent) {
  MPI_Datatype type;
  MPI_Type_create_resized(MPI_INT, lower_bound, extent, &type);
  MPI_Type_commit(&type);
  return type;
}

// Returns the code that the fault must give.
static int spoil(fault what, question *q, int *toranks) {
  switch (what) {
  case TARGET_TOO_HIGH:
    toranks[1] = check_size();
    return api_errors.rank;
  case TARGET_NEGATIVE:
    toranks[1] = -1;
    return api_errors.rank;
  case COUNT_NEGATIVE:
    q->count = -1;
    return api_errors.count;
  case NTO_NEGATIVE:
    q->nto = -1;
    return api_errors.count;
  case TYPE_NULL:
    q->type = MPI_DATATYPE_NULL;
    return api_errors.type;
  case LOWER_BOUND:
    q->type = shifted;
    return api_errors.type;
  case DATA_OUTSIDE_EXTENT:
    q->type = narrowed;
    return api_errors.type;
  case TORANKS_NULL:
    q->toranks = NULL;
    return api_errors.argument;
  case TODATA_NULL:
    q->todata = NULL;
    return api_errors.buffer;
  case NFROM_NULL:
    q->null_nfrom = true;
    return api_errors.argument;
  case FROMRANKS_NULL:
    q->null_fromranks = true;
    return api_errors.argument;
  case COUNT_DIFFERS:
    q->count = 2;
    return api_errors.count;
  case NTAGS_DIFFERS:
    q->ntags = 1;
    return api_errors.count;
  case NTAGS_NEGATIVE:
    q->ntags = -1;
    return api_errors.count;
  default:
    q->ntags = INT_MAX;
    return api_errors.count;
  }
}

static void check_empty(const question *q, const answer *a) {
  CHECK(q->null_nfrom || a->nfrom == 0);
  CHECK(q->null_fromranks || !a->fromranks);
  CHECK(!a->fromdata && !a->toreqs && !a->fromreqs);
}

static void wrong_argument(form how, fault what) {
  if (how == PLAIN && what >= NTAGS_DIFFERS) return;
  if (check_size() == 1 && (what == COUNT_DIFFERS || what == NTAGS_DIFFERS)) return;
  int rank = check_rank(), size = check_size(), data[4] = {0}, unused[2];
  int toranks[] = {(rank + 1) % size, (rank + 2) % size};
  question q = ask_ints(MPI_COMM_WORLD, 2, toranks, data), bystander = q;
  courier *c = hire_courier(&q, 2);
  int code = rank == (int)what % size ? spoil(what, &q, toranks) : spoil(what, &bystander, unused);
  answer a = unanswered();
  CHECK_EQ(api_exchange(how, &q, &a), code);
  CHECK_EQ(c->sends + c->receives, 0);
  check_empty(&q, &a);
  check_ring(how, (int)what);
}

// The others' requests can never complete. Calls 1 and 2 are sends, 3 and 4 receives.
static void failing_callback(form how, int failing_call, bool everywhere) {
  int rank = check_rank(), size = check_size(), data[] = {rank, rank};
  int toranks[] = {(rank + 1) % size, (rank + 2) % size};
  question q = ask_ints(MPI_COMM_WORLD, 2, toranks, data);
  courier *c = hire_courier(&q, 2);
  c->failure = everywhere ? 1000 + rank : 42;
  if (everywhere || rank == size - 1) c->failing_call = failing_call;
  answer a = unanswered();
  CHECK_EQ(api_exchange(how, &q, &a), c->failure);
  CHECK_EQ(c->sends + c->receives, c->failing_call ? failing_call : 4);
  check_empty(&q, &a);

  hire_courier(&q, 2);
  REQUIRE(api_exchange(how, &q, &a) == 0);
  complete(how, &q, &a);
  check_delivery(c, &a);
  forget(&q, &a);
}

static void index_out_of_range(void) {
  static row_list rows;
  int toranks[] = {0, check_rank() == check_size() - 1 ? check_size() : 0};
  CHECK_EQ(api_redistribute(MPI_COMM_WORLD, 2, toranks, NULL, &rows), api_errors.rank);
  CHECK_OK(api_redistribute(MPI_COMM_WORLD, 1, toranks, NULL, &rows));
  CHECK_EQ(rows.n, check_rank() == 0 ? check_size() : 0);
}

void test_bad_input(int algorithm) {
  shifted = resized_int(-4, 8);
  narrowed = resized_int(0, 2);
  for (form how = PLAIN; how < FORMS; how++) {
    for (fault what = 0; what < FAULTS; what++) {
      check_case("algorithm %d, form %d, fault %d", algorithm, how, what);
      wrong_argument(how, what);
    }
    for (int call = 1; how != PLAIN && call <= 4; call++) {
      check_case("algorithm %d, form %d, callback %d fails", algorithm, how, call);
      failing_callback(how, call, false);
      failing_callback(how, call, true);
    }
  }
  check_case("algorithm %d, an index set's target is out of range", algorithm);
  index_out_of_range();
  MPI_Type_free(&shifted);
  MPI_Type_free(&narrowed);
}
