//! Refuses a graph that cannot fit in memory, before any of that memory is touched.

use super::Edge;
use crate::error::{Result, ensure};
use crate::memory;

const BYTES_PER_EDGE: u128 = size_of::<Edge>() as u128;
/// Two row offsets, a global id and a pair in the map: the least that an owned vertex takes.
const BYTES_PER_VERTEX: u64 = 40;

/// The most vertices that this process could own.
pub fn most_vertices() -> u64 {
    memory::limit() / BYTES_PER_VERTEX
}

/// Fails unless this process could hold `owned` vertices.
pub fn require_room_for(owned: u64) -> Result<()> {
    require_memory(u128::from(owned) * u128::from(BYTES_PER_VERTEX), owned, "vertices")
}

/// Fails unless this process could build a graph from `read` edges, which takes at least half as
/// much again as they do.
pub(super) fn require_room_to_build(read: usize) -> Result<()> {
    require_memory(read as u128 * BYTES_PER_EDGE * 3 / 2, read as u64, "edges")
}

/// Fails unless this process could hold the edges that it sends beside those that it receives.
pub(super) fn require_room_to_trade(sent: usize, received: usize) -> Result<()> {
    require_memory((sent + received) as u128 * BYTES_PER_EDGE, received as u64, "edges")
}

/// Fails unless this process could have the `bytes` that `count` of these `things` need. Linux
/// would grant them all the same, and kill the process later.
pub(super) fn require_memory(bytes: u128, count: u64, things: &str) -> Result<()> {
    let limit = memory::limit();
    ensure!(
        bytes <= u128::from(limit),
        NoMem,
        "the graph does not fit in memory: {count} {things} on one rank need at least {} MiB, and \
         there are {} MiB",
        bytes >> 20,
        limit >> 20
    );
    Ok(())
}
