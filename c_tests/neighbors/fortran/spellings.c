// The adapter's names that gfortran does not use by default, and what only C can pass. On 3 ranks.
#define _GNU_SOURCE
#include <dlfcn.h>

#include "../topologies.h"

typedef MPI_Fint *ref;
typedef void count_t(ref, ref, ref, ref, ref);
typedef void list_t(ref, ref, ref, ref, ref, ref, ref, ref);

int spy_take_calls(void);

static const char *const names[][2] = {
    {"ompi_dist_graph_neighbors_count_f", "ompi_dist_graph_neighbors_f"},
    {"mpi_dist_graph_neighbors_count", "mpi_dist_graph_neighbors"},
    {"mpi_dist_graph_neighbors_count__", "mpi_dist_graph_neighbors__"},
    {"MPI_DIST_GRAPH_NEIGHBORS_COUNT", "MPI_DIST_GRAPH_NEIGHBORS"},
};

// MPICH's MPI_UNWEIGHTED as Flang names it.
MPI_Fint unweighted[2] __asm__("_QMmpi_f08_link_constantsEmpi_unweighted") = {-1, -1};

static void check_spelling(count_t *count, list_t *list, MPI_Fint comm) {
  REQUIRE(count && list);
  MPI_Fint got[9] = {0}, error = -1;
  const MPI_Fint want[] = {1, 2, 1, 2, 7, 1, 2, 5, 6};
  count(&comm, got, got + 1, got + 2, &error);
  CHECK_OK(error);
  list(&comm, got, got + 3, got + 4, got + 1, got + 5, got + 7, &error);
  CHECK_OK(error);
  list(&comm, got, got + 3, unweighted, got + 1, got + 5, unweighted, &error);
  CHECK(error == MPI_SUCCESS && unweighted[0] == -1 && unweighted[1] == -1);
  CHECK_EQ(spy_take_calls(), 3);

  count(&comm, got + 1, NULL, got, &error);
  CHECK_EQ(error, MPI_ERR_ARG);
  list(&comm, got, got + 4, got + 3, got + 1, NULL, NULL, &error);
  CHECK_EQ(error, MPI_ERR_ARG);
  list(&comm, NULL, got + 4, got + 3, got + 1, got + 7, NULL, &error);
  CHECK_EQ(error, MPI_ERR_ARG);
  CHECK_BYTES(got, want, sizeof want);
  spy_take_calls();
}

static int handled;

static void note_error(MPI_Comm *comm, int *code, ...) {
  (void)comm;
  handled = *code;
}

static void without_ierror(count_t *count) {
  check_case("a failure that nobody could see goes to the error handler");
  MPI_Errhandler handler;
  MPI_Comm_create_errhandler(note_error, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
  MPI_Errhandler_free(&handler);
  MPI_Fint comm = MPI_Comm_c2f(MPI_COMM_SELF), unused;
  count(&comm, &unused, &unused, &unused, NULL);
  CHECK_EQ(handled, MPI_ERR_TOPOLOGY);
}

int main(int argc, char **argv) {
  count_t *count = (count_t *)dlsym(RTLD_DEFAULT, "mpi_dist_graph_neighbors_count_f08_");
  MPI_Fint handle = 0, error = MPI_SUCCESS;
  count(&handle, &handle, &handle, &handle, &error);
  CHECK_EQ(error, MPI_ERR_OTHER);
  CHECK_EQ(spy_take_calls(), 1);

  MPI_Init(&argc, &argv);
  MPI_Comm triangle = weighted_triangle();
  for (int i = 0; i < LENGTH(names) && check_rank() == 0; i++) {
    check_case("%s", names[i][1]);
    check_spelling((count_t *)dlsym(RTLD_DEFAULT, names[i][0]),
                   (list_t *)dlsym(RTLD_DEFAULT, names[i][1]), MPI_Comm_c2f(triangle));
  }
  without_ierror(count);
  release(triangle);
  return check_finish();
}
