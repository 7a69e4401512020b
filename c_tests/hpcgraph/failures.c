// Feeds the library one bad input, which must end the job. Both C11 and C++11.
//
//   failures graph32|graph64 FILE       failures parts FILE        failures ids LIST
//   failures owner|map|queues|buffers   failures throw ARGUMENT_COUNT
#include "comms.h"
#include "io_pp.h"
#include "util.h"

#include "model.h"

int procid, nprocs;
bool verbose, debug, verify, output;

static dist_graph_t g;
static mpi_data_t comm;

static void finish_build(graph_gen_data_t *ggi) {
  exchange_out_edges(ggi, &comm);
  exchange_in_edges(ggi, &comm);
  create_graph(ggi, &g);
  relabel_edges(&g);
}

static void build_cycle_of_four(void) {
  graph_gen_data_t ggi;
  model_t model = model_cycle(4);
  char *path = write_edge_file(&model, 4);
  load_graph_edges_32(path, &ggi);
  remove_file(path);
  model_free(&model);
  finish_build(&ggi);
}

static void fail_together(const char *what, char *argument) {
  graph_gen_data_t ggi;
  if (strncmp(what, "graph", 5) == 0) {
    (strcmp(what, "graph32") == 0 ? load_graph_edges_32 : load_graph_edges_64)(argument, &ggi);
    finish_build(&ggi);
  } else if (strcmp(what, "parts") == 0) {
    build_cycle_of_four();
    repart_graph(&g, &comm, argument);
  } else if (strcmp(what, "owner") == 0) {
    int32_t owners[4] = {procid == nprocs - 1 ? 99 : 0, 0, 0, 0};
    build_cycle_of_four();
    repart_graph(&g, &comm, owners);
  } else if (strcmp(what, "buffers") == 0) {
    memset(comm.sendcounts_temp, 0, (size_t)nprocs * sizeof(uint64_t));
    if (procid == nprocs - 1) comm.sendcounts_temp[0] = (uint64_t)1 << 58;
    init_sendbuf_vid_data(&comm);
  }
}

static void fail_alone(const char *what, char *argument) {
  if (strcmp(what, "ids") == 0) {
    uint64_t count = 0;
    free(str_to_array(argument, &count));
  } else if (strcmp(what, "map") == 0) {
    init_map(&g.map, (uint64_t)1 << 63); // its size in bytes wraps to 0
  } else if (strcmp(what, "queues") == 0) {
    queue_data_t q;
    g.m_local_out = (uint64_t)1 << 58;
    init_queue_data(&g, &q);
  } else if (strcmp(what, "throw") == 0) {
    if (argument[0] == '1') throw_err("100%s wrong");
    if (argument[0] == '2') throw_err("100%s wrong", 5);
    if (argument[0] == '3') throw_err("100%s wrong", 5, 6);
  }
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  procid = check_rank();
  nprocs = check_size();
  REQUIRE(argc >= 2);
  init_comm_data(&comm);
  fail_together(argv[1], argv[argc - 1]);
  if (procid == nprocs - 1) fail_alone(argv[1], argv[argc - 1]);
  MPI_Barrier(MPI_COMM_WORLD);
  return MPI_Finalize();
}
