//! The packed form of the user's elements, a range of bytes at a time, in bounded memory.
//!
//! Ranges follow one another from 0, none longer than the first, and may cut through elements.

use std::ops::Range;

use crate::error::Result;
use crate::memory::{Bytes, Loan};
use crate::mpi::{Elements, ElementsMut, PrivateComm};

/// Cuts `0..len` into ranges of `step`.
#[inline]
pub(super) fn cut(len: usize, step: usize) -> impl Iterator<Item = Range<usize>> {
    let from = move |start: usize| (start < len).then(|| start..len.min(start + step));
    std::iter::successors(from(0), move |previous| from(previous.end))
}

/// Runs a reduction on one window after another, each of whole operands of `grain` bytes and at
/// most `most` bytes if it can be. Without `own`, that operand is in `results`. `run` gets the same
/// two in packed form, with no bytes for results that there are not.
#[inline(always)]
pub(super) fn reduce_in_windows(
    comm: &PrivateComm,
    own: Option<Elements>,
    mut results: Option<ElementsMut>,
    (most, grain): (usize, usize),
    run: impl Fn(Option<&Bytes>, &mut Bytes) -> Result<()>,
) -> Result<()> {
    let any = own.or(results.as_ref().map(ElementsMut::as_elements)).expect("there is an operand");
    let (len, datatype) = (any.packed_len(), *any.datatype());
    if datatype.dense && (1..=most).contains(&len) {
        let results = results.and_then(ElementsMut::into_bytes).unwrap_or_default();
        return run(own.and_then(|own| own.as_bytes()), results);
    }
    datatype.require_packable(comm)?;
    let (mut packer, mut unpacker) = (Packer::default(), Unpacker::default());
    let outcomes = cut(len, (most / grain).max(1) * grain).map(|window| {
        let own = match (own, &results) {
            (Some(own), _) => Some(packer.read(comm, own, window.clone())?),
            (None, Some(both)) if !datatype.dense => {
                Some(Bytes::of(packer.stage(comm, both.as_elements(), window.clone())?))
            }
            (None, _) => None,
        };
        match &mut results {
            Some(results) => unpacker.write(comm, results, window, |room| run(own, room)),
            None => run(own, <_>::default()),
        }
    });
    outcomes.fold(Ok(()), Result::and)
}

/// Room for a range with a cut element at each end.
fn provide(staging: &mut Loan, elements: &Elements, range: &Range<usize>) -> Result<()> {
    if staging.is_empty() {
        let len = range.len() + 2 * elements.datatype().size;
        *staging = Loan::new(len.min(elements.packed_len()))?;
    }
    Ok(())
}

#[derive(Default)]
pub(super) struct Packer {
    staging: Loan,
    /// The bytes that are staged.
    held: Range<usize>,
}

impl Packer {
    #[inline(always)]
    pub fn read<'a>(
        &'a mut self,
        comm: &PrivateComm,
        elements: Elements<'a>,
        range: Range<usize>,
    ) -> Result<&'a Bytes> {
        match elements.as_bytes() {
            Some(bytes) => Ok(&bytes[range]),
            None => self.stage(comm, elements, range).map(Bytes::of),
        }
    }

    fn stage(
        &mut self,
        comm: &PrivateComm,
        elements: Elements,
        range: Range<usize>,
    ) -> Result<&[u8]> {
        if range.end > self.held.end {
            provide(&mut self.staging, &elements, &range)?;
            let size = elements.datatype().size;
            let (first, end) = (range.start / size, range.end.div_ceil(size));
            self.held = first * size..end * size;
            elements.slice(first..end).pack(comm, &mut self.staging[..self.held.len()])?;
        }
        Ok(&self.staging[range.start - self.held.start..][..range.len()])
    }
}

#[derive(Default)]
pub(super) struct Unpacker {
    /// Starts with what has arrived of the first unfinished element.
    staging: Loan,
}

impl Unpacker {
    /// Lets `fill` write the range. If the elements are dense, it sees their own memory.
    #[inline(always)]
    pub fn write(
        &mut self,
        comm: &PrivateComm,
        elements: &mut ElementsMut,
        range: Range<usize>,
        fill: impl FnOnce(&mut Bytes) -> Result<()>,
    ) -> Result<()> {
        let is_dense = elements.as_bytes_mut().is_some();
        if !is_dense {
            provide(&mut self.staging, &elements.as_elements(), &range)?;
        }
        let size = elements.datatype().size;
        fill(match elements.as_bytes_mut() {
            Some(bytes) => &mut bytes[range.clone()],
            None => Bytes::of_mut(&mut self.staging[range.start % size..][..range.len()]),
        })?;
        if is_dense { Ok(()) } else { self.flush(comm, elements, range) }
    }

    fn flush(
        &mut self,
        comm: &PrivateComm,
        elements: &mut ElementsMut,
        range: Range<usize>,
    ) -> Result<()> {
        let size = elements.datatype().size;
        let finished = range.start / size..range.end / size;
        if !finished.is_empty() {
            let len = finished.len() * size;
            elements.slice_mut(finished).unpack(comm, &self.staging[..len])?;
            self.staging.copy_within(len..len + range.end % size, 0);
        }
        Ok(())
    }
}
