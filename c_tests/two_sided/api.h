// One face for graphcomm's calls and for PETSc's, so that the same cases test both.
#ifndef TWO_SIDED_API_H
#define TWO_SIDED_API_H

#include <graphcomm/graphcomm.h>

#include "check.h"

typedef enum { PLAIN, WAITING, REQUESTS, FORMS } form;

typedef struct {
  MPI_Comm comm;
  int count;
  MPI_Datatype type;
  int nto;
  const int *toranks;
  const void *todata;
  int ntags;
  graphcomm_two_sided_send send;
  graphcomm_two_sided_receive receive;
  void *state;
  bool null_nfrom, null_fromranks, null_fromdata;
} question;

typedef struct {
  int nfrom;
  int *fromranks;
  void *fromdata;
  MPI_Request *toreqs, *fromreqs;
} answer;

typedef struct {
  int rank, count, type, argument, buffer;
} error_codes;

enum { MOST_ROWS = 8192 };

typedef struct {
  int n;
  long values[MOST_ROWS];
} row_list;

extern const error_codes api_errors;

void api_begin(int *argc, char ***argv);
void api_end(void);
// Takes a GRAPHCOMM_TWO_SIDED_* value.
void api_use(int algorithm);
int api_exchange(form how, const question *q, answer *a);
void api_free(void *block);
// `indices` and `rows` may be NULL.
int api_redistribute(MPI_Comm comm, int n, const int *toranks, const int *indices, row_list *rows);

static inline question ask_ints(MPI_Comm comm, int nto, const int *toranks, const int *todata) {
  question q = {
      .comm = comm, .count = 1, .type = MPI_INT, .nto = nto, .toranks = toranks, .todata = todata};
  return q;
}

// Not zero, so that an output which is left unset shows.
static inline answer unanswered(void) {
  answer a;
  memset(&a, 0x55, sizeof a);
  a.toreqs = a.fromreqs = NULL;
  return a;
}

// Completes the requests that the REQUESTS form returned.
static inline void complete(form how, const question *q, answer *a) {
  if (how != REQUESTS) return;
  for (int i = 0; i < q->nto * q->ntags; i++) MPI_Wait(&a->toreqs[i], MPI_STATUS_IGNORE);
  for (int i = 0; i < a->nfrom * q->ntags; i++) MPI_Wait(&a->fromreqs[i], MPI_STATUS_IGNORE);
}

static inline void forget(const question *q, answer *a) {
  api_free(a->fromranks);
  if (!q->null_fromdata) api_free(a->fromdata);
  api_free(a->toreqs);
  api_free(a->fromreqs);
}

// Each rank sends `value` plus its rank to the next, and must hear from the one before alone.
static inline void check_ring(form how, int value) {
  int rank = check_rank(), size = check_size();
  int next = (rank + 1) % size, previous = (rank + size - 1) % size, mine = value + rank;
  question q = ask_ints(MPI_COMM_WORLD, 1, &next, &mine);
  answer a = unanswered();
  REQUIRE(api_exchange(how, &q, &a) == 0 && a.nfrom == 1);
  CHECK_EQ(a.fromranks[0], previous);
  CHECK_EQ(*(int *)a.fromdata, value + previous);
  forget(&q, &a);
}

void test_examples(int algorithm);
void test_random_traffic(int algorithm);
void test_bad_input(int algorithm);

#endif
