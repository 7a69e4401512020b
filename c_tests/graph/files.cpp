// Loading, and the datatypes of fetch and write.
#include <sys/stat.h>
#include <unistd.h>

#include <cfloat>
#include <limits>
#include <sstream>

#include "model.h"

namespace {

// `is_undirected` says that the file adds the reverses, whatever the options.
void check_load(const std::string &path, const Listing &meant, bool is_undirected) {
  for (const unsigned shape : {0U, (unsigned)GRAPHCOMM_GRAPH_UNDIRECTED,
                               (unsigned)(GRAPHCOMM_GRAPH_IN_EDGES | GRAPHCOMM_GRAPH_SORTED)}) {
    check_case("%s, options %u", path.c_str(), shape);
    const unsigned options = shape | (meant.has_weights ? GRAPHCOMM_GRAPH_WEIGHTS : 0);
    graphcomm_graph *graph = nullptr;
    if (!CHECK_OK(graphcomm_graph_load(MPI_COMM_WORLD, path.c_str(), options, &graph))) continue;
    check_against(graph, Model(meant, shape | (is_undirected ? GRAPHCOMM_GRAPH_UNDIRECTED : 0)));
    CHECK_OK(graphcomm_graph_free(&graph));
  }
}

Listing listing_of(std::vector<Edge> edges, std::vector<uint64_t> vertices, bool has_weights) {
  Listing listing;
  listing.edges = std::move(edges);
  listing.vertices = std::move(vertices);
  listing.has_weights = has_weights;
  return listing;
}

// Writes the values, and gives the text of each.
template <typename T> std::vector<std::string> written(MPI_Datatype type, std::vector<T> values) {
  graphcomm_graph *graph = isolated(values.size());
  std::vector<T> owned;
  for (int64_t v = 0; v < graph->n_owned; v++) owned.push_back(values[graph->id[v]]);
  const std::string path = folder() + "/values";
  CHECK_OK(graphcomm_graph_write(graph, path.c_str(), type, owned.data()));
  CHECK_OK(graphcomm_graph_free(&graph));
  std::istringstream text(contents_of(path));
  std::vector<std::string> words;
  for (std::string id, word; text >> id >> word;) words.push_back(word);
  REQUIRE(words.size() == values.size());
  return words;
}

template <typename T> void check_integers(MPI_Datatype type) {
  const T least = std::numeric_limits<T>::min(), most = std::numeric_limits<T>::max();
  const std::vector<std::string> expected = {std::to_string(least), "7", std::to_string(most)};
  CHECK(written<T>(type, {least, 7, most}) == expected);
}

template <typename T> void check_floats(MPI_Datatype type, T (*parse)(const char *, char **)) {
  using limits = std::numeric_limits<T>;
  const std::vector<T> values = {
      limits::infinity(), -limits::infinity(), limits::quiet_NaN(),  -(T)0,
      (T)1 / 3,           limits::max(),       limits::denorm_min(), 1 + limits::epsilon()};
  const std::vector<std::string> words = written(type, values);
  CHECK(words[0] == "infinity");
  for (size_t i = 0; i < values.size(); i++) {
    const T read = parse(words[i].c_str(), nullptr);
    if (std::isnan(values[i]))
      CHECK(std::isnan(read));
    else
      CHECK(read == values[i] && std::signbit(read) == std::signbit(values[i]));
  }
}

void check_fetch_with_gaps() {
  check_case("fetch of every other int");
  graphcomm_graph *graph = isolated(20);
  MPI_Datatype spaced;
  MPI_Type_vector(2, 1, 2, MPI_INT, &spaced);
  MPI_Type_commit(&spaced);
  std::vector<int> owned, values(9, -1);
  for (int64_t v = 0; v < graph->n_owned; v++)
    owned.insert(owned.end(), {(int)graph->id[v], 555, 100 + (int)graph->id[v]});
  uint64_t ids[] = {19, 3, 19};
  CHECK_OK(graphcomm_graph_fetch(graph, spaced, owned.data(), 3, ids, values.data()));
  CHECK(values == std::vector<int>({19, -1, 119, 3, -1, 103, 19, -1, 119}));
  MPI_Type_free(&spaced);

  check_case("fetch in place, as in pointer jumping");
  std::vector<uint64_t> parent;
  for (int64_t v = 0; v < graph->n_owned; v++) parent.push_back(graph->id[v] / 2);
  CHECK_OK(graphcomm_graph_fetch(graph, MPI_UINT64_T, parent.data(), graph->n_owned, parent.data(),
                                 parent.data()));
  for (int64_t v = 0; v < graph->n_owned; v++) CHECK_EQ(parent[v], graph->id[v] / 4);
  CHECK_OK(graphcomm_graph_free(&graph));
}

void check_links_and_modes_stay() {
  check_case("write through a link");
  const std::string file = save("private", "old\n"), link = folder() + "/link";
  if (check_rank() == 0)
    REQUIRE(chmod(file.c_str(), 0640) == 0 && symlink("private", link.c_str()) == 0);
  graphcomm_graph *graph = isolated(2);
  CHECK_OK(graphcomm_graph_write(graph, link.c_str(), MPI_UINT64_T, graph->id));
  CHECK(contents_of(file) == "0 0\n1 1\n");
  struct stat status = {};
  CHECK(stat(file.c_str(), &status) == 0 && (status.st_mode & 0777) == 0640);
  CHECK_OK(graphcomm_graph_free(&graph));
}

} // namespace

void test_files() {
  const Listing matrix = listing_of({{2, 1, 0.5}, {3, 3, -2}, {4, 2, 8}}, {5}, true);
  const std::string entries = "\n5 5 3\n2 1 0.5\n3 3 -2\n4 2 8\n";
  const std::string banner = "%%MatrixMarket matrix coordinate real ";
  check_load(save("general.mtx", banner + "general" + entries), matrix, false);
  check_load(save("symmetric.mtx", banner + "symmetric" + entries), matrix, true);
  check_load(save("metis.graph", "4 2\n2 3\n1\n1\n\n"),
             listing_of({{1, 2, 0}, {1, 3, 0}}, {4}, false), true);

  rng_t rng = rng_seeded(check_size());
  for (const Naming naming : {HOLES, HASHED}) {
    Listing listing = random_listing(&rng, naming, UNIFORM, 500, 2000);
    listing.has_weights = true;
    std::ostringstream edges, vertices;
    edges.precision(DBL_DIG + 2);
    std::string pairs;
    for (const Edge &edge : listing.edges) {
      edges << edge.source << ' ' << edge.target << ' ' << edge.weight << '\n';
      for (const uint64_t id : {edge.source, edge.target})
        pairs.append((const char *)&id, sizeof id);
    }
    for (const auto &vertex : Model(listing, 0).out) vertices << vertex.first << '\n';
    save("graphalytics.v", vertices.str());
    check_load(save("graphalytics.e", edges.str()), listing, false);

    for (Edge &edge : listing.edges) edge.weight = 0;
    check_load(save("pairs.bin64", pairs), listing_of(listing.edges, {}, false), false);
  }
}

void test_datatypes() {
  check_case("written numbers");
  check_integers<signed char>(MPI_SIGNED_CHAR);
  check_integers<unsigned char>(MPI_UINT8_T);
  check_integers<short>(MPI_SHORT);
  check_integers<uint16_t>(MPI_UINT16_T);
  check_integers<int>(MPI_INT);
  check_integers<unsigned>(MPI_UNSIGNED);
  check_integers<long long>(MPI_LONG_LONG);
  check_integers<uint64_t>(MPI_UINT64_T);
  check_floats<float>(MPI_FLOAT, strtof);
  check_floats<double>(MPI_DOUBLE, strtod);
  check_floats<long double>(MPI_LONG_DOUBLE, strtold);
  check_fetch_with_gaps();
  check_links_and_modes_stay();
}
