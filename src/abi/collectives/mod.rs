//! Allgather, broadcast and reduce.

mod arguments;
mod chosen;
mod legacy;
mod trees;
