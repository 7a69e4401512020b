// graphcomm-analytics: runs one kernel from file to file.
#define _DEFAULT_SOURCE 1
#include <errno.h>
#include <graphcomm/graphcomm.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "options.h"

static int rank;

// Collective. If any rank has failed, the first of them says why, and all exit.
__attribute__((format(printf, 2, 3))) static void exit_if(bool failed, const char *format, ...) {
  int first = failed ? rank : INT32_MAX;
  MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  if (first == INT32_MAX) return;
  if (first == rank) {
    char cause[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    fprintf(stderr, "graphcomm-analytics: %s\n", cause);
  }
  MPI_Finalize();
  exit(1);
}

// The last error without the name of the call, which means nothing to the command's user.
static const char *last_cause(void) {
  const char *text = graphcomm_last_error(), *end_of_name = strstr(text, ": ");
  return end_of_name ? end_of_name + 2 : text;
}

static bool is_same_file(const char *one, const char *other) {
  struct stat a, b;
  return stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

// Why writing would fail or do harm, or null. Nobody wants to learn that after a long load.
static const char *objection_to_output(const options *it) {
  struct stat output;
  const bool exists = stat(it->output, &output) == 0;
  if (exists && S_ISDIR(output.st_mode)) return strerror(EISDIR);
  if (is_same_file(it->input, it->output)) return "it is the input";
  const char *slash = strrchr(it->output, '/'), *name = slash ? slash + 1 : it->output;
  char *path = strdup(it->output);
  const char *folder = path ? dirname(path) : NULL, *cause = NULL;
  if (folder && !exists && access(folder, W_OK) != 0)
    cause = strerror(errno);
  else if (folder && *name != '.' && *name != '_' && is_same_file(it->input, folder))
    cause = "it would be one of the input's parts";
  free(path);
  return cause;
}

// The options that a kernel needs or is quicker with. Graphalytics's graphs have no loops and no
// repeated edges, so those are dropped wherever they would change a result.
static unsigned graph_options(const options *it) {
  const unsigned simple = GRAPHCOMM_GRAPH_DROP_LOOPS | GRAPHCOMM_GRAPH_MERGE_MIN;
  const unsigned direction = it->is_undirected ? GRAPHCOMM_GRAPH_UNDIRECTED : 0;
  switch (it->kernel) {
  case BFS:
    return direction | GRAPHCOMM_GRAPH_IN_EDGES;
  case SSSP:
    return direction | GRAPHCOMM_GRAPH_WEIGHTS;
  case WCC:
    return 0;
  case LOUVAIN:
    return GRAPHCOMM_GRAPH_UNDIRECTED | GRAPHCOMM_GRAPH_WEIGHTS_IF_ANY | simple;
  default:
    return direction | GRAPHCOMM_GRAPH_IN_EDGES | simple;
  }
}

static graphcomm_graph *load(const options *it) {
  graphcomm_graph *g;
  const graphcomm_columns columns = {it->columns[0], it->columns[1], it->columns[2]};
  const unsigned names = it->has_names ? GRAPHCOMM_GRAPH_NAMES : 0;
  const unsigned bits = graph_options(it) | names | GRAPHCOMM_GRAPH_PROGRESS;
  const int status = graphcomm_graph_load_table(MPI_COMM_WORLD, it->input, &columns, bits, &g);
  exit_if(status, "%s", last_cause());
  return g;
}

// Collective. The id of the vertex that --source gives.
static uint64_t find_source(const options *it, const graphcomm_graph *g) {
  uint64_t id = it->source;
  if (it->source_name) {
    const int64_t start[] = {0, (int64_t)strlen(it->source_name)};
    const int status = graphcomm_graph_ids_of(g, 1, (graphcomm_names){start, it->source_name}, &id);
    exit_if(status == MPI_ERR_ARG, "%s has no vertex '%s' to be the source", it->input,
            it->source_name);
    exit_if(status, "%s", last_cause());
    return id;
  }
  int is_known = graphcomm_graph_find(g, id) >= 0;
  MPI_Allreduce(MPI_IN_PLACE, &is_known, 1, MPI_INT, MPI_MAX, g->comm);
  exit_if(!is_known, "%s has no vertex %" PRIu64 " to be the source", it->input, id);
  return id;
}

// Room for a value of 8 bytes for each owned vertex. Huge pages spare a quick kernel the page
// faults that would take a good part of its time.
static void *allocate_values(const graphcomm_graph *g) {
  const size_t huge_page = 2 << 20, bytes = (g->n_owned * 8 / huge_page + 1) * huge_page;
  void *values = aligned_alloc(huge_page, bytes);
  exit_if(!values, "out of memory; use more nodes");
  if (bytes > huge_page) madvise(values, bytes, MADV_HUGEPAGE);
  return values;
}

static int call_kernel(const options *it, const graphcomm_graph *g, void *values,
                       double *modularity) {
  switch (it->kernel) {
  case BFS:
    return graphcomm_bfs(g, it->source, values);
  case SSSP:
    return graphcomm_sssp(g, it->source, values);
  case PAGERANK:
    return graphcomm_pagerank(g, it->damping, it->tolerance, it->iterations, values);
  case WCC:
    return graphcomm_wcc(g, values);
  case CDLP:
    return graphcomm_cdlp(g, it->iterations, values);
  case LOUVAIN:
    return graphcomm_louvain(g, 1, values, modularity);
  default:
    return graphcomm_lcc(g, values);
  }
}

static MPI_Datatype type_of_values(kernel which) {
  if (which == BFS) return MPI_INT64_T;
  return which == WCC || which == CDLP || which == LOUVAIN ? GRAPHCOMM_VERTEX_ID : MPI_DOUBLE;
}

// Collective. The seconds since the last call, once all ranks are here.
static double lap(void) {
  static double last;
  MPI_Barrier(MPI_COMM_WORLD);
  const double before = last;
  last = MPI_Wtime();
  return last - before;
}

static void run(options *it) {
  const char *objection = objection_to_output(it);
  exit_if(objection, "cannot write %s: %s", it->output, objection ? objection : "");
  lap();
  graphcomm_graph *g = load(it);
  if (it->has_source) it->source = find_source(it, g);
  double seconds = lap();
  if (rank == 0)
    printf("load: %.4f s, %" PRId64 " vertices, %" PRId64 " directed edges\n", seconds, g->n, g->m);
  fflush(stdout);

  void *values = allocate_values(g);
  double modularity = 0;
  int status = call_kernel(it, g, values, &modularity);
  exit_if(status, "%s: %s", it->input, last_cause());
  seconds = lap();
  if (rank == 0) printf("%s: %.4f s\n", it->name, seconds);
  if (rank == 0 && it->kernel == LOUVAIN) printf("modularity: %.4f\n", modularity);
  fflush(stdout);

  status = graphcomm_graph_write(g, it->output, type_of_values(it->kernel), values);
  exit_if(status, "%s", graphcomm_last_error());
  seconds = lap();
  if (rank == 0) printf("write: %.4f s\n", seconds);
  free(values);
  graphcomm_graph_free(&g);
}

int main(int argc, char **argv) {
  // The library's threads make no MPI call.
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  options it = parse_options(argv);
  if (it.wants_help) {
    if (rank == 0) fputs(usage, stdout);
  } else if (it.wants_version) {
    if (rank == 0) printf("graphcomm-analytics %s\n", graphcomm_version());
  } else {
    exit_if(it.mistake[0], "%s; see --help", it.mistake);
    run(&it);
  }
  MPI_Finalize();
  return 0;
}
