//! The table of choices: which algorithm runs, and in what portions.
//!
//! Every entry is a pure function of the layout and a length in packed bytes, so that all ranks
//! choose alike whatever datatypes they use.

use super::Layout;
use crate::mpi::IS_OPEN_MPI;

/// MPI's calls that we have our own of.
#[derive(Clone, Copy, Hash, PartialEq)]
pub enum Collective {
    Allgather,
    Allgatherv,
    Allreduce,
    Alltoall,
    Alltoallv,
    Barrier,
    Bcast,
    NeighborAlltoall,
    NeighborAlltoallv,
    Reduce,
}

/// A tree over positions `0..size`, whose root is position 0.
#[derive(Clone, Copy, Debug, Hash, PartialEq)]
pub enum Shape {
    Flat,
    Chain,
    Binary,
    /// MPIBlib's: below the root hangs one full binomial tree for each bit of `size - 1`.
    Binomial,
    /// Like a binomial tree, in base four: half as deep, for three times the children.
    Fours,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Allgather {
    /// Recursive doubling: few rounds.
    Doubling,
    /// Each rank sends each block once, and only ever to the next rank.
    Ring,
    /// An allreduce of blocks that are otherwise zero.
    Merged,
    /// The grid's two hops in reverse, so that a block crosses to each node once.
    TwoHops,
}

/// How much of a message goes through one run of a schedule, and is packed at once.
pub const WINDOW_BYTES: usize = 1 << 20;
/// No call cuts a message of this length into windows.
pub const LEAST_WINDOW_BYTES: usize = EAGER_SEGMENT_BYTES;
/// So many segments are with MPI at once, where nothing else can hide their handshakes.
pub const SEGMENTS_IN_FLIGHT: usize = 16;
const SEGMENT_BYTES: usize = 64 << 10;
/// Networks send this much without a handshake.
const EAGER_SEGMENT_BYTES: usize = 4 << 10;
/// What stays in the second-level cache beside its copy.
const CACHED_BYTES: usize = 256 << 10;

/// Whether our call is faster than MPI's own, which the preloaded library otherwise makes. Without
/// `bytes`, the answer is for calls of any size.
#[inline(always)]
pub fn beats_mpi(layout: &Layout, call: Collective, bytes: Option<usize>) -> bool {
    // The gain comes from shared memory, and from sending a node's messages together.
    if !layout.is_all_shared && !layout.has_two_levels {
        return false;
    }
    let block_bytes = match call {
        Collective::Allgather => bytes,
        Collective::Allgatherv => bytes.map(|total| total / layout.size),
        _ => None,
    };
    // Here Open MPI's single copy through the kernel beats the two of a ring of shared memory.
    !(IS_OPEN_MPI && block_bytes.is_some_and(|bytes| (32 << 10..4 << 20).contains(&bytes)))
}

#[inline(always)]
pub fn allgather(layout: &Layout, block_bytes: usize) -> Allgather {
    // From here a block's transfer outweighs a ring's extra rounds, which cost twice that between
    // nodes.
    const RING_BYTES: usize = 32 << 10;
    match layout.has_two_levels {
        false if block_bytes < RING_BYTES => Allgather::Doubling,
        true if block_bytes * layout.size <= 2 << 10 => Allgather::Merged,
        true if block_bytes < 2 * RING_BYTES => Allgather::TwoHops,
        _ => Allgather::Ring,
    }
}

/// Up to here, one round with a message for each rank is as quick as several rounds.
pub const MOST_RANKS_DIRECT: usize = 8;

/// Whether in an allgatherv each rank should send its block to each, which needs no padding.
#[inline]
pub fn sends_allgatherv_directly(layout: &Layout, longest: usize) -> bool {
    layout.is_all_shared
        && layout.size <= MOST_RANKS_DIRECT
        && allgather(layout, longest) != Allgather::Ring
}

/// Whether an allgatherv should pad its blocks to the longest and run as an allgather. If not, it
/// takes the ring.
pub fn pads_allgatherv(layout: &Layout, longest: usize, total: usize) -> bool {
    allgather(layout, longest) != Allgather::Ring
        && longest * layout.size <= CACHED_BYTES.max(4 * total)
}

/// Whether an allreduce should halve the operands before it doubles. That takes twice the rounds,
/// and each rank then sends about twice the bytes, where doubling sends them in every round.
pub fn allreduce_halves(layout: &Layout, bytes: usize) -> bool {
    const BYTES_WORTH_A_ROUND: usize = 6656;
    let rounds = layout.size.ilog2() as usize;
    match layout.is_all_shared {
        // Here the arithmetic counts too, which halving shares out.
        true => bytes > 8 << 10,
        false => {
            let saved = (rounds * bytes + 2 * (bytes >> rounds)).saturating_sub(2 * bytes);
            bytes > CACHED_BYTES || (bytes > 8 << 10 && saved > rounds * BYTES_WORTH_A_ROUND)
        }
    }
}

/// How many ranks combine their operands in one round of doubling.
pub fn allreduce_radix(bytes: usize) -> usize {
    // Three more messages cost less than another round, while they are this short.
    if bytes <= 2 << 10 { 4 } else { 2 }
}

/// How much of an operand goes in the first of two messages, or all of it for one. A middling one
/// is cut in two, so that the first half is combined while the second travels.
pub fn doubling_first_part(bytes: usize, grain: usize) -> usize {
    if (48 << 10..96 << 10).contains(&bytes) { (bytes / grain).div_ceil(2) * grain } else { bytes }
}

/// A window leaves each rank a worthwhile part.
#[inline(always)]
pub fn allreduce_window(layout: &Layout) -> usize {
    let least = if layout.is_all_shared { CACHED_BYTES } else { WINDOW_BYTES };
    ((32 << 10) * layout.size).clamp(least, 2 * WINDOW_BYTES)
}

/// The shape of a broadcast's or a reduce's tree. With a second one, the first joins the nodes and
/// the second the ranks of each. Unless `commutes`, a subtree should be a run of ranks, or their
/// order costs extra messages.
pub fn tree(layout: &Layout, bytes: usize, commutes: bool) -> (Shape, Option<Shape>) {
    // With s segments on p ranks, a binomial tree takes about s log p steps, a binary one
    // 2 (s + log p), and a chain s + p.
    let segments = bytes.div_ceil(SEGMENT_BYTES);
    if !commutes || !layout.has_two_levels {
        let shape = match segments {
            0..=2 => Shape::Binomial,
            _ if segments >= layout.size => Shape::Chain,
            _ if commutes => Shape::Binary,
            _ => Shape::Binomial,
        };
        return (shape, None);
    }
    let among = |members: usize| match bytes {
        // A message this short costs its sender little beside the network's latency.
        ..=EAGER_SEGMENT_BYTES => Shape::Fours,
        _ if segments < 4 * members => Shape::Binary,
        _ => Shape::Chain,
    };
    (among(layout.nodes.count()), Some(among(layout.nodes.members(0).len())))
}

/// How much of a message a rank takes in before it passes that on. A path through several nodes is
/// long, so there even a message of one segment is cut up. It divides [`WINDOW_BYTES`].
#[inline(always)]
pub fn segment_bytes(layout: &Layout, is_by_node: bool, bytes: usize) -> usize {
    match layout.size {
        // No rank passes anything on.
        ..=2 if layout.is_all_shared => CACHED_BYTES,
        ..=2 => WINDOW_BYTES,
        _ if is_by_node && bytes <= 2 * SEGMENT_BYTES => EAGER_SEGMENT_BYTES,
        _ => SEGMENT_BYTES,
    }
}

/// How much of a block goes round an allgather's ring at once.
pub fn ring_window(layout: &Layout) -> usize {
    if layout.is_all_shared { CACHED_BYTES } else { 4 * WINDOW_BYTES }
}

/// The longest message that takes two hops. Beyond 2 KiB, two more copies cost more than a message
/// of its own does. On a large node the limit is lower, so that its bundles stay in the cache.
pub fn most_bytes_relayed(layout: &Layout) -> usize {
    ((32 << 10) / layout.grid.width()).clamp(512, 2 << 10)
}

/// The longest message that goes inside a bundle for its destination.
pub fn most_bytes_enclosed(has_rings: bool) -> usize {
    // A second record in a ring costs little, and saves two copies.
    if has_rings { 512 } else { 2 << 10 }
}

/// A pattern takes a second hop only if that saves a rank about as many messages as it costs.
pub fn least_messages_relayed(layout: &Layout) -> usize {
    if layout.routing == crate::settings::Routing::Node { 1 } else { 8 }
}
