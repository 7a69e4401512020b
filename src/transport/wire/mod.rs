//! Messages of any length between pairs of ranks, in order, through rings or MPI.
//!
//! Each message starts with a *head*, for which its receiver always has room: a record in a ring,
//! or an MPI message no longer than the receive that is posted for it. A head is the message, its
//! first piece, or a *notice* of its length. After a notice the message comes as a *body*, through
//! MPI under a second tag. So no receive needs a probe, and none is ever too short.

mod flight;
mod inbound;
mod link;
mod links;
mod near;
mod outbound;
mod progress;
mod push;
mod single;
mod step;
mod waiter;

pub use inbound::{Piece, require_length};
pub use link::{Link, Purpose};
pub use links::Links;
pub use near::PIECE_GRAIN;
pub use step::{Step, Suspended};
pub use waiter::Waiter;
