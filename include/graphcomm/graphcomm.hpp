// graphcomm for C++17: the graph, the kernels, halo plans, route and streams. Datatypes come from
// the element type, objects free themselves, and a failure throws graphcomm::Error.
#ifndef GRAPHCOMM_GRAPHCOMM_HPP
#define GRAPHCOMM_GRAPHCOMM_HPP

#if __cplusplus < 201703L
#error "graphcomm.hpp needs C++17: compile with -std=c++17 or later."
#endif

#include "detail/cxx/graph.hpp"
#include "detail/cxx/route.hpp"
#include "detail/cxx/stream.hpp"

#endif
