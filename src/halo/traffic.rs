//! What an exchange sends to each peer, and what it does with each peer's message.

use std::sync::Arc;

use super::Operation;
use super::build::{Mirroring, Side};
use super::changes::{Flags, Marks, Subset};
use super::encoding::Contents;
use super::indices::Indices;
use super::listed::{Ledger, Lists};
use super::marks::Selector;
use crate::error::Result;
use crate::memory::Bytes;
use crate::mpi::{Elements, ElementsMut, PrivateComm};
use crate::reduction::Reduction;
use crate::transport::{
    Circuit, Context, Direction, Form, Pace, Selection, Trip, Unloading, require_length,
};

/// Rings are made before any datatype is known, for elements of this size.
const USUAL_ELEMENT_BYTES: usize = 8;

/// What is left to do when an exchange has sent its messages.
pub struct Delivery<'a> {
    target: ElementsMut<'a>,
    reduction: Option<Reduction>,
    marks: Option<Marks<'a>>,
}

pub struct Traffic {
    circuit: Circuit,
    cargo: Cargo,
}

/// What packs and unpacks the messages.
struct Cargo {
    comm: PrivateComm,
    layout: Arc<Mirroring>,
    tiling: Option<Vec<usize>>,
    /// For changed-only exchanges, made by the first: of owned elements, then of ghosts.
    selectors: [Option<Selector>; 2],
    subset: Option<Subset>,
    /// For listed exchanges, made by the first.
    ledger: Option<Ledger>,
}

impl Mirroring {
    /// The side that an exchange reads, and the side that it writes.
    fn sides(&self, is_reduce: bool) -> (&Side, &Side) {
        if is_reduce { (&self.ghosts, &self.owned) } else { (&self.owned, &self.ghosts) }
    }
}

/// An exchange's outer error leaves the ranks out of step. Its inner one is a wrong message, which
/// is used up like any other.
impl Traffic {
    /// Collective.
    pub fn open(context: &Arc<Context>, layout: Arc<Mirroring>) -> Result<Self> {
        let lists = layout.owned.lists.iter().zip(&layout.ghosts.lists);
        let lens =
            lists.map(|(owned, ghosts)| [owned, ghosts].map(|it| it.len() * USUAL_ELEMENT_BYTES));
        let peers: Vec<_> = layout.peers.iter().copied().zip(lens).collect();
        let (comm, tiling) = (context.comm.clone(), layout.tiling());
        let cargo =
            Cargo { comm, layout, tiling, selectors: [None, None], subset: None, ledger: None };
        Ok(Self { circuit: Circuit::open(context, &peers)?, cargo })
    }

    pub fn abandon(self) {
        self.circuit.abandon();
    }

    /// The steps that may fail before anything is sent.
    #[inline]
    pub fn prepare(&mut self, operation: &Operation) -> Result<()> {
        let (cargo, datatype) = (&mut self.cargo, operation.source.datatype());
        datatype.require_packable(&cargo.comm)?;
        operation.reduction.iter().try_for_each(|it| it.require_applicable(&cargo.comm))?;
        if operation.marks.is_none() {
            return Ok(());
        }
        let is_reduce = operation.reduction.is_some();
        let (from, to) = cargo.layout.sides(is_reduce);
        for (channel, (sent, received)) in from.lists.iter().zip(&to.lists).enumerate() {
            self.circuit
                .foresee(channel, Contents::longest(sent.len().max(received.len()), datatype.size));
        }
        let selector = &mut cargo.selectors[usize::from(is_reduce)];
        if selector.is_none() {
            cargo.subset = Some(Subset::with_room_for(from.lists.iter().chain(&to.lists))?);
            *selector = Some(Selector::new(from)?);
        }
        Ok(())
    }

    /// Comes before a listed exchange.
    pub fn check_list(&mut self, lists: &Lists, is_reduce: bool) -> Result<()> {
        let layout = &self.cargo.layout;
        let ledger = match &mut self.cargo.ledger {
            Some(ledger) => ledger,
            none => none.insert(Ledger::new(layout.owned.len.max(layout.ghosts.len))?),
        };
        let name = if is_reduce { "n_ghost" } else { "n_owned" };
        ledger.check(lists.list, name, layout.sides(is_reduce).0.len)
    }

    /// A whole blocking update, in which peer i gets the `lens[i]` bytes that `fill` writes.
    pub fn round(
        &mut self,
        lens: &[usize],
        mut fill: impl FnMut(usize, &mut [u8]) -> Result<()>,
        consume: impl FnMut(usize, &[u8]) -> Result<()>,
    ) -> Result<Result<()>> {
        let (direction, pace, selection) = (Direction::Update, Pace::Blocking, Selection::Runs);
        let mut trip = self.circuit.start(Form { direction, pace, selection })?;
        trip.expect_all(|_| usize::MAX)?;
        for peer in trip.destinations() {
            trip.send_with(peer, lens[peer], |room| fill(peer, room))?;
        }
        let mut unloading = trip.launch()?;
        unloading.read_all(false, consume)?;
        unloading.finish()
    }

    #[inline]
    pub fn run(&mut self, operation: Operation) -> Result<Result<()>> {
        let mut trip = self.circuit.start(operation.form(Pace::Blocking))?;
        let (Operation { source, target, reduction, marks }, cargo) = (operation, &mut self.cargo);
        let is_plain_copy = reduction.is_none() && marks.is_none() && target.datatype().dense;
        let Some(tiling) = cargo.tiling.as_ref().filter(|_| is_plain_copy && trip.takes_rooms())
        else {
            cargo.load(&mut trip, source, reduction.is_some(), marks)?;
            return cargo.unload(trip.launch()?, Delivery { target, reduction, marks });
        };
        let mut ghosts = target.into_bytes().expect("the type is dense");
        for &peer in tiling {
            let len = cargo.layout.ghosts.lists[peer].len() * source.datatype().size;
            trip.receive(peer, Bytes::cut(&mut ghosts, len))?;
        }
        cargo.send_all(&mut trip, source, false)?;
        trip.launch()?.finish()
    }

    /// Gives the exchange's number, and what its end needs.
    pub fn begin<'a>(&mut self, operation: Operation<'a>) -> Result<(u64, Delivery<'a>)> {
        let form = operation.form(Pace::Split);
        let Operation { source, target, reduction, marks } = operation;
        let load =
            |trip: &mut Trip<'_>| self.cargo.load_copies(trip, source, reduction.is_some(), marks);
        Ok((self.circuit.begin(form, load)?, Delivery { target, reduction, marks }))
    }

    pub fn end(&mut self, number: u64, delivery: Delivery) -> Result<Result<()>> {
        self.cargo.unload(self.circuit.resume(number)?, delivery)
    }
}

impl Cargo {
    #[inline]
    fn load<'a>(
        &mut self,
        trip: &mut Trip<'a>,
        source: Elements<'a>,
        is_reduce: bool,
        marks: Option<Marks>,
    ) -> Result<()> {
        if marks.is_some() {
            return self.load_copies(trip, source, is_reduce, marks);
        }
        self.expect(trip, source, is_reduce)?;
        self.send_all(trip, source, is_reduce)
    }

    #[inline]
    fn expect(&self, trip: &mut Trip, source: Elements, is_reduce: bool) -> Result<()> {
        let lists = &self.layout.sides(is_reduce).1.lists;
        trip.expect_all(|peer| lists[peer].len() * source.datatype().size)
    }

    /// Sends adjacent elements from where they lie.
    #[inline]
    fn send_all<'a>(
        &self,
        trip: &mut Trip<'a>,
        source: Elements<'a>,
        is_reduce: bool,
    ) -> Result<()> {
        trip.destinations().try_for_each(|peer| {
            let list = &self.layout.sides(is_reduce).0.lists[peer];
            match list.run().and_then(|run| source.slice(run).as_bytes()) {
                Some(bytes) => trip.send(peer, bytes),
                None => self.send_packed(trip, source, peer, list),
            }
        })
    }

    #[inline]
    fn send_packed(
        &self,
        trip: &mut Trip,
        source: Elements,
        peer: usize,
        list: &Indices,
    ) -> Result<()> {
        let len = list.len() * source.datatype().size;
        trip.send_with(peer, len, |room| list.pack(&self.comm, &source, room))
    }

    /// The source may change as soon as this returns.
    fn load_copies(
        &mut self,
        trip: &mut Trip,
        source: Elements,
        is_reduce: bool,
        marks: Option<Marks>,
    ) -> Result<()> {
        self.expect(trip, source, is_reduce)?;
        let lists = &self.layout.sides(is_reduce).0.lists;
        let Some(marks) = marks else {
            return trip
                .destinations()
                .try_for_each(|peer| self.send_packed(trip, source, peer, &lists[peer]));
        };
        let selector = self.selectors[usize::from(is_reduce)].as_mut();
        let (selector, subset) = selector.zip(self.subset.as_mut()).expect("it was prepared");
        match marks {
            Marks::Flags(flags) => selector.select_flagged(flags.changed),
            Marks::Lists(lists) => selector.select_listed(lists.list),
        }
        for peer in trip.destinations() {
            let (list, selected) = (&lists[peer], selector.selected(peer));
            let format = subset.select(list, &selected, source.datatype().size);
            trip.send_with(peer, format.len(), |message| {
                let values = format.write(selected.bits, subset.positions(), message);
                subset.indices(list, format).pack(&self.comm, &source, values)
            })?;
        }
        Ok(())
    }

    #[inline]
    fn unload(&mut self, mut unloading: Unloading, delivery: Delivery) -> Result<Result<()>> {
        let Delivery { mut target, reduction, marks } = delivery;
        let (comm, reduction, size) = (&self.comm, reduction.as_ref(), target.datatype().size);
        let lists = &self.layout.sides(reduction.is_some()).1.lists;
        let keeps_order = reduction.is_some() || matches!(marks, Some(Marks::Lists(_)));
        unloading.read_all(keeps_order, |channel, message| {
            let (peer, list) = (self.layout.peers[channel], &lists[channel]);
            let Some(subset) = self.subset.as_mut().filter(|_| marks.is_some()) else {
                require_length(peer, message.len(), list.len() * size)?;
                return list.unpack(comm, reduction, message, &mut target);
            };
            let format = subset
                .read(list, message, size)
                .map_err(|error| error.within(format_args!("the message from rank {peer}")))?;
            let indices = subset.indices(list, format);
            match (marks, &mut self.ledger) {
                (Some(Marks::Flags(Flags { arrived: Some(arrived), .. })), _) => {
                    indices.iter().for_each(|index| arrived[index].set(1));
                }
                (Some(Marks::Lists(Lists { arrived: Some((room, _)), .. })), Some(ledger)) => {
                    match reduction {
                        None => ledger.note_written(indices, room),
                        _ => ledger.note_reduced(comm, indices, &target.as_elements(), room)?,
                    }
                }
                _ => {}
            }
            indices.unpack(comm, reduction, &message[..format.count * size], &mut target)
        })?;
        let outcome = unloading.finish()?;
        let (Some(Marks::Lists(Lists { arrived: Some((room, count)), .. })), Some(ledger)) =
            (marks, &mut self.ledger)
        else {
            return Ok(outcome);
        };
        let listed = match reduction {
            None => Ok(ledger.close_update()),
            Some(_) => ledger.close_reduction(comm, &target.as_elements(), room),
        };
        Ok(outcome.and(listed.map(|listed| count.set(listed as i64))))
    }
}
