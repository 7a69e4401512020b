#include "fronts.h"

static void shuffle(rng_t *rng, int *items, int count) {
  for (int i = count - 1; i > 0; i--) {
    int j = rng_between(rng, 0, i), item = items[i];
    items[i] = items[j];
    items[j] = item;
  }
}

static int create_tree(front via, int root, graphcomm_tree **tree) {
  int size = check_size();
  if (via.comm != MPI_COMM_NULL) MPI_Comm_size(via.comm, &size);
  if (via.kind != RANDOM_TREE)
    return graphcomm_tree_create_shape((graphcomm_tree_shape)(via.kind - FLAT), size, root, tree);
  rng_t rng = rng_seeded(via.seed);
  int parents[MOST_RANKS], children[MOST_RANKS];
  for (int i = 0; i < size - 1; i++) children[i] = i < root ? i : i + 1;
  shuffle(&rng, children, size - 1);
  for (int i = 0; i < size - 1; i++) {
    int earlier = rng_between(&rng, -1, i - 1);
    parents[i] = earlier < 0 ? root : children[earlier];
  }
  return graphcomm_tree_create(size, root, size - 1, parents, children, tree);
}

static MPIB_child_traverse_order order_of(front via) { return via.seed % 2 ? R2L : L2R; }

int front_allgather(front via, void *send, int sendcount, MPI_Datatype sendtype, void *recv,
                    int recvcount, MPI_Datatype recvtype) {
  if (via.kind == CHOSEN)
    return graphcomm_allgather(send, sendcount, sendtype, recv, recvcount, recvtype, via.comm);
  return smpi_coll_tuned_allgather_rdb(send, sendcount, sendtype, recv, recvcount, recvtype,
                                       via.comm);
}

int front_bcast(front via, void *buffer, int count, MPI_Datatype type, int root) {
  if (via.kind == CHOSEN) return graphcomm_bcast(buffer, count, type, root, via.comm);
  if (via.kind == LEGACY) return MPIB_Bcast_binomial(buffer, count, type, root, via.comm);
  graphcomm_tree *tree;
  int error = create_tree(via, root, &tree);
  if (!error) error = graphcomm_tree_bcast(tree, order_of(via), buffer, count, type, via.comm);
  CHECK_OK(graphcomm_tree_free(&tree));
  return error;
}

int front_reduce(front via, void *send, void *recv, int count, MPI_Datatype type, MPI_Op op,
                 int root) {
  if (via.kind == CHOSEN) return graphcomm_reduce(send, recv, count, type, op, root, via.comm);
  if (via.kind == LEGACY) return MPIB_Reduce_binomial(send, recv, count, type, op, root, via.comm);
  graphcomm_tree *tree;
  int error = create_tree(via, root, &tree);
  if (!error)
    error = graphcomm_tree_reduce(tree, order_of(via), send, recv, count, type, op, via.comm);
  CHECK_OK(graphcomm_tree_free(&tree));
  return error;
}
