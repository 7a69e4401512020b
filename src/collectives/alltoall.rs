//! All-to-all: a block from each rank to each.

use crate::comm::Context;
use crate::error::Result;
use crate::link::require_length;
use crate::memory::{self, Bytes, Loan};
use crate::mpi::{Blocks, BlocksMut, PrivateComm, ReceiveBlocks, SendBlocks};
use crate::schedule::Exchange;

/// Collective. Without `send`, the blocks to be overwritten are the ones sent.
pub fn alltoall(context: &Context, send: Option<&Blocks>, receive: &mut BlocksMut) -> Result<()> {
    with_dense_blocks(&context.comm, send, receive, &|send, receive| {
        alltoall_dense(context, send, receive)
    })
}

#[inline(always)]
pub fn alltoall_dense(
    context: &Context,
    send: &SendBlocks,
    receive: &mut ReceiveBlocks,
) -> Result<()> {
    match context.layout.grid.is_flat() {
        true => in_one_hop(context, send, receive),
        false => in_two_hops(context, send, receive),
    }
}

#[inline(never)]
fn in_one_hop(context: &Context, send: &SendBlocks, receive: &mut ReceiveBlocks) -> Result<()> {
    let (state, layout) = (&mut *context.lock()?, &context.layout);
    let exchange = state.alltoall.get_or_insert_with(|| {
        let mut edges: Vec<_> = (0..layout.size).map(|rank| (rank, rank)).collect();
        edges.rotate_left(layout.rank);
        Exchange::new(layout, &mut state.links, None, edges.clone(), edges)
    });
    exchange.run(&mut state.links, send, receive)
}

#[inline(never)]
fn in_two_hops(context: &Context, send: &SendBlocks, receive: &mut ReceiveBlocks) -> Result<()> {
    let messages = (0..context.size()).map(|rank| (rank, send.bytes(rank)));
    let messages: Vec<_> = messages.filter(|message| !message.1.is_empty()).collect();
    let (incoming, ()) = context.alltoall_sparse(&messages, (), |(), ()| ())?;
    let (mut rooms, mut silence) = (receive.rooms().enumerate(), Ok(()));
    let mut require_empty = |(source, room): (usize, &mut Bytes)| {
        if silence.is_ok() {
            silence = require_length(source, 0, room.len());
        }
    };
    let placed = incoming.place(|arrival| {
        loop {
            match rooms.next()? {
                (source, room) if source == arrival.source => return Some(room),
                unheard => require_empty(unheard),
            }
        }
    });
    rooms.for_each(require_empty);
    placed.and(silence)
}

/// Runs an exchange between the users' blocks, which are packed where they have gaps. Without
/// `send`, the blocks to be overwritten are the ones sent.
pub fn with_dense_blocks(
    comm: &PrivateComm,
    send: Option<&Blocks>,
    receive: &mut BlocksMut,
    exchange: &dyn Fn(&SendBlocks, &mut ReceiveBlocks) -> Result<()>,
) -> Result<()> {
    let source = send.unwrap_or(receive.as_blocks());
    source.require_packable(comm)?;
    let mut outgoing;
    let send = match send.and_then(Blocks::dense) {
        Some(dense) => dense,
        None => {
            outgoing = Packed::new(source)?;
            for (slot, block) in source.slots() {
                block.pack(comm, outgoing.block(slot))?;
            }
            outgoing.blocks().shared()
        }
    };
    with_dense_rooms(comm, receive, |rooms| exchange(&send, rooms))
}

/// Lets `fill` write the user's blocks, by way of their packed form if they have gaps.
#[inline]
pub(super) fn with_dense_rooms(
    comm: &PrivateComm,
    receive: &mut BlocksMut,
    fill: impl FnOnce(&mut ReceiveBlocks) -> Result<()>,
) -> Result<()> {
    if let Some(mut dense) = receive.dense() {
        return fill(&mut dense);
    }
    receive.as_blocks().require_packable(comm)?;
    let mut incoming = Packed::new(receive.as_blocks())?;
    fill(&mut incoming.blocks())?;
    receive.slots_mut().try_for_each(|(slot, mut block)| block.unpack(comm, incoming.block(slot)))
}

/// Room for the packed form of some blocks, end to end.
struct Packed {
    bytes: Loan,
    lens: Vec<i64>,
    starts: Vec<isize>,
}

impl Packed {
    fn new(blocks: &Blocks) -> Result<Self> {
        let bytes = Loan::new(blocks.packed_len()?)?;
        let mut lens = memory::zeroed(blocks.count())?;
        blocks.slots().for_each(|(slot, block)| lens[slot] = block.packed_len() as i64);
        let starts =
            lens.iter().scan(0, |end, &len| Some(std::mem::replace(end, *end + len as isize)));
        Ok(Self { bytes, starts: starts.collect(), lens })
    }

    fn block(&mut self, slot: usize) -> &mut [u8] {
        &mut self.bytes[self.starts[slot] as usize..][..self.lens[slot] as usize]
    }

    fn blocks(&mut self) -> ReceiveBlocks<'_> {
        ReceiveBlocks::end_to_end(Bytes::of_mut(&mut self.bytes), &self.lens, &self.starts)
    }
}
