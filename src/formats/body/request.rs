//! What the caller wants of a file, and what is known of it beforehand.

use super::preamble::no_weights;
use crate::formats::error::{Cause, quoted};
use crate::formats::text::row::{self, Separator};

#[derive(Clone, Copy, Debug)]
pub struct Demands<'a> {
    /// The most vertices that fit in memory.
    pub vertex_limit: u64,
    /// The most bytes that the edges may take on this rank.
    pub byte_limit: u64,
    /// For `graphcomm_graph_load`, ids stay as written. HPCGraph's loader counts from 0.
    pub is_listed: bool,
    pub weights: Weights,
    pub columns: Columns<'a>,
    /// The cells of the source and the target hold any text.
    pub reads_names: bool,
    /// The caller will add each edge's reverse, unless the whole file is undirected.
    pub adds_reverses: bool,
    /// Another file lists the vertices, so this one need not have an edge.
    pub may_be_empty: bool,
    /// The file is one of a folder, so it may have any number of rows.
    pub is_part: bool,
    /// The likelier of a header's two meanings has failed.
    pub is_second_reading: bool,
}

impl Demands<'_> {
    /// What HPCGraph's loader asks.
    pub const fn dense(vertex_limit: u64, byte_limit: u64) -> Self {
        Self {
            vertex_limit,
            byte_limit,
            is_listed: false,
            weights: Weights::Skipped,
            columns: Columns::ANY,
            reads_names: false,
            adds_reverses: false,
            may_be_empty: false,
            is_part: false,
            is_second_reading: false,
        }
    }

    /// Fails if they can be met only by an edge list, which a file in this `format` is not.
    pub fn require_no_table(&self, format: &str) -> Result<(), Cause> {
        let demand = match self {
            Self { reads_names: true, .. } => "names are asked for as ids",
            Self { columns, .. } if *columns != Columns::ANY => "columns are named",
            _ => return Ok(()),
        };
        Err(format!("{demand}, which only an edge list has, but this file's format is {format}"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weights {
    Skipped,
    IfAny,
    Required,
}

impl Weights {
    /// `lack` is what shows that the file has none, if anything does.
    pub fn are_read(self, lack: Option<&str>) -> Result<bool, Cause> {
        match (self, lack) {
            (Self::Required, Some(reason)) => Err(no_weights(reason)),
            _ => Ok(self != Self::Skipped && lack.is_none()),
        }
    }
}

/// The columns that the user has chosen, each by its name in the header row or its position from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Columns<'a> {
    pub ids: [Option<&'a [u8]>; 2],
    pub weight: Option<&'a [u8]>,
}

impl<'a> Columns<'a> {
    pub const ANY: Self = Self { ids: [None; 2], weight: None };

    /// From `GRAPHCOMM_COLUMNS`, which is one row of CSV. An empty cell chooses nothing.
    pub fn from_setting(setting: &'a [u8]) -> Result<Self, Cause> {
        let cells = Separator::Comma.cells(setting).map(row::unquoted);
        match cells.map(|cell| (!cell.is_empty()).then_some(cell)).collect::<Vec<_>>()[..] {
            [None] => Ok(Self::ANY),
            [source, target] => Ok(Self { ids: [source, target], weight: None }),
            [source, target, weight] => Ok(Self { ids: [source, target], weight }),
            _ => Err(format!(
                "GRAPHCOMM_COLUMNS is {}; use SOURCE,TARGET or SOURCE,TARGET,WEIGHT",
                quoted(setting)
            )),
        }
    }
}

/// What is said of a file outside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Hints {
    /// The user has named the format, and so settled that it is no other.
    pub is_named: bool,
    pub is_undirected: bool,
    /// How many columns stand between the ids and the weight.
    pub columns_before_weight: usize,
}
