#include "hpcgraph/util.h"
