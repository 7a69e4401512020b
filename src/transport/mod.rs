//! Moves bytes between ranks: through shared memory within a node, as MPI messages otherwise.

mod consensus;
mod context;
mod exchange;
mod last_word;
mod shared;
mod stream;
mod tag_supply;
pub mod tags;
mod transfer;
mod waiter;

pub use consensus::broadcast_bytes;
pub use context::Context;
pub use stream::{PIECE_GRAIN, Piece};
pub use waiter::Waiter;
