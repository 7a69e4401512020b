//! HPCGraph's structs, which programs read and write directly.
#![allow(non_camel_case_types)]

/// An open-addressing map. `arr` holds `capacity` (key, value) pairs.
#[repr(C)]
pub struct fast_map {
    pub arr: *mut u64,
    pub unique_keys: *mut u64,
    pub unique_indexes: *mut u64,
    pub capacity: u64,
    pub num_unique: u64,
    pub hashing: bool,
}

/// A graph's edges as (source, target) pairs, between loading and building.
#[repr(C)]
pub struct graph_gen_data_t {
    pub n: u64,
    pub m: u64,
    pub n_local: u64,
    pub n_offset: u64,
    pub m_local_read: u64,
    pub m_local_out: u64,
    pub m_local_in: u64,
    pub gen_edges: *mut u64,
    pub gen_edges_rev: *mut u64,
}

/// One rank's part of a graph.
#[repr(C)]
pub struct dist_graph_t {
    pub n: u64,
    pub m: u64,
    pub m_local_out: u64,
    pub m_local_in: u64,
    pub n_local: u64,
    pub n_offset: u64,
    pub n_ghost: u64,
    pub n_total: u64,
    pub max_degree_vert: u64,
    pub max_out_degree: u64,
    pub max_in_degree: u64,
    pub out_edges: *mut u64,
    pub in_edges: *mut u64,
    pub out_degree_list: *mut u64,
    pub in_degree_list: *mut u64,
    pub local_unmap: *mut u64,
    pub ghost_unmap: *mut u64,
    pub ghost_tasks: *mut u64,
    pub map: fast_map,
}

/// The counts and buffers of an exchange. The 32-bit arrays describe the latest one.
#[repr(C)]
pub struct mpi_data_t {
    pub sendcounts: *mut i32,
    pub recvcounts: *mut i32,
    pub sdispls: *mut i32,
    pub rdispls: *mut i32,
    pub sdispls_cpy: *mut i32,
    pub recvcounts_temp: *mut u64,
    pub sendcounts_temp: *mut u64,
    pub sdispls_temp: *mut u64,
    pub rdispls_temp: *mut u64,
    pub sdispls_cpy_temp: *mut u64,
    pub sendbuf_vert: *mut u64,
    pub sendbuf_data: *mut u64,
    pub sendbuf_data_flt: *mut f64,
    pub recvbuf_vert: *mut u64,
    pub recvbuf_data: *mut u64,
    pub recvbuf_data_flt: *mut f64,
    pub total_recv: u64,
    pub total_send: u64,
    pub global_queue_size: u64,
}

/// A rank's current frontier, its next one, and the vertices to tell other ranks about.
#[repr(C)]
pub struct queue_data_t {
    pub queue: *mut u64,
    pub queue_next: *mut u64,
    pub queue_send: *mut u64,
    pub queue_size: u64,
    pub next_size: u64,
    pub send_size: u64,
}

/// One thread's entries on their way to a `queue_data_t`.
#[repr(C)]
pub struct thread_queue_t {
    pub tid: i32,
    pub thread_queue: *mut u64,
    pub thread_send: *mut u64,
    pub thread_queue_size: u64,
    pub thread_send_size: u64,
}

/// One thread's entries on their way to the send buffers of an `mpi_data_t`.
#[repr(C)]
pub struct thread_comm_t {
    pub tid: i32,
    pub v_to_rank: *mut bool,
    pub sendcounts_thread: *mut u64,
    pub sendbuf_vert_thread: *mut u64,
    pub sendbuf_data_thread: *mut u64,
    pub sendbuf_data_thread_flt: *mut f64,
    pub sendbuf_rank_thread: *mut i32,
    pub thread_starts: *mut u64,
    pub thread_queue_size: u64,
}

/// How many entries a thread gathers before it hands them on.
pub const THREAD_QUEUE_SIZE: usize = 1024;

const _: () = {
    assert!(size_of::<fast_map>() == 48);
    assert!(size_of::<graph_gen_data_t>() == 72);
    assert!(size_of::<dist_graph_t>() == 192);
    assert!(size_of::<mpi_data_t>() == 152);
    assert!(size_of::<queue_data_t>() == 48);
    assert!(size_of::<thread_queue_t>() == 40);
    assert!(size_of::<thread_comm_t>() == 72);
};
