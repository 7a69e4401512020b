/* The functions of HPCGraph's comms module. The library exports their C names itself, so the
 * mangled ones cannot be declared beside them, and are spelled out. */
#include "hpcgraph/forward.h"

#define FORWARD(mangled, target, parameters, arguments)                                            \
  HIDDEN void forward_##target parameters __asm__(#mangled);                                       \
  void forward_##target parameters { target arguments; }

FORWARD(_Z15init_queue_dataP12dist_graph_tP12queue_data_t, init_queue_data,
        (dist_graph_t * g, queue_data_t *q), (g, q))
FORWARD(_Z16clear_queue_dataP12queue_data_t, clear_queue_data, (queue_data_t * q), (q))
FORWARD(_Z14init_comm_dataP10mpi_data_t, init_comm_data, (mpi_data_t * comm), (comm))
FORWARD(_Z15clear_comm_dataP10mpi_data_t, clear_comm_data, (mpi_data_t * comm), (comm))
FORWARD(_Z28clear_thread_queue_comm_dataP10mpi_data_t, clear_thread_queue_comm_data,
        (mpi_data_t * comm), (comm))
FORWARD(_Z21init_sendbuf_vid_dataP10mpi_data_t, init_sendbuf_vid_data, (mpi_data_t * comm), (comm))
FORWARD(_Z21init_recvbuf_vid_dataP10mpi_data_t, init_recvbuf_vid_data, (mpi_data_t * comm), (comm))
FORWARD(_Z25init_sendbuf_vid_data_fltP10mpi_data_t, init_sendbuf_vid_data_flt, (mpi_data_t * comm),
        (comm))
FORWARD(_Z25init_recvbuf_vid_data_fltP10mpi_data_t, init_recvbuf_vid_data_flt, (mpi_data_t * comm),
        (comm))
FORWARD(_Z22clear_recvbuf_vid_dataP10mpi_data_t, clear_recvbuf_vid_data, (mpi_data_t * comm),
        (comm))
FORWARD(_Z21clear_allbuf_vid_dataP10mpi_data_t, clear_allbuf_vid_data, (mpi_data_t * comm), (comm))
FORWARD(_Z17init_thread_queueP14thread_queue_t, init_thread_queue, (thread_queue_t * tq), (tq))
FORWARD(_Z18clear_thread_queueP14thread_queue_t, clear_thread_queue, (thread_queue_t * tq), (tq))
FORWARD(_Z16init_thread_commP13thread_comm_t, init_thread_comm, (thread_comm_t * tc), (tc))
FORWARD(_Z20init_thread_comm_fltP13thread_comm_t, init_thread_comm_flt, (thread_comm_t * tc), (tc))
FORWARD(_Z17clear_thread_commP13thread_comm_t, clear_thread_comm, (thread_comm_t * tc), (tc))
FORWARD(_Z21clear_thread_comm_fltP13thread_comm_t, clear_thread_comm_flt, (thread_comm_t * tc),
        (tc))
FORWARD(_Z20clear_thread_commfltP13thread_comm_t, clear_thread_commflt, (thread_comm_t * tc), (tc))
FORWARD(_Z18exchange_vert_dataP12dist_graph_tP10mpi_data_t, exchange_vert_data_noqueue,
        (dist_graph_t * g, mpi_data_t *comm), (g, comm))
