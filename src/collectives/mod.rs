//! MPI's collectives. Each file has the builder of one call's schedule, and the function that
//! runs it on the user's buffers.
//!
//! Ranks may describe the same data with different datatypes, so every choice of algorithm and
//! every cut of a message follows from packed bytes alone. A long message goes through its
//! schedule a *window* at a time. One that fails does not stop the later ones, for which other
//! ranks are waiting.

mod allgather;
mod allgather_builders;
mod allreduce;
mod alltoall;
mod broadcast;
mod consensus;
mod levels;
mod reduce;
mod shape;
#[cfg(test)]
mod tests;
mod tree;
mod window;

pub use allgather::{allgather, allgatherv};
pub use allreduce::{allreduce, barrier};
pub use alltoall::{alltoall, alltoall_dense, with_dense_blocks};
pub use broadcast::broadcast;
pub use reduce::reduce;
pub use tree::{Order, Rooting, Tree};

pub use crate::schedule::choice::{Allgather, Shape};

/// Tells the builders apart in a communicator's cache.
#[derive(Clone, Copy)]
enum Call {
    Allgather,
    Shift,
    Allreduce,
    ShortAllreduce,
    Broadcast,
    Reduce,
}
