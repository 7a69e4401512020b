//! A rank's own elements, and how it finds the one that a ghost names.

use rustc_hash::FxHashMap;

use crate::error::{Class, Error, Result};

/// How ghosts name this rank's elements.
#[derive(Clone, Copy)]
pub enum Owned<'a> {
    /// By index. There are this many.
    Indexed(usize),
    /// By these global ids.
    Vertices(&'a [u64]),
}

pub(super) enum Finder {
    Counting { first: u64, len: u64 },
    Table(FxHashMap<u64, u64>),
}

impl Owned<'_> {
    pub(super) fn len(self) -> usize {
        match self {
            Self::Indexed(len) => len,
            Self::Vertices(ids) => ids.len(),
        }
    }

    pub(super) fn finder(self) -> Result<Finder> {
        let len = self.len() as u64;
        let Self::Vertices(ids @ &[first, ..]) = self else {
            return Ok(Finder::Counting { first: 0, len });
        };
        if ids.iter().zip(0..).all(|(id, index)| id.wrapping_sub(first) == index) {
            return Ok(Finder::Counting { first, len });
        }
        let mut table = FxHashMap::default();
        table.try_reserve(ids.len()).map_err(|cause| Class::NoMem.because(cause))?;
        table.extend(ids.iter().copied().zip(0..));
        Ok(Finder::Table(table))
    }

    #[cold]
    pub(super) fn lacks(self, name: u64, owner: usize, asker: usize) -> Error {
        let what = match self {
            Self::Indexed(len) => {
                format!("element {} of rank {owner}, which owns {len}", name as i64)
            }
            Self::Vertices(_) => format!("vertex {name} of rank {owner}, which does not own it"),
        };
        Class::Arg.because(format!("rank {asker}: a ghost mirrors {what}"))
    }
}

impl Finder {
    /// The name of element 0, where names count up from it.
    pub fn first_name(&self) -> u64 {
        if let Self::Counting { first, .. } = self { *first } else { 0 }
    }

    #[inline]
    pub fn index_of(&self, name: u64) -> Option<u64> {
        match self {
            Self::Counting { first, len } => {
                Some(name.wrapping_sub(*first)).filter(|index| index < len)
            }
            Self::Table(table) => table.get(&name).copied(),
        }
    }
}
