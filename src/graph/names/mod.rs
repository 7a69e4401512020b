//! Vertices that have names.
//!
//! A name's hash decides which rank is its *home*, and only that rank keeps it. Ids count the names
//! in the order of their hashes, and of their bytes where those are equal. So they are dense, two
//! names never share one, and the number of ranks has no say in them.
//!
//! `records` sends names to their homes. `interning` does so for a graph's edges, round by round,
//! into a `table` at each home, which at the end is sorted into the `directory`.

mod array;
mod directory;
mod interning;
mod records;
mod table;

use std::sync::Arc;

use super::Graph;
use crate::error::Result;
use crate::formats::NameList;
use crate::memory;

pub use array::NameArray;
pub use directory::NameDirectory;
pub use interning::Interning;

pub struct Names {
    /// A repartitioned graph shares it.
    pub directory: Arc<NameDirectory>,
    /// The owned vertices' names, as Arrow lays them out.
    pub start: Vec<i64>,
    pub bytes: Vec<u8>,
}

impl Graph {
    /// Collective. Gives the graph the names that its ids stand for, if there are any.
    pub fn name_from(&mut self, directory: Option<Arc<NameDirectory>>) -> Result<()> {
        let Some(directory) = directory else { return Ok(()) };
        let NameList { bytes, ends } = directory.names_of(&self.context, self.owned_ids())?;
        let start = (0..ends.len() + 1).map(|at| at.checked_sub(1).map_or(0, |it| ends[it] as i64));
        let start = self.context.agree(memory::collect(start))?;
        self.names = Some(Names { directory, start, bytes });
        Ok(())
    }
}
