//! Rings in POSIX shared memory between pairs of ranks on one node.

mod copier;
mod ring;
#[cfg(test)]
mod ring_model;
mod segment;

use bytemuck::{Pod, bytes_of, bytes_of_mut};

use super::tags;
use crate::error::Result;
use crate::memory::page_size;
use crate::mpi::PrivateComm;
use copier::Copier;
use ring::{Consumer, Producer};
use segment::{Mapping, Name, Segment};

pub use ring::Record;

/// Both directions between this rank and one peer.
pub struct Link {
    pub outbound: Producer<Mapping>,
    pub inbound: Consumer<Mapping>,
    pub copier: Copier,
    /// A message is part-way through that direction, and later ones must wait.
    pub is_sending: bool,
    pub is_receiving: bool,
}

/// A segment's name, then a ring's offset and length in it. Length 0 offers nothing.
type Offer = [u64; 3];

/// Connects to each `(peer, capacity)`, with a ring towards it of at least that many bytes.
///
/// Each peer must be on this node and list this rank in turn. A pair that cannot get its memory
/// has `None` on both sides.
pub fn connect(comm: &PrivateComm, wanted: &[(usize, usize)]) -> Result<Vec<Option<Link>>> {
    if wanted.is_empty() {
        return Ok(Vec::new());
    }
    let mut end = 0;
    let places: Vec<_> = wanted
        .iter()
        .map(|&(_, capacity)| {
            let start = end;
            end += ring::footprint(capacity).next_multiple_of(page_size());
            start..end
        })
        .collect();
    // Its name goes when this returns, so a crash later leaves nothing behind.
    let segment = Segment::create(end).ok();
    let mine: Vec<_> = places.iter().map(|place| segment.as_ref()?.map(place).ok()).collect();
    let offers = places.iter().zip(&mine).map(|(place, mapping)| match (&segment, mapping) {
        (Some(segment), Some(_)) => [segment.name.0, place.start as u64, place.len() as u64],
        _ => Offer::default(),
    });

    let offers = swap(comm, wanted, offers.collect())?;
    let theirs: Vec<_> = offers.into_iter().map(accept).collect();
    let ready = mine.iter().zip(&theirs).map(|(a, b)| u8::from(a.is_some() && b.is_some()));
    let peer_is_ready = swap(comm, wanted, ready.collect())?;

    let links = mine.into_iter().zip(theirs).zip(peer_is_ready).map(|((mine, theirs), ready)| {
        Some(Link {
            outbound: Producer::new(mine.filter(|_| ready == 1)?),
            inbound: Consumer::new(theirs?),
            copier: Copier::default(),
            is_sending: false,
            is_receiving: false,
        })
    });
    Ok(links.collect())
}

fn accept([name, offset, len]: Offer) -> Option<Mapping> {
    let place = offset as usize..(offset + len) as usize;
    (len > 0).then(|| Mapping::of_peer(&Name(name), &place).ok())?
}

/// Trades one item with each peer.
fn swap<T: Pod>(comm: &PrivateComm, peers: &[(usize, usize)], mine: Vec<T>) -> Result<Vec<T>> {
    let mut theirs = mine.clone();
    let sends = peers.iter().zip(&mine);
    let sends =
        sends.map(|(&(peer, _), item)| comm.start_send(peer, tags::CONNECT, bytes_of(item)));
    let sends = sends.collect::<Result<Vec<_>>>()?;
    for (&(peer, _), item) in peers.iter().zip(&mut theirs) {
        comm.start_receive(peer, tags::CONNECT, bytes_of_mut(item))?.wait()?;
    }
    sends.into_iter().try_for_each(|send| send.wait().map(drop))?;
    Ok(theirs)
}
