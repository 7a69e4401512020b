//! Where graphcomm is faster than MPI's own call. bench/pmpi measures it.

use super::Collective;
use crate::comm::Context;
use crate::mpi::IS_OPEN_MPI;

/// The same on all ranks. Without `bytes`, the answer is for calls of any size.
#[inline]
pub fn beats_mpi(call: Collective, bytes: Option<usize>, context: &Context) -> bool {
    // The gain comes from shared memory, and from sending a node's messages together.
    if !context.layout.is_all_shared && !context.layout.has_two_levels {
        return false;
    }
    // Here Open MPI's single copy through the kernel beats a ring's two, if both ranks send.
    let both_send = matches!(call, Collective::Allgather | Collective::Alltoall);
    !(IS_OPEN_MPI && both_send && bytes.is_some_and(|bytes| (32 << 10..256 << 10).contains(&bytes)))
}
