#include "options.h"

#include <getopt.h>

#include <stdexcept>

const char *const usage = R"(Usage: mpiexec -n RANKS analytics [options] GRAPH [ANALYTIC...]

GRAPH is a binary file of (source, target) pairs, or a text file that graphcomm can read.

Analytics (all of them if none is named):
  bfs        distances from the root, along out-edges
  harmonic   the sum of 1/distance over the vertices that reach the root
  wcc        weakly connected components
  scc        strongly connected components
  pagerank   PageRank with damping 0.85
  labelprop  communities by label propagation
  kcore      core numbers, with edges taken as undirected

Options:
  --root ID        default: the lowest id with the highest in-degree
  --iterations N   for pagerank and labelprop (default 20)
  --parts FILE     the rank that is to own each vertex, in id order
  --64             the binary file has 64-bit ids, not 32-bit ones
  --output PREFIX  write one value a vertex to PREFIX.bfs, PREFIX.wcc and so on
  --verbose        show the time of each step of the build
  --help           show this text

A host's cores are shared out among its ranks, unless OMP_NUM_THREADS is set.
)";

namespace {

uint64_t parse_number(const std::string &name, const std::string &text) {
  constexpr size_t most_digits = 19; // any such number fits in 64 bits
  if (text.empty() || text.size() > most_digits ||
      text.find_first_not_of("0123456789") != std::string::npos)
    throw std::invalid_argument(name + " needs a whole number, not '" + text + "'");
  return std::stoull(text);
}

void apply(int code, const std::string &word, Options &options) {
  switch (code) {
  case 'r':
    options.has_root = true;
    options.root = parse_number("--root", optarg);
    break;
  case 'i':
    options.iterations = parse_number("--iterations", optarg);
    break;
  case 'p':
    options.part_file = optarg;
    break;
  case 'o':
    options.output_prefix = optarg;
    break;
  case 'w':
    options.wide_ids = true;
    break;
  case 'v':
    options.verbose = true;
    break;
  case 'h':
    options.help = true;
    break;
  case ':':
    throw std::invalid_argument(word + " needs a value");
  default:
    throw std::invalid_argument("unknown option '" + word + "'");
  }
}

} // namespace

Options parse_options(int argc, char **argv) {
  const option known[] = {
      {"root", required_argument, nullptr, 'r'},  {"iterations", required_argument, nullptr, 'i'},
      {"parts", required_argument, nullptr, 'p'}, {"output", required_argument, nullptr, 'o'},
      {"64", no_argument, nullptr, 'w'},          {"verbose", no_argument, nullptr, 'v'},
      {"help", no_argument, nullptr, 'h'},        {nullptr, 0, nullptr, 0}};
  Options options;
  for (int code; (code = getopt_long_only(argc, argv, ":", known, nullptr)) != -1;)
    apply(code, argv[optind - 1], options);
  if (options.help) return options;
  if (optind == argc) throw std::invalid_argument("no graph file was given");
  options.graph_file = argv[optind];
  options.analytics.assign(argv + optind + 1, argv + argc);
  return options;
}
