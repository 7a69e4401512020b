//! Gephi's column `Type`, which says of each edge whether it is directed.

use super::lookalikes::Sample;
use crate::formats::body::layout::Layout;
use crate::formats::error::{Cause, quoted};

pub struct Directions {
    layout: Layout,
    column: usize,
    /// Without an `Undirected` among the first rows, `directed` may be one type among many, as in a
    /// graph of films.
    is_certain: bool,
}

impl Directions {
    /// `None` if the `column` holds types of another kind.
    pub fn find(sample: &Sample, layout: Layout, column: usize) -> Option<Self> {
        let mut types = sample.rows().map(|row| is_undirected(layout.cell(row, column)));
        let is_certain = types.clone().any(|it| it == Some(true));
        (is_certain || types.next() == Some(Some(false))).then_some(Self {
            layout,
            column,
            is_certain,
        })
    }

    pub fn goes_both_ways(&self, line: &[u8]) -> Result<bool, Cause> {
        match self.layout.cell(line, self.column) {
            cell if is_undirected(cell).is_none() && self.is_certain => {
                Err(format!("the type {} is neither Directed nor Undirected", quoted(cell)))
            }
            cell => Ok(is_undirected(cell) == Some(true)),
        }
    }
}

fn is_undirected(cell: &[u8]) -> Option<bool> {
    let words = [("undirected", true), ("directed", false)];
    words.into_iter().find(|(word, _)| cell.eq_ignore_ascii_case(word.as_bytes())).map(|it| it.1)
}
