/* HPCGraph's five support headers in one, for C11 and C++11.
 *
 * Compile unchanged sources with `-include graphcomm/hpcgraph.h`: it defines the original include
 * guards, so the program's own copies of those headers become empty.
 *
 * Every function here is static. Objects compiled against the original headers carry weak copies
 * of its inline functions, which would otherwise replace these. */
#ifndef GRAPHCOMM_HPCGRAPH_H
#define GRAPHCOMM_HPCGRAPH_H

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are HPCGraph's */
#define _COMMS_H_
#define _DIST_GRAPH_H_
#define _FAST_MAP_H_
#define _IO_PP_H_
#define _UTIL_H_
/* NOLINTEND(bugprone-reserved-identifier) */

/* Programs count on the original headers for all of these. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#if __has_include(<omp.h>)
#include <omp.h>
#endif
#ifdef __cplusplus
#include <vector>
#endif

#include "generated/hpcgraph.h"
#include "generated/library.h"
#include "mpi_check.h"

/* The program defines these. */
extern int procid, nprocs;
extern bool verbose, debug, verify, output;

#define NULL_KEY UINT64_MAX
#define MAX_SEND_SIZE 2147483648

#define out_degree(g, v) ((g)->out_degree_list[(v) + 1] - (g)->out_degree_list[v])
#define in_degree(g, v) ((g)->in_degree_list[(v) + 1] - (g)->in_degree_list[v])
#define out_vertices(g, v) (&(g)->out_edges[(g)->out_degree_list[v]])
#define in_vertices(g, v) (&(g)->in_edges[(g)->in_degree_list[v]])

#include "detail/hpcgraph_inline.h"
#include "detail/hpcgraph_names.h"

#endif
