//! A graph spread over ranks, in HPCGraph's layout: loading, building and its exchanges.

mod adjacency;
mod budget;
mod counting_sort;
pub mod degrees;
pub mod destinations;
pub mod frontier;
pub mod grouping;
pub mod load;
pub mod localize;
pub mod map;
mod ownership;
pub mod redistribute;
pub mod relabel;
pub mod repartition;
pub mod shuffle;
mod threads;

pub use adjacency::{Adjacency, Graph, Rows};
pub use budget::require_room_for;
pub use ownership::Owners;
pub use threads::Threads;

use crate::error::{Class, Error};

/// A source and a target.
pub type Edge = [u64; 2];

/// Which end of an edge decides where it goes.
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
