// The types and names that an MPIBlib Builder is written against.
#ifndef GRAPHCOMM_MPIB_COMM_TREE_HPP
#define GRAPHCOMM_MPIB_COMM_TREE_HPP

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/graph_as_tree.hpp>
#include <deque>
#include <vector>

namespace MPIB {
namespace comm_tree {

// Builders name Boost's and the standard library's items without a prefix.
using namespace boost;
using namespace std;

// Edges lead from parent to child, and a vertex's vertex_index is its rank.
using Graph = boost::adjacency_list<boost::listS, boost::listS, boost::directedS,
                                    boost::property<boost::vertex_index_t, int>>;
using Vertex = Graph::vertex_descriptor;
using Edge = Graph::edge_descriptor;
using Vertex_iterator = Graph::vertex_iterator;
using Adjacency_iterator = Graph::adjacency_iterator;
using Tree = boost::graph_as_tree<
    Graph, boost::iterator_property_map<std::vector<Vertex>::iterator,
                                        boost::property_map<Graph, boost::vertex_index_t>::type>>;

} // namespace comm_tree
} // namespace MPIB

#endif
