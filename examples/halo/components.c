// Fewer labels change in each round, so only those are sent, and the plan says when none did.
#include "analytics.h"

static uint64_t lowest(const uint64_t *labels, const uint64_t *vertices, uint64_t count,
                       uint64_t label) {
  for (uint64_t i = 0; i < count; i++)
    if (labels[vertices[i]] < label) label = labels[vertices[i]];
  return label;
}

uint64_t *weak_components(const dist_graph_t *g, graphcomm_halo *halo) {
  uint64_t *labels = allocate(g->n_total, sizeof *labels);
  uint8_t *changed = allocate(g->n_local, sizeof *changed);
  for (uint64_t v = 0; v < g->n_local; v++) labels[v] = g->local_unmap[v];
  require(graphcomm_halo_update(halo, MPI_UINT64_T, labels, labels + g->n_local));

  for (int any_changed = 1; any_changed;) {
    for (uint64_t v = 0; v < g->n_local; v++) {
      uint64_t label = lowest(labels, out_vertices(g, v), out_degree(g, v), labels[v]);
      label = lowest(labels, in_vertices(g, v), in_degree(g, v), label);
      changed[v] = label != labels[v];
      labels[v] = label;
    }
    require(graphcomm_halo_update_changed(halo, MPI_UINT64_T, labels, labels + g->n_local, changed,
                                          NULL, &any_changed));
  }
  free(changed);
  return labels;
}
