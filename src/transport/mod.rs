//! Moves bytes between ranks: through shared memory within a node, as MPI messages otherwise.

mod consensus;
mod context;
mod exchange;
mod lane;
mod lane_channel;
mod lane_search;
mod lane_tag;
mod last_word;
mod shared;
mod stream;
mod tag_supply;
pub mod tags;
mod transfer;
mod waiter;

pub use consensus::environment_of_rank_0;
pub use context::Context;
pub use lane::Lane;
pub use lane_channel::Pace;
pub use stream::{PIECE_GRAIN, Piece, require_length};
pub use waiter::Waiter;
