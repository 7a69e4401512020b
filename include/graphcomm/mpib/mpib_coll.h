/* MPIBlib's name for the header with all its collectives. */
#include "../graphcomm.h"
