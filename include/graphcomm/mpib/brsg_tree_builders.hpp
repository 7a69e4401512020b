// Builders for the supplied trees. Left out if MPIBlib's own header of this name came first.
#if !defined(GRAPHCOMM_MPIB_BRSG_TREE_BUILDERS_HPP) && !defined(TREE_BUILDERS_HPP_)
#define GRAPHCOMM_MPIB_BRSG_TREE_BUILDERS_HPP

#include "../graphcomm.h"
#include "comm_tree.hpp"

namespace MPIB {
namespace BRSG {

using namespace comm_tree;

// A namespace of their own lets a program define builders of the same names in BRSG.
namespace supplied {

// Leaves the graph empty if the size or the root is invalid.
template <graphcomm_tree_shape Shape> struct Shape_builder {
  void build(int size, int root, int rank, int, Graph &g, Vertex &r, Vertex &u, Vertex &v) const {
    std::vector<int> parents(size > 0 ? size - 1 : 0), children(parents.size());
    graphcomm_tree *tree;
    if (graphcomm_tree_create_shape(Shape, size, root, &tree) != MPI_SUCCESS) return;
    graphcomm_tree_edges(tree, size - 1, parents.data(), children.data());
    graphcomm_tree_free(&tree);

    std::vector<Vertex> vertex_of(size);
    r = vertex_of[root] = boost::add_vertex(root, g);
    for (std::size_t i = 0; i < children.size(); i++) {
      vertex_of[children[i]] = boost::add_vertex(children[i], g);
      boost::add_edge(vertex_of[parents[i]], vertex_of[children[i]], g);
      if (children[i] == rank) u = vertex_of[parents[i]];
    }
    if (rank >= 0 && rank < size) v = vertex_of[rank];
  }
};

using Flat_builder = Shape_builder<GRAPHCOMM_TREE_FLAT>;
using Chain_builder = Shape_builder<GRAPHCOMM_TREE_CHAIN>;
using Binary_builder = Shape_builder<GRAPHCOMM_TREE_BINARY>;
using Binomial_builder = Shape_builder<GRAPHCOMM_TREE_BINOMIAL>;

} // namespace supplied

using namespace supplied;

} // namespace BRSG
} // namespace MPIB

#endif
