#include "hpcgraph/fast_map.inc"
