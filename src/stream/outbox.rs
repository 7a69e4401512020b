//! Gathers runs into a bundle for each next hop, and sends the bundles as their links have room.
//!
//! Nothing here waits. A bundle is *open* while runs are added to it, and then queues on its link.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::bundle::{HEADER_BYTES, Run, Stamp};
use super::limits::{Hop, Limits};
use crate::comm::{Context, StreamTags};
use crate::error::Result;
use crate::link::shared::{Copier, Label, Outbound};
use crate::memory::{self, Bytes};
use crate::mpi::{SendMode, Tag, Transfers};

/// How many sends of one link are with MPI at once.
const MOST_IN_FLIGHT: usize = 4;
/// What MPI may keep for a message that has no receive yet, beyond its bytes.
const ENVELOPE_BYTES: usize = 256;
/// Within a node, a run this long gains nothing from company.
const LONG_RUN_BYTES: usize = 2 << 10;
const MOST_SPARE_BUNDLES: usize = 16;

/// A bundle's label in a ring is its phase. This is the label of a wave's message.
pub const WAVE_LABEL: u64 = 2;

/// Each has an MPI tag, so that a rank can accept one and not another.
#[derive(Clone, Copy, PartialEq)]
pub enum Channel {
    FirstHops,
    LastHops,
    Waves,
}

pub enum Transfer {
    /// On the link with this index.
    Send(usize),
    /// The receive of a channel that has this number.
    Receive(Channel, u64),
}

struct Link {
    peer: usize,
    hop: Hop,
    ring: Option<(Outbound, Copier)>,
    open: Vec<u8>,
    is_listed_as_open: bool,
    queue: VecDeque<(Channel, Vec<u8>)>,
    /// How much of the first in the queue is in the ring.
    written: usize,
    in_flight: usize,
    /// The bytes sent since the last synchronous send.
    unconfirmed: usize,
}

pub struct Outbox {
    pub limits: Limits,
    pub stamp: Stamp,
    /// How many runs were ever added.
    pub runs: i64,
    /// Grows with each run, by about what it costs the others to handle.
    pub work: usize,
    /// The receives are here too, so that one call waits for anything.
    pub transfers: Transfers<Transfer>,
    /// Bundles for this rank itself.
    pub own: VecDeque<Vec<u8>>,
    links: Vec<Link>,
    indices: FxHashMap<usize, usize>,
    /// Links that may have an open bundle, and those that have a queue.
    open: Vec<usize>,
    queued: Vec<usize>,
    /// The memory of all bundles, by hop, and of the open ones.
    held: [usize; 2],
    open_bytes: usize,
    spare: Vec<Vec<u8>>,
    tags: StreamTags,
    context: Arc<Context>,
}

impl Outbox {
    pub fn new(context: Arc<Context>, tags: StreamTags) -> Self {
        Self {
            limits: Limits::new(&context.layout),
            stamp: Stamp::default(),
            runs: 0,
            work: 0,
            transfers: Transfers::new(tags.comm.clone()),
            own: VecDeque::new(),
            links: Vec::new(),
            indices: FxHashMap::default(),
            open: Vec::new(),
            queued: Vec::new(),
            held: [0; 2],
            open_bytes: 0,
            spare: Vec::new(),
            tags,
            context,
        }
    }

    pub fn adopt(&mut self, peer: usize, ring: Outbound, copier: Copier) {
        let index = self.link_to(peer);
        self.links[index].ring = Some((ring, copier));
    }

    pub fn rank(&self) -> usize {
        self.context.rank()
    }

    pub fn tag(&self, channel: Channel) -> Tag {
        self.tags.tags.0 + channel as Tag
    }

    pub fn is_full(&self) -> bool {
        self.held[0] + self.held[1] > self.limits.held
    }

    pub fn accepts(&self, hop: Hop) -> bool {
        hop == Hop::Last || self.held[Hop::Last as usize] <= self.limits.held
    }

    pub fn has_queues(&self) -> bool {
        !self.queued.is_empty() || !self.own.is_empty()
    }

    /// Whether everything has left, and MPI is done with it.
    pub fn is_empty(&self) -> bool {
        self.held == [0; 2]
    }

    fn link_to(&mut self, peer: usize) -> usize {
        *self.indices.entry(peer).or_insert_with(|| {
            self.links.push(Link {
                peer,
                hop: Hop::between(&self.context.layout, self.context.rank(), peer),
                ring: None,
                open: Vec::new(),
                is_listed_as_open: false,
                queue: VecDeque::new(),
                written: 0,
                in_flight: 0,
                unconfirmed: 0,
            });
            self.links.len() - 1
        })
    }

    /// Sends a run on its way. If there is no memory for it, nothing is sent.
    pub fn add(&mut self, run: Run) -> Result<()> {
        let (rank, stamp, len) = (self.rank(), self.stamp, run.footprint());
        let peer =
            if run.to == rank { rank } else { self.context.layout.grid.next_hop(rank, run.to) };
        let index = self.link_to(peer);
        let link = &mut self.links[index];
        let goes_alone = len >= LONG_RUN_BYTES && (link.ring.is_some() || peer == rank);
        let is_in_ring = goes_alone
            && link.open.is_empty()
            && link.write_at_once(stamp.phase(), len, |copier, room| {
                let (header, rest) = room.split_at_mut(HEADER_BYTES);
                header.copy_from_slice(&run.header(stamp));
                copier.copy(&mut rest[..run.records.len()], Bytes::of(run.records));
            });
        if !is_in_ring {
            if link.open.capacity() - link.open.len() < len {
                self.close(index)?;
                self.open_bundle(index, len)?;
            }
            let open = &mut self.links[index].open;
            run.append_to(open, stamp);
            if goes_alone || open.capacity() - open.len() < len {
                self.close(index)?;
            }
        }
        self.runs += 1;
        self.work += len + ENVELOPE_BYTES;
        Ok(())
    }

    /// Sends a wave's message straight to a rank.
    pub fn add_wave(&mut self, peer: usize, message: &[u8]) -> Result<()> {
        let index = self.link_to(peer);
        let link = &mut self.links[index];
        if link.write_at_once(WAVE_LABEL, message.len(), |_, room| room.copy_from_slice(message)) {
            return Ok(());
        }
        let message = message.to_vec();
        self.held[link.hop as usize] += message.capacity();
        self.enqueue(index, Channel::Waves, message)
    }

    fn open_bundle(&mut self, index: usize, len: usize) -> Result<()> {
        let spare = if len <= self.limits.bundle { self.spare.pop() } else { None };
        let bundle =
            spare.map_or_else(|| memory::with_capacity(len.max(self.limits.bundle)), Ok)?;
        let link = &mut self.links[index];
        self.held[link.hop as usize] += bundle.capacity();
        self.open_bytes += bundle.capacity();
        link.open = bundle;
        if !std::mem::replace(&mut link.is_listed_as_open, true) {
            self.open.push(index);
        }
        Ok(())
    }

    fn close(&mut self, index: usize) -> Result<()> {
        let link = &mut self.links[index];
        let bundle = std::mem::take(&mut link.open);
        self.open_bytes -= bundle.capacity();
        match link.hop {
            _ if bundle.is_empty() => Ok(()),
            _ if link.peer == self.context.rank() => {
                self.own.push_back(bundle);
                Ok(())
            }
            Hop::First => self.enqueue(index, Channel::FirstHops, bundle),
            Hop::Last => self.enqueue(index, Channel::LastHops, bundle),
        }
    }

    /// Closes the open bundles, or all but those for last hops to other ranks.
    pub fn close_all(&mut self, keeps_last_hops: bool) -> Result<()> {
        for at in (0..self.open.len()).rev() {
            let link = &mut self.links[self.open[at]];
            if !keeps_last_hops || link.hop == Hop::First || link.peer == self.context.rank() {
                link.is_listed_as_open = false;
                let index = self.open.swap_remove(at);
                self.close(index)?;
            }
        }
        Ok(())
    }

    fn enqueue(&mut self, index: usize, channel: Channel, message: Vec<u8>) -> Result<()> {
        let was_empty = self.links[index].queue.is_empty();
        self.links[index].queue.push_back((channel, message));
        if was_empty {
            self.transmit(index)?;
            self.queued.extend((!self.links[index].queue.is_empty()).then_some(index));
        }
        Ok(())
    }

    /// Sends what the links have room for, and says whether that was anything.
    pub fn advance(&mut self) -> Result<bool> {
        // Open bundles never leave by themselves, so they alone must not make anyone wait.
        if self.open_bytes > self.limits.held / 2 {
            self.close_all(false)?;
        }
        let mut moved = false;
        for at in (0..self.queued.len()).rev() {
            moved |= self.transmit(self.queued[at])?;
            if self.links[self.queued[at]].queue.is_empty() {
                self.queued.swap_remove(at);
            }
        }
        Ok(moved)
    }

    fn transmit(&mut self, index: usize) -> Result<bool> {
        let mut moved = false;
        loop {
            let link = &mut self.links[index];
            if link.ring.is_some() {
                if !link.write_piece(self.stamp.phase()) {
                    return Ok(moved);
                }
                if link.written == link.queue[0].1.len() {
                    let (hop, bundle) = (link.hop, link.queue.pop_front().expect("it was written"));
                    link.written = 0;
                    self.release(hop, bundle.1);
                }
            } else {
                let has_room = link.in_flight < MOST_IN_FLIGHT;
                let next = if has_room { link.queue.pop_front() } else { None };
                let Some((channel, message)) = next else { return Ok(moved) };
                let (peer, mode) = (link.peer, link.mode(channel, message.len(), self.limits));
                link.in_flight += 1;
                self.transfers.send(
                    Transfer::Send(index),
                    mode,
                    peer,
                    self.tag(channel),
                    message,
                )?;
            }
            moved = true;
        }
    }

    pub fn note_sent(&mut self, index: usize, message: Vec<u8>) {
        self.links[index].in_flight -= 1;
        self.release(self.links[index].hop, message);
    }

    pub fn release(&mut self, hop: Hop, mut bundle: Vec<u8>) {
        self.held[hop as usize] -= bundle.capacity();
        if bundle.capacity() == self.limits.bundle && self.spare.len() < MOST_SPARE_BUNDLES {
            bundle.clear();
            self.spare.push(bundle);
        }
    }
}

impl Link {
    /// Lets `fill` write a whole message into the ring, if there is room and no queue.
    fn write_at_once(
        &mut self,
        number: u64,
        len: usize,
        fill: impl FnOnce(&mut Copier, &mut [u8]),
    ) -> bool {
        let Some((ring, copier)) = &mut self.ring else { return false };
        self.queue.is_empty()
            && ring.push(Label { number, total: len }, len, |room| fill(copier, room)).is_some()
    }

    /// Writes the first in the queue into the ring, or its next piece if it is too long for that.
    fn write_piece(&mut self, phase: u64) -> bool {
        let (Some((ring, copier)), Some((channel, message))) = (&mut self.ring, self.queue.front())
        else {
            return false;
        };
        let (rest, total) = (&message[self.written..], message.len());
        let piece = &rest[..rest.len().min(ring.capacity() / 2)];
        let label =
            Label { number: if *channel == Channel::Waves { WAVE_LABEL } else { phase }, total };
        let fits =
            ring.push(label, piece.len(), |room| copier.copy(room, Bytes::of(piece))).is_some();
        self.written += if fits { piece.len() } else { 0 };
        fits
    }

    /// MPI would keep any number of short messages for a slow rank. A synchronous send now and
    /// then stays in flight until that rank has caught up.
    fn mode(&mut self, channel: Channel, len: usize, limits: Limits) -> SendMode {
        if channel != Channel::Waves {
            self.unconfirmed += len + ENVELOPE_BYTES;
            if self.unconfirmed >= limits.bundle {
                self.unconfirmed = 0;
                return SendMode::Synchronous;
            }
        }
        SendMode::Standard
    }
}
