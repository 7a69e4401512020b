//! Messages of any length between pairs of ranks, in order, through shared memory or MPI.
//!
//! A *link* is the way from this rank to one peer. The k-th message sent on a link meets the k-th
//! receive at its other end. [`Requests`] is a set of sends and receives that progress together:
//!
//! ```text
//! let mut requests = Requests::new(&mut links);
//! requests.receive(left, Room::Given(ghosts))?;
//! requests.send(right, owned)?;
//! requests.wait()?;
//! ```
//!
//! A wrong length is an error and never an overrun, although Open MPI 4.1 writes past a buffer
//! that is too short: `flow` explains how. Such an error is kept until the requests are finished,
//! so that no peer is left waiting.
#![allow(unsafe_code)]

mod flow;
mod links;
mod progress;
mod receive;
mod requests;
mod ring_link;
mod send;
pub mod shared;
mod waiter;

pub use links::{LinkId, Links, Purpose, Tags};
pub use receive::{Piece, Room, require_length};
pub use requests::{Requests, Suspended};
pub use ring_link::PIECE_GRAIN;
pub use waiter::Waiter;
