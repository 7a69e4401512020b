// Seven graph analytics on HPCGraph's interface. This file loads the graph and prints the results.
#include <algorithm>
#include <iomanip>
#include <numeric>
#include <sstream>
#include <stdexcept>
#include <thread>

#include "analytics.h"
#include "options.h"
#include "results.h"

// The interface expects the program to define these.
int procid, nprocs;
bool verbose, debug, verify, output;

namespace {

// One line of the report. Its clock runs from its creation until keep() or print().
class Step {
public:
  Step(std::string name, const Graph &graph, const Options &options)
      : graph(graph), options(options), name_(std::move(name)) {
    MPI_Barrier(MPI_COMM_WORLD);
    start_ = MPI_Wtime();
  }

  template <class Value> const std::vector<Value> &keep(const std::vector<Value> &values) {
    stop_clock();
    if (output) save(graph, values, options.output_prefix + "." + name_);
    return values;
  }

  void print() {
    stop_clock();
    if (procid != 0) return;
    printf("%-10s %8.3f s  %s\n", name_.c_str(), seconds_, result.str().c_str());
    fflush(stdout);
  }

  uint64_t root() const { return options.has_root ? options.root : graph.g->max_degree_vert; }

  const Graph &graph;
  const Options &options;
  std::ostringstream result;

private:
  void stop_clock() {
    MPI_Barrier(MPI_COMM_WORLD);
    if (seconds_ < 0) seconds_ = MPI_Wtime() - start_;
  }

  std::string name_;
  double start_, seconds_ = -1;
};

void load(Step &step) {
  const Graph &graph = step.graph;
  graph_gen_data_t edges;
  init_comm_data(graph.comm);
  if (step.options.wide_ids)
    load_graph_edges_64(step.options.graph_file, &edges);
  else
    load_graph_edges_32(step.options.graph_file, &edges);

  if (nprocs == 1 && !step.options.part_file) {
    create_graph_serial(&edges, graph.g);
  } else {
    exchange_out_edges(&edges, graph.comm);
    exchange_in_edges(&edges, graph.comm);
    create_graph(&edges, graph.g);
    relabel_edges(graph.g);
    if (step.options.part_file) repart_graph(graph.g, graph.comm, step.options.part_file);
  }
  get_max_degree_vert(graph.g);
  init_queue_data(graph.g, graph.q);
  step.result << graph.g->n << " vertices, " << graph.g->m << " edges (ranks: " << nprocs
              << ", threads each: " << omp_get_max_threads() << ")";
}

void run_bfs(Step &step) {
  const Search search = breadth_first_search(step.graph, step.root(), Direction::out);
  step.keep(search.distances);
  const std::vector<uint64_t> &sizes = search.level_sizes;
  step.result << "from vertex " << step.root() << ": "
              << std::accumulate(sizes.begin(), sizes.end(), uint64_t{0}) << " reached, depth "
              << sizes.size() - 1;
}

void run_harmonic(Step &step) {
  step.result << "of vertex " << step.root() << ": " << std::fixed
              << harmonic_centrality(step.graph, step.root());
}

void describe_groups(Step &step, const Values &labels, const char *noun) {
  const Groups groups = count_groups(step.graph, step.keep(labels));
  step.result << noun << ": " << groups.count << ", the largest has " << groups.largest
              << " vertices";
}

void run_wcc(Step &step) { describe_groups(step, weak_components(step.graph), "components"); }

void run_scc(Step &step) { describe_groups(step, strong_components(step.graph), "components"); }

void run_labelprop(Step &step) {
  describe_groups(step, propagate_labels(step.graph, step.options.iterations), "communities");
}

void run_pagerank(Step &step) {
  const Top top = top_vertex(step.graph, step.keep(pagerank(step.graph, step.options.iterations)));
  step.result << "top vertex " << top.vertex << ": " << std::scientific << std::setprecision(9)
              << top.value;
}

void run_kcore(Step &step) {
  Values cores = core_numbers(step.graph);
  cores.resize(step.graph.g->n_local);
  uint64_t deepest = 0;
  for (const uint64_t core : step.keep(cores)) deepest = std::max(deepest, core);
  deepest = over_ranks(MPI_MAX, deepest);
  step.result << "the " << deepest << "-core is the deepest, with "
              << over_ranks(MPI_SUM, std::count(cores.begin(), cores.end(), deepest))
              << " vertices";
}

struct Analytic {
  const char *name;
  void (*run)(Step &);
};

std::vector<Analytic> choose(const std::vector<std::string> &names) {
  std::vector<Analytic> all = {{"bfs", run_bfs},           {"harmonic", run_harmonic},
                               {"wcc", run_wcc},           {"scc", run_scc},
                               {"pagerank", run_pagerank}, {"labelprop", run_labelprop},
                               {"kcore", run_kcore}};
  if (names.empty()) return all;
  std::vector<Analytic> chosen;
  for (const std::string &name : names) {
    const auto found = std::find_if(all.begin(), all.end(),
                                    [&](const Analytic &known) { return name == known.name; });
    if (found == all.end()) throw std::invalid_argument("there is no analytic '" + name + "'");
    chosen.push_back(*found);
  }
  return chosen;
}

// OpenMP would give each rank every core, and the ranks' threads would then wait for each other.
void share_cores() {
  MPI_Comm host;
  int ranks_here;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  MPI_Comm_size(host, &ranks_here);
  MPI_Comm_free(&host);
  const int share = static_cast<int>(std::thread::hardware_concurrency()) / ranks_here;
  if (!getenv("OMP_NUM_THREADS"))
    omp_set_num_threads(std::max(1, std::min(share, omp_get_num_procs())));
}

void analyse(const Options &options) {
  const std::vector<Analytic> analytics = choose(options.analytics);
  verbose = options.verbose;
  output = !options.output_prefix.empty();
  share_cores();

  dist_graph_t g;
  mpi_data_t comm;
  queue_data_t q;
  const Graph graph = {&g, &comm, &q};
  Step loading("load", graph, options);
  load(loading);
  loading.print();
  const uint64_t root = loading.root();
  const uint64_t n = g.n;

  if (root < n)
    for (const Analytic &analytic : analytics) {
      Step step(analytic.name, graph, options);
      analytic.run(step);
      step.print();
    }
  clear_queue_data(&q);
  clear_graph(&g);
  clear_comm_data(&comm);
  if (root >= n)
    throw std::invalid_argument("--root " + std::to_string(root) +
                                " is not in the graph, whose last id is " + std::to_string(n - 1));
}

} // namespace

int main(int argc, char **argv) {
  int thread_support;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &thread_support);
  MPI_Comm_rank(MPI_COMM_WORLD, &procid);
  MPI_Comm_size(MPI_COMM_WORLD, &nprocs);
  int status = 0;
  try {
    const Options options = parse_options(argc, argv);
    if (!options.help)
      analyse(options);
    else if (procid == 0)
      fputs(usage, stdout);
  } catch (const std::invalid_argument &error) {
    // Every rank finds the same fault in the command line.
    if (procid == 0) fprintf(stderr, "analytics: %s; see --help\n", error.what());
    status = 1;
  } catch (const std::bad_alloc &) {
    throw_err("out of memory for the analytics' own arrays", procid);
  }
  MPI_Finalize();
  return status;
}
