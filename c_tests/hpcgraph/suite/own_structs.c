// Structs that the program fills itself. Fields that it has no value for keep their garbage.
#include "suite.h"

// Blocks that grow with the rank. Rank 1 of three or more has nothing.
static uint64_t uneven_start(uint64_t total, int rank) {
  uint64_t step = rank == 1 && nprocs > 2 ? 2 : (uint64_t)rank;
  return total * step * step / ((uint64_t)nprocs * (uint64_t)nprocs);
}

static void fill_sizes(model_t *model, graph_gen_data_t *ggi) {
  ggi->n = model->n;
  ggi->m = model->m;
  ggi->n_offset = uneven_start(model->n, procid);
  ggi->n_local = uneven_start(model->n, procid + 1) - ggi->n_offset;
  model_distribute(model, ggi->n_offset, ggi->n_local);
}

void fill_edges(model_t *model, graph_gen_data_t *ggi) {
  fill_sizes(model, ggi);
  uint64_t first = uneven_start(model->m, procid);
  ggi->m_local_read = uneven_start(model->m, procid + 1) - first;
  ggi->gen_edges = list_of(model->pairs + 2 * first, 2 * ggi->m_local_read).items;
}

void fill_exchanged_edges(model_t *model, graph_gen_data_t *ggi) {
  fill_sizes(model, ggi);
  list_t out = model_owned_pairs(model, OUT), in = model_owned_pairs(model, IN);
  ggi->gen_edges = out.items;
  ggi->m_local_out = out.count / 2;
  ggi->gen_edges_rev = in.items;
  ggi->m_local_in = in.count / 2;
}

static uint64_t copy_rows(const model_t *model, direction_t side, const dist_graph_t *g,
                          uint64_t **starts, uint64_t **edges) {
  const uint64_t *start = model->start[side] + g->n_offset;
  *starts = NEW(uint64_t, g->n_local + 1);
  for (uint64_t i = 0; i <= g->n_local; i++) (*starts)[i] = start[i] - start[0];
  *edges = list_of(model->neighbours[side] + start[0], start[g->n_local] - start[0]).items;
  return start[g->n_local] - start[0];
}

void fill_unlabelled_graph(model_t *model, dist_graph_t *g) {
  graph_gen_data_t sizes;
  fill_sizes(model, &sizes);
  g->n = sizes.n;
  g->m = sizes.m;
  g->n_offset = sizes.n_offset;
  g->n_local = sizes.n_local;
  g->m_local_out = copy_rows(model, OUT, g, &g->out_degree_list, &g->out_edges);
  g->m_local_in = copy_rows(model, IN, g, &g->in_degree_list, &g->in_edges);
  g->local_unmap = NEW(uint64_t, g->n_local);
  for (uint64_t i = 0; i < g->n_local; i++) g->local_unmap[i] = g->n_offset + i;
  init_map(&g->map);
}

void label_graph(const model_t *model, dist_graph_t *g) {
  list_t ids = list_empty(), owners = list_empty();
  init_map(&g->map, 2 * g->n + 1);
  for (uint64_t i = 0; i < g->n_local; i++) set_value(&g->map, g->local_unmap[i], i);
  for (uint64_t id = g->n; id-- > 0;) {
    if (!model_borders(model, id, BOTH, procid)) continue;
    set_value_uq(&g->map, id, g->n_local + ids.count);
    list_push(&ids, id);
    list_push(&owners, (uint64_t)model->owner[id]);
  }
  g->n_ghost = ids.count;
  g->n_total = g->n_local + g->n_ghost;
  g->ghost_unmap = ids.items;
  g->ghost_tasks = owners.items;
  for (uint64_t i = 0; i < g->m_local_out; i++)
    g->out_edges[i] = get_value(&g->map, g->out_edges[i]);
  for (uint64_t i = 0; i < g->m_local_in; i++) g->in_edges[i] = get_value(&g->map, g->in_edges[i]);
}
