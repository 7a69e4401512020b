//! Gives vertices their local indices, and finds a vertex by its global id.

pub mod census;
pub mod distinct;
pub mod localize;
pub mod map;
pub mod relabel;
pub mod sorted_ids;
