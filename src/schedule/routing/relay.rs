//! Moves the bundles: sends this rank's, forwards those of others, and opens those for this rank.
//!
//! On complete routes a bundle starts with a *summary*, a small value that is reduced on the way.

use std::ops::Range;

use bytemuck::{Pod, bytes_of, pod_read_unaligned};

use super::Routes;
use super::bundle::{self, Content, WORD, foreign};
use crate::error::{Class, Result};
use crate::link::{Piece, Requests, Room};

/// An entry with this for a rank says that another bundle follows in this exchange.
const MORE_FOLLOWS: usize = u32::MAX as usize;

/// A message that some rank has for this one.
#[derive(Clone, Copy)]
pub struct Arrival {
    pub source: usize,
    pub len: usize,
    /// Where it starts among the enclosures, if it is one.
    offset: Option<usize>,
}

/// What the bundles have brought or announced.
#[derive(Default)]
pub struct Inbox {
    pub arrivals: Vec<Arrival>,
    enclosures: Vec<u8>,
}

impl Inbox {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.arrivals.clear();
        self.enclosures.clear();
    }

    #[inline(always)]
    pub fn announce(&mut self, source: usize, len: usize) {
        self.arrivals.push(Arrival { source, len, offset: None });
    }

    #[inline(always)]
    fn add(&mut self, source: usize, content: Content) {
        match content {
            Content::Straight { len } => self.announce(source, len),
            Content::Enclosed(message) => {
                let offset = Some(self.enclosures.len());
                self.arrivals.push(Arrival { source, len: message.len(), offset });
                bundle::append_padded(&mut self.enclosures, message);
            }
        }
    }

    /// An arrival's bytes, aligned to 8, unless it was only announced.
    #[inline(always)]
    pub fn enclosure(&self, arrival: Arrival) -> Option<&[u8]> {
        arrival.offset.map(|start| &self.enclosures[start..start + arrival.len])
    }
}

impl Routes {
    /// Starts the receives of the bundles. They come before any message that those announce.
    #[inline(always)]
    pub fn receive_bundles(&mut self, requests: &mut Requests) -> Result<()> {
        self.inbox.clear();
        let mut receive = |link, len| requests.receive(link, Room::Likely(len)).map(drop);
        self.incoming.iter().try_for_each(|bundle| receive(bundle.link, bundle.last_len))
    }

    #[inline(always)]
    pub fn send_first_hops<T: Pod>(&mut self, requests: &mut Requests, summary: T) -> Result<()> {
        self.send_all(requests, 0..self.first_hops, summary)
    }

    /// Each rank starts with the next, so that they do not all crowd one peer.
    #[inline(always)]
    fn send_all<T: Pod>(
        &mut self,
        requests: &mut Requests,
        all: Range<usize>,
        summary: T,
    ) -> Result<()> {
        let below = self.outgoing[all.clone()].partition_point(|it| it.peer < self.rank);
        for turn in below..below + all.len() {
            let index = if turn < all.len() { turn } else { turn - all.len() };
            self.send(requests, all.start + index, summary)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn send<T: Pod>(&mut self, requests: &mut Requests, index: usize, summary: T) -> Result<()> {
        let (bundle, start) = (&mut self.outgoing[index], size_of::<T>().next_multiple_of(WORD));
        let sent = requests.send_with(bundle.link, start + bundle.entries.len(), |room| {
            room[..size_of::<T>()].copy_from_slice(bytes_of(&summary));
            room[start..].copy_from_slice(&bundle.entries);
            Ok(())
        });
        bundle.entries.clear();
        sent
    }

    /// Moves each entry of a bundle to the inbox or to its next bundle, and gives the summary.
    /// Says whether more follows from that peer.
    #[inline(always)]
    fn open<T: Pod>(&mut self, incoming: usize, bundle: Piece) -> Result<(T, bool)> {
        let Piece { source: peer, bytes: mut entries, .. } = bundle;
        let summary = entries.split_off(..size_of::<T>().next_multiple_of(WORD));
        let summary = pod_read_unaligned(&summary.ok_or_else(foreign)?[..size_of::<T>()]);
        self.incoming[incoming].last_len = bundle.total;
        let (is_first_hop, mut more_follows) = (self.incoming[incoming].is_first_hop, false);
        bundle::for_each(entries, |named, content| {
            if named == MORE_FOLLOWS {
                more_follows = true;
            } else if !is_first_hop {
                (named < self.size).then(|| self.inbox.add(named, content))?;
            } else if named == self.rank {
                self.inbox.add(peer, content);
            } else {
                let onward = self.second_hop_to(named)?;
                let onward = &mut self.outgoing[onward];
                onward.is_urgent |= matches!(content, Content::Straight { .. });
                bundle::append(&mut onward.entries, peer, content);
            }
            Some(())
        })?;
        Ok((summary, more_follows))
    }

    /// Finishes an exchange on complete routes, whose bundles are the first receives. Gives the
    /// reduction of every rank's summary, in no fixed order.
    #[inline(always)]
    pub fn relay_all<T: Pod>(
        &mut self,
        requests: &mut Requests,
        summary: T,
        fold: impl Fn(T, T) -> T,
    ) -> Result<T> {
        let (mut total, second_hops) = (Some(summary), self.first_hops..self.outgoing.len());
        let first_hops = self.incoming.partition_point(|bundle| bundle.is_first_hop);
        for index in 0..=self.incoming.len() {
            if index == first_hops && !(second_hops.is_empty() && self.is_own_relay) {
                self.send_second_hops(requests, total.unwrap_or(summary))?;
                // A rank that is not its own relay hears of its group as it does of the others.
                total = total.filter(|_| self.is_own_relay);
            }
            if index < self.incoming.len() {
                requests.read(index, false, |bundle| {
                    let part = self.open(index, bundle)?.0;
                    total = Some(total.map_or(part, |total| fold(total, part)));
                    Ok(())
                })?;
            }
        }
        Ok(total.unwrap_or(summary))
    }

    #[inline(never)]
    fn send_second_hops<T: Pod>(&mut self, requests: &mut Requests, summary: T) -> Result<()> {
        self.send_all(requests, self.first_hops..self.outgoing.len(), summary)
    }

    /// Notes that this receive waits for a relayed message.
    pub fn expect(&mut self, source: usize, receive: usize) {
        self.expected.push((source, Some(receive)));
    }

    /// Runs an exchange on a pattern's routes. It takes the bundles as they come, and forwards
    /// each as soon as it is full, so that a destination waits only for ranks that send to it.
    pub fn relay_expected(&mut self, requests: &mut Requests) -> Result<()> {
        let first = requests.next_index();
        self.receive_bundles(requests)?;
        self.send_first_hops(requests, ())?;
        self.outgoing.iter_mut().for_each(|bundle| bundle.awaited = bundle.contributors);
        self.expected.sort_unstable();
        self.awaited.clear();
        self.awaited.extend(0..self.incoming.len());
        let mut taken = 0;
        while taken < self.awaited.len() {
            taken += 1;
            let index = requests.next_readable(first..first + self.awaited.len())?;
            let (incoming, mut more_follows) = (self.awaited[index - first], false);
            let open =
                |bundle: Piece| self.open::<()>(incoming, bundle).map(|it| more_follows = it.1);
            requests.read(index, false, open)?;
            if more_follows {
                self.awaited.push(incoming);
                requests.receive(self.incoming[incoming].link, Room::Likely(0))?;
            }
            self.forward(requests, incoming)?;
            self.hand_over(requests)?;
        }
        self.expected.clear();
        Ok(())
    }

    /// Sends on what an incoming bundle has completed. A long message's entry does not wait for the
    /// other contributors: its sender is waiting, and they may be strangers to it.
    fn forward(&mut self, requests: &mut Requests, incoming: usize) -> Result<()> {
        for turn in 0..self.incoming[incoming].feeds.len() {
            let fed = self.incoming[incoming].feeds[turn];
            let bundle = &mut self.outgoing[fed];
            bundle.awaited -= 1;
            if std::mem::take(&mut bundle.is_urgent) && bundle.awaited > 0 {
                bundle::append_room(&mut bundle.entries, MORE_FOLLOWS, 0);
            } else if bundle.awaited > 0 {
                continue;
            }
            self.send(requests, fed, ())?;
        }
        Ok(())
    }

    /// Gives each arrival to the first receive from its source that has none yet.
    fn hand_over(&mut self, requests: &mut Requests) -> Result<()> {
        for &arrival in &self.inbox.arrivals {
            let Arrival { source, len, .. } = arrival;
            let open = self.expected.partition_point(|&expected| expected <= (source, None));
            let open = self.expected.get_mut(open).filter(|expected| expected.0 == source);
            match (open.and_then(|expected| expected.1.take()), self.inbox.enclosure(arrival)) {
                (Some(receive), Some(message)) => requests.accept_relayed(receive, message),
                (Some(receive), None) => requests.receive_straight(receive, len)?,
                (None, _) => {
                    let cause = format!("rank {source} sent more messages than were expected");
                    requests.note(Err(Class::Mismatch.because(cause)));
                }
            }
        }
        self.inbox.clear();
        Ok(())
    }
}
