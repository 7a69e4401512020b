//! The C ABI: checks pointers, calls the core, maps errors.
//!
//! Each exported function is `unsafe` on the terms of its comment, which the generated headers
//! carry: pointers are null or point to what the comment says.

pub mod boundary;
pub mod collectives;
mod exchanges;
mod graph;
pub mod halo;
mod kernels;
mod library;
pub mod neighbors;
mod partition;
mod pmpi;
pub mod pointers;
pub mod program;
mod sides;
mod stream;
mod two_sided;
