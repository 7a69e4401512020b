// A program in HPCGraph's style, valid as C11 and as C++11: it writes a directed ring to the file
// that it is given, loads it, and searches it breadth first.
#ifndef HEADER_IS_FORCED
#include <graphcomm/hpcgraph.h>
#endif

int procid, nprocs;
bool verbose, debug, verify, output;

enum { RING = 20 };

static void write_ring(const char *path) {
  FILE *file = fopen(path, "wb");
  assert(file);
  for (uint32_t v = 0; v < RING; v++) {
    uint32_t edge[2] = {v, (v + 1) % RING};
    fwrite(edge, sizeof edge, 1, file);
  }
  fclose(file);
}

static void load(char *path, dist_graph_t *g, mpi_data_t *comm) {
  graph_gen_data_t edges;
  load_graph_edges_32(path, &edges);
  exchange_out_edges(&edges, comm);
  exchange_in_edges(&edges, comm);
  create_graph(&edges, g);
  relabel_edges(g);
}

// Returns how many vertices of this rank were new.
static int expand(dist_graph_t *g, queue_data_t *q, bool *seen) {
  int reached = 0;
  thread_queue_t tq;
  init_thread_queue(&tq);
  for (uint64_t i = 0; i < q->queue_size; i++) {
    uint64_t vertex = get_value(&g->map, q->queue[i]);
    if (seen[vertex]) continue;
    seen[vertex] = true;
    reached++;
    for (uint64_t j = 0; j < out_degree(g, vertex); j++) {
      uint64_t target = out_vertices(g, vertex)[j];
      if (target < g->n_local)
        add_vid_to_queue(&tq, q, g->local_unmap[target]);
      else
        add_vid_to_send(&tq, q, target);
    }
  }
  empty_queue(&tq, q);
  empty_send(&tq, q);
  clear_thread_queue(&tq);
  return reached;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &procid);
  MPI_Comm_size(MPI_COMM_WORLD, &nprocs);
  if (procid == 0) write_ring(argv[1]);
  MPI_Barrier(MPI_COMM_WORLD);

  mpi_data_t comm;
  dist_graph_t g;
  queue_data_t q;
  init_comm_data(&comm);
  load(argv[1], &g, &comm);
  init_queue_data(&g, &q);

  bool seen[RING] = {false};
  int reached = 0, levels = 0;
  q.queue_size = 0;
  if (procid == 0) q.queue[q.queue_size++] = 0;
  do {
    int mine = expand(&g, &q, seen), all;
    MPI_Allreduce(&mine, &all, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    reached += all;
    levels += all > 0;
    exchange_verts(&g, &comm, &q);
  } while (comm.global_queue_size != 0);
  if (procid == 0) printf("reached %d of %d vertices in %d levels\n", reached, (int)g.n, levels);

  clear_queue_data(&q);
  clear_graph(&g);
  clear_comm_data(&comm);
  MPI_Finalize();
  return 0;
}
