//! Discovery with one record of a user's datatype for each target, where targets may repeat.

use std::ffi::c_int;

use super::Named;
use super::{Arrivals, Messages, Terms, discover_with};
use crate::comm::Context;
use crate::error::{Result, ensure};
use crate::memory::{self, Bytes};
use crate::mpi::{Datatype, Elements, Measures};

/// What a record is: `count` elements of a datatype.
#[derive(Clone, Copy)]
pub struct RecordType {
    pub count: usize,
    pub datatype: Datatype,
}

impl RecordType {
    /// Records must be able to lie end to end in a fresh allocation.
    #[inline]
    pub fn new(count: usize, datatype: Datatype) -> Result<Self> {
        let Measures { size, lower_bound, extent, true_lower_bound, true_extent, .. } = *datatype;
        ensure!(lower_bound == 0, Type, "the datatype's lower bound is {lower_bound}, not 0");
        let is_inside = true_lower_bound >= 0 && true_lower_bound + true_extent as isize <= extent;
        let is_sound = is_inside || (size == 0 && extent >= 0);
        ensure!(is_sound, Type, "the datatype has data outside its extent");
        let fits = size.max(extent as usize).checked_mul(count).is_some();
        ensure!(fits, Count, "{count} elements exceed the address space");
        Ok(Self { count, datatype })
    }

    /// From one record to the next in memory.
    pub fn stride(&self) -> usize {
        self.count * self.datatype.extent as usize
    }

    pub(super) fn packed_len(&self) -> usize {
        self.count * self.datatype.size
    }

    /// An empty record travels as one byte, so that its copies can be counted.
    pub(super) fn wire_len(&self) -> usize {
        self.packed_len().max(1)
    }
}

pub struct Outgoing<'a> {
    pub shape: RecordType,
    pub targets: &'a [c_int],
    /// One record for each target.
    pub records: Elements<'a>,
}

/// Ascending by source, and each sender's records in its own order.
pub struct Received {
    /// The source of each record.
    pub sources: Vec<c_int>,
    pub packed: Vec<u8>,
}

/// Collective. All ranks share the outer error; the inner one is this rank's lack of memory.
#[inline]
pub fn exchange(
    context: &Context,
    algorithm: Option<Named>,
    tag_count: usize,
    outgoing: Result<&Outgoing>,
) -> Result<Result<Received>> {
    let shape = outgoing.as_ref().ok().map(|outgoing| outgoing.shape);
    let terms = Terms { record_len: shape.map_or(0, |shape| shape.packed_len()), tag_count };
    let (mut packed, mut gathered, mut messages) = (Vec::new(), Vec::new(), Messages::new());
    let addressed = outgoing.and_then(|outgoing| {
        outgoing.require_targets_below(context.size())?;
        // Also a rank that packs nothing must be able to unpack.
        outgoing.shape.datatype.require_packable(&context.comm)?;
        let wire = outgoing.wire_form(context, &mut packed)?;
        address(outgoing.targets, wire, outgoing.shape.wire_len(), &mut gathered, &mut messages)
    });
    let arrivals = discover_with(context, algorithm, terms, addressed.map(|()| &messages[..]))?;
    let shape = shape.expect("a rank without a shape loses the vote");
    Ok(arrivals.and_then(|arrivals| Received::new(arrivals, shape)))
}

impl<'a> Outgoing<'a> {
    #[inline]
    fn require_targets_below(&self, size: usize) -> Result<()> {
        for (index, &rank) in self.targets.iter().enumerate() {
            let exists = (rank as usize) < size;
            ensure!(exists, Rank, "toranks[{index}] is {rank}, but there are {size} ranks");
        }
        Ok(())
    }

    #[inline]
    fn wire_form(&self, context: &Context, packed: &'a mut Vec<u8>) -> Result<&'a Bytes> {
        let len = self.targets.len() * self.shape.wire_len();
        if let Some(bytes) = self.records.as_bytes().filter(|bytes| bytes.len() == len) {
            return Ok(bytes);
        }
        *packed = memory::zeroed(len)?;
        self.records.pack(&context.comm, &mut packed[..self.records.packed_len()])?;
        Ok(Bytes::of(packed))
    }
}

/// Makes one message of each target's records. They are copied only if some must be brought together.
#[inline]
fn address<'a>(
    targets: &[c_int],
    wire: &'a Bytes,
    len: usize,
    gathered: &'a mut Vec<u8>,
    messages: &mut Messages<'a>,
) -> Result<()> {
    if runs_are_distinct(targets) {
        cut(targets, wire, len, messages);
        return Ok(());
    }
    let mut order =
        memory::collect(targets.iter().zip(0..targets.len() as u32).map(|it| (*it.0, it.1)))?;
    order.sort_unstable();
    *gathered = memory::with_capacity(wire.len())?;
    for &(_, index) in &order {
        wire[index as usize * len..][..len].append_to(gathered);
    }
    cut(&memory::collect(order.iter().map(|entry| entry.0))?, Bytes::of(gathered), len, messages);
    Ok(())
}

/// Recognises the usual lists: ascending ones, perhaps wrapping round once as `(rank + i) % size` does.
#[inline]
fn runs_are_distinct(targets: &[c_int]) -> bool {
    match targets.windows(2).filter(|pair| pair[0] > pair[1]).count() {
        0 => true,
        1 => targets.last() < targets.first(),
        _ => false,
    }
}

#[inline]
fn cut<'a>(targets: &[c_int], mut wire: &'a Bytes, len: usize, messages: &mut Messages<'a>) {
    for run in targets.chunk_by(c_int::eq) {
        messages.push((run[0] as usize, &wire[..run.len() * len]));
        wire = &wire[run.len() * len..];
    }
}

impl Received {
    #[inline]
    fn new(arrivals: Arrivals<u8>, shape: RecordType) -> Result<Self> {
        let Arrivals { sources: senders, items: mut packed } = arrivals;
        let count = packed.len() / shape.wire_len();
        ensure!(count <= c_int::MAX as usize, Count, "{count} records arrived, too many for nfrom");
        let mut sources = memory::with_capacity(count)?;
        for &(source, len) in &senders {
            sources.extend(std::iter::repeat_n(source as c_int, len / shape.wire_len()));
        }
        packed.truncate(count * shape.packed_len());
        Ok(Self { sources, packed })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_target_gets_one_message_with_its_records_in_order() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let targets: Vec<_> = (0..random.usize(..7)).map(|_| random.i32(0..4)).collect();
            let wire: Vec<_> = (0..targets.len() as u8).flat_map(|index| [index; 2]).collect();
            let (mut gathered, mut messages) = (Vec::new(), Messages::new());
            address(&targets, Bytes::of(&wire), 2, &mut gathered, &mut messages).unwrap();
            messages.sort_by_key(|message| message.0);
            let for_rank = |rank| {
                wire.iter().copied().filter(|&index| targets[index as usize] == rank).collect()
            };
            let mut expected: Vec<(_, Vec<_>)> =
                (0..4).map(|it| (it as usize, for_rank(it))).collect();
            expected.retain(|(_, bytes)| !bytes.is_empty());
            let made: Vec<_> = messages
                .iter()
                .map(|&(rank, bytes)| {
                    let mut copy = Vec::new();
                    bytes.append_to(&mut copy);
                    (rank, copy)
                })
                .collect();
            assert_eq!(made, expected, "{targets:?}");
        }
    }
}
