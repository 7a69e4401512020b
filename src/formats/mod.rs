//! Reads graphs and partitions from text.
//!
//! `choose` tells text from binary, `begin` reads a file from its header on, and `share` reads one
//! range of its bytes. It uses no MPI, and one function of `memory`, so the fuzz targets include
//! it as it is. Each group of modules below uses only the groups after it.

pub mod binary;
mod choice;
mod foreign;
pub mod parts;

mod reader;

pub mod companions;
mod syntax;

mod body;

mod text;

mod error;

pub use body::edges::Edges;
pub use body::header::{Header, Outcome};
pub use body::names::NameList;
pub use body::request::{Columns, Demands, Weights};
pub use body::tally::Tally;
pub use choice::{choose, choose_for_vertices};
pub use error::{Fault, quoted};
pub use reader::{Reader, Text, begin, share};

#[cfg(test)]
mod tests;
