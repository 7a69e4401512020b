// A C program with no header of graphcomm's and none of the six globals: it links to the plain
// names. It also looks at what the shared library exports.
#include <dlfcn.h>

#include "model.h"
#include "old_headers/structs.h"

typedef struct fast_map map_t;
typedef struct graph_gen_data_t edges_t;
typedef struct dist_graph_t graph_t;
typedef struct mpi_data_t comm_t;

void init_comm_data(comm_t *), clear_comm_data(comm_t *);
int load_graph_edges_32(char *, edges_t *), load_graph_edges_64(char *, edges_t *);
int exchange_out_edges(edges_t *, comm_t *), exchange_in_edges(edges_t *, comm_t *);
int create_graph(edges_t *, graph_t *), create_graph_serial(edges_t *, graph_t *);
int relabel_edges(graph_t *), relabel_edges_parts(graph_t *, int32_t *);
int repart_graph(graph_t *, comm_t *, char *), repart_graph_parts(graph_t *, comm_t *, int32_t *);
int get_max_degree_vert(graph_t *), clear_graph(graph_t *);
bool is_init(map_t *);
void init_map(map_t *, uint64_t), init_map_nohash(map_t *, uint64_t), init_map_empty(map_t *);
void clear_map(map_t *), empty_map(map_t *);
void set_value(map_t *, uint64_t, uint64_t), set_value_uq(map_t *, uint64_t, uint64_t);
uint64_t mult_hash(map_t *, uint64_t), get_value(map_t *, uint64_t), get_max_key(map_t *);
void quicksort_dec(uint64_t *, uint64_t *, int64_t, int64_t);
uint64_t *str_to_array(char *, uint64_t *);

static void test_plain_map(void) {
  map_t map;
  init_map_empty(&map);
  CHECK(!is_init(&map));
  init_map(&map, 7);
  CHECK_EQ(mult_hash(&map, 3), 3 * UINT64_C(2654435761) % map.capacity);
  set_value(&map, 3, 50);
  set_value_uq(&map, 4, 40);
  CHECK_EQ(get_max_key(&map), 4);
  empty_map(&map);
  CHECK(get_value(&map, 3) == 50 && get_value(&map, 4) == UINT64_MAX);
  clear_map(&map);
  init_map_nohash(&map, 3);
  CHECK(get_value(&map, 2) == 2 && get_value(&map, 3) == UINT64_MAX);
  clear_map(&map);
}

static void test_plain_utilities(void) {
  char text[] = "4,9";
  uint64_t count = 0, *keys = str_to_array(text, &count), values[] = {0, 1};
  REQUIRE(count == 2);
  quicksort_dec(keys, values, 0, 1);
  CHECK(keys[0] == 9 && values[0] == 1);
  free(keys);
}

static void test_plain_graph(int bytes_per_id) {
  model_t model = model_parse("0>2 1>2 2>0");
  char *path = write_edge_file(&model, bytes_per_id), *parts = write_file("0 0 0", 5);
  int32_t last = check_size() - 1, owners[] = {last, last, last};
  edges_t edges;
  graph_t g;
  comm_t comm;
  init_comm_data(&comm);
  (bytes_per_id == 4 ? load_graph_edges_32 : load_graph_edges_64)(path, &edges);
  if (last == 0) {
    create_graph_serial(&edges, &g);
  } else {
    exchange_out_edges(&edges, &comm);
    exchange_in_edges(&edges, &comm);
    create_graph(&edges, &g);
    relabel_edges(&g);
  }
  repart_graph(&g, &comm, parts);
  CHECK_EQ(g.n_total, check_rank() == 0 ? 3 : 0);
  repart_graph_parts(&g, &comm, owners);
  relabel_edges_parts(&g, owners);
  CHECK_EQ(g.n_total, check_rank() == last ? 3 : 0);
  get_max_degree_vert(&g);
  CHECK_EQ(g.max_degree_vert, 2);
  clear_graph(&g);
  clear_comm_data(&comm);
  remove_file(path);
  remove_file(parts);
  model_free(&model);
}

// Names as common as get_value must not be exported, or they would capture other libraries' calls.
static void test_exports(void) {
  char names[] = "load_graph_edges_32 load_graph_edges_64 exchange_out_edges exchange_in_edges "
                 "create_graph create_graph_serial relabel_edges relabel_edges_parts repart_graph "
                 "repart_graph_parts get_max_degree_vert clear_graph is_init init_map "
                 "init_map_empty init_map_nohash clear_map empty_map mult_hash set_value "
                 "set_value_uq get_value get_max_key quicksort_dec str_to_array throw_err "
                 "throw_err_task throw_err_thread";
  void *process = dlopen(NULL, RTLD_NOW);
  for (char *name = strtok(names, " "); name; name = strtok(NULL, " ")) {
    char prefixed[64];
    snprintf(prefixed, sizeof prefixed, "graphcomm_hpc_%s", name);
    check_case("%s", name);
    CHECK(dlsym(process, prefixed) && !dlsym(process, name));
  }
  CHECK(!dlsym(process, "_Z14init_comm_dataP10mpi_data_t") && !dlsym(process, "procid"));
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  test_plain_map();
  test_plain_utilities();
  test_plain_graph(4);
  test_plain_graph(8);
  test_exports();
  return check_finish();
}
