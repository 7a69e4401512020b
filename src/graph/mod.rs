//! A graph spread over ranks: loading, building and its exchanges.
//!
//! The steps that send edges to their owners, group them into rows and label them serve both
//! [`Graph`] and HPCGraph's structs.

mod budget;
pub mod build;
pub mod distribute;
mod distributed;
pub mod labels;
pub mod load;
pub mod names;
pub mod rows;
mod threads;
pub mod traversal;
pub mod write;

pub use budget::Need;
pub use distribute::ownership::{Owners, block_of};
pub use distributed::{Graph, Incoming};
pub use rows::adjacency::{Adjacency, Rows, View};
pub use rows::buckets::{Merge, Tidying};
pub use threads::Threads;

use crate::error::{Class, Error};

/// A source and a target.
pub type Edge = [u64; 2];

/// Which end of an edge decides where it goes. Its value is its place in an [`Edge`].
#[derive(Clone, Copy)]
pub enum End {
    Source,
    Target,
}

impl End {
    /// This end's vertex, then the other's.
    #[inline(always)]
    fn first(self, &[source, target]: &Edge) -> (u64, u64) {
        match self {
            Self::Source => (source, target),
            Self::Target => (target, source),
        }
    }
}

#[cold]
fn unknown_vertex(id: u64, vertices: u64) -> Error {
    Class::Arg.because(format!("the graph names vertex {id}, but n is {vertices}"))
}
