/* MPIBlib's name for the header with MPIB_Bcast_binomial and MPIB_Reduce_binomial. */
#include "../graphcomm.h"
