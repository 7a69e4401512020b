//! How a rank's 16 MiB are shared out, and why a rank that waits for room gets it.
//!
//! Every link carries one kind of [`Hop`]. A last hop is always accepted, since a handler never
//! waits. A first hop is accepted unless the relay holds too much for last hops, and those leave
//! as soon as their destinations send or drain. So no circle of ranks can wait for each other.
//!
//! | Held in | At most |
//! |---|---|
//! | Lanes | 3 MiB |
//! | Bundles, before sends wait | 3 MiB |
//! | Bundles for last hops, before a relay accepts no more | 3 MiB |
//! | Rings to other ranks | 2 MiB |
//! | Receives, spare bundles, and bundles that come in pieces | 3 MiB |

use super::bundle::HEADER_BYTES;
use crate::link::shared::footprint;
use crate::schedule::Layout;

pub const MOST_RECORD_BYTES: usize = 64 << 10;
/// The room of every receive, which no bundle exceeds.
pub const LONGEST_BUNDLE: usize = HEADER_BYTES + MOST_RECORD_BYTES;

pub const RING_BYTES_EACH: usize = footprint(256 << 10);
pub const RING_BYTES_IN_ALL: usize = 2 << 20;

/// Lanes grow until they take the first together, and are all given up before they take the second.
pub const LANE_BYTES_TO_GROW: usize = 2 << 20;
pub const LANE_BYTES_IN_ALL: usize = 3 << 20;
pub const FIRST_LANE_BYTES: usize = 128;
const MOST_LANE_BYTES: usize = 16 << 10;

/// Three full lanes, which TCP still sends without a handshake.
const MOST_BUNDLE_BYTES: usize = 3 * (HEADER_BYTES + MOST_LANE_BYTES);
const MOST_HELD_BYTES: usize = 3 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Hop {
    /// To a relay of the sender's group, which may have to pass runs on.
    First,
    Last,
}

impl Hop {
    pub fn between(layout: &Layout, from: usize, to: usize) -> Self {
        let grid = &layout.grid;
        let is_first = !grid.is_flat() && from != to && grid.relay(grid.group_of(from), to) == to;
        if is_first { Self::First } else { Self::Last }
    }
}

#[derive(Clone, Copy)]
pub struct Limits {
    /// A lane or a bundle is longer only for a single record or run.
    pub lane: usize,
    pub bundle: usize,
    /// What a rank's bundles may take before it waits.
    pub held: usize,
}

impl Limits {
    pub fn new(layout: &Layout) -> Self {
        let width = layout.grid.width();
        let links = width + layout.size.div_ceil(width) - 1;
        let bundle = (MOST_HELD_BYTES / 2 / links).clamp(2 * FIRST_LANE_BYTES, MOST_BUNDLE_BYTES);
        Self {
            lane: (LANE_BYTES_TO_GROW / layout.size).clamp(FIRST_LANE_BYTES, MOST_LANE_BYTES),
            bundle,
            held: (4 * links * bundle).min(MOST_HELD_BYTES),
        }
    }
}
