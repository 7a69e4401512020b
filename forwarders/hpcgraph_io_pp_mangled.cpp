#include "hpcgraph/io_pp.h"
