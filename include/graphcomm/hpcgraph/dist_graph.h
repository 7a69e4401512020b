/* Stands in for HPCGraph's dist_graph.h. */
#include "../hpcgraph.h"
