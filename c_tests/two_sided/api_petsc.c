#include "api.h"

#include <petscis.h>

const error_codes api_errors = {PETSC_ERR_ARG_OUTOFRANGE, PETSC_ERR_ARG_OUTOFRANGE, PETSC_ERR_SUP,
                                PETSC_ERR_ARG_WRONG, PETSC_ERR_ARG_NULL};

static PetscLogDouble bytes_at_start;
static MPI_Comm held;

static PetscLogDouble bytes_in_use(void) {
  PetscLogDouble bytes;
  CHECK_OK(PetscMallocGetCurrentUsage(&bytes));
  return bytes;
}

void api_begin(int *argc, char ***argv) {
  MPI_Init(argc, argv);
  CHECK_OK(PetscInitialize(argc, argv, NULL, NULL));
  CHECK_OK(PetscPushErrorHandler(PetscReturnErrorHandler, NULL));
  CHECK_OK(PetscCommDuplicate(MPI_COMM_WORLD, &held, NULL));
  // What PETSc sets up for its first index set is no leak of ours.
  static row_list none;
  CHECK_OK(api_redistribute(MPI_COMM_WORLD, 0, NULL, NULL, &none));
  bytes_at_start = bytes_in_use();
}

void api_end(void) {
  check_case("PETSc's heap");
  PetscBool is_debugged;
  CHECK_OK(PetscMallocGetDebug(&is_debugged, NULL, NULL));
  CHECK(is_debugged);
  CHECK_EQ(bytes_in_use(), bytes_at_start);
  CHECK_OK(PetscMallocValidate(__LINE__, __func__, __FILE__));
  CHECK_OK(PetscCommDestroy(&held));
  CHECK_OK(PetscPopErrorHandler());
  CHECK_OK(PetscFinalize());
}

void api_use(int algorithm) {
  const PetscBuildTwoSidedType types[] = {PETSC_BUILDTWOSIDED_NOTSET, PETSC_BUILDTWOSIDED_ALLREDUCE,
                                          PETSC_BUILDTWOSIDED_IBARRIER,
                                          PETSC_BUILDTWOSIDED_REDSCATTER};
  CHECK_OK(PetscCommBuildTwoSidedSetType(MPI_COMM_WORLD, types[algorithm]));
}

void api_free(void *block) { CHECK_OK(PetscFree(block)); }

int api_exchange(form how, const question *q, answer *a) {
  int *nfrom = q->null_nfrom ? NULL : &a->nfrom;
  int **fromranks = q->null_fromranks ? NULL : &a->fromranks;
  void *fromdata = q->null_fromdata ? NULL : &a->fromdata;
#define COMMON q->comm, q->count, q->type, q->nto, q->toranks, q->todata, nfrom, fromranks, fromdata
  if (how == REQUESTS)
    return PetscCommBuildTwoSidedFReq(COMMON, q->ntags, &a->toreqs, &a->fromreqs, q->send,
                                      q->receive, q->state);
  if (how == WAITING)
    return PetscCommBuildTwoSidedF(COMMON, q->ntags, q->send, q->receive, q->state);
  return PetscCommBuildTwoSided(COMMON);
}

static IS index_set(MPI_Comm comm, int n, const int *values) {
  static PetscInt entries[MOST_ROWS];
  for (int i = 0; i < n; i++) entries[i] = values[i];
  IS set;
  CHECK_OK(ISCreateGeneral(comm, n, entries, PETSC_COPY_VALUES, &set));
  return set;
}

static void copy_rows(IS set, row_list *rows) {
  PetscBool is_general;
  PetscInt n;
  const PetscInt *entries;
  CHECK_OK(PetscObjectTypeCompare((PetscObject)set, ISGENERAL, &is_general));
  CHECK(is_general);
  CHECK_OK(ISGetLocalSize(set, &n));
  REQUIRE(n <= MOST_ROWS);
  CHECK_OK(ISGetIndices(set, &entries));
  for (rows->n = 0; rows->n < n; rows->n++) rows->values[rows->n] = entries[rows->n];
  CHECK_OK(ISRestoreIndices(set, &entries));
}

int api_redistribute(MPI_Comm comm, int n, const int *toranks, const int *indices, row_list *rows) {
  IS ito = index_set(comm, n, toranks), toindx = indices ? index_set(comm, n, indices) : NULL;
  IS result = NULL;
  int code = ISBuildTwoSided(ito, toindx, rows ? &result : NULL);
  if (rows && code == 0) copy_rows(result, rows);
  CHECK_OK(ISDestroy(&ito));
  CHECK_OK(ISDestroy(&toindx));
  CHECK_OK(ISDestroy(&result));
  return code;
}
