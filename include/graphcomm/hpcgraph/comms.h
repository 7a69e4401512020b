/* Stands in for HPCGraph's comms.h. */
#include "../hpcgraph.h"
