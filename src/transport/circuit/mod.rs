//! A plan's own links and routes: exchanges among fixed peers, any number of them in flight.
//!
//! Exchanges begin in the same order on all ranks and may end in any. Once a split one has begun,
//! its messages are wholly in shared memory or with MPI, and none is relayed.

mod form;
mod trip;

use std::collections::VecDeque;
use std::sync::Arc;

use super::plan_tags::PlanTags;
use super::routing::{MOST_BYTES_RELAYED, Relays, Round};
use super::wire::{Link, Links, Purpose, Step, Suspended};
use super::{Context, shared};
use crate::error::Result;
use crate::mpi::SerialCell;

pub use form::{Direction, Form, Pace, Selection};
pub use trip::{Trip, Unloading};

/// What the rings of one plan may take together. A message that does not fit goes through MPI.
const RING_BYTES_IN_ALL: usize = 48 << 20;
/// A ring has room for this many messages of the usual length, and a share of the spare bytes.
const USUAL_MESSAGES: usize = 4;
const SPARE_BYTES_IN_ALL: usize = 256 << 10;
const MOST_SPARE_BYTES_EACH: usize = shared::footprint(16 << 10);
/// In every so many split exchanges all peers hear from each other, or a rank that only sends
/// could run ahead, and queue messages, without bound.
const SPLITS_BETWEEN_CONTACTS: u64 = 4;

/// Some of the channels, in ascending order of their peers.
#[derive(Default)]
struct Roster {
    channels: Vec<usize>,
    /// How many of those peers are below this rank, or are this rank.
    below: usize,
}

impl Roster {
    fn new(rank: usize, links: &[Link], is_listed: impl Fn(usize) -> bool) -> Self {
        let channels: Vec<_> = (0..links.len()).filter(|&channel| is_listed(channel)).collect();
        Self { below: channels.partition_point(|&channel| links[channel].peer <= rank), channels }
    }
}

/// What the exchanges of a plan share. A *channel* is a peer's index.
struct Channels {
    links: Vec<Link>,
    /// By direction: those that have something from us. Those of the other have something for us.
    destinations: [Roster; 2],
    all: Roster,
    /// Then every peer gets a message, which ends with its form.
    is_checked: bool,
}

/// An exchange that has begun.
struct Parked {
    number: u64,
    form: Form,
    step: Suspended,
    is_settled: bool,
}

pub struct Circuit {
    channels: Channels,
    relays: [Relays; 2],
    parked: VecDeque<Parked>,
    splits: u64,
    wire: SerialCell<Links>,
    tags: PlanTags,
}

impl Circuit {
    /// Collective, on a context that has its unshared communicator. The peers ascend, and each has
    /// the usual length of its messages from this rank, by direction, with 0 for none.
    pub fn open(context: &Arc<Context>, peers: &[(usize, [usize; 2])]) -> Result<Self> {
        let (tags, rank, is_checked) =
            (PlanTags::agree(context)?, context.rank(), context.settings.check);
        let wire =
            SerialCell::new(Links::new(context.unshared().clone(), tags.values(), Purpose::Plan));
        let room_for = |lens: [usize; 2]| USUAL_MESSAGES * lens[0].max(lens[1]);
        let spare = (SPARE_BYTES_IN_ALL / context.ranks_on_node()).min(MOST_SPARE_BYTES_EACH);
        let wishes = peers.iter().map(|&(peer, lens)| (peer, spare + room_for(lens)));
        context.connect(&wire, wishes, RING_BYTES_IN_ALL)?;
        wire.borrow_mut().watch(is_checked.then(|| "an exchange on a halo plan".into()));

        let links: Vec<_> = peers
            .iter()
            .map(|&(peer, lens)| wire.borrow_mut().to(peer).widened(room_for(lens)))
            .collect();
        let mut relays = [Relays::default(), Relays::default()];
        for (direction, relays) in relays.iter_mut().enumerate().filter(|_| !is_checked) {
            let lens = peers.iter().map(|(peer, lens)| (*peer, lens[direction]));
            let destinations = lens.filter(|&(peer, len)| peer != rank && len > 0);
            *relays = context.agree_on_relays(
                &destinations.map(|(peer, len)| (peer, len <= MOST_BYTES_RELAYED)).collect(),
            )?;
        }
        let destinations =
            [0, 1].map(|direction| Roster::new(rank, &links, |it| peers[it].1[direction] > 0));
        let channels =
            Channels { destinations, all: Roster::new(rank, &links, |_| true), links, is_checked };
        Ok(Self { channels, relays, parked: VecDeque::new(), splits: 0, wire, tags })
    }

    /// Announces that messages of this length may pass on a channel, so that buffers need not grow.
    #[inline]
    pub fn foresee(&mut self, channel: usize, len: usize) {
        self.channels.links[channel].foresee(len);
    }

    /// Starts a blocking exchange.
    #[inline]
    pub fn start(&mut self, form: Form) -> Result<Trip<'_>> {
        if !self.parked.is_empty() {
            self.settle(self.parked.len())?;
        }
        let round = Round::new(
            Step::new(self.wire.borrow_mut()),
            Some(&mut self.relays[form.direction as usize]),
        );
        Ok(Trip::new(round, &self.channels, form, false))
    }

    /// Begins a split exchange, whose messages `load` expects and sends. Gives its number.
    pub fn begin(&mut self, form: Form, load: impl FnOnce(&mut Trip) -> Result<()>) -> Result<u64> {
        self.splits += 1;
        let round = Round::new(Step::detached(self.wire.borrow_mut())?, None);
        let mut trip = Trip::new(round, &self.channels, form, makes_contact(self.splits));
        load(&mut trip)?;
        let step = trip.launch()?.suspend();
        self.parked.push_back(Parked { number: self.splits, form, step, is_settled: false });
        Ok(self.splits)
    }

    /// Takes up an exchange that has begun.
    pub fn resume(&mut self, number: u64) -> Result<Unloading<'_>> {
        let position = self.parked.partition_point(|parked| parked.number < number);
        self.settle(position)?;
        let Parked { form, step, .. } = self.parked.remove(position).expect("it has begun");
        let step = Step::resume(self.wire.borrow_mut(), step);
        Ok(Unloading::new(step, &self.channels, form, makes_contact(number)))
    }

    /// Links keep their order, so the oldest `count` exchanges must first be out of the way.
    fn settle(&mut self, count: usize) -> Result<()> {
        let first = self.parked.partition_point(|parked| parked.is_settled);
        for parked in self.parked.range_mut(first.min(count)..count) {
            parked.step =
                Step::resume(self.wire.borrow_mut(), std::mem::take(&mut parked.step)).settle()?;
            parked.is_settled = true;
        }
        Ok(())
    }

    /// Gives up every exchange in flight. Their messages may still arrive, so the tags are never reused.
    pub fn abandon(mut self) {
        self.tags.retire();
    }
}

fn makes_contact(number: u64) -> bool {
    number.is_multiple_of(SPLITS_BETWEEN_CONTACTS)
}
