//! Reads graphs and partitions from text.
//!
//! Nothing here uses MPI or the rest of the crate, so the fuzz targets include it as it is.

mod error;
mod input;
mod lines;
mod number;
pub(crate) mod parts;
mod row;

pub(crate) use error::Error;

#[cfg(test)]
mod tests;
