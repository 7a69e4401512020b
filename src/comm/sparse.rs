//! The sparse all-to-all: each rank has messages for some ranks, which know nothing of them.
//!
//! Every bundle of the complete routes is sent, even empty. A long message leaves only its length
//! there, and follows through a ring or straight through MPI.

use std::collections::BTreeMap;

use bytemuck::Pod;
use try_lock::Locked;

use super::Context;
use super::context::State;
use crate::error::Result;
use crate::link::{Piece, Requests, Room, require_length};
use crate::memory::{self, Bytes, Loan};
use crate::schedule::routing::{Agreement, Arrival, Inbox, RankLists, Routes};

/// What has come for this rank. Its long messages wait until it is placed, read or discarded,
/// one of which must happen even after an error: the senders wait too.
#[must_use]
pub struct Incoming<'a> {
    requests: Requests<'a>,
    inbox: &'a Inbox,
    rank: usize,
    own: &'a Bytes,
    /// The first two borrow from this, so it is dropped last.
    _state: Locked<'a, State>,
}

impl Context {
    /// Collective. Delivers `(rank, bytes)` messages, at most one to each rank, this one included.
    /// Gives them with the fold of every rank's `summary`, in no fixed order.
    #[inline]
    pub fn alltoall_sparse<'a, T: Pod>(
        &'a self,
        messages: &[(usize, &'a Bytes)],
        summary: T,
        fold: impl Fn(T, T) -> T,
    ) -> Result<(Incoming<'a>, T)> {
        let (mut state, layout, rank) = (self.lock()?, &self.layout, self.rank());
        // SAFETY: the state stays where it is, and locked, for as long as these borrows are used.
        let State { links, routes, long_messages, .. } =
            unsafe { &mut *std::ptr::from_mut(&mut *state) };
        let routes = routes.get_or_insert_with(|| Routes::complete(layout, links));
        let (mut requests, mut own) =
            (Requests::new(links).allowing_one_copy(), <&Bytes>::default());
        routes.receive_bundles(&mut requests)?;

        long_messages.clear();
        let below = messages.partition_point(|message| message.0 <= rank);
        for turn in below..below + messages.len() {
            let index = if turn < messages.len() { turn } else { turn - messages.len() };
            let (destination, message) = messages[index];
            if destination == rank {
                routes.inbox.announce(rank, message.len());
                own = message;
            } else if !routes.enclose(routes.hop_to(layout, destination), message) {
                match requests.links().rings_to(destination) {
                    Some(link) => long_messages.push((link, index)),
                    None => requests.send_straight(destination, message)?,
                }
            }
        }
        routes.send_first_hops(&mut requests, summary)?;
        // In a ring, a long message follows the last bundle.
        let mut send_long = |requests: &mut Requests<'a>| {
            long_messages.drain(..).try_for_each(|(link, at)| requests.send(link, messages[at].1))
        };
        if layout.grid.is_flat() {
            send_long(&mut requests)?;
        }
        let summary = routes.relay_all(&mut requests, summary, fold)?;
        send_long(&mut requests)?;
        routes.inbox.arrivals.sort_unstable_by_key(|arrival| arrival.source);
        Ok((Incoming { requests, inbox: &routes.inbox, rank, own, _state: state }, summary))
    }

    /// See [`Routes::agree`].
    pub fn agree_on_routes(&self, destinations: &BTreeMap<usize, usize>) -> Result<Agreement> {
        Routes::agree(&self.layout, destinations, |lists| {
            let messages: Vec<_> = lists.iter().map(|(&to, list)| (to, Bytes::of(list))).collect();
            let (incoming, any) =
                self.alltoall_sparse(&messages, u8::from(!lists.is_empty()), Ord::max)?;
            let mut arrived = RankLists::new();
            for arrival in incoming.arrivals() {
                arrived.insert(arrival.source, memory::zeroed(arrival.len / size_of::<u32>())?);
            }
            let mut rooms = arrived.values_mut();
            incoming.place(|_| rooms.next().map(|list| Bytes::of_mut(list)))?;
            Ok((arrived, any == 1))
        })
    }
}

impl<'a> Incoming<'a> {
    /// Ascending by source.
    #[inline]
    pub fn arrivals(&self) -> &[Arrival] {
        &self.inbox.arrivals
    }

    /// The bytes of all arrivals together.
    #[inline]
    pub fn total_len(&self) -> usize {
        self.arrivals().iter().map(|arrival| arrival.len).sum()
    }

    /// Puts each arrival in the room that `room_for` gives, in their order, or drops it. A room of
    /// another length is an error at the end, as for [`Room::Given`].
    #[inline]
    pub fn place(
        mut self,
        mut room_for: impl FnMut(Arrival) -> Option<&'a mut Bytes>,
    ) -> Result<()> {
        let mut own_room = None;
        for &arrival in &self.inbox.arrivals {
            let room = room_for(arrival).and_then(|room| {
                self.requests.note(require_length(arrival.source, arrival.len, room.len()));
                (arrival.len <= room.len()).then(|| &mut room[..arrival.len])
            });
            match (self.inbox.enclosure(arrival), room) {
                (Some(message), Some(room)) => room.copy_from(Bytes::of(message)),
                (Some(_), None) => {}
                (None, room) if arrival.source == self.rank => own_room = room,
                (None, room) => self.receive(arrival, room)?,
            }
        }
        own_room.into_iter().for_each(|room| room.copy_from(self.own));
        self.requests.wait()?;
        self.requests.finish()
    }

    /// Lays the arrivals end to end in `room`, which has their total length. Without a room they
    /// are still taken from their senders, and that error is returned.
    #[inline]
    pub fn place_in_order(self, room: Result<&'a mut Bytes>) -> Result<()> {
        match room {
            Ok(mut room) => self.place(|arrival| Some(Bytes::cut(&mut room, arrival.len))),
            Err(error) => {
                _ = self.discard();
                Err(error)
            }
        }
    }

    #[inline(never)]
    pub fn discard(self) -> Result<()> {
        self.place(|_| None)
    }

    /// Shows `consume` each arrival's source and pieces, where they lie, aligned to 8 bytes. It
    /// must not communicate, and its failure is returned at the end.
    pub fn read(mut self, mut consume: impl FnMut(usize, Piece) -> Result<()>) -> Result<()> {
        const OWN_PIECE_BYTES: usize = 16 << 10;
        let (arrivals, source, own) = (&self.inbox.arrivals, self.rank, self.own);
        let (earlier, later) = arrivals.split_at(arrivals.partition_point(|it| it.source < source));
        let first = self.requests.next_index();
        for &arrival in earlier.iter().rev().chain(later.iter().rev()) {
            match self.inbox.enclosure(arrival) {
                Some(message) => {
                    self.requests
                        .note(consume(arrival.source, Piece::whole(arrival.source, message)));
                }
                None if arrival.source == source => {}
                None => self.receive(arrival, None)?,
            }
        }
        for index in first..self.requests.next_index() {
            self.requests.read(index, true, |piece| consume(piece.source, piece))?;
        }
        let read_own = Loan::new(own.len().min(OWN_PIECE_BYTES)).and_then(|mut stage| {
            (0..).step_by(OWN_PIECE_BYTES).zip(own.chunks(OWN_PIECE_BYTES)).try_for_each(
                |(offset, piece)| {
                    let bytes = &mut stage[..piece.len()];
                    piece.copy_to(bytes);
                    consume(source, Piece { source, total: own.len(), offset, bytes })
                },
            )
        });
        self.requests.note(read_own);
        self.requests.wait()?;
        self.requests.finish()
    }

    /// Starts the receive of a long message that a bundle has announced.
    #[inline]
    fn receive(&mut self, arrival: Arrival, room: Option<&'a mut Bytes>) -> Result<()> {
        let room = room.map_or(Room::Likely(arrival.len), Room::Given);
        match self.requests.links().rings_to(arrival.source) {
            Some(link) => self.requests.receive(link, room).map(drop),
            None => {
                let index = self.requests.expect_relayed(arrival.source, room);
                self.requests.receive_straight(index, arrival.len)
            }
        }
    }
}
