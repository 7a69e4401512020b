/* Stands in for HPCGraph's util.h. */
#include "../hpcgraph.h"
