// usage: formats_listed INPUTS
// graphcomm_graph_load gives each format's ids, weights and vertices, or one error on all ranks.
#include <sys/syscall.h>

#include "loaded.h"
#include "rng.h"

namespace {

struct format {
  const char *name, *tag, *separator;
  bool is_undirected, counts_vertices;
  std::string head;
};

// One edge to a line, with weights of few digits and of many.
void seeded_rows(uint64_t seed, uint64_t vertices, uint64_t rows, const char *compression) {
  const std::string n = std::to_string(vertices), m = std::to_string(rows);
  const std::string banner = "%%MatrixMarket matrix coordinate real ";
  const std::vector<format> formats = {
      {"g.e", "", " ", false, false, ""},
      {"g.mtx", "", " ", true, true, banner + "symmetric\n" + n + " " + n + " " + m + "\n"},
      {"g.csv", "", ",", false, false, "source,target,weight\n"},
      {"out.g", "", "\t", true, false, "% sym weighted\n"},
      {"h.mtx", "", " ", false, true, banner + "general\n% " + n + " " + n + " " + m + "\n"},
      {"g.gr", "a ", " ", false, true, "p sp " + n + " " + m + "\n"},
      {"g.col", "e ", " ", true, true, "p edge " + n + " " + m + "\n"},
      {"g.stp", "E ", " ", true, true, "SECTION Graph\nNodes " + n + "\nEdges " + m + "\n"}};
  const format &form = formats[seed % formats.size()];
  rng_t rng = rng_seeded(seed);
  const uint64_t hash = form.counts_vertices ? 1 : rng_next(&rng) | 1;
  const bool is_short = rng_below(&rng, 2);
  graph expected = of_pairs({}, false, form.counts_vertices ? vertices : 0);
  std::string text = form.head;
  for (uint64_t row = 0; row < rows; row++) {
    const uint64_t source = (1 + rng_below(&rng, vertices)) * hash;
    const uint64_t target = (1 + rng_below(&rng, vertices)) * hash;
    char weight[32];
    snprintf(weight, sizeof weight, is_short ? "%.3f" : "%.17g",
             (double)rng_below(&rng, 1 << 30) / 7e6 - (is_short ? 0 : 70));
    text += form.tag + std::to_string(source) + form.separator + std::to_string(target) +
            form.separator + weight + "\n";
    expected.add(source, target, strtod(weight, nullptr), form.is_undirected);
  }
  const std::string path = save(form.name + std::string(compression), text);
  check_load(path, WEIGHTS, expected);
  if (rows < 1000) check_load(path, form.is_undirected ? GRAPHCOMM_GRAPH_UNDIRECTED : 0, expected);
  remove_saved();
}

// A ring of the even vertices, as METIS and as an adjacency list.
void rows_of_neighbours(uint64_t ring, const std::string &compression) {
  std::string metis = std::to_string(2 * ring) + " " + std::to_string(ring) + " 1\n", lists;
  graph expected = of_pairs({}, false, 2 * ring);
  for (uint64_t id = 2; id <= 2 * ring; id += 2) {
    const uint64_t next = id % (2 * ring) + 2, last = id == 2 ? 2 * ring : id - 2;
    metis += "\n" + std::to_string(next) + " " + std::to_string(id) + ".5 ";
    metis += std::to_string(last) + " " + std::to_string(last) + ".5\n";
    lists += std::to_string(id - 1) + "\n" + std::to_string(id) + " ";
    lists += std::to_string(next) + " " + std::to_string(last) + "\n";
    expected.add(id, next, (double)id + 0.5, true);
  }
  check_load(save("g.graph" + compression, metis), WEIGHTS | GRAPHCOMM_GRAPH_UNDIRECTED, expected);
  check_load(save("g.adj" + compression, lists), 0, expected);
  remove_saved();
}

void graphalytics() {
  graph expected;
  expected.vertices = {0, 7, 8, UINT64_MAX};
  save("g.v.gz", "0\n7 label\n8\n18446744073709551615\n");
  check_load(save("g.e.gz", ""), WEIGHTS, expected);
  save("g.properties", "# graph.g.directed = true\r\ngraph.g.directed = false\r\n"
                       "graph.g.edge-properties.names = time, weight\r\n");
  expected.add(7, UINT64_MAX, 0.25, true);
  check_load(save("g.e", "7 18446744073709551615 99 0.25\n"), WEIGHTS, expected);
  save("g.v", "0\n7\n8.5\n");
  check_refusal(prefix + "g.e", 0, "g.v: line 3: the vertex id \"8.5\" is fractional");
  remove_saved();
}

void inputs(const std::string &folder) {
  check_load(folder + "vertex-weights.mgraph", 0, of_pairs({1, 2, 2, 3, 3, 4}, true, 4));
  check_load(folder + "size-in-comment.mtx", 0, of_pairs({1, 2, 2, 3, 5, 1}, false, 5));
  check_load(folder + "directed.graph", 0, of_pairs({1, 2, 1, 3, 2, 3, 3, 4}, false, 4));
  check_load(folder + "colouring.col", 0, of_pairs({1, 2, 2, 3, 3, 1, 3, 4}, true, 4));
  check_load(folder + "undirected.txt", 0, of_pairs({0, 1, 1, 2, 1, 3}, true, 0));
  check_refusal(folder + "adjacency.txt", 0, "GRAPHCOMM_FORMAT=adjacency");
  check_refusal(folder + "size-row.txt", 0, "line 1: the first row, \"5 5 4\"");
  check_refusal(folder + "crawl.graph", 0, "WebGraph");
  check_refusal(folder + "deletions.konect", 0, "line 1: the graph is marked dynamic");
}

// Each of these that loads is the same four weighted edges.
void tables(const std::string &folder) {
  graph roads, both_ways;
  for (const arc &it : {arc{1, 2, 0.5}, arc{2, 3, 1.25}, arc{1, 3, 4}, arc{3, 4, 2}}) {
    roads.add(std::get<0>(it), std::get<1>(it), std::get<2>(it), false);
    both_ways.add(std::get<0>(it), std::get<1>(it), std::get<2>(it), true);
  }
  for (const char *name : {"roads.tntp", "pipes.csv", "typed-header.csv", "joined-parts.csv",
                           "padded.txt.gz", "plain.txt.bz2", "plain.txt.zst"})
    check_load(folder + name, WEIGHTS, roads);
  check_load(folder + "gephi.csv", WEIGHTS, both_ways);
  check_load(folder + "gephi.csv", IF_ANY | GRAPHCOMM_GRAPH_UNDIRECTED, both_ways);
  check_load(folder + "undirected.txt", IF_ANY, of_pairs({0, 1, 1, 2, 1, 3}, true, 0));
  check_refusal(folder + "cut-download.txt", 0, "counts 4 edges, but the file has 2");
  check_refusal(folder + "pajek.net", 0, "Pajek");

  const std::string payments = folder + "payments.csv", links = folder + "link-first.csv";
  check_refusal(payments, 0, R"("ts", "payer", "payee", "amount": name them in GRAPHCOMM_COLUMNS)");
  check_refusal(links, 0, R"("LINK", "A", "B", "length")");
  const graphcomm_columns named = {"payer", "payee", "amount"}, placed = {"2", "3", nullptr};
  check_load(payments, WEIGHTS, roads, &named);
  check_load(links, WEIGHTS, roads, &placed);
  check_refusal(links, 0, "line 1: there is no column \"payer\"", &named);
  if (check_size() > 1)
    check_refusal(payments, 0, "different columns", check_rank() ? &named : &placed);
  // Only rank 0's value counts, and only where the call names no column.
  if (check_rank() == 0) setenv("GRAPHCOMM_COLUMNS", "A,B,length", 1);
  check_load(links, WEIGHTS, roads);
  check_load(payments, WEIGHTS, roads, &named);
  unsetenv("GRAPHCOMM_COLUMNS");

  check_refusal(folder + "int64.bin", 0, ".bin32 or .bin64");
  check_refusal(folder + "rows.sgr", 0, "its name does not say what it is");
  setenv("GRAPHCOMM_FORMAT", "binary64", 1);
  check_load(folder + "int64.bin", 0, roads);
  unsetenv("GRAPHCOMM_FORMAT");
  const uint32_t star[] = {1, 0, 2, 0};
  check_load(save("star.bin32", {(const char *)star, sizeof star}), 0,
             of_pairs({1, 0, 2, 0}, false, 0));
  remove_saved();
}

// The file that `pread64` below cuts short once a read passes this length.
std::string shrinking;
const off_t SHRINKS_AT = 100 << 10;

void a_file_shrinks_while_it_is_read() {
  std::string text, pairs(16 * SHRINKS_AT, 1);
  while (text.size() < pairs.size()) text += "100 200\n";
  for (const std::string &path : {save("g.txt", text), save("g.bin32", pairs)}) {
    if (check_rank() == 0) shrinking = path;
    check_refusal(path, 0, "the file changed while it was read");
  }
  remove_saved();
}

void both_meanings_of_fmt_100() {
  const unsigned undirected = GRAPHCOMM_GRAPH_UNDIRECTED;
  check_load(save("a.graph", "2 3 100\n1 2\n1\n"), undirected, of_pairs({1, 1, 1, 2}, true, 2));
  check_load(save("b.graph.gz", "2 1 100\n9 2\n9 1\n"), undirected, of_pairs({1, 2}, true, 2));
  check_refusal(save("c.graph", "2 1 100\n9 2\n9 x\n"), 0, "line 3: the neighbour id \"x\"");
  remove_saved();
}

void bad_weights() {
  std::string good;
  for (int row = 0; row < 1000; row++) good += "1 2 0.5\n";
  for (const std::string name : {"g.txt", "g.txt.gz"})
    for (const std::string weight : {"nan", "heavy", ""}) {
      std::string text = good, message = name;
      text.append("3 4 ").append(weight).append("\n").append(good).append("5 6 x\n");
      message += ": line 1001: the weight " + (weight.empty() ? "is missing" : '"' + weight + '"');
      check_refusal(save(name, text), WEIGHTS, message);
      remove_saved();
    }
  check_refusal(save("plain.txt", "1 2\n"), WEIGHTS, "has no weights");
  check_refusal(save("g.bin", std::string(8, '\0')), WEIGHTS, "has no weights");
  remove_saved();
}

} // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's names are reserved
extern "C" ssize_t pread64(int file, void *buffer, size_t size, off64_t offset) {
  if (!shrinking.empty() && offset + (off_t)size > SHRINKS_AT) {
    REQUIRE(truncate(shrinking.c_str(), SHRINKS_AT) == 0);
    shrinking.clear();
  }
  return syscall(SYS_pread64, file, buffer, size, offset);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  REQUIRE(argc == 2);
  prefix = scratch_prefix();
  const uint64_t first_seed = 16 * (uint64_t)check_size();
  for (uint64_t i = 0; i < 16; i++)
    seeded_rows(first_seed + i, i % 3 ? 300 : 4, 1 + i * i, i % 5 ? "" : ".gz");
  // Large enough that compressed text is dealt out in several pieces.
  seeded_rows(0, 1000, 30000, ".gz");
  rows_of_neighbours(3, "");
  rows_of_neighbours(30000, ".gz");
  graphalytics();
  inputs(std::string(argv[1]) + "/");
  tables(std::string(argv[1]) + "/");
  a_file_shrinks_while_it_is_read();
  both_meanings_of_fmt_100();
  bad_weights();
  return check_finish();
}
