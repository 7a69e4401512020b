//! Allgather, broadcast and reduce.

pub mod arguments;
mod chosen;
mod trees;
