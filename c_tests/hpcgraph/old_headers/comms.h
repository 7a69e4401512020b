#ifndef _COMMS_H_
#define _COMMS_H_

#include <omp.h>

#include "dist_graph.h"

#define MAX_SEND_SIZE (INT64_C(1) << 31)
#define THREAD_QUEUE_SIZE (1 << 10)

extern int procid, nprocs;
extern bool verbose, debug, verify, output;

void init_queue_data(dist_graph_t *, queue_data_t *);
void clear_queue_data(queue_data_t *);
void init_comm_data(mpi_data_t *), clear_comm_data(mpi_data_t *);
void clear_thread_queue_comm_data(mpi_data_t *);
void init_thread_queue(thread_queue_t *), clear_thread_queue(thread_queue_t *);
void init_thread_comm(thread_comm_t *), clear_thread_comm(thread_comm_t *);
void init_thread_comm_flt(thread_comm_t *), clear_thread_comm_flt(thread_comm_t *);
void clear_thread_commflt(thread_comm_t *);
void init_sendbuf_vid_data(mpi_data_t *), init_sendbuf_vid_data_flt(mpi_data_t *);
void init_recvbuf_vid_data(mpi_data_t *), init_recvbuf_vid_data_flt(mpi_data_t *);
void clear_recvbuf_vid_data(mpi_data_t *), clear_allbuf_vid_data(mpi_data_t *);

// What is inline in the original goes to the library's exported C names, and so tests those.
extern "C" {
void exchange_verts(dist_graph_t *, mpi_data_t *, queue_data_t *);
void exchange_vert_data(dist_graph_t *, mpi_data_t *, queue_data_t *);
void exchange_data(mpi_data_t *), exchange_data_flt(mpi_data_t *);
void update_sendcounts_thread(dist_graph_t *, thread_comm_t *, uint64_t);
void update_sendcounts_thread_out(dist_graph_t *, thread_comm_t *, uint64_t);
void update_vid_data_queues(dist_graph_t *, thread_comm_t *, mpi_data_t *, uint64_t, uint64_t);
void update_vid_data_queues_out(dist_graph_t *, thread_comm_t *, mpi_data_t *, uint64_t, uint64_t);
void add_vid_to_queue(thread_queue_t *, queue_data_t *, uint64_t);
void add_vid_to_send(thread_queue_t *, queue_data_t *, uint64_t);
void empty_queue(thread_queue_t *, queue_data_t *), empty_send(thread_queue_t *, queue_data_t *);
void add_vid_data_to_send(thread_comm_t *, mpi_data_t *, uint64_t, uint64_t, int32_t);
void add_vid_data_to_send_flt(thread_comm_t *, mpi_data_t *, uint64_t, double, int32_t);
void empty_vid_data(thread_comm_t *, mpi_data_t *);
void empty_vid_data_flt(thread_comm_t *, mpi_data_t *);
}
void exchange_verts(mpi_data_t *) __asm__("exchange_verts_comm");
void exchange_vert_data(dist_graph_t *, mpi_data_t *) __asm__("exchange_vert_data_noqueue");
void update_vid_data_queues_out(dist_graph_t *, thread_comm_t *, mpi_data_t *, uint64_t,
                                double) __asm__("update_vid_data_queues_out_flt");

#endif
