// A fault on one rank is the same error on all, and loses nothing.
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <functional>

#include "model.h"
#include "resources.h"

namespace {

bool is_culprit() { return check_rank() == check_size() - 1; }

void check_fails(int status, int expected, const char *cause) {
  check_case("%s", cause);
  CHECK_EQ(status, expected);
  CHECK_CONTAINS(graphcomm_last_error(), cause);
  char first[512] = "";
  snprintf(first, sizeof first, "%s", graphcomm_last_error());
  MPI_Bcast(first, sizeof first, MPI_CHAR, 0, MPI_COMM_WORLD);
  CHECK(strcmp(first, graphcomm_last_error()) == 0);
}

struct Arguments {
  graphcomm_edges edges;
  unsigned options;
  graphcomm_graph **graph;
};

void check_create_fails(int expected, const char *cause,
                        const std::function<void(Arguments &)> &spoil) {
  const uint64_t ids[] = {4, 9};
  graphcomm_graph stale = {}, *graph = &stale;
  Arguments it = {{1, ids, ids + 1, nullptr, 2, ids}, 0, &graph};
  if (is_culprit()) spoil(it);
  check_fails(graphcomm_graph_create(MPI_COMM_WORLD, &it.edges, it.options, it.graph), expected,
              cause);
  if (it.graph) CHECK(!graph);
}

void check_bad_builds() {
  static const double not_a_number = NAN;
  check_create_fails(MPI_ERR_COUNT, "n_edges is negative",
                     [](Arguments &it) { it.edges.n_edges = -1; });
  check_create_fails(MPI_ERR_COUNT, "n_vertices is negative",
                     [](Arguments &it) { it.edges.n_vertices = -1; });
  check_create_fails(MPI_ERR_ARG, "target is null",
                     [](Arguments &it) { it.edges.target = nullptr; });
  check_create_fails(MPI_ERR_ARG, "vertex is null",
                     [](Arguments &it) { it.edges.vertex = nullptr; });
  check_create_fails(MPI_ERR_ARG, "graph is null", [](Arguments &it) { it.graph = nullptr; });
  check_create_fails(MPI_ERR_ARG, "4 -> 9 is NaN",
                     [](Arguments &it) { it.edges.weight = &not_a_number; });
  check_create_fails(MPI_ERR_ARG, check_size() > 1 ? "options differ" : "unknown bits",
                     [](Arguments &it) { it.options = 1 << 20; });

  const graphcomm_edges none = {};
  graphcomm_graph *graph = nullptr;
  const unsigned both = GRAPHCOMM_GRAPH_MERGE_MIN | GRAPHCOMM_GRAPH_MERGE_SUM;
  check_fails(graphcomm_graph_create(MPI_COMM_WORLD, &none, both, &graph), MPI_ERR_ARG,
              "both MERGE_MIN");
  check_fails(graphcomm_graph_create(MPI_COMM_WORLD, is_culprit() ? nullptr : &none, 0, &graph),
              MPI_ERR_ARG, "edges is null");
  const std::string path = save("short.txt", "1 2 0.5\n2 3\n");
  check_fails(
      graphcomm_graph_load(MPI_COMM_WORLD, is_culprit() ? "absent" : path.c_str(), 0, &graph),
      MPI_ERR_IO, "absent: cannot read");
  check_fails(graphcomm_graph_load(MPI_COMM_WORLD, path.c_str(), GRAPHCOMM_GRAPH_WEIGHTS, &graph),
              MPI_ERR_IO, "short.txt: line 2");
}

void check_bad_calls(const graphcomm_graph *graph) {
  const uint64_t ids[] = {graph->n_owned ? graph->id[0] : 0, is_culprit() ? 1U : 0U};
  uint64_t values[] = {77, 77};
  check_fails(graphcomm_graph_fetch(graph, MPI_UINT64_T, graph->id, 2, ids, values), MPI_ERR_ARG,
              "the graph has no vertex 1");
  CHECK(values[0] == 77 && values[1] == 77);
  check_fails(graphcomm_graph_fetch(graph, MPI_UINT64_T, graph->id, 1, ids,
                                    is_culprit() ? nullptr : values),
              MPI_ERR_BUFFER, "a buffer is null");
  if (check_size() > 1)
    check_fails(graphcomm_graph_fetch(graph, is_culprit() ? MPI_INT : MPI_UINT64_T, graph->id, 1,
                                      ids, values),
                MPI_ERR_TYPE, "datatypes differ");

  graphcomm_graph *moved = nullptr;
  const std::vector<int> owners(graph->n_owned, is_culprit() ? check_size() : 0);
  check_fails(graphcomm_graph_repartition(graph, owners.data(), &moved), MPI_ERR_RANK,
              "is given to rank");
  CHECK(!moved);
}

long count_drafts() {
  DIR *listing = opendir(folder().c_str());
  REQUIRE(listing);
  long count = 0;
  while (const dirent *entry = readdir(listing))
    count += strstr(entry->d_name, ".graphcomm") != nullptr;
  closedir(listing);
  return count;
}

void check_bad_writes(const graphcomm_graph *graph) {
  const std::string path = save("result", "the old result\n"), pipe = folder() + "/pipe";
  auto write = [&](const std::string &to, MPI_Datatype type) {
    return graphcomm_graph_write(graph, to.c_str(), type, graph->id);
  };
  check_fails(write(path, is_culprit() ? MPI_2INT : MPI_UINT64_T), MPI_ERR_TYPE, "not one integer");
  check_fails(write(folder() + "/absent/result", MPI_INT), MPI_ERR_IO, "No such file");
  check_fails(write(folder(), MPI_INT), MPI_ERR_IO, "not a regular file");
  if (check_rank() == 0) mkfifo(pipe.c_str(), 0600);
  check_fails(write(pipe, MPI_INT), MPI_ERR_IO, "not a regular file");
  if (check_size() > 1)
    check_fails(write(is_culprit() ? pipe : path, MPI_INT), MPI_ERR_ARG, "different paths");

  // As if the disk were full for the rank that writes.
  rlimit usual = {};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight = {8, usual.rlim_max};
  signal(SIGXFSZ, SIG_IGN);
  if (check_rank() == 0) setrlimit(RLIMIT_FSIZE, &tight);
  const int status = write(path, MPI_UINT64_T);
  setrlimit(RLIMIT_FSIZE, &usual);
  check_fails(status, MPI_ERR_IO, "result: cannot write the file");
  CHECK(contents_of(path) == "the old result\n");
  CHECK_EQ(count_drafts(), 0);
}

// A ring of the even ids below 200.
Listing ring() {
  Listing listing;
  for (uint64_t id = 0; id < 200; id += 2) listing.edges.push_back({id, (id + 2) % 200, 0});
  return listing;
}

void run_round(int /*round*/, void * /*state*/) {
  graphcomm_graph *graph = create(ring(), EVENLY, GRAPHCOMM_GRAPH_IN_EDGES), *moved = nullptr;
  std::vector<int> owners;
  for (int64_t v = 0; v < graph->n_owned; v++)
    owners.push_back((int)(graph->id[v] / 2 % check_size()));
  REQUIRE(graphcomm_graph_repartition(graph, owners.data(), &moved) == MPI_SUCCESS);
  check_bad_builds();
  for (graphcomm_graph *each : {graph, moved}) {
    check_bad_calls(each);
    check_bad_writes(each);
    check_against(each, Model(ring(), GRAPHCOMM_GRAPH_IN_EDGES));
    CHECK_OK(graphcomm_graph_free(&each));
  }
}

} // namespace

void test_bad_input() {
  run_round(0, nullptr);
  graphcomm_graph *none = nullptr;
  CHECK_EQ(graphcomm_graph_free(&none), MPI_ERR_ARG);
  CHECK_EQ(graphcomm_graph_free(nullptr), MPI_ERR_ARG);
  CHECK_EQ(graphcomm_graph_find(none, 0), -1);
}

void test_lifetime() {
  run_round(0, nullptr);
  const long files = count_open_files();
  const bool settles = heap_settles(10, run_round, nullptr);
  check_case("leaks");
  CHECK(settles);
  CHECK_EQ(count_open_files(), files);

  check_case("a graph outlives its communicator, which has the ranks in reverse");
  MPI_Comm comm;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -check_rank(), &comm);
  const uint64_t source = check_size() - 1 - check_rank(), target = (source + 1) % check_size();
  const graphcomm_edges edges = {1, &source, &target, nullptr, 0, nullptr};
  graphcomm_graph *graph = nullptr;
  REQUIRE(graphcomm_graph_create(comm, &edges, 0, &graph) == MPI_SUCCESS);
  MPI_Comm_free(&comm);
  REQUIRE(graph->n_owned == 1 && graph->id[0] == source);
  uint64_t value = 0;
  CHECK_OK(graphcomm_graph_fetch(graph, MPI_UINT64_T, graph->id, 1, &target, &value));
  CHECK_EQ(value, target);

  check_case("a graph stays while an exchange is in flight");
  graphcomm_halo_request request = 0;
  graphcomm_halo *halo = graph->halo;
  CHECK_OK(graphcomm_halo_update_begin(halo, MPI_UINT64_T, graph->id, &value, &request));
  CHECK_EQ(graphcomm_graph_free(&graph), MPI_ERR_REQUEST);
  CHECK_OK(graphcomm_halo_end(halo, request));
  CHECK_OK(graphcomm_graph_free(&graph));
  CHECK_EQ(graphcomm_halo_free(&halo), MPI_ERR_ARG);
}
