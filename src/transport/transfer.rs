//! One message of a blocking exchange, on its way.

use super::shared::Link;
use super::stream::{Cursor, Piece, require_length};
use super::tags;
use crate::error::{Class, Result};
use crate::memory::Loan;
use crate::mpi::{Arrival, PrivateComm, Request};

/// MPI sends this much without a handshake, and a request would cost more than the copy.
const MOST_EAGER_BYTES: usize = 2048;

pub(super) type Consume<'c> = dyn FnMut(usize, Piece) -> Result<()> + 'c;

pub(super) enum Target<'a> {
    Room(&'a mut [u8]),
    Consumer(usize),
}

impl Target<'_> {
    #[inline]
    pub fn deliver(&mut self, peer: usize, piece: Piece, consume: &mut Consume) -> Result<()> {
        match self {
            Self::Consumer(position) => consume(*position, piece),
            Self::Room(room) => {
                require_length(peer, piece.total, room.len())?;
                room[piece.offset..][..piece.bytes.len()].copy_from_slice(piece.bytes);
                Ok(())
            }
        }
    }
}

/// The ways to and from the peers. An unfinished transfer holds its lane against later ones.
pub(super) struct Lanes {
    pub links: Vec<Link>,
    /// By rank: its next MPI message has not arrived.
    pub is_awaited: Vec<bool>,
}

pub(super) enum Transfer<'a> {
    Push { link: usize, cursor: Cursor, message: &'a [u8] },
    Pull { link: usize, cursor: Cursor, peer: usize, target: Target<'a> },
    Send(Request<&'a [u8]>),
    Probe { peer: usize, target: Target<'a> },
    Receive(Request<&'a mut [u8]>),
    Own(&'a [u8]),
    Done,
}

impl Transfer<'_> {
    #[inline]
    pub fn free_lane(&self, lanes: &mut Lanes) {
        match *self {
            Self::Push { link, .. } => lanes.links[link].is_sending = false,
            Self::Pull { link, .. } => lanes.links[link].is_receiving = false,
            Self::Probe { peer, .. } => lanes.is_awaited[peer] = false,
            _ => {}
        }
    }

    /// Says whether anything moved.
    #[inline]
    pub fn step(
        &mut self,
        comm: &PrivateComm,
        Lanes { links, is_awaited }: &mut Lanes,
        consume: &mut Consume,
    ) -> Result<bool> {
        let (outcome, done) = match self {
            Self::Push { link, .. } if links[*link].is_sending => return Ok(false),
            Self::Pull { link, .. } if links[*link].is_receiving => return Ok(false),
            Self::Probe { peer, .. } if is_awaited[*peer] => return Ok(false),
            Self::Push { link, cursor, message } => {
                let moved = cursor.push(&mut links[*link], message);
                links[*link].is_sending = !cursor.done;
                (Ok(moved), cursor.done)
            }
            Self::Pull { link, cursor, peer, target } => {
                let mut delivery = Ok(());
                let deliver = |piece: Piece| delivery = target.deliver(*peer, piece, consume);
                let moved = cursor.pull(&mut links[*link], deliver);
                links[*link].is_receiving = !cursor.done;
                (delivery.map(|()| moved), cursor.done)
            }
            Self::Send(request) => all_at_once(request.test()),
            Self::Receive(request) => all_at_once(request.test()),
            &mut Self::Probe { peer, .. } => {
                let Some(arrival) = comm.probe(Some(peer), tags::EXCHANGE).transpose() else {
                    is_awaited[peer] = true;
                    return Ok(false);
                };
                if let Self::Probe { target, .. } = std::mem::replace(self, Self::Done) {
                    *self = receive(comm, arrival?, target, consume)?;
                }
                return Ok(true);
            }
            Self::Own(_) => {
                let cause = format!("rank {} sends itself more than it expects", comm.rank);
                (Err(Class::Truncate.because(cause)), true)
            }
            Self::Done => return Ok(false),
        };
        if done {
            *self = Self::Done;
        }
        outcome
    }
}

/// An MPI message is done as soon as it moves or fails.
fn all_at_once(outcome: Result<bool>) -> (Result<bool>, bool) {
    let done = !matches!(outcome, Ok(false));
    (outcome, done)
}

/// Never offers MPI less room than the message needs: Open MPI 4.1 would write past its end.
fn receive<'a>(
    comm: &PrivateComm,
    Arrival { source, len }: Arrival,
    mut target: Target<'a>,
    consume: &mut Consume,
) -> Result<Transfer<'a>> {
    match target {
        Target::Room(room) if room.len() == len && len <= MOST_EAGER_BYTES => {
            comm.receive_arrived(source, tags::EXCHANGE, room).map(|()| Transfer::Done)
        }
        Target::Room(room) if room.len() == len => {
            comm.start_receive(source, tags::EXCHANGE, room).map(Transfer::Receive)
        }
        _ => {
            let mut room = Loan::new(len)?;
            let bytes = comm.start_receive(source, tags::EXCHANGE, &mut *room)?.wait()?;
            target.deliver(source, Piece { total: len, offset: 0, bytes }, consume)?;
            Ok(Transfer::Done)
        }
    }
}
