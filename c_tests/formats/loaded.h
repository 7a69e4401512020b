// Saves files, loads them with graphcomm_graph_load_table, and compares the graph or the error.
#ifndef GRAPHCOMM_TESTS_FORMATS_LOADED_H
#define GRAPHCOMM_TESTS_FORMATS_LOADED_H

#include <algorithm>
#include <graphcomm/graphcomm.h>
#include <set>
#include <sys/stat.h>
#include <tuple>
#include <vector>

#include "files.h"

using arc = std::tuple<uint64_t, uint64_t, double>;

struct graph {
  std::set<uint64_t> vertices;
  std::vector<arc> arcs;

  void add(uint64_t source, uint64_t target, double weight, bool both_ways) {
    vertices.insert({source, target});
    arcs.emplace_back(source, target, weight);
    if (both_ways && source != target) arcs.emplace_back(target, source, weight);
  }
};

const unsigned WEIGHTS = GRAPHCOMM_GRAPH_WEIGHTS, IF_ANY = GRAPHCOMM_GRAPH_WEIGHTS_IF_ANY;
// Each program has one source file.
static std::string prefix;
static std::vector<std::string> saved;

inline std::string save(const std::string &name, const std::string &text) {
  std::string path = prefix + name;
  if (check_rank() == 0 && name.find(".gz") == std::string::npos) write_plain(path, text);
  if (check_rank() == 0 && name.find(".gz") != std::string::npos) write_gzip(path, text, 0);
  MPI_Barrier(MPI_COMM_WORLD);
  saved.push_back(path);
  return path;
}

inline void remove_saved() {
  MPI_Barrier(MPI_COMM_WORLD);
  for (; !saved.empty(); saved.pop_back())
    if (check_rank() == 0) CHECK_EQ(remove(saved.back().c_str()), 0);
}

inline std::string make_folder(const std::string &name) {
  if (check_rank() == 0) REQUIRE(mkdir((prefix + name).c_str(), 0700) == 0);
  MPI_Barrier(MPI_COMM_WORLD);
  saved.push_back(prefix + name);
  return saved.back();
}

inline int load(const std::string &path, const graphcomm_columns *columns, unsigned options,
                graphcomm_graph **loaded) {
  check_case("%s, options %u", path.c_str(), options);
  if (columns)
    return graphcomm_graph_load_table(MPI_COMM_WORLD, path.c_str(), columns, options, loaded);
  return graphcomm_graph_load(MPI_COMM_WORLD, path.c_str(), options, loaded);
}

// The same text on all ranks.
inline void check_error(const std::string &part) {
  char first[1024] = {};
  snprintf(first, sizeof first, "%s", graphcomm_last_error());
  const std::string mine = first;
  MPI_Bcast(first, sizeof first, MPI_CHAR, 0, MPI_COMM_WORLD);
  CHECK(mine == first);
  CHECK_CONTAINS(first, part.c_str());
}

inline void check_graph(const graphcomm_graph *loaded, unsigned options, const graph &expected) {
  CHECK_EQ(loaded->n, expected.vertices.size());
  CHECK_EQ(loaded->m, expected.arcs.size());
  const uint64_t *first = loaded->id, *last = first + loaded->n_owned;
  CHECK(std::includes(expected.vertices.begin(), expected.vertices.end(), first, last));
  std::vector<arc> got, wanted;
  const graphcomm_rows &rows = loaded->out;
  for (int64_t v = 0; v < loaded->n_owned; v++)
    for (int64_t e = rows.start[v]; e < rows.start[v + 1]; e++)
      got.emplace_back(first[v], first[rows.neighbor[e]], rows.weight ? rows.weight[e] : 0);
  for (arc edge : expected.arcs) {
    if (!(options & (WEIGHTS | IF_ANY))) std::get<2>(edge) = 0;
    if (std::binary_search(first, last, std::get<0>(edge))) wanted.push_back(edge);
  }
  std::sort(got.begin(), got.end());
  std::sort(wanted.begin(), wanted.end());
  CHECK(got == wanted);
}

inline void check_load(const std::string &path, unsigned options, const graph &expected,
                       const graphcomm_columns *columns = nullptr) {
  graphcomm_graph *loaded = nullptr;
  if (!CHECK_OK(load(path, columns, options, &loaded))) return;
  check_graph(loaded, options, expected);
  CHECK_OK(graphcomm_graph_free(&loaded));
}

inline void check_refusal(const std::string &path, unsigned options, const std::string &message,
                          const graphcomm_columns *columns = nullptr) {
  graphcomm_graph *loaded = nullptr;
  CHECK_EQ(load(path, columns, options, &loaded), MPI_ERR_IO);
  CHECK(loaded == nullptr);
  check_error(message);
}

inline graph of_pairs(const std::vector<uint64_t> &ids, bool both_ways, uint64_t declared) {
  graph made;
  for (size_t i = 0; i < ids.size(); i += 2) made.add(ids[i], ids[i + 1], 0, both_ways);
  for (uint64_t id = 1; id <= declared; id++) made.vertices.insert(id);
  return made;
}

#endif
