//! Reads graphs and partitions from text.
//!
//! `choose` tells text from binary, `begin` reads a file from its header on, and `share` reads one
//! range of its bytes. Nothing here uses MPI or the rest of the crate, so the fuzz targets include
//! it as it is.

mod choice;
mod columns;
mod dimacs;
mod edge_list;
mod error;
mod header;
mod input;
mod layout;
mod lines;
mod matrix_market;
mod metis;
mod number;
mod pairs;
pub(crate) mod parts;
mod plain;
mod reader;
mod remarks;
mod row;

pub(crate) use choice::{Text, choose};
pub(crate) use error::{Cause, Fault};
pub(crate) use header::{Header, Tally};
pub(crate) use reader::{Reader, Sink, begin, share};

#[cfg(test)]
mod tests;
