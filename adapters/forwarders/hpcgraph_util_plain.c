#include "hpcgraph/util.inc"
