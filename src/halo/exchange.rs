//! What an exchange sends to each peer, and what it does with each peer's message.

use std::sync::Arc;

use super::Operation;
use super::build::{Mirroring, Side};
use super::changes::{Flags, Marks, Subset};
use super::channels::Channels;
use super::encoding::Contents;
use super::form::{Check, Pace};
use super::listed::{ArrivalList, Lists};
use super::marks::Selector;
use crate::comm::Context;
use crate::error::Result;
use crate::link::{Piece, Room, require_length};
use crate::memory::Bytes;
use crate::mpi::PrivateComm;
use crate::schedule::{Buffers, Outlet};

/// What packs and unpacks a plan's messages.
pub struct Packing {
    comm: PrivateComm,
    mirroring: Arc<Mirroring>,
    is_checked: bool,
    /// Whether a blocking update may receive straight into the ghosts.
    has_rooms: bool,
    /// For changed-only exchanges, made by the first: of owned elements, then of ghosts.
    selectors: [Option<Selector>; 2],
    subset: Option<Subset>,
    /// For listed exchanges, made by the first.
    arrivals: Option<ArrivalList>,
}

impl Mirroring {
    /// The side that an exchange reads, and the side that it writes.
    #[inline(always)]
    fn sides(&self, is_reduce: bool) -> (&Side, &Side) {
        if is_reduce { (&self.ghosts, &self.owned) } else { (&self.owned, &self.ghosts) }
    }
}

impl Packing {
    pub fn new(context: &Context, mirroring: Arc<Mirroring>) -> Self {
        let is_checked = context.settings.check;
        Self {
            comm: context.comm.clone(),
            has_rooms: mirroring.tiling().is_some() && !is_checked,
            mirroring,
            is_checked,
            selectors: [None, None],
            subset: None,
            arrivals: None,
        }
    }

    /// The steps that may fail before anything is sent.
    #[inline(always)]
    pub fn prepare(&mut self, channels: &mut Channels, operation: &Operation) -> Result<()> {
        operation.source.datatype().require_packable(&self.comm)?;
        operation.reduction.iter().try_for_each(|it| it.require_applicable(&self.comm))?;
        operation.marks.map_or(Ok(()), |marks| self.select(channels, operation, marks))
    }

    #[inline(never)]
    fn select(
        &mut self,
        channels: &mut Channels,
        operation: &Operation,
        marks: Marks,
    ) -> Result<()> {
        let (is_reduce, size) = (operation.reduction.is_some(), operation.source.datatype().size);
        let (from, to) = self.mirroring.sides(is_reduce);
        for (channel, (sent, received)) in from.lists.iter().zip(&to.lists).enumerate() {
            channels.foresee(channel, Contents::longest(sent.len().max(received.len()), size));
        }
        let selector = match &mut self.selectors[usize::from(is_reduce)] {
            Some(selector) => selector,
            none => {
                self.subset = Some(Subset::with_room_for(from.lists.iter().chain(&to.lists))?);
                none.insert(Selector::new(from)?)
            }
        };
        match marks {
            Marks::Flags(flags) => selector.select_flagged(flags.changed),
            Marks::Lists(lists) => selector.select_listed(lists.list),
        }
        Ok(())
    }

    /// Comes before a listed exchange.
    pub fn check_list(&mut self, lists: &Lists, is_reduce: bool) -> Result<()> {
        let mirroring = &self.mirroring;
        let arrivals = match &mut self.arrivals {
            Some(arrivals) => arrivals,
            none => none.insert(ArrivalList::new(mirroring.owned.len.max(mirroring.ghosts.len))?),
        };
        let name = if is_reduce { "n_ghost" } else { "n_owned" };
        arrivals.check(lists.list, name, mirroring.sides(is_reduce).0.len)
    }

    /// Comes after a listed exchange, and tells its caller how many elements arrived.
    pub fn finish_list(&mut self, operation: &Operation) -> Result<()> {
        let (Some(Marks::Lists(Lists { arrived: Some((room, count)), .. })), Some(arrivals)) =
            (operation.marks, &mut self.arrivals)
        else {
            return Ok(());
        };
        let listed = match operation.reduction {
            None => arrivals.close_update(),
            Some(_) => {
                arrivals.close_reduction(&self.comm, &operation.target.as_elements(), room)?
            }
        };
        count.set(listed as i64);
        Ok(())
    }
}

/// The buffers of one exchange, or of one half of a split one. Its blocks are channels.
pub struct Exchange<'e, 'a> {
    packing: &'e mut Packing,
    operation: &'e mut Operation<'a>,
    check: Check,
    /// Adjacent elements are sent from where they lie.
    lends: bool,
    /// The ghosts that no receive has yet been given, if messages go straight there.
    rooms: Option<&'a mut Bytes>,
}

impl<'e, 'a> Exchange<'e, 'a> {
    /// For an operation that was prepared.
    #[inline(always)]
    pub fn new(packing: &'e mut Packing, operation: &'e mut Operation<'a>, pace: Pace) -> Self {
        let check = Check(packing.is_checked.then(|| operation.form(pace)));
        let lends = pace == Pace::Blocking && operation.marks.is_none() && !packing.is_checked;
        let is_plain_copy = lends && operation.reduction.is_none() && packing.has_rooms;
        let rooms = if is_plain_copy { operation.target.take_bytes() } else { None };
        Self { packing, operation, check, lends, rooms }
    }

    #[inline(never)]
    fn send_changed(&mut self, channel: usize, outlet: Outlet) -> Result<()> {
        let (Packing { comm, mirroring, selectors, subset, .. }, operation) =
            (&mut *self.packing, &*self.operation);
        let is_reduce = operation.reduction.is_some();
        let selector = selectors[usize::from(is_reduce)].as_mut();
        let (selector, subset) = selector.zip(subset.as_mut()).expect("it was prepared");
        let (list, selected) =
            (&mirroring.sides(is_reduce).0.lists[channel], selector.selected(channel));
        let contents = subset.select(list, &selected, operation.source.datatype().size);
        self.check.pack(outlet, contents.len(), |message| {
            let values = contents.write(selected.bits, subset.positions(), message);
            subset.indices(list, contents).pack(comm, &operation.source, values)
        })
    }

    #[inline(never)]
    fn read_changed(&mut self, channel: usize, source: usize, message: &[u8]) -> Result<()> {
        let Packing { comm, mirroring, subset, arrivals, .. } = &mut *self.packing;
        let Operation { target, reduction, marks, .. } = &mut *self.operation;
        let (list, size) =
            (&mirroring.sides(reduction.is_some()).1.lists[channel], target.datatype().size);
        let subset = subset.as_mut().expect("it was prepared");
        let contents = subset
            .read(list, message, size)
            .map_err(|error| error.within(format_args!("the message from rank {source}")))?;
        let indices = subset.indices(list, contents);
        match (*marks, arrivals) {
            (Some(Marks::Flags(Flags { arrived: Some(arrived), .. })), _) => {
                indices.iter().for_each(|index| arrived[index].set(1));
            }
            (Some(Marks::Lists(Lists { arrived: Some((room, _)), .. })), Some(arrivals)) => {
                match reduction {
                    None => arrivals.note_written(indices, room),
                    _ => arrivals.note_reduced(comm, indices, &target.as_elements(), room)?,
                }
            }
            _ => {}
        }
        indices.unpack(comm, reduction.as_ref(), &message[..contents.count * size], target)
    }
}

impl<'r, 'a: 'r> Buffers<'r> for Exchange<'_, 'a> {
    type Block = usize;
    type Work = usize;

    #[inline(always)]
    fn room(&mut self, channel: usize) -> Room<'r> {
        let side = self.packing.mirroring.sides(self.operation.reduction.is_some()).1;
        let len = side.lists[channel].len() * self.operation.source.datatype().size;
        self.rooms.as_mut().map_or(Room::Likely(len), |rest| Room::Given(Bytes::cut(rest, len)))
    }

    #[inline(always)]
    fn send(&mut self, channel: usize, outlet: Outlet<'_, 'r>) -> Result<()> {
        let (Packing { comm, mirroring, .. }, operation) = (&*self.packing, &*self.operation);
        let (list, source) =
            (&mirroring.sides(operation.reduction.is_some()).0.lists[channel], &operation.source);
        if let Some(bytes) =
            list.run().filter(|_| self.lends).and_then(|run| source.slice(run).as_bytes())
        {
            return outlet.lend(bytes);
        }
        if operation.marks.is_some() {
            return self.send_changed(channel, outlet);
        }
        self.check.pack(
            outlet,
            list.len() * source.datatype().size,
            #[inline(always)]
            |room| list.pack(comm, source, room),
        )
    }

    #[inline(always)]
    fn work(&mut self, &channel: &usize, message: Option<Piece>) -> Result<()> {
        // With rooms, only a message that did not fit comes here, and that is already an error.
        let (None, Some(message)) = (&self.rooms, message) else { return Ok(()) };
        let (source, message) = (message.source, self.check.open(message)?);
        if self.operation.marks.is_some() {
            return self.read_changed(channel, source, message);
        }
        let Operation { target, reduction, .. } = &mut *self.operation;
        let list = &self.packing.mirroring.sides(reduction.is_some()).1.lists[channel];
        require_length(source, message.len(), list.len() * target.datatype().size)?;
        list.unpack(&self.packing.comm, reduction.as_ref(), message, target)
    }
}
