// For a PETSc program that is built twice. `original FILE` writes down what each rank finds;
// `adapted FILE`, with the adapter and the spy, must find exactly the same.
#ifndef TWO_SIDED_TRANSCRIPT_H
#define TWO_SIDED_TRANSCRIPT_H

#include <dlfcn.h>

#include "check.h"

// Last, because it redefines MPI's calls as macros whose results must be used.
#include <petscsys.h>

typedef struct {
  FILE *file;
  bool is_adapted;
  long calls_seen;
} transcript;

static inline transcript transcript_open(int argc, char **argv) {
  REQUIRE(argc > 2);
  char path[4096];
  snprintf(path, sizeof path, "%s.%d.%d", argv[2], check_size(), check_rank());
  bool is_adapted = strcmp(argv[1], "adapted") == 0;
  transcript t = {fopen(path, is_adapted ? "r" : "w"), is_adapted, 0};
  REQUIRE(t.file);
  return t;
}

static inline void transcribe(transcript *t, double value) {
  double original;
  if (!t->is_adapted)
    REQUIRE(fwrite(&value, sizeof value, 1, t->file) == 1);
  else if (CHECK(fread(&original, sizeof original, 1, t->file) == 1))
    CHECK_NEAR(value, original, 0);
}

// What PETSc did since the last time went through graphcomm, or in the original, did not.
static inline void check_route(transcript *t) {
  const long *calls = dlsym(RTLD_DEFAULT, "spied_calls");
  REQUIRE(calls);
  CHECK_EQ(*calls > t->calls_seen, t->is_adapted);
  t->calls_seen = *calls;
}

static inline void transcript_close(transcript *t) {
  if (t->is_adapted) CHECK_EQ(fgetc(t->file), EOF);
  CHECK_OK(fclose(t->file));
}

// Finalizes PETSc, which must have run under -malloc_debug and be left with no block.
static inline void finalize_cleanly(void) {
  PetscBool is_debugged;
  PetscLogDouble bytes;
  check_case("PETSc's heap");
  CHECK_OK(PetscMallocGetDebug(&is_debugged, NULL, NULL));
  CHECK(is_debugged);
  CHECK_OK(PetscMallocValidate(__LINE__, __func__, __FILE__));
  CHECK_OK(PetscFinalize());
  CHECK_OK(PetscMallocGetCurrentUsage(&bytes));
  CHECK_EQ(bytes, 0);
}

#endif
