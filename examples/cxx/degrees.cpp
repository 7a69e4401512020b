// Counts the edges that end at each vertex of a graph file, and writes the counts to a second file.
#include <graphcomm/graphcomm.hpp>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  try {
    if (argc != 3) throw std::runtime_error("usage: degrees GRAPH OUTPUT");
    auto g = graphcomm::Graph::load(MPI_COMM_WORLD, argv[1]);
    auto degree = g.array<int>(); // the owned vertices, then the ghosts
    for (auto v : g.vertices())
      for (auto u : g.neighbors(v)) degree[u] += 1;
    degree.reduce(std::plus<>{}); // adds each ghost's count to its owner's
    g.write(argv[2], degree);
  } catch (const std::exception &error) {
    graphcomm_abort(error.what());
  }
  return MPI_Finalize();
}
