// Broadcast and reduce over the tree of an MPIBlib Builder. Needs Boost.Graph's headers.
#ifndef GRAPHCOMM_MPIB_TREE_HPP
#define GRAPHCOMM_MPIB_TREE_HPP

#include "mpib/br_tree_algorithms.hpp"
#include "mpib/brsg_tree_builders.hpp"

#endif
