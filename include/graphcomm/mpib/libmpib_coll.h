/* MPIBlib's name for the header with MPIB_child_traverse_order and mpib_coll_verbose. */
#include "../graphcomm.h"
