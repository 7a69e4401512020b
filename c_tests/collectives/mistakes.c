// Bad input gives an error class and a cause, while MPI's handlers would abort.
#include "fronts.h"

#define CHECK_FAILS(call, class, cause)                                                            \
  (CHECK_EQ(call, class), CHECK_CONTAINS(graphcomm_last_error(), cause))

static int own[2], other[2 * MOST_RANKS];

static void pass_bad_arguments(front via) {
  int size = check_size();
  for (int root = -1; root <= size; root += size + 1) {
    CHECK_FAILS(front_bcast(via, own, 0, MPI_INT, root), MPI_ERR_ROOT, "root is");
    CHECK_FAILS(front_reduce(via, own, other, 1, MPI_INT, MPI_SUM, root), MPI_ERR_ROOT, "root is");
  }
  CHECK_FAILS(front_bcast(via, own, -1, MPI_INT, 0), MPI_ERR_COUNT, "negative");
  CHECK_FAILS(front_bcast(via, NULL, 1, MPI_INT, 0), MPI_ERR_BUFFER, "null");
  CHECK_FAILS(front_bcast(via, MPI_IN_PLACE, 1, MPI_INT, 0), MPI_ERR_BUFFER, "MPI_IN_PLACE");
  CHECK_FAILS(front_bcast(via, own, 1, MPI_DATATYPE_NULL, 0), MPI_ERR_TYPE, "null");
  CHECK_FAILS(front_reduce(via, own, other, -1, MPI_INT, MPI_SUM, 0), MPI_ERR_COUNT, "negative");
  CHECK_FAILS(front_reduce(via, own, other, 1, MPI_INT, MPI_OP_NULL, 0), MPI_ERR_OP, "null");
  CHECK_FAILS(front_reduce(via, own, other, 1, MPI_INT, MPI_REPLACE, 0), MPI_ERR_OP, "MPI_REPLACE");
  CHECK_FAILS(front_reduce(via, MPI_IN_PLACE, NULL, 1, MPI_INT, MPI_SUM, 0), MPI_ERR_BUFFER,
              check_rank() == 0 ? "null" : "MPI_IN_PLACE");
  CHECK_FAILS(front_allgather(via, own, -1, MPI_INT, other, 1, MPI_INT), MPI_ERR_COUNT, "send");
  CHECK_FAILS(front_allgather(via, own, 1, MPI_INT, other, -1, MPI_INT), MPI_ERR_COUNT, "receive");
  CHECK_FAILS(front_allgather(via, own, 2, MPI_INT, other, 1, MPI_INT), MPI_ERR_TRUNCATE,
              "8 bytes");
  CHECK_FAILS(front_allgather(via, own, 1, MPI_INT, NULL, 1, MPI_INT), MPI_ERR_BUFFER, "null");
}

static void pass_bad_datatypes(front via) {
  MPI_Datatype uncommitted, mixed;
  MPI_Type_vector(2, 1, 2, MPI_SHORT, &uncommitted);
  CHECK_EQ(front_bcast(via, own, 1, uncommitted, 0), MPI_ERR_TYPE);
  CHECK_EQ(front_reduce(via, own, other, 1, uncommitted, MPI_SUM, 0), MPI_ERR_TYPE);
  CHECK_EQ(front_allgather(via, own, 1, uncommitted, other, 1, MPI_INT), MPI_ERR_TYPE);
  MPI_Type_free(&uncommitted);
  // Leaves never apply the operation, and must fail all the same.
  MPI_Op join;
  MPI_Op_create(join_digits, 0, &join);
  MPI_Type_contiguous(2, MPI_SHORT, &uncommitted);
  CHECK_EQ(front_reduce(via, own, other, 1, uncommitted, join, 0), MPI_ERR_TYPE);
  MPI_Type_free(&uncommitted);
  MPI_Op_free(&join);
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 4}, (MPI_Datatype[]){MPI_INT, MPI_FLOAT},
                         &mixed);
  MPI_Type_commit(&mixed);
  CHECK_FAILS(front_reduce(via, own, other, 1, mixed, MPI_SUM, 0), MPI_ERR_OP, "not defined");
  MPI_Type_free(&mixed);
}

static void pass_bad_communicator(front via, MPI_Comm comm, const char *cause) {
  via.comm = comm;
  CHECK_FAILS(front_allgather(via, own, 1, MPI_INT, other, 1, MPI_INT), MPI_ERR_COMM, cause);
  int root = via.kind <= LEGACY ? MPI_ROOT : 0;
  CHECK_FAILS(front_bcast(via, own, 1, MPI_INT, root), MPI_ERR_COMM, cause);
  CHECK_FAILS(front_reduce(via, own, other, 0, MPI_INT, MPI_SUM, 0), MPI_ERR_COMM, cause);
}

static void pass_an_intercommunicator(void) {
  MPI_Comm half, inter;
  int side = check_rank() % 2;
  MPI_Comm_split(MPI_COMM_WORLD, side, 0, &half);
  MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - side, 0, &inter);
  for (int kind = 0; kind < FRONTS; kind++)
    pass_bad_communicator(front_of(kind, 0), inter, "intercommunicator");
  MPI_Comm_free(&inter);
  MPI_Comm_free(&half);
}

static void refuse_edges(int count, const int *parents, const int *children, const char *cause) {
  graphcomm_tree *tree = (graphcomm_tree *)own;
  CHECK_FAILS(graphcomm_tree_create(4, 0, count, parents, children, &tree), MPI_ERR_TOPOLOGY,
              cause);
  CHECK(tree == NULL);
}

static void pass_bad_trees(void) {
  check_case("bad trees");
  refuse_edges(2, (int[]){0, 0}, (int[]){1, 2}, "need 3 edges");
  refuse_edges(4, (int[]){0, 0, 0, 1}, (int[]){1, 2, 3, 2}, "need 3 edges");
  refuse_edges(3, (int[]){0, 2, 3}, (int[]){1, 3, 2}, "cycle");
  refuse_edges(3, (int[]){0, 0, 3}, (int[]){1, 2, 3}, "cycle");
  refuse_edges(3, (int[]){0, 0, 1}, (int[]){1, 2, 2}, "two edges lead to rank 2");
  refuse_edges(3, (int[]){1, 1, 1}, (int[]){0, 2, 3}, "to the root");
  refuse_edges(3, (int[]){0, 0, 0}, (int[]){1, 2, 4}, "rank 4");
  refuse_edges(3, (int[]){0, 0, -1}, (int[]){1, 2, 3}, "rank -1");

  graphcomm_tree *tree;
  CHECK_EQ(graphcomm_tree_create(2, 0, 1, NULL, own, &tree), MPI_ERR_ARG);
  CHECK_EQ(graphcomm_tree_create_shape((graphcomm_tree_shape)9, 2, 0, &tree), MPI_ERR_ARG);
  CHECK_EQ(graphcomm_tree_create_shape(GRAPHCOMM_TREE_FLAT, 0, 0, &tree), MPI_ERR_TOPOLOGY);
  CHECK_EQ(graphcomm_tree_bcast(NULL, L2R, own, 1, MPI_INT, MPI_COMM_SELF), MPI_ERR_ARG);
  CHECK_OK(graphcomm_tree_create_shape(GRAPHCOMM_TREE_FLAT, 3, 0, &tree));
  CHECK_EQ(graphcomm_tree_edges(tree, 1, own, other), MPI_ERR_TRUNCATE);
  CHECK_FAILS(graphcomm_tree_bcast(tree, L2R, own, 1, MPI_INT, MPI_COMM_SELF), MPI_ERR_TOPOLOGY,
              "3 ranks");
  CHECK_FAILS(
      graphcomm_tree_bcast(tree, (MPIB_child_traverse_order)2, own, 1, MPI_INT, MPI_COMM_SELF),
      MPI_ERR_ARG, "order");
  CHECK_OK(graphcomm_tree_free(&tree));
}

// The rank that notices still serves its children, and nothing is left over for the next call.
static void disagree_on_the_count(void) {
  check_case("different counts");
  int rank = check_rank(), last = check_size() - 1, values[2] = {rank, rank};
  front chain = front_of(CHAIN, 0);
  int error = front_bcast(chain, values, rank == 0 ? 1 : 2, MPI_INT, 0);
  CHECK_EQ(error, rank == 1 ? MPI_ERR_TRUNCATE : MPI_SUCCESS);
  error = front_reduce(chain, values, other, rank == last ? 1 : 2, MPI_INT, MPI_SUM, 0);
  CHECK_EQ(error, rank == last - 1 ? MPI_ERR_TRUNCATE : MPI_SUCCESS);
  values[0] = rank + 5;
  CHECK_OK(front_bcast(chain, values, 1, MPI_INT, 0));
  CHECK_EQ(values[0], 5);
}

void check_mistakes(void) {
  for (int kind = 0; kind < FRONTS; kind++) {
    check_case("mistakes through front %d", kind);
    pass_bad_arguments(front_of(kind, 0));
    pass_bad_datatypes(front_of(kind, 0));
    pass_bad_communicator(front_of(kind, 0), MPI_COMM_NULL, "null");
  }
  pass_bad_trees();
  if (check_size() == 1) return;
  pass_an_intercommunicator();
  disagree_on_the_count();
}
