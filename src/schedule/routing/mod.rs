//! Short messages between nodes travel together, in *bundles* that take two hops.
//!
//! [`Grid::next_hop`] says where a message goes next. [`Routes`] are one rank's bundles: either the
//! *complete* ones, which let any rank reach any other, or those that a fixed `pattern` needs.

mod bundle;
mod grid;
mod pattern;
mod relay;
mod routes;
#[cfg(test)]
mod tests;

pub use grid::Grid;
pub use pattern::{Agreement, RankLists};
pub use relay::{Arrival, Inbox};
pub use routes::{Hop, Routes};
