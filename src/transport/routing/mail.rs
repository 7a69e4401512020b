//! The exchange without a plan: each rank has messages for some ranks, which know nothing of them.
//!
//! Every hop of the grid is sent, even empty, so the schedule depends only on the communicator.
//! A tally rides along, and arrives folded over all ranks.

use std::cell::RefMut;

use bytemuck::{Pod, bytes_of, pod_read_unaligned};

use super::Grid;
use super::bundle::{self, Content, MOST_BYTES_RELAYED, WORD, foreign};
use crate::error::Result;
use crate::memory::Bytes;
use crate::mpi::SerialCell;
use crate::transport::wire::{Links, Piece, Step, require_length};

/// A message that takes one hop anyway rides in its bundle up to this length.
const MOST_BYTES_ENCLOSED: usize = 2 << 10;

/// A message that some rank has for this one.
#[derive(Clone, Copy)]
pub struct Arrival {
    pub source: usize,
    pub len: usize,
    /// Where it starts among the enclosures, if it is one.
    offset: Option<usize>,
}

/// The bundles that go to some ranks, and where this rank stands among those.
struct Hop {
    bundles: Vec<(usize, Vec<u8>)>,
    own: Option<usize>,
    /// In the order in which their bundles should arrive.
    sources: Vec<usize>,
}

impl Hop {
    fn new(
        rank: usize,
        destinations: impl Iterator<Item = usize>,
        mut sources: Vec<usize>,
    ) -> Self {
        let bundles: Vec<_> = destinations.map(|peer| (peer, Vec::new())).collect();
        let own = bundles.iter().position(|bundle| bundle.0 == rank);
        if let Some(place) = sources.iter().position(|&source| source == rank) {
            sources.rotate_left(place + 1);
            sources.pop();
        }
        sources.reverse();
        Self { bundles, own, sources }
    }

    #[inline]
    fn begin<T>(&mut self) {
        for (_, bundle) in &mut self.bundles {
            bundle.clear();
            (0..size_of::<T>().div_ceil(WORD)).for_each(|_| bundle.extend_from_slice(&[0; WORD]));
        }
    }

    /// Each rank starts with the next, so that they do not all crowd one peer.
    #[inline]
    fn send<T: Pod>(&mut self, step: &mut Step, tally: T) -> Result<()> {
        let (before, after) = self.bundles.split_at_mut(self.own.unwrap_or(0));
        for (peer, bundle) in after.iter_mut().skip(usize::from(self.own.is_some())).chain(before) {
            bundle[..size_of::<T>()].copy_from_slice(bytes_of(&tally));
            step.send_copy(step.link(*peer), Bytes::of(bundle))?;
        }
        Ok(())
    }
}

#[derive(Default)]
struct Inbox {
    arrivals: Vec<Arrival>,
    enclosures: Vec<u8>,
}

impl Inbox {
    #[inline]
    fn note(&mut self, source: usize, content: Content) {
        self.arrivals.push(match content {
            Content::Straight { len } => Arrival { source, len, offset: None },
            Content::Enclosed(message) => {
                let offset = Some(self.enclosures.len());
                bundle::append_padded(&mut self.enclosures, message);
                Arrival { source, len: message.len(), offset }
            }
        });
    }
}

/// One rank's part in the grid, and its working memory.
pub struct Office {
    group: usize,
    gathering: Hop,
    forwarding: Hop,
    inbox: Inbox,
}

impl Office {
    pub fn new(grid: &Grid, rank: usize) -> Self {
        let group = grid.group_of(rank);
        let is_relay = grid.served_by(rank).next().is_some();
        let members = grid.members(group).filter(|_| is_relay).collect();
        Self {
            group,
            gathering: Hop::new(rank, grid.relays(group), members),
            forwarding: Hop::new(rank, grid.served_by(rank), grid.relays_for(rank).collect()),
            inbox: Inbox::default(),
        }
    }
}

/// What has come for this rank. Its long messages wait until it is placed, read or discarded,
/// one of which must happen even after an error: the senders wait too.
#[must_use]
pub struct Mail<'a> {
    step: Step<'a>,
    office: RefMut<'a, Office>,
    rank: usize,
    own: &'a Bytes,
}

/// Takes the tally off the front of a bundle.
#[inline]
fn tally_of<T: Pod>(bundle: &mut &[u8]) -> Result<T> {
    let words = bundle.split_off(..size_of::<T>().next_multiple_of(WORD)).ok_or_else(foreign)?;
    Ok(pod_read_unaligned(&words[..size_of::<T>()]))
}

/// What one rank routes with.
#[derive(Clone, Copy)]
pub struct Router<'a> {
    pub rank: usize,
    pub links: &'a SerialCell<Links>,
    pub grid: &'a Grid,
    pub office: &'a SerialCell<Office>,
}

impl<'a> Router<'a> {
    /// Collective. Delivers `(rank, bytes)` messages, at most one to each rank, this one included.
    /// Gives them with the fold of every rank's `tally`, in no fixed order.
    #[inline]
    pub fn deliver<T: Pod>(
        self,
        messages: &[(usize, &'a Bytes)],
        mut tally: T,
        fold: impl Fn(T, T) -> T,
    ) -> Result<(Mail<'a>, T)> {
        let (mut step, mut office) = (Step::new(self.links.borrow_mut()), self.office.borrow_mut());
        let Office { group, gathering, forwarding, inbox } = &mut *office;
        let (rank, grid, nodes) = (self.rank, self.grid, self.grid.nodes());
        let tally_len = size_of::<T>().next_multiple_of(WORD);
        for &source in gathering.sources.iter().chain(&forwarding.sources) {
            step.expect(step.link(source), 0)?;
        }
        gathering.begin::<T>();
        if !grid.is_flat() {
            forwarding.begin::<T>();
        }
        inbox.arrivals.clear();
        inbox.enclosures.clear();

        let (earlier, later) = messages.split_at(messages.partition_point(|it| it.0 <= rank));
        let (mut own, mut has_long_in_rings) = (Default::default(), false);
        let most_enclosed = |relay, destination| {
            if relay == destination { MOST_BYTES_ENCLOSED } else { MOST_BYTES_RELAYED }
        };
        for &(destination, message) in later.iter().chain(earlier) {
            if destination == rank {
                inbox.note(rank, Content::Straight { len: message.len() });
                own = message;
                continue;
            }
            let (relay, bundle) = &mut gathering.bundles[grid.relay_index(*group, destination)];
            if message.len() <= most_enclosed(*relay, destination) {
                bundle::append(bundle, destination, Content::Enclosed(message));
                continue;
            }
            bundle::append(bundle, destination, Content::Straight { len: message.len() });
            match step.link(destination).has_ring() {
                true => has_long_in_rings = true,
                false => step.send_straight(destination, message)?,
            }
        }
        gathering.send(&mut step, tally)?;
        // In a ring, a long message follows the last bundle.
        let send_long = |step: &mut Step<'a>| {
            later.iter().chain(earlier).try_for_each(|&(destination, message)| {
                let link = step.link(destination);
                let most = most_enclosed(grid.relay(*group, destination), destination);
                if link.has_ring() && message.len() > most {
                    step.send(link, message)
                } else {
                    Ok(())
                }
            })
        };
        if has_long_in_rings && grid.is_flat() {
            send_long(&mut step)?;
        }

        let mut sort = |source, entries: &[u8]| {
            bundle::for_each(entries, |destination, content| {
                if destination == rank {
                    inbox.note(source, content);
                    return Some(());
                }
                let position =
                    (destination < grid.size()).then(|| nodes.position_of(destination))?;
                let bundles = &mut forwarding.bundles;
                let index =
                    bundles.binary_search_by_key(&position, |it| nodes.position_of(it.0)).ok()?;
                bundle::append(&mut bundles[index].1, source, content);
                Some(())
            })
        };
        if let Some(own) = gathering.own.filter(|_| !grid.is_flat()) {
            sort(rank, &gathering.bundles[own].1[tally_len..])?;
        }
        for (index, &source) in gathering.sources.iter().enumerate() {
            step.read(index, |mut bundle| {
                tally = fold(tally, tally_of(&mut bundle)?);
                sort(source, bundle)
            })?;
        }

        if !grid.is_flat() {
            forwarding.send(&mut step, tally)?;
            if has_long_in_rings {
                send_long(&mut step)?;
            }
            // A rank that is not its own relay hears of its group as it does of the others.
            let mut total = forwarding.own.map(|_| tally);
            for index in (gathering.sources.len()..).take(forwarding.sources.len()) {
                step.read(index, |mut bundle| {
                    let part = tally_of(&mut bundle)?;
                    total = Some(total.map_or(part, |total| fold(total, part)));
                    bundle::for_each(bundle, |source, content| {
                        (source < grid.size()).then(|| inbox.note(source, content))
                    })
                })?;
            }
            tally = total.unwrap_or(tally);
        }
        inbox.arrivals.sort_unstable_by_key(|arrival| arrival.source);
        Ok((Mail { step, office, rank, own }, tally))
    }
}

impl<'a> Mail<'a> {
    /// Ascending by source.
    #[inline]
    pub fn arrivals(&self) -> &[Arrival] {
        &self.office.inbox.arrivals
    }

    /// The bytes of all arrivals together.
    pub fn total_len(&self) -> usize {
        self.arrivals().iter().map(|arrival| arrival.len).sum()
    }

    /// Puts each arrival in the room that `room_for` gives, in their order, or drops it. A room of
    /// another length stays as it is, and the call fails at its end.
    #[inline]
    pub fn place(self, mut room_for: impl FnMut(Arrival) -> Option<&'a mut Bytes>) -> Result<()> {
        let Self { mut step, office, rank, own } = self;
        let mut own_room = None;
        for &arrival in &office.inbox.arrivals {
            let Arrival { source, len, offset } = arrival;
            let room = room_for(arrival).filter(|room| {
                step.note(require_length(source, len, room.len()));
                len == room.len()
            });
            match (offset, room) {
                (Some(offset), Some(room)) => {
                    room.copy_from(Bytes::of(&office.inbox.enclosures[offset..offset + len]));
                }
                (Some(_), None) => {}
                (None, room) if source == rank => own_room = room,
                (None, room) => _ = step.follow(source, len, room)?,
            }
        }
        own_room.into_iter().for_each(|room| room.copy_from(own));
        step.finish()
    }

    /// Lays the arrivals end to end in `room`, which has their total length. Without a room they
    /// are still taken from their senders, and that error is returned.
    #[inline]
    pub fn place_in_order(self, room: Result<&'a mut Bytes>) -> Result<()> {
        match room {
            Ok(mut room) => self.place(|arrival| Some(Bytes::cut(&mut room, arrival.len))),
            Err(error) => self.discard().and(Err(error)),
        }
    }

    pub fn discard(self) -> Result<()> {
        self.place(|_| None)
    }

    /// Shows `consume` each arrival's source and pieces, where they lie, aligned to 8 bytes. It
    /// must not use the transport, and its failure is returned at the end.
    pub fn read(self, mut consume: impl FnMut(usize, Piece) -> Result<()>) -> Result<()> {
        const OWN_PIECE_BYTES: usize = 16 << 10;
        let Self { mut step, office, rank, own } = self;
        let Inbox { arrivals, enclosures } = &office.inbox;
        let (earlier, later) = arrivals.split_at(arrivals.partition_point(|it| it.source < rank));
        let mut long = Vec::new();
        for &Arrival { source, len: total, offset } in
            earlier.iter().rev().chain(later.iter().rev())
        {
            match offset {
                Some(start) => {
                    let bytes = &enclosures[start..start + total];
                    step.note(consume(source, Piece { total, offset: 0, bytes }));
                }
                None if source == rank => {}
                None => long.push((source, step.follow(source, total, None)?)),
            }
        }
        for (source, index) in long {
            step.read_pieces(index, |piece| consume(source, piece))?;
        }
        let mut stage = crate::memory::Loan::new(own.len().min(OWN_PIECE_BYTES))?;
        for (offset, piece) in (0..).step_by(OWN_PIECE_BYTES).zip(own.chunks(OWN_PIECE_BYTES)) {
            let bytes = &mut stage[..piece.len()];
            piece.copy_to(bytes);
            step.note(consume(rank, Piece { total: own.len(), offset, bytes }));
        }
        step.finish()
    }
}

impl<'a> Step<'a> {
    /// Expects a long message that a bundle has announced, and gives its index.
    #[inline]
    fn follow(&mut self, source: usize, len: usize, room: Option<&'a mut Bytes>) -> Result<usize> {
        let link = self.link(source);
        match room {
            Some(room) if link.has_ring() => self.receive(link, room),
            None if link.has_ring() => self.expect(link, len),
            room => {
                let index = self.reserve(link, room);
                self.fetch_straight(index, len).map(|()| index)
            }
        }
    }
}
