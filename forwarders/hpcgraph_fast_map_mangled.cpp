#include "hpcgraph/fast_map.h"
