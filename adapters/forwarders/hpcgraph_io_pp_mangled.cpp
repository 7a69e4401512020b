#include "hpcgraph/io_pp.inc"
