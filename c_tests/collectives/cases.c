// Small cases with known answers, through every front and at every root.
#include <sys/mman.h>

#include "fronts.h"
#include "printed.h"

static int rank, size;

static void check_pairs(int *all) {
  for (int i = 0; i < 2 * size; i++) CHECK_EQ(all[i], 10 * (i / 2) + i % 2);
  memset(all, -1, sizeof(int) * 2 * size);
}

static void gather_pairs(front via) {
  int own[2] = {10 * rank, 10 * rank + 1}, all[2 * MOST_RANKS] = {-1};
  MPI_Datatype pair;
  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Type_commit(&pair);
  CHECK_OK(front_allgather(via, own, 2, MPI_INT, all, 2, MPI_INT));
  check_pairs(all);
  CHECK_OK(front_allgather(via, own, 2, MPI_INT, all, 1, pair));
  check_pairs(all);
  memcpy(all + 2 * rank, own, sizeof own);
  CHECK_OK(front_allgather(via, MPI_IN_PLACE, -1, MPI_DATATYPE_NULL, all, 2, MPI_INT));
  check_pairs(all);
  memcpy(all + 2 * rank, own, sizeof own);
  CHECK_OK(front_allgather(via, all + 2 * rank, 1, pair, all, 2, MPI_INT));
  check_pairs(all);
  MPI_Type_free(&pair);
}

static void gather_a_gibibyte_apart(front via) {
  const size_t extent = (size_t)1 << 30;
  char *all = mmap(NULL, extent * size, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  REQUIRE(all != MAP_FAILED);
  MPI_Datatype sparse;
  MPI_Type_create_resized(MPI_INT, 0, (MPI_Aint)extent, &sparse);
  MPI_Type_commit(&sparse);
  int own = rank + 1;
  CHECK_OK(front_allgather(via, &own, 1, MPI_INT, all, 1, sparse));
  for (int r = 0; r < size; r++) CHECK_EQ(*(int *)(all + extent * r), r + 1);
  MPI_Type_free(&sparse);
  munmap(all, extent * size);
}

static void broadcast_three(front via, int root) {
  const int expected[3] = {7, 8, 9};
  int values[3] = {0};
  if (rank == root) memcpy(values, expected, sizeof values);
  CHECK_OK(front_bcast(via, values, 3, MPI_INT, root));
  CHECK_BYTES(values, expected, sizeof values);
}

static void reduce_ranks(front via, int root, MPI_Op op, int expected) {
  int own = rank + 1, result = -1;
  CHECK_OK(front_reduce(via, &own, &result, 1, MPI_INT, op, root));
  CHECK_EQ(result, rank == root ? expected : -1);
  CHECK_EQ(own, rank + 1);
  bool is_root = rank == root;
  CHECK_OK(front_reduce(via, is_root ? MPI_IN_PLACE : &own, is_root ? &own : NULL, 1, MPI_INT, op,
                        root));
  CHECK_EQ(own, is_root ? expected : rank + 1);
}

static void move_nothing(front via, int root) {
  int own = 1, other = 2;
  MPI_Datatype empty;
  MPI_Type_contiguous(0, MPI_INT, &empty);
  MPI_Type_commit(&empty);
  CHECK_OK(front_allgather(via, &own, 0, MPI_INT, &other, 3, empty));
  CHECK_OK(front_bcast(via, &own, rank % 2, rank % 2 ? empty : MPI_INT, root));
  CHECK_OK(front_reduce(via, &own, &other, 0, MPI_INT, MPI_SUM, root));
  CHECK_OK(front_reduce(via, &own, &other, 3, empty, MPI_SUM, root));
  CHECK(own == 1 && other == 2);
  CHECK_OK(front_allgather(via, NULL, 0, MPI_INT, NULL, 0, MPI_INT));
  CHECK_OK(front_bcast(via, NULL, 0, MPI_INT, root));
  CHECK_OK(front_reduce(via, NULL, NULL, 0, MPI_INT, MPI_SUM, root));
  MPI_Type_free(&empty);
}

static void use_absolute_addresses(front via, int root, MPI_Op op) {
  int own = rank + 1, one = 1;
  MPI_Aint address;
  MPI_Datatype absolute;
  MPI_Get_address(&own, &address);
  MPI_Type_create_hindexed(1, &one, &address, MPI_INT, &absolute);
  MPI_Type_commit(&absolute);
  CHECK_OK(front_reduce(via, rank == root ? MPI_IN_PLACE : MPI_BOTTOM, MPI_BOTTOM, 1, absolute, op,
                        root));
  CHECK_OK(front_bcast(via, MPI_BOTTOM, 1, absolute, root));
  CHECK_EQ(own, size);
  MPI_Type_free(&absolute);
}

// Terms of very different sizes make the sum depend on its order.
static void repeat_a_real_sum(front via, int root) {
  rng_t rng = rng_seeded(rank);
  double own[16], first[16] = {0}, again[16] = {0};
  for (int i = 0; i < 16; i++) own[i] = ldexp(rng_unit(&rng) - 0.5, rng_between(&rng, 0, 40));
  CHECK_OK(front_reduce(via, own, first, 16, MPI_DOUBLE, MPI_SUM, root));
  for (int late = 0; late < size; late += 2) {
    if (rank == late) usleep(300);
    CHECK_OK(front_reduce(via, own, again, 16, MPI_DOUBLE, MPI_SUM, root));
    CHECK_BYTES(again, first, sizeof first);
  }
}

static void run_beside_a_wildcard_receive(void) {
  int received = -1, done;
  MPI_Request pending;
  MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &pending);
  MPI_Op join;
  MPI_Op_create(join_digits, 0, &join);
  for (int kind = 0; kind < FRONTS; kind++) {
    for (int root = 0; root < size; root++) {
      check_case("front %d, root %d", kind, root);
      front via = front_of(kind, root);
      broadcast_three(via, root);
      reduce_ranks(via, root, MPI_SUM, size * (size + 1) / 2);
      reduce_ranks(via, root, join, digits_up_to(size));
      move_nothing(via, root);
      use_absolute_addresses(via, root, MPI_MAX);
    }
    repeat_a_real_sum(front_of(kind, 1), size / 2);
    if (kind > LEGACY) continue;
    gather_pairs(front_of(kind, 0));
    gather_a_gibibyte_apart(front_of(kind, 0));
  }
  MPI_Op_free(&join);
  MPI_Test(&pending, &done, MPI_STATUS_IGNORE);
  CHECK(!done);
  MPI_Send(&(int){42}, 1, MPI_INT, rank, 0, MPI_COMM_WORLD);
  MPI_Wait(&pending, MPI_STATUS_IGNORE);
  CHECK_EQ(received, 42);
}

static void check_edges(graphcomm_tree_shape shape, int ranks, int root, const char *expected) {
  graphcomm_tree *tree;
  int parents[MOST_RANKS], children[MOST_RANKS], length = 0;
  char text[256] = "";
  CHECK_OK(graphcomm_tree_create_shape(shape, ranks, root, &tree));
  CHECK_OK(graphcomm_tree_edges(tree, MOST_RANKS, parents, children));
  for (int i = 0; i < ranks - 1; i++)
    length += snprintf(text + length, sizeof text - length, " %d>%d", parents[i], children[i]);
  CHECK_BYTES(text + 1, expected, strlen(expected) + 1);
  CHECK_OK(graphcomm_tree_free(&tree));
  CHECK(tree == NULL);
}

static void list_the_supplied_trees(void) {
  check_case("supplied trees");
  check_edges(GRAPHCOMM_TREE_BINOMIAL, 5, 0, "0>1 1>2 1>3 3>4");
  check_edges(GRAPHCOMM_TREE_BINOMIAL, 6, 0, "0>1 0>2 2>3 2>4 4>5");
  check_edges(GRAPHCOMM_TREE_BINOMIAL, 7, 0, "0>1 1>2 0>3 3>4 3>5 5>6");
  check_edges(GRAPHCOMM_TREE_BINOMIAL, 8, 0, "0>1 0>2 2>3 0>4 4>5 4>6 6>7");
  check_edges(GRAPHCOMM_TREE_BINOMIAL, 6, 4, "4>5 4>0 0>1 0>2 2>3");
  check_edges(GRAPHCOMM_TREE_FLAT, 4, 2, "2>3 2>0 2>1");
  check_edges(GRAPHCOMM_TREE_CHAIN, 4, 2, "2>3 3>0 0>1");
  check_edges(GRAPHCOMM_TREE_BINARY, 6, 1, "1>2 2>4 2>5 1>3 3>0");
}

static void print_the_tree_of_two(void) {
  check_case("verbose");
  MPI_Comm two;
  MPI_Comm_split(MPI_COMM_WORLD, rank < 2 ? 0 : MPI_UNDEFINED, rank, &two);
  if (two == MPI_COMM_NULL) return;
  CHECK_EQ(mpib_coll_verbose, 0);
  int value = 1, sum;
  printed output;
  printed_begin(&output);
  CHECK_OK(MPIB_Bcast_binomial(&value, 1, MPI_INT, 0, two));
  mpib_coll_verbose = 1;
  printf("<");
  CHECK_OK(MPIB_Bcast_binomial(&value, 1, MPI_INT, 0, two));
  printf("|");
  CHECK_OK(MPIB_Reduce_binomial(&value, &sum, 0, MPI_INT, MPI_SUM, 1, two));
  CHECK_OK(graphcomm_bcast(&value, 1, MPI_INT, 0, two));
  printf(">");
  mpib_coll_verbose = 0;
  const char *expected =
      rank == 0 ? "<digraph G {\n0;\n1;\n0->1 ;\n}\n|>" : "<|digraph G {\n1;\n0;\n1->0 ;\n}\n>";
  CHECK_BYTES(printed_end(&output), expected, strlen(expected) + 1);
  MPI_Comm_free(&two);
}

// MPI tends to give the next communicator the handle of the one just freed.
static void run_on_reversed_parts(int parts) {
  check_case("%d parts", parts);
  front via = front_of(CHOSEN, 0);
  MPI_Comm_split(MPI_COMM_WORLD, rank % parts, -rank, &via.comm);
  int all[MOST_RANKS], members = (size + parts - 1 - rank % parts) / parts;
  for (int repeat = 0; repeat < 2; repeat++)
    CHECK_OK(front_allgather(via, &rank, 1, MPI_INT, all, 1, MPI_INT));
  for (int i = 0; i < members; i++) CHECK_EQ(all[i], rank % parts + parts * (members - 1 - i));
  MPI_Comm_free(&via.comm);
}

void check_cases(void) {
  rank = check_rank();
  size = check_size();
  run_beside_a_wildcard_receive();
  list_the_supplied_trees();
  if (size > 1) print_the_tree_of_two();
  run_on_reversed_parts(2);
  run_on_reversed_parts(3);
}
