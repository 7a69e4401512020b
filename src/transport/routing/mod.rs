//! The one sparse exchange: short messages between nodes travel together, and long ones straight.
//!
//! `mail` is its form for receivers that know nothing, and `round` its prepared, repeatable form.

mod bundle;
mod grid;
mod mail;
mod nodes;
mod relays;
mod round;
#[cfg(test)]
mod tests;

pub use bundle::MOST_BYTES_RELAYED;
pub use grid::Grid;
pub use mail::{Mail, Office, Router};
pub use nodes::Nodes;
pub use relays::Relays;
pub use round::Round;
