//! The schedules of collectives, whose data are ranges of an input, an output and scratch memory.
//!
//! Addresses are checked against each region's length. That no step touches a range which an open
//! request is using is the builders' duty, and their tests check it at every size.

use std::marker::PhantomData;
use std::ops::Range;

use super::{Buffers, Outlet, Schedule, Step, execute};
use crate::error::Result;
use crate::link::{Links, PIECE_GRAIN, Piece, Requests, Room, require_length};
use crate::memory::{Bytes, Loan};
use crate::reduction::Operands;

/// So much scratch memory is taken from the stack.
const STACK_BYTES: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Region {
    Input,
    Output,
    Scratch,
    /// The message that a `Read` step has waited for.
    Message,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub region: Region,
    pub start: usize,
    pub len: usize,
}

impl Region {
    pub fn at(self, bytes: Range<usize>) -> Span {
        Span { region: self, start: bytes.start, len: bytes.len() }
    }
}

impl Span {
    pub fn slice(self, bytes: Range<usize>) -> Self {
        assert!(bytes.end <= self.len);
        self.region.at(self.start + bytes.start..self.start + bytes.end)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Work {
    /// Copies `count` adjacent blocks of this length to places that are `stride` bytes apart.
    Copy {
        from: Span,
        to: Span,
        count: usize,
        stride: usize,
    },
    Reduce {
        left: Span,
        right: Span,
        result: Span,
    },
}

/// How a collective combines operands, and the bytes of one.
#[derive(Clone, Copy)]
pub struct Operator<'a> {
    pub apply: &'a dyn Fn(Operands) -> Result<()>,
    pub grain: usize,
}

impl Operator<'_> {
    /// For collectives that only move data.
    pub const NONE: Self = Self { apply: &|_| Ok(()), grain: 1 };
}

/// Writes a collective's schedule.
#[derive(Default)]
pub struct Builder {
    pub schedule: Schedule<Span, Work>,
    /// How much of the input, the output and scratch memory the steps use.
    extents: [usize; 3],
}

impl Builder {
    fn reads(&mut self, span: Span) -> Span {
        if let Some(extent) = self.extents.get_mut(span.region as usize) {
            *extent = (span.start + span.len).max(*extent);
        }
        span
    }

    fn writes(&mut self, span: Span) -> Span {
        assert!(matches!(span.region, Region::Output | Region::Scratch));
        self.reads(span)
    }

    pub fn send(&mut self, destination: usize, from: Span) {
        assert!(from.region != Region::Message);
        let from = self.reads(from);
        self.schedule.send(destination, from);
    }

    pub fn receive(&mut self, source: usize, into: Span) {
        let into = self.writes(into);
        self.schedule.receive(source, into);
    }

    /// Starts a receive whose message stays where it arrives, and gives it as an operand.
    pub fn expect(&mut self, source: usize, len: usize) -> Span {
        let number = self.schedule.receive(source, Region::Message.at(0..len)) as usize;
        // A message has no offset, so that field holds the number of its receive.
        Span { region: Region::Message, start: number, len }
    }

    pub fn wait(&mut self) {
        self.schedule.wait();
    }

    pub fn copy(&mut self, from: Span, to: Span) {
        assert_eq!(from.len, to.len);
        if from == to {
            return;
        }
        let (from, to) = (self.reads(from), self.writes(to));
        // Blocks that are dealt out at a regular distance take one step together.
        if let Some(Step::Compute(Work::Copy { from: first, to: place, count, stride })) =
            self.schedule.steps.last_mut()
            && from == (Span { start: first.start + *count * first.len, ..*first })
            && to.region == place.region
            && let Some(distance) = to.start.checked_sub(place.start)
            && (*count == 1 || distance == *count * *stride)
        {
            (*stride, *count) = (distance / *count, *count + 1);
            return;
        }
        self.work([from; 2], Work::Copy { from, to, count: 1, stride: 0 });
    }

    /// `result = left op right`. At most one operand is a message.
    pub fn reduce(&mut self, left: Span, right: Span, result: Span) {
        let is_sound = |operand: Span| {
            let is_apart = operand.region != result.region
                || operand.start.abs_diff(result.start) >= result.len;
            operand.len == result.len && (operand == result || is_apart)
        };
        assert!(is_sound(left) && is_sound(right));
        let (left, right, result) = (self.reads(left), self.reads(right), self.writes(result));
        self.work([left, right], Work::Reduce { left, right, result });
    }

    fn work(&mut self, operands: [Span; 2], work: Work) {
        match operands.into_iter().find(|span| span.region == Region::Message) {
            Some(message) => self.schedule.read(message.start as u32, work),
            None => self.schedule.compute(work),
        }
    }

    pub(super) fn bind(self, links: &mut Links) -> Collective {
        Collective { steps: self.schedule.bind(links).steps, extents: self.extents }
    }
}

/// A collective's schedule, ready to run.
pub struct Collective {
    steps: Vec<Step<Span, Work>>,
    extents: [usize; 3],
}

impl Collective {
    #[inline(always)]
    pub fn run(
        &self,
        links: &mut Links,
        input: &Bytes,
        output: &mut Bytes,
        operator: Operator,
    ) -> Result<()> {
        #[repr(align(64))]
        struct Stack([u8; STACK_BYTES]);
        let [input_len, output_len, scratch_len] = self.extents;
        assert!(input_len <= input.len() && output_len <= output.len());
        let (mut stack, mut heap);
        let scratch = match scratch_len {
            0 => std::ptr::dangling_mut(),
            1..=STACK_BYTES => {
                stack = Stack([0; STACK_BYTES]);
                stack.0.as_mut_ptr()
            }
            _ => {
                heap = Loan::new(scratch_len)?;
                heap.as_mut_ptr()
            }
        };
        let starts = [input.as_ptr().cast_mut(), output.as_mut_ptr(), scratch, scratch];
        let mut regions = Regions { starts, operator, memory: PhantomData };
        let mut requests = Requests::new(links);
        execute(&self.steps, &mut requests, None, &mut regions)?;
        requests.finish()
    }
}

/// Each region is at least as long as the schedule needs.
struct Regions<'a> {
    starts: [*mut u8; 4],
    operator: Operator<'a>,
    memory: PhantomData<&'a mut Bytes>,
}

impl Regions<'_> {
    #[inline(always)]
    fn address(&self, span: Span) -> *mut u8 {
        self.starts[span.region as usize].wrapping_add(span.start)
    }
}

impl<'a> Buffers<'a> for Regions<'a> {
    type Block = Span;
    type Work = Work;

    #[inline(always)]
    fn room(&mut self, span: Span) -> Room<'a> {
        match span.region {
            Region::Message => Room::Likely(span.len),
            // SAFETY: it is within a writable region, and no other step uses it before the wait.
            _ => Room::Given(unsafe { Bytes::from_raw_mut(self.address(span), span.len) }),
        }
    }

    #[inline(always)]
    fn send(&mut self, span: Span, outlet: Outlet<'_, 'a>) -> Result<()> {
        // SAFETY: it is within its region, and no step writes it before the wait.
        outlet.lend(unsafe { Bytes::from_raw(self.address(span), span.len) })
    }

    #[inline(always)]
    fn work(&mut self, work: Work, message: Piece) -> Result<()> {
        let (Work::Copy { from: left, to: result, .. } | Work::Reduce { left, result, .. }) = work;
        let right = if let Work::Reduce { right, .. } = work { right } else { left };
        let (mut offset, mut len) = (0, result.len);
        if left.region == Region::Message || right.region == Region::Message {
            require_length(message.source, message.total, len)?;
            (offset, len) = (message.offset, message.bytes.len());
        }
        let address = |span: Span| match span.region {
            Region::Message => message.bytes.as_ptr(),
            _ => self.address(span).wrapping_add(offset),
        };
        let to = self.address(result).wrapping_add(offset);
        match work {
            Work::Copy { count, stride, .. } => (0..count).for_each(|block| {
                // SAFETY: the builder has counted every block in its region's extent.
                unsafe { to.add(block * stride).copy_from(address(left).add(block * len), len) };
                crate::memory::freeze(to);
            }),
            // SAFETY: all three are within their regions, and the builder has checked overlaps.
            Work::Reduce { .. } => (self.operator.apply)(unsafe {
                Operands::from_raw(address(left), address(right), to, len)
            })?,
        }
        Ok(())
    }

    #[inline(always)]
    fn takes_pieces(&self) -> bool {
        self.operator.grain.is_power_of_two() && self.operator.grain <= PIECE_GRAIN
    }
}
