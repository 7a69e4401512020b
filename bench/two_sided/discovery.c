// Two-sided discovery beside PETSc's three algorithms, in one process.
//
// Each rank sends one record of 1 to 64 ints to the next rank, and frees what arrives; bench.h has
// the timing method. A PetscCommDuplicate reference is held and the inner communicator passed,
// which is PETSc's best case. The adapter is loaded privately, so that PETSc itself runs untouched.
#include <dlfcn.h>
#include <graphcomm/graphcomm.h>

#include "bench.h"

#include <petscsys.h>

enum { MOST_VALUES = 64, CONTENDERS = 4 };

typedef __typeof__(PetscCommBuildTwoSided) discovery;

static MPI_Comm comm;
static int count, next, previous, values[MOST_VALUES];
static bool is_checking;
static discovery *adapter;

static void exchange(discovery *discover, bool is_petsc_memory) {
  int nfrom, *fromranks, *fromdata;
  REQUIRE(discover(comm, count, MPI_INT, 1, &next, values, &nfrom, &fromranks, &fromdata) == 0);
  if (is_checking) {
    REQUIRE(nfrom == 1 && fromranks[0] == previous);
    for (int i = 0; i < count; i++) CHECK_EQ(fromdata[i], previous * MOST_VALUES + i);
  }
  if (is_petsc_memory) {
    REQUIRE(PetscFree(fromranks) == 0 && PetscFree(fromdata) == 0);
  } else {
    free(fromranks);
    free(fromdata);
  }
}

static void run_graphcomm(void *unused) {
  (void)unused;
  exchange(graphcomm_build_two_sided, false);
}

static void run_adapter(void *unused) {
  (void)unused;
  exchange(adapter, true);
}

// Setting the type is one store.
static void run_petsc(void *type) {
  REQUIRE(PetscCommBuildTwoSidedSetType(comm, *(PetscBuildTwoSidedType *)type) == 0);
  exchange(PetscCommBuildTwoSided, true);
}

static void compare(const char *title, double target, bench_contender ours) {
  PetscBuildTwoSidedType types[] = {PETSC_BUILDTWOSIDED_ALLREDUCE, PETSC_BUILDTWOSIDED_IBARRIER,
                                    PETSC_BUILDTWOSIDED_REDSCATTER};
  bench_contender who[CONTENDERS] = {ours,
                                     {"PETSc allreduce", run_petsc, &types[0]},
                                     {"PETSc ibarrier", run_petsc, &types[1]},
                                     {"PETSc redscatter", run_petsc, &types[2]}};
  bench_table table = bench_begin(title, "ints", target);
  for (count = 1; count <= MOST_VALUES; count *= 4) {
    is_checking = true;
    for (int c = 0; c < CONTENDERS; c++) who[c].run(who[c].data);
    is_checking = false;
    bench_row(&table, count, who, CONTENDERS);
  }
  bench_end(&table);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  REQUIRE(argc > 1 && PetscInitialize(&argc, &argv, NULL, NULL) == 0);
  REQUIRE(PetscCommDuplicate(PETSC_COMM_WORLD, &comm, NULL) == 0);
  void *library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
  REQUIRE(library);
  adapter = (discovery *)dlsym(library, "PetscCommBuildTwoSided");
  REQUIRE(adapter && adapter != PetscCommBuildTwoSided);

  next = (check_rank() + 1) % check_size();
  previous = (check_rank() + check_size() - 1) % check_size();
  for (int i = 0; i < MOST_VALUES; i++) values[i] = check_rank() * MOST_VALUES + i;
  const char *setting = getenv("GRAPHCOMM_SHARED_MEMORY");
  if (setting && strcmp(setting, "0") == 0) {
    compare("two-sided discovery, messages only", 0,
            (bench_contender){"graphcomm", run_graphcomm, NULL});
  } else {
    compare("two-sided discovery", 1.5, (bench_contender){"graphcomm", run_graphcomm, NULL});
    compare("two-sided discovery through the PETSc adapter", 1.5,
            (bench_contender){"adapter", run_adapter, NULL});
  }
  REQUIRE(PetscCommDestroy(&comm) == 0 && PetscFinalize() == 0);
  return check_finish();
}
