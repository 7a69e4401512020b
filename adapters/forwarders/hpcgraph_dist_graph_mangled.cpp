#include "hpcgraph/dist_graph.inc"
