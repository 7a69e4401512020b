//! Broadcast down a tree, one segment behind another.

use super::window::{Packer, Unpacker, cut};
use super::{Call, Order, Rooting, Tree};
use crate::comm::Context;
use crate::error::Result;
use crate::memory::Bytes;
use crate::mpi::ElementsMut;
use crate::reduction::Operator;
use crate::schedule::choice::{SEGMENTS_IN_FLIGHT, WINDOW_BYTES};
use crate::schedule::{Builder, Region};

#[inline(always)]
pub fn broadcast(context: &Context, rooting: Rooting, mut buffer: ElementsMut) -> Result<()> {
    let (comm, layout, total) = (&context.comm, &context.layout, buffer.packed_len());
    let run = |input: &Bytes, output: &mut Bytes| {
        let len = input.len() + output.len();
        let build = |builder: &mut Builder| {
            let segment = rooting.segment_bytes(layout, total, true);
            rooting.with_tree(layout, total, true, |tree| {
                build(builder, tree, rooting.order, layout.rank, len, segment);
            });
        };
        let key = rooting.key(Call::Broadcast, [false; 2], len, total);
        context.run(key, &build, input, output, Operator::NONE)
    };
    let is_root = rooting.root == layout.rank;
    if (1..=WINDOW_BYTES).contains(&total)
        && let Some(bytes) = buffer.as_bytes_mut()
    {
        return if is_root { run(bytes, <_>::default()) } else { run(<_>::default(), bytes) };
    }
    buffer.datatype().require_packable(comm)?;
    let (mut packer, mut unpacker) = (Packer::default(), Unpacker::default());
    let outcomes = cut(total, WINDOW_BYTES).map(|window| match is_root {
        true => run(packer.read(comm, buffer.as_elements(), window)?, <_>::default()),
        false => unpacker.write(comm, &mut buffer, window, |room| run(<_>::default(), room)),
    });
    outcomes.fold(Ok(()), Result::and)
}

/// Each segment goes out while the next comes in.
pub(super) fn build(
    builder: &mut Builder,
    tree: &Tree,
    order: Order,
    rank: usize,
    len: usize,
    segment: usize,
) {
    let send = |builder: &mut Builder, span| {
        tree.children(rank, order).for_each(|child| builder.send(child, span));
    };
    let mut arrived = None;
    for (number, bytes) in (1..).zip(cut(len, segment)) {
        let Some(parent) = tree.parent(rank) else {
            send(builder, Region::Input.at(bytes));
            if number % SEGMENTS_IN_FLIGHT == 0 {
                builder.wait();
            }
            continue;
        };
        let next = Region::Output.at(bytes);
        builder.receive(parent, next);
        arrived.replace(next).into_iter().for_each(|span| send(builder, span));
        builder.wait();
    }
    arrived.into_iter().for_each(|span| send(builder, span));
}
