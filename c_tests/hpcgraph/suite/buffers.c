// The queues and the threads' buffers.
#include <sys/mman.h>
#include <unistd.h>

#include "suite.h"

static void check_untouched(uint64_t *queue, size_t bytes) {
  size_t page = (size_t)sysconf(_SC_PAGESIZE), pages = bytes / page, resident = 0;
  unsigned char *states = NEW(unsigned char, pages);
  REQUIRE(mincore((char *)queue - (uintptr_t)queue % page, pages * page, states) == 0);
  for (size_t i = 0; i < pages; i++) resident += states[i] & 1;
  CHECK(resident < pages / 10);
  free(states);
}

static void test_large_queues_stay_untouched(void) {
  dist_graph_t g;
  queue_data_t q;
  fill_with_garbage(&g, sizeof g);
  fill_with_garbage(&q, sizeof q);
  g.m_local_in = g.m_local_out = g.n_total = 1 << 22;
  init_queue_data(&g, &q);
  CHECK(q.queue_size == 0 && q.next_size == 0 && q.send_size == 0);
  uint64_t *queues[] = {q.queue, q.queue_next, q.queue_send};
  for (size_t i = 0; i < COUNT_OF(queues); i++) check_untouched(queues[i], 3 * g.n_total * 8);
  clear_queue_data(&q);
}

// On queues of the program's own. A thread's buffer empties itself just when it is full.
static void test_thread_buffers_spill(void) {
  enum { ADDED = THREAD_QUEUE_SIZE + 3 };
  queue_data_t q = {NEW(uint64_t, 1), NEW(uint64_t, ADDED + 2), NEW(uint64_t, ADDED), 0, 2, 0};
  thread_queue_t tq;
  init_thread_queue(&tq);
  for (uint64_t i = 1; i <= ADDED; i++) {
    add_vid_to_queue(&tq, &q, i);
    add_vid_to_send(&tq, &q, ~i);
    CHECK_EQ(tq.thread_queue_size, i % THREAD_QUEUE_SIZE);
    CHECK_EQ(tq.thread_send_size, i % THREAD_QUEUE_SIZE);
  }
  CHECK(q.next_size == 2 + THREAD_QUEUE_SIZE && q.send_size == THREAD_QUEUE_SIZE);
  empty_queue(&tq, &q);
  empty_send(&tq, &q);
  REQUIRE(q.next_size == 2 + ADDED && q.send_size == ADDED);
  CHECK(tq.thread_queue_size == 0 && tq.thread_send_size == 0);
  for (uint64_t i = 1; i <= ADDED; i++)
    CHECK(q.queue_next[i + 1] == i && q.queue_send[i - 1] == ~i);
  free(tq.thread_queue);
  free(tq.thread_send);
  clear_queue_data(&q);
}

static void check_fresh_thread_comm(void (*init)(thread_comm_t *), void (*clear)(thread_comm_t *)) {
  thread_comm_t tc;
  fill_with_garbage(&tc, sizeof tc);
  init(&tc);
  CHECK_EQ(tc.tid, omp_get_thread_num());
  CHECK_EQ(tc.thread_queue_size, 0);
  for (int rank = 0; rank < nprocs; rank++) CHECK_EQ(tc.sendcounts_thread[rank], 0);
  clear(&tc);
}

static void test_all_threads_start_at_once(void) {
#pragma omp parallel num_threads(3)
  {
    thread_queue_t tq;
    fill_with_garbage(&tq, sizeof tq);
    init_thread_queue(&tq);
    CHECK_EQ(tq.tid, omp_get_thread_num());
    CHECK(tq.thread_queue_size == 0 && tq.thread_send_size == 0);
    clear_thread_queue(&tq);
    check_fresh_thread_comm(init_thread_comm, clear_thread_comm);
    check_fresh_thread_comm(init_thread_comm_flt, clear_thread_comm);
    check_fresh_thread_comm(init_thread_comm_flt, clear_thread_commflt);
    check_fresh_thread_comm(init_thread_comm_flt, clear_thread_comm_flt);
  }
}

static void test_comm_arrays_come_from_malloc(void) {
  mpi_data_t comm;
  fill_with_garbage(&comm, sizeof comm);
  init_comm_data(&comm);
  CHECK(comm.total_recv == 0 && comm.total_send == 0 && comm.global_queue_size == 0);
  clear_thread_queue_comm_data(&comm);
  uint64_t *wide[] = {comm.sendcounts_temp, comm.recvcounts_temp, comm.sdispls_temp,
                      comm.rdispls_temp, comm.sdispls_cpy_temp};
  for (size_t i = 0; i < COUNT_OF(wide); i++) {
    wide[i][nprocs - 1] = 1;
    free(wide[i]);
  }
}

void test_buffers(void) {
  test_all_threads_start_at_once();
  test_large_queues_stay_untouched();
  test_thread_buffers_spill();
  test_comm_arrays_come_from_malloc();
}
