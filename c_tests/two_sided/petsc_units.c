// A PETSc program that sends a padded struct to the ranks a power of two ahead: as the record
// itself, and as a payload that callbacks append to a segmented buffer.
#include "transcript.h"

#include <petscis.h>

enum { MOST_TARGETS = 31 };

typedef struct {
  PetscInt target;
  PetscScalar sender;
  char word[3];
} unit;

typedef struct {
  MPI_Datatype type;
  int nto, toranks[MOST_TARGETS];
  unit units[MOST_TARGETS];
  PetscSegBuffer arrivals;
} mail;

static MPI_Datatype unit_type(void) {
  MPI_Aint offsets[] = {offsetof(unit, target), offsetof(unit, sender), offsetof(unit, word)};
  MPI_Datatype fields, type;
  MPI_Type_create_struct(3, (int[]){1, 1, 3}, offsets,
                         (MPI_Datatype[]){MPIU_INT, MPIU_SCALAR, MPI_CHAR}, &fields);
  MPI_Type_create_resized(fields, 0, sizeof(unit), &type);
  MPI_Type_commit(&type);
  MPI_Type_free(&fields);
  return type;
}

static PetscErrorCode send_unit(MPI_Comm comm, const int tags[], int index, int rank, void *header,
                                MPI_Request requests[], void *state) {
  mail *m = state;
  CHECK_EQ(*(int *)header, rank);
  CHECK_OK(MPI_Isend(&m->units[index], 1, m->type, rank, tags[0], comm, &requests[0]));
  return MPI_Isend(NULL, 0, MPI_INT, rank, tags[1], comm, &requests[1]);
}

static PetscErrorCode receive_unit(MPI_Comm comm, const int tags[], int rank, void *header,
                                   MPI_Request requests[], void *state) {
  mail *m = state;
  unit *place;
  CHECK_EQ(*(int *)header, check_rank());
  CHECK_OK(PetscSegBufferGet(m->arrivals, 1, &place));
  CHECK_OK(MPI_Irecv(place, 1, m->type, rank, tags[0], comm, &requests[0]));
  return MPI_Irecv(NULL, 0, MPI_INT, rank, tags[1], comm, &requests[1]);
}

// PETSc promises no order, so this goes by source. Frees both arrays.
static void transcribe_units(transcript *t, const mail *m, int nfrom, int *fromranks, unit *units) {
  check_route(t);
  CHECK_EQ(nfrom, m->nto);
  for (int source = 0; source < check_size(); source++)
    for (int i = 0; i < nfrom; i++) {
      if (fromranks[i] != source) continue;
      CHECK(units[i].target == check_rank() && units[i].sender == source);
      CHECK_BYTES(units[i].word, "hi", 3);
      transcribe(t, PetscRealPart(units[i].sender));
    }
  CHECK_OK(PetscFree(fromranks));
  CHECK_OK(PetscFree(units));
}

static void by_callbacks(transcript *t, mail *m, bool returns_requests) {
  int nfrom, *fromranks, *headers;
  MPI_Request *toreqs = NULL, *fromreqs = NULL;
  unit *units;
  CHECK_OK(PetscSegBufferCreate(sizeof(unit), 1, &m->arrivals));
#define COMMON                                                                                     \
  PETSC_COMM_WORLD, 1, MPI_INT, m->nto, m->toranks, m->toranks, &nfrom, &fromranks, &headers, 2
  if (returns_requests) {
    CHECK_OK(PetscCommBuildTwoSidedFReq(COMMON, &toreqs, &fromreqs, send_unit, receive_unit, m));
    CHECK_OK(MPI_Waitall(2 * m->nto, toreqs, MPI_STATUSES_IGNORE));
    CHECK_OK(MPI_Waitall(2 * nfrom, fromreqs, MPI_STATUSES_IGNORE));
  } else {
    CHECK_OK(PetscCommBuildTwoSidedF(COMMON, send_unit, receive_unit, m));
  }
  CHECK_OK(PetscSegBufferExtractAlloc(m->arrivals, &units));
  CHECK_OK(PetscSegBufferDestroy(&m->arrivals));
  CHECK_OK(PetscFree(headers) || PetscFree(toreqs) || PetscFree(fromreqs));
  transcribe_units(t, m, nfrom, fromranks, units);
}

static void index_sets(transcript *t, bool by_position) {
  PetscInt targets[40], n = check_rank() == 1 ? 0 : 40 - check_rank();
  rng_t rng = rng_seeded(check_rank());
  for (int i = 0; i < n; i++) targets[i] = rng_between(&rng, -1, check_size() - 1);
  IS ito, toindx, rows;
  const PetscInt *entries;
  CHECK_OK(ISCreateGeneral(PETSC_COMM_WORLD, n, targets, PETSC_USE_POINTER, &ito));
  CHECK_OK(ISCreateStride(PETSC_COMM_WORLD, n, 100, -2, &toindx));
  CHECK_OK(ISBuildTwoSided(ito, by_position ? NULL : toindx, &rows));
  CHECK_OK(ISGetLocalSize(rows, &n) || ISGetIndices(rows, &entries));
  transcribe(t, (double)n);
  for (PetscInt i = 0; i < n; i++) transcribe(t, (double)entries[i]);
  CHECK_OK(ISRestoreIndices(rows, &entries));
  CHECK_OK(ISDestroy(&ito) || ISDestroy(&toindx) || ISDestroy(&rows));
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  REQUIRE(PetscInitialize(&argc, &argv, NULL, NULL) == 0);
  transcript t = transcript_open(argc, argv);
  mail m = {.type = unit_type()};
  for (int ahead = 1; ahead < check_size(); ahead *= 2, m.nto++) {
    m.toranks[m.nto] = (check_rank() + ahead) % check_size();
    m.units[m.nto] = (unit){m.toranks[m.nto], check_rank(), "hi"};
  }
  for (int type = PETSC_BUILDTWOSIDED_NOTSET; type <= PETSC_BUILDTWOSIDED_REDSCATTER; type++) {
    check_case("type %d", type);
    PetscBuildTwoSidedType reported;
    CHECK_OK(PetscCommBuildTwoSidedSetType(PETSC_COMM_WORLD, type));
    CHECK_OK(PetscCommBuildTwoSidedGetType(PETSC_COMM_WORLD, &reported));
    transcribe(&t, reported);
    int nfrom, *fromranks;
    unit *units;
    CHECK_OK(PetscCommBuildTwoSided(PETSC_COMM_WORLD, 1, m.type, m.nto, m.toranks, m.units, &nfrom,
                                    &fromranks, &units));
    transcribe_units(&t, &m, nfrom, fromranks, units);
    by_callbacks(&t, &m, false);
    by_callbacks(&t, &m, true);
    index_sets(&t, false);
    index_sets(&t, true);
  }
  MPI_Type_free(&m.type);
  transcript_close(&t);
  finalize_cleanly();
  return check_finish();
}
