//! Graph algorithms, each a collective function that fills an array with a value for every owned
//! vertex.
//!
//! A kernel alternates between two kinds of step. In a local step the thread pool works through the
//! rows, on arrays that go by local index: the owned vertices, then the ghosts. In an exchange the
//! calling thread talks to the other ranks, always through [`Exchange`]. `pagerank.rs` is the
//! shortest example.
//!
//! A local step may fail on one rank, for want of memory. Its result therefore goes through
//! [`Exchange::agree`] or [`Exchange::reduce_outcomes`] before anything depends on it, so that all
//! ranks fail together.

mod bfs;
mod cdlp;
#[allow(unsafe_code)]
mod exchange;
mod lcc;
mod louvain;
mod pagerank;
mod requirements;
mod sssp;
mod wcc;

pub use bfs::bfs;
pub use cdlp::cdlp;
pub use exchange::Exchange;
pub use lcc::lcc;
pub use louvain::louvain;
pub use pagerank::{Iteration, pagerank};
pub use sssp::sssp;
pub use wcc::wcc;

use crate::error::Result;
use crate::graph::Threads;

/// Sets item i to `item(i)`. The threads share the page faults of a new array.
fn fill<T: Send>(
    threads: &Threads,
    items: &mut [T],
    item: impl Fn(usize) -> T + Sync,
) -> Result<()> {
    let len = threads.task_len(items.len());
    let done = threads.map(items.chunks_mut(len).enumerate(), |(task, places)| {
        places.iter_mut().zip(task * len..).for_each(|(place, i)| *place = item(i));
        Ok(())
    });
    done.map(drop)
}

/// A place in a table of 2 to the power `bits` places, where `bits` is from 1 to 64.
#[inline(always)]
fn hash(id: u64, bits: u32) -> usize {
    (id.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - bits)) as usize
}
