// One round of the changed-values pattern, and a few of the fixed halo.
#include "suite.h"

typedef enum { INTEGERS_BOTH_WAYS, INTEGERS_OUTWARD, DOUBLES_OUTWARD } cargo_t;

static bool is_changed(uint64_t id) { return id % 4 != 2; }
static uint64_t integer_of(uint64_t id, uint64_t round) {
  return ~id * 0x9e3779b97f4a7c15U + round;
}
static double double_of(uint64_t id, uint64_t round) { return (double)id / 3 - (double)round; }

static void count_vertex(fixture_t *f, thread_comm_t *tc, cargo_t cargo, uint64_t id) {
  uint64_t index = get_value(&f->g.map, id);
  if (cargo == INTEGERS_BOTH_WAYS)
    update_sendcounts_thread(&f->g, tc, index);
  else
    update_sendcounts_thread_out(&f->g, tc, index);
}

static void pack_vertex(fixture_t *f, thread_comm_t *tc, cargo_t cargo, uint64_t id) {
  uint64_t index = get_value(&f->g.map, id);
  if (cargo == INTEGERS_BOTH_WAYS)
    update_vid_data_queues(&f->g, tc, &f->comm, index, integer_of(id, 0));
  else if (cargo == INTEGERS_OUTWARD)
    update_vid_data_queues_out(&f->g, tc, &f->comm, index, integer_of(id, 0));
  else
    update_vid_data_queues_out(&f->g, tc, &f->comm, index, double_of(id, 0));
}

// In falling id order, so that the sender's order is not one that a sort would give.
static void pack_changed(fixture_t *f, cargo_t cargo) {
  list_t ids = list_empty();
  for (uint64_t id = f->g.n; id-- > 0;)
    if (f->model.owner[id] == procid && is_changed(id)) list_push(&ids, id);
  bool doubles = cargo == DOUBLES_OUTWARD;
  zero_send_counts(&f->comm);
#pragma omp parallel
  {
    thread_comm_t tc;
    fill_with_garbage(&tc, sizeof tc);
    doubles ? init_thread_comm_flt(&tc) : init_thread_comm(&tc);
#pragma omp for schedule(static, 5) nowait
    for (uint64_t i = 0; i < ids.count; i++) count_vertex(f, &tc, cargo, ids.items[i]);
    add_send_counts(&tc, &f->comm);
#pragma omp barrier
    if (is_last_thread())
      doubles ? init_sendbuf_vid_data_flt(&f->comm) : init_sendbuf_vid_data(&f->comm);
#pragma omp barrier
#pragma omp for schedule(static, 3) nowait
    for (uint64_t i = 0; i < ids.count; i++) pack_vertex(f, &tc, cargo, ids.items[i]);
    doubles ? empty_vid_data_flt(&tc, &f->comm) : empty_vid_data(&tc, &f->comm);
    clear_thread_comm(&tc);
  }
  free(ids.items);
}

static void check_received_ids(const fixture_t *f, cargo_t cargo) {
  direction_t direction = cargo == INTEGERS_BOTH_WAYS ? BOTH : OUT;
  uint64_t position = 0;
  for (int rank = 0; rank < nprocs; rank++) {
    list_t want = list_empty();
    for (uint64_t id = f->g.n; id-- > 0;)
      if (f->model.owner[id] == rank && is_changed(id) &&
          model_borders(&f->model, id, direction, procid))
        list_push(&want, id);
    REQUIRE(f->comm.recvcounts_temp[rank] == want.count);
    check_group(f->comm.recvbuf_vert + position, want);
    position += want.count;
  }
  REQUIRE(f->comm.total_recv == position);
}

static void check_changed_values(fixture_t *f, cargo_t cargo) {
  pack_changed(f, cargo);
  exchange_vert_data(&f->g, &f->comm, &f->q);
  check_received_ids(f, cargo);
  for (uint64_t i = 0; i < f->comm.total_recv; i++)
    CHECK_EQ(f->comm.recvbuf_data[i], integer_of(f->comm.recvbuf_vert[i], 0));
  clear_allbuf_vid_data(&f->comm);
}

static void check_halo_round(fixture_t *f, bool doubles, uint64_t round) {
  mpi_data_t *comm = &f->comm;
  for (uint64_t i = 0; round > 0 && i < comm->total_send; i++) {
    uint64_t id = f->g.local_unmap[comm->sendbuf_vert[i]];
    if (doubles)
      comm->sendbuf_data_flt[i] = double_of(id, round);
    else
      comm->sendbuf_data[i] = integer_of(id, round);
  }
#pragma omp parallel
  if (is_last_thread()) doubles ? exchange_data_flt(comm) : exchange_data(comm);
  for (uint64_t i = 0; i < comm->total_recv; i++) {
    uint64_t id = global_id(&f->g, comm->recvbuf_vert[i]);
    if (doubles)
      CHECK_NEAR(comm->recvbuf_data_flt[i], double_of(id, round), 0);
    else
      CHECK_EQ(comm->recvbuf_data[i], integer_of(id, round));
  }
}

static void check_fixed_halo(fixture_t *f, cargo_t cargo) {
  mpi_data_t *comm = &f->comm;
  bool doubles = cargo == DOUBLES_OUTWARD;
  pack_changed(f, cargo);
  doubles ? init_recvbuf_vid_data_flt(comm) : init_recvbuf_vid_data(comm);
  exchange_verts(comm);
  check_received_ids(f, cargo);
  for (uint64_t i = 0; i < comm->total_send; i++)
    comm->sendbuf_vert[i] = get_value(&f->g.map, comm->sendbuf_vert[i]);
  for (uint64_t i = 0; i < comm->total_recv; i++)
    comm->recvbuf_vert[i] = get_value(&f->g.map, comm->recvbuf_vert[i]);
  for (uint64_t round = 0; round < 3; round++) check_halo_round(f, doubles, round);
  clear_allbuf_vid_data(comm);
}

void check_values(fixture_t *f) {
  check_changed_values(f, INTEGERS_BOTH_WAYS);
  check_fixed_halo(f, DOUBLES_OUTWARD);
  check_changed_values(f, INTEGERS_OUTWARD);
  check_fixed_halo(f, INTEGERS_BOTH_WAYS);
}
