//! The schedules of collectives, whose data are ranges of an input, an output and scratch memory.
//!
//! Addresses are checked against each region's length. That no step touches a range which an open
//! request is using is the builders' duty, and their tests check it at every size.

use std::marker::PhantomData;
use std::ops::Range;

use super::{Buffers, Outlet, Schedule, Step, execute};
use crate::error::Result;
use crate::link::{Links, Piece, Requests, Room, require_length};
use crate::memory::{Bytes, Loan};
use crate::reduction::{Operands, Operator};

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

/// `result = left op right`, or with `copies`, `result = left`.
#[derive(Clone, Copy, Debug)]
pub struct Work {
    pub left: Span,
    pub right: Span,
    pub result: Span,
    pub copies: Option<Blocks>,
}

/// So many adjacent blocks are copied, to places that are `stride` bytes apart.
#[derive(Clone, Copy, Debug)]
pub struct Blocks {
    pub count: usize,
    pub stride: usize,
}

impl Blocks {
    /// # Safety
    /// The blocks of `len` bytes are readable, and their places writable.
    #[inline(never)]
    unsafe fn copy(&self, from: *const u8, to: *mut u8, len: usize) {
        for it in 0..self.count {
            // SAFETY: each block has its place, which lies apart from it.
            let (block, place) = unsafe {
                (
                    Bytes::from_raw(from.add(it * len), len),
                    Bytes::from_raw_mut(to.add(it * self.stride), len),
                )
            };
            place.copy_from_own(block);
        }
    }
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
        assert!(from.region != to.region || from.start.abs_diff(to.start) >= to.len);
        let (from, to) = (self.reads(from), self.writes(to));
        // Blocks that are dealt out at a regular distance take one step together.
        if let Some(Step::Compute(last)) = self.schedule.steps.last_mut()
            && let Work { left, result, copies: Some(Blocks { count, stride }), .. } = last
            && from == (Span { start: left.start + *count * left.len, ..*left })
            && to.region == result.region
            && let Some(distance) = to.start.checked_sub(result.start)
            && (*count == 1 || distance == *count * *stride)
        {
            (*stride, *count) = (distance / *count, *count + 1);
            return;
        }
        self.work(Work {
            left: from,
            right: to,
            result: to,
            copies: Some(Blocks { count: 1, stride: 0 }),
        });
    }

    /// `result = left op right`. At most one operand is a message.
    pub fn reduce(&mut self, left: Span, right: Span, result: Span) {
        let is_sound = |operand: Span| {
            let is_apart = operand.region != result.region
                || operand.start.abs_diff(result.start) >= result.len;
            operand.len == result.len && (operand == result || is_apart)
        };
        assert!(is_sound(left) && is_sound(right));
        assert!(left.region != Region::Message || right.region != Region::Message);
        let (left, right, result) = (self.reads(left), self.reads(right), self.writes(result));
        self.work(Work { left, right, result, copies: None });
    }

    fn work(&mut self, mut work: Work) {
        let operand =
            if work.left.region == Region::Message { &mut work.left } else { &mut work.right };
        match (operand.region == Region::Message).then(|| std::mem::take(&mut operand.start)) {
            Some(receive) => self.schedule.read(receive as u32, work),
            None => self.schedule.compute(work),
        }
    }

    pub(super) fn bind(self, links: &mut Links) -> Bound {
        Bound { steps: self.schedule.bind(links).steps, extents: self.extents }
    }
}

/// A collective's schedule that is bound to links, and so ready to run.
pub struct Bound {
    steps: Vec<Step<Span, Work>>,
    extents: [usize; 3],
}

impl Bound {
    #[inline(never)]
    pub fn run(
        &self,
        links: &mut Links,
        input: &Bytes,
        output: &mut Bytes,
        operator: &Operator,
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
    operator: &'a Operator<'a>,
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
    fn work(&mut self, work: &Work, message: Option<Piece>) -> Result<()> {
        let (mut offset, mut len) = (0, work.result.len);
        if let Some(message) = message {
            require_length(message.source, message.total, len)?;
            (offset, len) = (message.offset, message.bytes.len());
            self.starts[Region::Message as usize] =
                message.bytes.as_ptr().wrapping_sub(offset).cast_mut();
        }
        let [left, right, result] =
            [work.left, work.right, work.result].map(|it| self.address(it).wrapping_add(offset));
        // SAFETY: all three are within their regions, and the builder has checked overlaps.
        unsafe {
            match &work.copies {
                None => return self.operator.apply(Operands::from_raw(left, right, result, len)),
                Some(blocks) => blocks.copy(left, result, len),
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn takes_pieces(&self) -> bool {
        self.operator.takes_pieces
    }
}
