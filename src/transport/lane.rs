//! The split-phase transport: numbered rounds among fixed peers, any number of them in flight.
//!
//! In each round every channel carries one message each way, even an empty one, so no rank runs
//! ahead of its peers without bound. Rounds begin in the same order on all ranks and may end in
//! any. Once begun, a message is wholly in shared memory or with MPI.

use std::sync::Arc;

use super::lane_channel::{Channel, Route};
use super::lane_tag::LaneTag;
use super::{Context, shared};
use crate::error::Result;

/// What the rings of one lane may take together. A message that does not fit goes through MPI.
const RING_BYTES_IN_ALL: usize = 48 << 20;
/// A receiver is ready for this many bytes, and so many messages of the usual length besides.
const LEAST_BYTES: usize = 16 << 10;
const USUAL_MESSAGES: usize = 4;

/// `'a` is how long the callers' buffers are lent for.
pub struct Lane<'a> {
    channels: Vec<Channel<'a>>,
    tag: LaneTag,
}

impl<'a> Lane<'a> {
    /// Collective. Each `(rank, usual message length)` gets a channel, and lists this rank in turn
    /// with the same length.
    pub fn open(context: &Arc<Context>, peers: &[(usize, usize)]) -> Result<Self> {
        let tag = LaneTag::agree(context)?;
        let near = peers.iter().filter(|&&(peer, _)| context.shares_memory_with(peer));
        let all_bytes: usize = near.clone().map(|&(_, len)| len).sum();
        let messages = USUAL_MESSAGES.min(RING_BYTES_IN_ALL / all_bytes.max(1));
        let wanted: Vec<_> =
            near.map(|&(peer, len)| (peer, LEAST_BYTES + messages * len)).collect();
        let mut links = shared::connect(&context.comm, &wanted)?.into_iter();

        let channels = peers.iter().map(|&(peer, len)| {
            let link = context.shares_memory_with(peer).then(|| links.next()).flatten().flatten();
            let route = match link {
                Some(link) => Route::Ring { link, ahead: None },
                None if peer == context.rank() => Route::Itself,
                None => Route::Messages { longest: LEAST_BYTES + USUAL_MESSAGES * len },
            };
            Channel::new(context.clone(), tag.values(), peer, route)
        });
        Ok(Self { channels: channels.collect(), tag })
    }

    pub fn channels(&mut self) -> &mut [Channel<'a>] {
        &mut self.channels
    }

    /// Gives up every round in flight. Their messages may still arrive, so the tags are never reused.
    pub fn abandon(mut self) {
        self.tag.retire();
    }
}
