// MPIBlib's two templates. Each lets the Builder make its graph, and runs the library over it.
#ifndef GRAPHCOMM_MPIB_BR_TREE_ALGORITHMS_HPP
#define GRAPHCOMM_MPIB_BR_TREE_ALGORITHMS_HPP

#include <cstdio>
#include <iostream>
#include <string>

#include "../graphcomm.h"
#include "comm_tree.hpp"

namespace graphcomm_detail {

// A graph as ranks. This avoids Boost's edge iterator, and so its write_graphviz: GCC warns about
// that iterator's insides, which would break a build with -Werror.
struct listing {
  std::vector<int> ranks, parents, children;

  explicit listing(const MPIB::comm_tree::Graph &graph) {
    for (auto vertex : boost::make_iterator_range(boost::vertices(graph))) {
      ranks.push_back(boost::get(boost::vertex_index, graph, vertex));
      for (auto child : boost::make_iterator_range(boost::adjacent_vertices(vertex, graph))) {
        parents.push_back(ranks.back());
        children.push_back(boost::get(boost::vertex_index, graph, child));
      }
    }
  }

  void print() const {
    std::string text = "digraph G {\n";
    for (int rank : ranks) text += std::to_string(rank) + ";\n";
    for (std::size_t i = 0; i < parents.size(); i++)
      text += std::to_string(parents[i]) + "->" + std::to_string(children[i]) + " ;\n";
    std::fflush(stdout);
    std::cout << text + "}\n" << std::flush;
  }
};

// The library's copy of a Builder's tree. `tree` is null unless `error` is MPI_SUCCESS.
struct built_tree {
  graphcomm_tree *tree = nullptr;
  int error;

  template <typename Builder>
  built_tree(Builder &builder, int count, MPI_Datatype datatype, int root, MPI_Comm comm) {
    int size, rank, bytes;
    error = graphcomm_mpib_builder_arguments(count, datatype, root, comm, &size, &rank, &bytes);
    if (error != MPI_SUCCESS) return;
    MPIB::comm_tree::Graph graph;
    MPIB::comm_tree::Vertex top{}, parent{}, own{};
    builder.build(size, root, rank, bytes, graph, top, parent, own);

    listing list(graph);
    // The edges can show neither a stray vertex nor a lone one with the wrong rank. Such a graph
    // goes in as an empty one, which is refused.
    bool has_each_rank = list.ranks.size() == static_cast<std::size_t>(size) &&
                         (size > 1 || list.ranks.front() == root);
    int edges = static_cast<int>(list.parents.size());
    error = graphcomm_tree_create(has_each_rank ? size : 0, root, edges, list.parents.data(),
                                  list.children.data(), &tree);
    if (error == MPI_SUCCESS && rank == root && mpib_coll_verbose) list.print();
  }

  built_tree(const built_tree &) = delete;
  built_tree &operator=(const built_tree &) = delete;
  ~built_tree() { graphcomm_tree_free(&tree); }
};

} // namespace graphcomm_detail

template <typename Builder>
static inline int MPIB_Bcast_tree_algorithm(Builder builder, MPIB_child_traverse_order order,
                                            void *buffer, int count, MPI_Datatype datatype,
                                            int root, MPI_Comm comm) {
  graphcomm_detail::built_tree built(builder, count, datatype, root, comm);
  if (built.error != MPI_SUCCESS) return built.error;
  return graphcomm_tree_bcast(built.tree, order, buffer, count, datatype, comm);
}

template <typename Builder>
static inline int MPIB_Reduce_tree_algorithm(Builder builder, MPIB_child_traverse_order order,
                                             void *sendbuf, void *recvbuf, int count,
                                             MPI_Datatype datatype, MPI_Op op, int root,
                                             MPI_Comm comm) {
  graphcomm_detail::built_tree built(builder, count, datatype, root, comm);
  if (built.error != MPI_SUCCESS) return built.error;
  return graphcomm_tree_reduce(built.tree, order, sendbuf, recvbuf, count, datatype, op, comm);
}

#endif
