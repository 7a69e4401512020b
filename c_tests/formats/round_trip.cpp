// usage: formats_round_trip INPUTS
// Seeded graphs, written in every format and spelling, load as the same edges in the same order.
// So do the files in the folder INPUTS.
#include <sys/stat.h>

#include "files.h"
#include "writers.h"

int procid, nprocs;
bool verbose, debug, verify, output;

namespace {

const uint64_t SMALL_SAMPLES = 80;

graph random_graph(rng_t *rng, uint64_t vertices, uint64_t edges) {
  graph made = {vertices, {}};
  while (made.edges.size() < edges)
    made.edges.push_back({rng_below(rng, vertices), rng_below(rng, vertices)});
  return made;
}

sample write_in_format(uint64_t format, uint64_t seed, const graph &input) {
  const std::array<sample (writer::*)(const graph &), 4> formats = {
      &writer::edge_list, &writer::matrix_market, &writer::metis, &writer::dimacs};
  writer pen(seed);
  return (pen.*formats[format % formats.size()])(input);
}

// Rank 0 has written the file. Gives the number of edges that this rank holds.
uint64_t check_edges(std::string path, const graph &expected, bool wide) {
  MPI_Barrier(MPI_COMM_WORLD);
  graph_gen_data_t loaded;
  CHECK_EQ(wide ? load_graph_edges_64(&path[0], &loaded) : load_graph_edges_32(&path[0], &loaded),
           0);
  uint64_t end = 0;
  MPI_Scan(&loaded.m_local_read, &end, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  CHECK_EQ(loaded.n, expected.vertices);
  CHECK_EQ(loaded.m, expected.edges.size());
  if (procid == nprocs - 1) CHECK_EQ(end, expected.edges.size());
  if (CHECK(loaded.gen_edges != nullptr && end <= expected.edges.size()))
    CHECK_BYTES(loaded.gen_edges, expected.edges.data() + (end - loaded.m_local_read),
                loaded.m_local_read * sizeof(edge));
  free(loaded.gen_edges);
  return loaded.m_local_read;
}

uint64_t check_load(const std::string &path, const graph &expected, bool wide) {
  const uint64_t held = check_edges(path, expected, wide);
  if (procid == 0) CHECK_EQ(remove(path.c_str()), 0);
  return held;
}

void small_samples(const std::string &prefix) {
  // Each number of ranks has its own seeds.
  for (uint64_t seed = SMALL_SAMPLES * nprocs; seed < SMALL_SAMPLES * (nprocs + 1); seed++) {
    rng_t rng = rng_seeded(~seed);
    const uint64_t vertices = 1 + rng_below(&rng, rng_below(&rng, 2) ? 5 : 1500);
    const graph input =
        random_graph(&rng, vertices, 1 + rng_below(&rng, rng_below(&rng, 2) ? 4 : 200));
    const sample file = write_in_format(seed, seed, input);
    const bool compressed = rng_below(&rng, 4) == 0, misnamed = rng_below(&rng, 8) == 0;
    const std::string path =
        prefix + "g" + (misnamed ? ".gr" : file.extension) + (compressed ? ".gz" : "");
    check_case("seed %llu, %s", (unsigned long long)seed, path.c_str());
    if (procid == 0 && compressed) write_gzip(path, file.bytes, seed % file.bytes.size());
    if (procid == 0 && !compressed) write_plain(path, file.bytes);
    // Only rank 0's value counts.
    if (misnamed) setenv("GRAPHCOMM_FORMAT", procid == 0 ? file.format.c_str() : "binary", 1);
    check_load(path, file.expected, rng_below(&rng, 2));
    unsetenv("GRAPHCOMM_FORMAT");
  }
}

// Large enough that compressed text is dealt out in several pieces.
void large_samples(const std::string &prefix) {
  rng_t rng = rng_seeded(1);
  const graph input = random_graph(&rng, 100000, 100000);
  for (const bool compressed : {false, true}) {
    const sample file = write_in_format(compressed ? 1 : 2, 3, input);
    const std::string path = prefix + "large" + file.extension + (compressed ? ".gz" : "");
    check_case("%s", path.c_str());
    if (procid == 0 && compressed) write_gzip(path, file.bytes, 100001);
    if (procid == 0 && !compressed) write_plain(path, file.bytes);
    const double even_share = (double)file.expected.edges.size() / nprocs;
    CHECK_NEAR((double)check_load(path, file.expected, false), even_share, even_share / 10);
  }
}

// Fewer parts than ranks and more, some compressed and some with no edge.
void folders(const std::string &prefix) {
  const std::string folder = prefix + "parts";
  for (const int count : {2, 3, 12}) {
    check_case("%d parts", count);
    rng_t rng = rng_seeded(count);
    graph expected = {1000, {{999, 0}}};
    std::vector<std::string> paths;
    if (procid == 0) REQUIRE(mkdir(folder.c_str(), 0700) == 0);
    for (int part = 0; part < count; part++) {
      std::string text = part == 0 ? "src,dst\n999,0\n" : "src,dst\n";
      const uint64_t rows = part % 3 == 2 ? 0 : count == 2 ? 150000 : rng_below(&rng, 300);
      for (const edge &ends : random_graph(&rng, 1000, rows).edges) {
        text += std::to_string(ends[0]) + "," + std::to_string(ends[1]) + "\n";
        expected.edges.push_back(ends);
      }
      paths.push_back(folder + "/part-" + std::to_string(10 + part) + (part % 2 ? ".gz" : ""));
      if (procid == 0 && part % 2) write_gzip(paths.back(), text, 5);
      if (procid == 0 && part % 2 == 0) write_plain(paths.back(), text);
    }
    check_edges(folder, expected, false);
    paths.push_back(folder);
    for (const std::string &path : paths)
      if (procid == 0) CHECK_EQ(remove(path.c_str()), 0);
  }
}

void check_binary(const std::string &path, const std::vector<uint32_t> &ids) {
  check_case("%s beginning with %u", path.c_str(), ids[0]);
  graph expected = {*std::max_element(ids.begin(), ids.end()) + uint64_t(1), {}};
  for (size_t i = 0; i < ids.size(); i += 2) expected.edges.push_back({ids[i], ids[i + 1]});
  if (procid == 0)
    write_plain(path, std::string((const char *)ids.data(), ids.size() * sizeof ids[0]));
  check_load(path, expected, false);
}

void binary_lookalikes(const std::string &prefix) {
  // These begin like gzip, UTF-16 in each byte order, UTF-8 and the text "1 2".
  for (const uint32_t first : {559903, 65279, 65534, 12565487, 3285041})
    check_binary(prefix + "g.graph", {first, 1, 2, 3});
  setenv("GRAPHCOMM_FORMAT", "binary", 1);
  check_binary(prefix + "g.txt", {0, 1, 2, 3});
  unsetenv("GRAPHCOMM_FORMAT");
}

void inputs(const std::string &folder) {
  const auto check = [&](const char *name, const graph &expected) {
    check_case("%s", name);
    check_edges(folder + "/" + name, expected, false);
  };
  check("vertex-weights.mgraph", {4, {{0, 1}, {1, 0}, {1, 2}, {2, 1}, {2, 3}, {3, 2}}});
  check("size-in-comment.mtx", {5, {{0, 1}, {1, 2}, {4, 0}}});
  check("directed.graph", {4, {{0, 1}, {0, 2}, {1, 2}, {2, 3}}});
  check("colouring.col", {4, {{0, 1}, {1, 0}, {1, 2}, {2, 1}, {2, 0}, {0, 2}, {2, 3}, {3, 2}}});
  check("undirected.txt", {4, {{0, 1}, {1, 0}, {1, 2}, {2, 1}, {1, 3}, {3, 1}}});
  check("gephi.csv", {5, {{2, 1}, {1, 2}, {3, 2}, {2, 3}, {1, 3}, {3, 1}, {4, 3}, {3, 4}}});
  const graph roads = {5, {{1, 2}, {2, 3}, {1, 3}, {3, 4}}};
  for (const char *name : {"roads.tntp", "pipes.csv", "typed-header.csv", "joined-parts.csv",
                           "padded.txt.gz", "plain.txt.bz2", "plain.txt.zst"})
    check(name, roads);
  check_edges(folder + "/int64.bin", roads, true);
  setenv("GRAPHCOMM_COLUMNS", "payer,payee,amount", 1);
  check("payments.csv", roads);
  setenv("GRAPHCOMM_COLUMNS", "A,B,length", 1);
  check("link-first.csv", roads);
  unsetenv("GRAPHCOMM_COLUMNS");
  check("multigraph.graph", {2, {{0, 0}, {0, 1}, {1, 0}}});
  setenv("GRAPHCOMM_FORMAT", "adjacency", 1);
  check("adjacency.txt", {4, {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {2, 0}, {2, 3}, {3, 0}}});
  unsetenv("GRAPHCOMM_FORMAT");
}

} // namespace

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  REQUIRE(argc == 2);
  procid = check_rank();
  nprocs = check_size();
  const std::string prefix = scratch_prefix();
  small_samples(prefix);
  large_samples(prefix);
  folders(prefix);
  binary_lookalikes(prefix);
  inputs(argv[1]);
  return check_finish();
}
