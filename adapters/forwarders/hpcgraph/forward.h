/* Forwarders give objects that were compiled without our headers the names that they expect.
 * Each module is compiled once as C and once as C++. */
#ifndef GRAPHCOMM_FORWARD_H
#define GRAPHCOMM_FORWARD_H

#include "../../../include/graphcomm/generated/hpcgraph.h"

/* Exported, these names would capture those of other libraries. */
#define HIDDEN __attribute__((visibility("hidden")))

#ifdef __cplusplus
#define OVERLOAD(cpp_name, c_name) cpp_name
#else
#define OVERLOAD(cpp_name, c_name) c_name
#endif

#endif
