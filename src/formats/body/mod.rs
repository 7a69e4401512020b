//! What every format is asked, what it answers, and the pieces that several are made of.

pub mod edges;
pub mod header;
pub mod ids;
pub mod layout;
pub mod named_pairs;
pub mod names;
pub mod pairs;
pub mod preamble;
pub mod request;
pub mod tally;
