//! Rings in POSIX shared memory between pairs of ranks on one node.

mod budget;
mod copier;
mod ring;
#[cfg(test)]
mod ring_model;
mod segment;

use std::io;

use ring::{Consumer, Producer};
use segment::{Mapping, Name, Segment};

use crate::error::Result;

pub use budget::note_ranks;
pub use copier::{Copier, LEAST_BYTES_STREAMED};
pub use ring::{Label, Record, footprint};

/// Rings are multiples of the first of these for which there is room. They may share a page.
const GRANULES: [usize; 2] = [4 << 10, 2 << 10];

pub type Outbound = Producer<Mapping>;
pub type Inbound = Consumer<Mapping>;

/// Both directions between this rank and one peer.
pub struct Rings {
    pub outbound: Producer<Mapping>,
    pub inbound: Consumer<Mapping>,
    pub copier: Copier,
}

/// A segment's name, then a ring's offset and length in it. Length 0 offers nothing.
pub type Offer = [u64; 3];

/// Makes a ring towards each of some peers on this node, with the bytes wished for or fewer, and
/// `most_bytes` in all. `swap` trades one item with each peer, which is here too.
///
/// A pair that cannot get its memory has `None` on both sides.
pub fn connect(
    wishes: Vec<usize>,
    most_bytes: usize,
    mut swap: impl FnMut(&[Offer]) -> Result<Vec<Offer>>,
) -> Result<Vec<Option<Rings>>> {
    let mut offers = vec![Offer::default(); wishes.len()];
    // Its name goes when this returns, so a crash later leaves nothing behind.
    let (_segment, mine) = provide(wishes, most_bytes, &mut offers).ok().unzip();
    let theirs: Vec<_> = swap(&offers)?.into_iter().map(accept).collect();
    let Some(mine) = mine else {
        return Ok(swap(&vec![Offer::default(); offers.len()])?.iter().map(|_| None).collect());
    };
    let mine: Vec<_> = mine.into_iter().map(Producer::new).collect();
    let core = rustix::thread::sched_getcpu();
    mine.iter().for_each(|ring| ring.show_core(core));

    let answers: Vec<_> = theirs.iter().map(|ring| [u64::from(ring.is_some()); 3]).collect();
    let pairs = mine.into_iter().zip(theirs).zip(swap(&answers)?);
    let rings = pairs.map(|((outbound, theirs), [is_ready, ..])| {
        let inbound = Consumer::new(theirs.filter(|_| is_ready == 1)?);
        Some(Rings { outbound, inbound, copier: Copier::default() })
    });
    Ok(rings.collect())
}

fn provide(
    wishes: Vec<usize>,
    most_bytes: usize,
    offers: &mut [Offer],
) -> io::Result<(Segment, Vec<Mapping>)> {
    let segment = Segment::create()?;
    let allowance = most_bytes.min(segment.allowance()?);
    let lens = GRANULES.into_iter().find_map(|granule| budget::fit(&wishes, allowance, granule));
    let lens = lens.ok_or(io::ErrorKind::StorageFull)?;
    segment.allocate(lens.iter().sum())?;
    let places = lens.iter().scan(0, |end, len| Some(std::mem::replace(end, *end + len)..*end));
    let mappings = places.clone().map(|place| segment.map(&place)).collect::<io::Result<_>>()?;
    for (offer, place) in offers.iter_mut().zip(places) {
        *offer = [segment.name.0, place.start as u64, place.len() as u64];
    }
    Ok((segment, mappings))
}

fn accept([name, offset, len]: Offer) -> Option<Mapping> {
    let place = offset as usize..(offset + len) as usize;
    (len > 0).then(|| Mapping::of_peer(&Name(name), &place).ok())?
}
