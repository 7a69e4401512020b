//! The neighbour all-to-all: one block to each destination, and one from each source.

use super::{Topology, pairing};
use crate::error::Result;
use crate::memory::Loan;
use crate::mpi::{Blocks, BlocksMut};
use crate::transport::Context;

impl Topology {
    /// Collective. Empty blocks travel too: that is how a rank learns that it expected more.
    #[inline]
    pub fn exchange(
        &self,
        context: &Context,
        send: &Blocks,
        receive: &mut BlocksMut,
    ) -> Result<()> {
        self.pairing.get_or_init(|| pairing::verify(context, &self.neighbors)).clone()?;
        let swap = pairing::swaps_receive_slots(self.neighbors.shape);
        if send.is_dense() && receive.as_blocks().is_dense() {
            return context.exchange(send.bytes(), receive.bytes_mut(swap));
        }
        exchange_packed(context, send, receive, swap)
    }
}

/// A side whose datatype has gaps travels as packed bytes, block after block.
#[inline(never)]
fn exchange_packed(
    context: &Context,
    send: &Blocks,
    receive: &mut BlocksMut,
    swap: bool,
) -> Result<()> {
    let (mut outgoing, mut incoming) = (room_to_pack(send)?, room_to_pack(receive.as_blocks())?);
    if !outgoing.is_empty() {
        let mut rest = &mut *outgoing;
        for (_, block) in send.iter() {
            block.pack(&context.comm, cut_mut(&mut rest, block.packed_len()))?;
        }
    }
    transfer(context, send, &outgoing, receive, &mut incoming, swap)?;
    if !incoming.is_empty() {
        let mut rest = &*incoming;
        for (_, mut block) in receive.iter_mut(swap) {
            block.unpack(&context.comm, cut(&mut rest, block.packed_len()))?;
        }
    }
    Ok(())
}

fn room_to_pack(blocks: &Blocks) -> Result<Loan> {
    Loan::new(if blocks.is_dense() { 0 } else { blocks.packed_len()? })
}

/// A dense block travels from or to its own place, any other through the next packed bytes.
fn transfer(
    context: &Context,
    send: &Blocks,
    mut outgoing: &[u8],
    receive: &mut BlocksMut,
    mut incoming: &mut [u8],
    swap: bool,
) -> Result<()> {
    let sends = send.iter().map(|(rank, block)| {
        (rank, block.as_bytes().unwrap_or_else(|| cut(&mut outgoing, block.packed_len())))
    });
    let receives = receive.iter_mut(swap).map(|(rank, block)| {
        let len = block.packed_len();
        (rank, block.into_bytes().unwrap_or_else(|| cut_mut(&mut incoming, len)))
    });
    context.exchange(sends, receives)
}

fn cut<'a>(rest: &mut &'a [u8], len: usize) -> &'a [u8] {
    rest.split_off(..len).expect("the room was measured")
}

fn cut_mut<'a>(rest: &mut &'a mut [u8], len: usize) -> &'a mut [u8] {
    rest.split_off_mut(..len).expect("the room was measured")
}
