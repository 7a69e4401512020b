//! Discovery on few ranks: everyone sends everyone one short letter, so it takes a single hop.
//!
//! A letter holds its sender's vote and the length of the message, if there is one. A short message
//! rides along; a long one follows, straight to its place in the result.

use bytemuck::{Pod, bytes_of, cast_slice, cast_slice_mut, pod_read_unaligned};
use smallvec::SmallVec;

use super::verdict::{FAILED, Vote};
use super::{Arrivals, Message};
use crate::error::Result;
use crate::memory;
use crate::transport::Context;

pub const MOST_RANKS: usize = 32;

/// Keeps a letter within one piece of the transport, and within MPI's eager limit.
const MOST_ENCLOSED_BYTES: usize = 2048;
const NO_MESSAGE: i64 = -1;

/// The vote, then the message's length in bytes.
type Heading = [i64; 2];
type Bytes = SmallVec<[u8; 1024]>;

fn is_enclosed(len: usize) -> bool {
    len <= MOST_ENCLOSED_BYTES
}

/// A message that some rank has for this one.
struct Notice {
    source: usize,
    len: usize,
    /// Where it starts among the enclosures, if it is one.
    offset: usize,
}

#[derive(Default)]
struct Mail {
    notices: SmallVec<[Notice; 8]>,
    enclosures: Bytes,
}

impl Mail {
    #[inline]
    fn note(&mut self, source: usize, len: usize, enclosure: &[u8]) {
        self.notices.push(Notice { source, len, offset: self.enclosures.len() });
        self.enclosures.extend_from_slice(enclosure);
    }
}

/// `None` if the vote is lost.
pub fn discover<T: Pod>(
    context: &Context,
    vote: Vote,
    messages: &[Message<T>],
) -> Result<Option<Arrivals<T>>> {
    let message_for = |rank| messages.iter().find(|it| it.0 == rank).map(|it| cast_slice(it.1));
    let mut mail = Mail::default();
    if !trade_letters(context, vote, message_for, &mut mail)? {
        return Ok(None);
    }
    if let Some(own) = message_for(context.rank()) {
        mail.note(context.rank(), own.len(), enclosure(own));
    }
    mail.notices.sort_unstable_by_key(|notice| notice.source);

    let total: usize = mail.notices.iter().map(|notice| notice.len).sum();
    let mut items = blank::<T>(total / size_of::<T>());
    let room = items.as_deref_mut().map_or(&mut [][..], cast_slice_mut);
    let filled = fill(context, messages, &mail, room);
    let items = items?;
    filled?;
    let sources = mail.notices.iter().map(|it| (it.source, it.len / size_of::<T>())).collect();
    Ok(Some(Arrivals { sources, items }))
}

/// `calloc` saves touching large blocks, but passes by the thread's cache of small ones.
#[inline]
fn blank<T: Pod>(len: usize) -> Result<Vec<T>> {
    if is_enclosed(len * size_of::<T>()) {
        return memory::collect(std::iter::repeat_n(T::zeroed(), len));
    }
    memory::zeroed(len)
}

fn enclosure(message: &[u8]) -> &[u8] {
    if is_enclosed(message.len()) { message } else { &[] }
}

/// Says whether every rank voted alike, and not for failure.
#[inline]
fn trade_letters<'a>(
    context: &Context,
    vote: Vote,
    message_for: impl Fn(usize) -> Option<&'a [u8]>,
    mail: &mut Mail,
) -> Result<bool> {
    let (mut letters, mut places) = (Bytes::new(), SmallVec::<[_; 8]>::new());
    for peer in context.peers() {
        let (message, start) = (message_for(peer), letters.len());
        let heading: Heading = [vote, message.map_or(NO_MESSAGE, |bytes| bytes.len() as i64)];
        letters.extend_from_slice(bytes_of(&heading));
        letters.extend_from_slice(enclosure(message.unwrap_or_default()));
        places.push((peer, start..letters.len()));
    }
    let mut is_won = vote != FAILED;
    let sends = places.iter().map(|(peer, place)| (*peer, &letters[place.clone()]));
    context.exchange_with(sends, context.peers(), |position, letter| {
        let (heading, enclosure) = letter.bytes.split_at(size_of::<Heading>());
        let [their_vote, len]: Heading = pod_read_unaligned(heading);
        is_won &= their_vote == vote;
        if len != NO_MESSAGE {
            mail.note(places[position].0, len as usize, enclosure);
        }
        Ok(())
    })?;
    Ok(is_won)
}

/// Puts every message in its place. Without room the long ones are still taken from their senders.
#[inline]
fn fill<T: Pod>(
    context: &Context,
    messages: &[Message<T>],
    mail: &Mail,
    mut room: &mut [u8],
) -> Result<()> {
    let mut receives = Vec::new();
    for notice in &mail.notices {
        let place = room.split_off_mut(..notice.len).unwrap_or_default();
        if is_enclosed(notice.len) {
            place.copy_from_slice(&mail.enclosures[notice.offset..][..place.len()]);
        } else {
            receives.push((notice.source, place));
        }
    }
    let sends = messages.iter().map(|&(rank, items)| (rank, cast_slice::<T, u8>(items)));
    let sends = sends.filter(|(_, bytes)| !is_enclosed(bytes.len()));
    if receives.is_empty() && sends.clone().next().is_none() {
        return Ok(());
    }
    context.exchange(sends, receives)
}
