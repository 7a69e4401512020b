/* Stands in for HPCGraph's fast_map.h. */
#include "../hpcgraph.h"
