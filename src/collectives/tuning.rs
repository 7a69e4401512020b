//! Which algorithm runs, and in what portions.

use super::{Pattern, Shape};

/// The most that is packed or unpacked at once. A multiple of every segment.
pub(super) const WINDOW_BYTES: usize = 256 << 10;
const SEGMENT_BYTES: usize = 64 << 10;
/// From here a block's transfer outweighs the ring's extra rounds.
const RING_BLOCK_BYTES: usize = 32 << 10;

/// How much of a message a rank takes in before it passes that on.
pub(super) fn segment_bytes(ranks: usize) -> usize {
    if ranks > 2 { SEGMENT_BYTES } else { WINDOW_BYTES }
}

/// With s segments on p ranks, a binomial tree takes about s log p steps, a binary one
/// 2 (s + log p), and a chain s + p.
pub fn best_shape(ranks: usize, bytes: usize) -> Shape {
    match bytes.div_ceil(SEGMENT_BYTES) {
        0..=2 => Shape::Binomial,
        segments if segments < ranks => Shape::Binary,
        _ => Shape::Chain,
    }
}

pub fn best_pattern(block_bytes: usize) -> Pattern {
    if block_bytes < RING_BLOCK_BYTES { Pattern::Doubling } else { Pattern::Ring }
}
