//! HPCGraph's five support modules, on `MPI_COMM_WORLD`. A failure ends the job.

mod buffers;
mod checks;
mod dist_graph;
mod exchanges;
mod fast_map;
mod ghost_arrays;
mod graph_fields;
mod halo;
mod io_pp;
pub(super) mod job;
mod origin;
mod partition;
mod queues;
mod structs;
mod thread_comm;
mod updates;
mod util;

use crate::abi::program;
