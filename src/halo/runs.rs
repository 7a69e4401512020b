//! An update in which each element is a run of items, of any length.
//!
//! The lengths go first. The items follow in rounds of bounded messages, so that the plan's
//! buffers do not grow with them.

use std::ops::Range;

use bytemuck::{bytes_of, pod_read_unaligned as read};

use super::form::{Check, Direction, Form, Pace, Selection};
use super::indices::Indices;
use super::plan::Plan;
use crate::error::{Class, Result, ensure};
use crate::link::{Piece, Room, require_length};
use crate::memory;
use crate::mpi::{Elements, ElementsMut};
use crate::schedule::{Buffers, Outlet};

const MESSAGE_BYTES: usize = 256 << 10;
const LENGTH_BYTES: usize = size_of::<i64>();

/// Where each element's run starts, and where the last ends. They ascend from 0 or more.
#[derive(Clone, Copy)]
pub struct Starts<'a>(&'a [i64]);

impl<'a> Starts<'a> {
    pub fn new(starts: &'a [i64]) -> Result<Self> {
        ensure!(starts[0] >= 0, Arg, "start[0] is negative: {}", starts[0]);
        if let Some(i) = starts.windows(2).position(|pair| pair[0] > pair[1]) {
            let (next, here, there) = (i + 1, starts[i], starts[i + 1]);
            let cause = format!("start[{next}] is {there}, less than start[{i}], which is {here}");
            return Err(Class::Arg.because(cause));
        }
        Ok(Self(starts))
    }

    pub fn end(self) -> usize {
        self.0[self.0.len() - 1] as usize
    }

    fn run(self, element: usize) -> Range<usize> {
        self.0[element] as usize..self.0[element + 1] as usize
    }

    /// The runs of one peer's entries, end to end.
    fn stream(self, list: &Indices) -> Stream<impl Iterator<Item = Range<usize>>> {
        let left = list.iter().map(|element| self.run(element).len()).sum();
        Stream { runs: list.iter().map(move |element| self.run(element)), current: 0..0, left }
    }
}

struct Stream<I> {
    runs: I,
    current: Range<usize>,
    /// How many items are yet to be shown.
    left: usize,
}

impl<I: Iterator<Item = Range<usize>>> Stream<I> {
    /// Shows the next `count` items in stretches, each with its place in their packed form.
    fn take(
        &mut self,
        count: usize,
        size: usize,
        mut visit: impl FnMut(Range<usize>, Range<usize>) -> Result<()>,
    ) -> Result<()> {
        self.left -= count;
        let mut done = 0;
        while done < count {
            while self.current.is_empty() {
                self.current = self.runs.next().expect("items are left");
            }
            let (start, len) = (self.current.start, self.current.len().min(count - done));
            visit(start..start + len, done * size..(done + len) * size)?;
            self.current.start += len;
            done += len;
        }
        Ok(())
    }
}

/// One update, in which channel i gets the `lens[i]` bytes that `fill` writes.
struct Round<'l, F, C> {
    check: Check,
    lens: &'l [usize],
    fill: F,
    consume: C,
}

impl<'a, F, C> Buffers<'a> for Round<'_, F, C>
where
    F: FnMut(usize, &mut [u8]) -> Result<()>,
    C: FnMut(usize, &[u8]) -> Result<()>,
{
    type Block = usize;
    type Work = usize;

    fn room(&mut self, _: usize) -> Room<'a> {
        Room::Likely(MESSAGE_BYTES)
    }

    fn send(&mut self, channel: usize, outlet: Outlet) -> Result<()> {
        self.check.pack(outlet, self.lens[channel], |room| (self.fill)(channel, room))
    }

    fn work(&mut self, &channel: &usize, message: Option<Piece>) -> Result<()> {
        message.map_or(Ok(()), |message| (self.consume)(channel, self.check.open(message)?))
    }
}

impl Plan<'_> {
    fn round(
        &mut self,
        lens: &[usize],
        fill: impl FnMut(usize, &mut [u8]) -> Result<()>,
        consume: impl FnMut(usize, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let form =
            Form { direction: Direction::Update, pace: Pace::Blocking, selection: Selection::Runs };
        let check = Check(self.context.settings.check.then_some(form));
        self.keeping_in_step(|channels, _| {
            channels.run(form, &mut Round { check, lens, fill, consume })
        })?
    }

    /// Collective. Gives the starts of the ghosts' runs, whose items go where `allocate` says once
    /// it is told their number. An error in an argument, on any rank, is returned on all.
    pub fn update_runs<'t>(
        &mut self,
        owned: Result<(Starts, Elements)>,
        allocate: impl FnOnce(usize) -> Result<ElementsMut<'t>>,
    ) -> Result<Vec<i64>> {
        let (context, layout) = (self.context.clone(), self.layout.clone());
        let comm = &context.comm;
        let (starts, source, mut ghost_starts) =
            context.agree(owned.and_then(|(starts, items)| {
                items.datatype().require_packable(comm)?;
                Ok((starts, items, memory::zeroed::<i64>(layout.ghosts.len + 1)?))
            }))?;
        let (sent, wanted) = (&layout.owned.lists, &layout.ghosts.lists);

        let write_lengths = |peer: usize, message: &mut [u8]| {
            for (element, place) in sent[peer].iter().zip(message.chunks_mut(LENGTH_BYTES)) {
                place.copy_from_slice(bytes_of(&(starts.run(element).len() as i64)));
            }
            Ok(())
        };
        let lens: Vec<_> = sent.iter().map(|list| list.len() * LENGTH_BYTES).collect();
        let measured = self.round(&lens, write_lengths, |peer, message| {
            require_length(layout.peers[peer], message.len(), wanted[peer].len() * LENGTH_BYTES)?;
            for (ghost, length) in wanted[peer].iter().zip(message.chunks(LENGTH_BYTES)) {
                ghost_starts[ghost + 1] = read(length);
            }
            Ok(())
        });
        let mut end = 0i64;
        for start in &mut ghost_starts {
            end = end.saturating_add(*start);
            *start = end;
        }
        let mut target = context.agree(measured.and_then(|()| allocate(end as usize)))?;

        let mut outgoing: Vec<_> = sent.iter().map(|list| starts.stream(list)).collect();
        let mut incoming: Vec<_> =
            wanted.iter().map(|it| Starts(&ghost_starts).stream(it)).collect();
        let size = source.datatype().size;
        let longest = outgoing.iter().map(|stream| stream.left).max().unwrap_or(0);
        let [longest, widest, narrowest] = context
            .allreduce([longest, size, !size], |a, b| std::array::from_fn(|i| a[i].max(b[i])))?;
        ensure!(widest == !narrowest, Truncate, "items have from {} to {widest} bytes", !narrowest);
        let step = MESSAGE_BYTES.checked_div(size).map_or(usize::MAX, |step| step.max(1));
        for _ in 0..longest.div_ceil(step) {
            let lens: Vec<_> = outgoing.iter().map(|it| it.left.min(step) * size).collect();
            let pack = |peer: usize, message: &mut [u8]| {
                let count = outgoing[peer].left.min(step);
                outgoing[peer].take(count, size, |items, place| {
                    source.slice(items).pack(comm, &mut message[place])
                })
            };
            self.round(&lens, pack, |peer, message| {
                let count = incoming[peer].left.min(step);
                require_length(layout.peers[peer], message.len(), count * size)?;
                incoming[peer].take(count, size, |items, place| {
                    target.slice_mut(items).unpack(comm, &message[place])
                })
            })?;
        }
        drop(incoming);
        Ok(ghost_starts)
    }
}
