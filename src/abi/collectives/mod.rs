//! Allgather, broadcast and reduce.

pub mod arguments;
pub mod chosen;
mod repeat;
mod trees;
