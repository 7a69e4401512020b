//! The communication layer of distributed graph codes.
//!
//! The C ABI in `abi` and `compat` is the whole public surface. Each group of modules below uses
//! only itself and the groups after it.
#![deny(unsafe_code)]

#[allow(unsafe_code)]
mod compat;

#[allow(unsafe_code)]
mod abi;

mod kernels;

mod collectives;
mod diagnostics;
mod formats;
mod graph;
mod halo;
mod preload;
mod reduction;
mod stream;
mod topology;
mod two_sided;

mod comm;
mod link;
mod schedule;

#[allow(unsafe_code)]
mod mpi;

mod error;
#[allow(unsafe_code)]
mod memory;
mod settings;
mod stderr;
mod traffic;
