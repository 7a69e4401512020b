/* Every call of graphcomm except HPCGraph's, which graphcomm/hpcgraph.h declares. */
#ifndef GRAPHCOMM_GRAPHCOMM_H
#define GRAPHCOMM_GRAPHCOMM_H

#include "mpi_check.h"

#include "detail/stream_inline.h"
#include "generated/collectives.h"
#include "generated/exchanges.h"
#include "generated/graph.h"
#include "generated/halo.h"
#include "generated/kernels.h"
#include "generated/library.h"
#include "generated/neighbors.h"
#include "generated/two_sided.h"
#include "nbc.h"
#include "partition.h"

/* The datatype of values that are ids: graphcomm_graph_write writes their names. */
#define GRAPHCOMM_VERTEX_ID (graphcomm_vertex_id_type())

#endif
