// A control group's cap counts against the ranks in that group, and no others. The program replaces
// open64, so that the library reads the groups from files of this test.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for open64
#include <fcntl.h>
#include <graphcomm/graphcomm.h>
#include <unistd.h>

#include "check.h"

// A rank needs 24 bytes for each edge of its share, so 2.3 MiB.
enum { EDGES_A_RANK = 100000, MIB = 1 << 20 };

static char folder[] = "groups-XXXXXX";

static const char *file_named(const char *name, int number) {
  static char path[64];
  snprintf(path, sizeof path, "%s/%s%d", folder, name, number);
  return path;
}

// Every rank sees its group as /job/task, as in a container. This says which group that is.
static int task = -1;

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's names are reserved
int open64(const char *path, int flags, ...) {
  va_list arguments;
  va_start(arguments, flags);
  const mode_t mode = flags & O_CREAT ? va_arg(arguments, mode_t) : 0;
  va_end(arguments);
  if (task >= 0 && strcmp(path, "/proc/self/cgroup") == 0)
    path = file_named("memberships", 0);
  else if (task >= 0 && strcmp(path, "/sys/fs/cgroup/job/task/memory.max") == 0)
    path = file_named("task", task);
  else if (task >= 0 && strcmp(path, "/sys/fs/cgroup/job/memory.max") == 0)
    path = file_named("job", 0);
  return openat(AT_FDCWD, path, flags, mode);
}

static FILE *create(const char *name, int number) {
  FILE *file = fopen(file_named(name, number), "w");
  REQUIRE(file);
  return file;
}

static void set_caps(int task_mebibytes, int job_mebibytes) {
  MPI_Barrier(MPI_COMM_WORLD);
  FILE *file = create("task", check_rank());
  fprintf(file, "%d\n", task_mebibytes * MIB);
  fclose(file);
  if (check_rank() == 0) {
    file = create("job", 0);
    fprintf(file, "%d\n", job_mebibytes * MIB);
    fclose(file);
  }
  MPI_Barrier(MPI_COMM_WORLD);
}

// `cause` is null if the graph fits.
static void check_load(const char *what, int own_task, const char *cause) {
  check_case("%s", what);
  char path[64];
  snprintf(path, sizeof path, "%s", file_named("edges", 0));
  graphcomm_graph *graph = NULL;
  task = own_task;
  const int status = graphcomm_graph_load(MPI_COMM_WORLD, path, 0, &graph);
  task = -1;
  if (cause && CHECK(status != MPI_SUCCESS)) CHECK_CONTAINS(graphcomm_last_error(), cause);
  if (!cause && CHECK_OK(status)) CHECK_EQ(graph->m, 3 * EDGES_A_RANK);
  if (graph) CHECK_OK(graphcomm_graph_free(&graph));
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  REQUIRE(check_size() == 3);
  const int rank = check_rank();
  if (rank == 0) {
    REQUIRE(mkdtemp(folder));
    FILE *file = create("memberships", 0);
    fputs("0::/job/task\n", file);
    fclose(file);
    file = create("edges", 0);
    for (int e = 0; e < 3 * EDGES_A_RANK; e++)
      fprintf(file, "%d %d\n", 100 + e % 900, 100 + e % 899);
    fclose(file);
  }
  MPI_Bcast(folder, sizeof folder, MPI_CHAR, 0, MPI_COMM_WORLD);

  set_caps(3, 100);
  check_load("a group for each rank", rank, NULL);
  check_load("one group for all", 0, "memory");
  set_caps(4, 100);
  check_load("two ranks in a group that is too small", rank / 2, "control group has 4 MiB");
  set_caps(5, 100);
  check_load("two ranks in a group", rank / 2, NULL);
  set_caps(3, 6);
  check_load("a group for each rank, in a job that is too small", rank, "control group has 6 MiB");

  remove(file_named("task", rank));
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) {
    const char *const others[] = {"memberships", "job", "edges"};
    for (int i = 0; i < 3; i++) remove(file_named(others[i], 0));
    CHECK_EQ(rmdir(folder), 0);
  }
  return check_finish();
}
