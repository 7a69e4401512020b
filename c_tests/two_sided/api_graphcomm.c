#include "api.h"

const error_codes api_errors = {MPI_ERR_RANK, MPI_ERR_COUNT, MPI_ERR_TYPE, MPI_ERR_ARG,
                                MPI_ERR_BUFFER};

static graphcomm_two_sided_options chosen = {.size = sizeof chosen};

void api_begin(int *argc, char ***argv) { MPI_Init(argc, argv); }
void api_end(void) {}
void api_use(int algorithm) { chosen.algorithm = algorithm; }
void api_free(void *block) { free(block); }

static const graphcomm_two_sided_options *options(void) {
  return chosen.algorithm ? &chosen : NULL;
}

int api_exchange(form how, const question *q, answer *a) {
  int *nfrom = q->null_nfrom ? NULL : &a->nfrom;
  int **fromranks = q->null_fromranks ? NULL : &a->fromranks;
  void *fromdata = q->null_fromdata ? NULL : &a->fromdata;
#define COMMON q->comm, q->count, q->type, q->nto, q->toranks, q->todata, nfrom, fromranks, fromdata
  if (how == REQUESTS)
    return graphcomm_build_two_sided_requests(COMMON, q->ntags, &a->toreqs, &a->fromreqs, q->send,
                                              q->receive, q->state, options());
  if (how == WAITING)
    return graphcomm_build_two_sided_callbacks(COMMON, q->ntags, q->send, q->receive, q->state,
                                               options());
  return options() ? graphcomm_build_two_sided_with(COMMON, options())
                   : graphcomm_build_two_sided(COMMON);
}

// Runs both widths, which must agree.
int api_redistribute(MPI_Comm comm, int n, const int *toranks, const int *indices, row_list *rows) {
  static int64_t wide_ranks[MOST_ROWS], wide_indices[MOST_ROWS];
  for (int i = 0; i < n; i++) {
    wide_ranks[i] = toranks[i];
    wide_indices[i] = indices ? indices[i] : 0;
  }
  int64_t narrow_count = -1, wide_count = -1, *wide = NULL;
  int32_t *narrow = NULL;
  int code = graphcomm_redistribute_indices32(comm, n, toranks, indices, &narrow_count,
                                              rows ? &narrow : NULL, options());
  CHECK_EQ(graphcomm_redistribute_indices64(comm, n, wide_ranks, indices ? wide_indices : NULL,
                                            &wide_count, rows ? &wide : NULL, options()),
           code);
  REQUIRE(narrow_count == wide_count && wide_count >= 0 && wide_count <= MOST_ROWS);
  if (wide_count == 0) CHECK(!narrow && !wide);
  if (rows) rows->n = (int)wide_count;
  for (int i = 0; rows && i < rows->n; i++) {
    REQUIRE(narrow && wide);
    CHECK_EQ(narrow[i], wide[i]);
    rows->values[i] = wide[i];
  }
  free(narrow);
  free(wide);
  return code;
}
