//! The communication layer of distributed graph codes.
//!
//! The C ABI in `abi` is the whole public surface. Each group of modules below uses only itself
//! and the groups after it.

mod abi;

mod collectives;
mod diagnostics;
mod formats;
mod graph;
mod halo;
mod reduction;
mod topology;
mod two_sided;

mod transport;

mod mpi;

mod error;
mod memory;
mod settings;
mod stderr;
mod traffic;
