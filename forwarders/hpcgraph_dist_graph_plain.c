#include "hpcgraph/dist_graph.h"
