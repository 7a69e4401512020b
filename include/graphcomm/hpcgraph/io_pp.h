/* Stands in for HPCGraph's io_pp.h. */
#include "../hpcgraph.h"
