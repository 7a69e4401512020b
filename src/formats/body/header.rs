//! What a format answers: how to read the lines after its header, and whether they agree with it.

use super::edges::Edges;
use super::ids::Ids;
use super::tally::Tally;
use crate::formats::error::{Cause, Fault, quoted};
use crate::formats::text::row;

/// The lines after a header. Ranks begin anywhere among them, so each must make sense alone.
pub trait Body {
    fn read_line(&self, line: &[u8], tally: &mut Tally, edges: &mut Edges) -> Result<(), Cause>;

    /// A faster way to take lines that begin in `text[..stop]`, for as long as they are plain and
    /// good. Gives the number of bytes taken; each line is one row of the tally.
    fn read_plain(&self, _text: &[u8], _stop: usize, _: &mut Tally, _: &mut Edges) -> usize {
        0
    }

    /// Whether [`Self::conclude`] must know if the file lists the reverse of each of its edges.
    fn needs_balance(&self, _total: Tally) -> bool {
        false
    }

    /// Checks one file of a folder against its own header.
    fn check_part(&self, _part: Tally) -> Result<(), Fault> {
        Ok(())
    }

    /// Checks the tally of the whole file or folder against the header. `is_balanced` is false
    /// unless it was needed.
    fn conclude(&self, total: Tally, is_balanced: bool) -> Result<Outcome, Fault>;
}

pub struct Header {
    pub body: Box<dyn Body>,
    /// A file with more rows that are not empty is at fault.
    pub row_limit: u64,
    /// How many numbers a line may hold, if that is more than a few.
    pub numbers_on_a_line: u64,
    /// Each source is a row's number, so a share must add the rows before it.
    pub sources_are_rows: bool,
    pub has_weights: bool,
    /// `None` unless the rows of several such files make one graph.
    pub table: Option<Table>,
    /// How the header may also be meant, if the file turns out not to fit this reading.
    pub second_reading: Option<&'static str>,
}

impl Header {
    pub fn of(body: impl Body + 'static) -> Self {
        Self {
            body: Box::new(body),
            row_limit: u64::MAX,
            numbers_on_a_line: 0,
            sources_are_rows: false,
            has_weights: false,
            table: None,
            second_reading: None,
        }
    }

    /// Whether a file that begins with `tally` already has more rows than it may.
    pub fn is_exceeded_by(&self, tally: Tally) -> bool {
        tally.filled_rows > self.row_limit
    }

    /// Corrects the `edges` of a share that was read without knowing what came `before` it.
    pub fn place(&self, edges: &mut Edges, before: Tally) {
        if self.sources_are_rows && before.rows > 0 {
            edges.ends.iter_mut().for_each(|[source, _]| *source += before.rows);
        }
    }
}

/// What the parts in a folder must have in common.
#[derive(Clone, Debug, Hash)]
pub struct Table {
    pub header_row: Option<Vec<u8>>,
    /// Those of the ids and of the weight, if the file has an edge.
    pub columns: Option<([usize; 2], Option<usize>)>,
    pub is_undirected: bool,
}

impl Table {
    /// How this part differs from `first`, which has edges: what it has, and what that has.
    pub fn difference(&self, first: &Self) -> Option<[Cause; 2]> {
        let words = |it: &Self| {
            it.header_row
                .as_deref()
                .map(|text| row::words(text).map(<[u8]>::to_vec).collect::<Vec<_>>())
        };
        let is_blank = self.columns.is_none() && self.header_row.is_none();
        let describe: fn(&Self) -> Cause = if !is_blank && words(self) != words(first) {
            |it| {
                it.header_row.as_ref().map_or("no header row".into(), |text| {
                    format!("the header row {}", quoted(text))
                })
            }
        } else if self.columns.is_none() {
            return None;
        } else if self.is_undirected != first.is_undirected {
            |it| if it.is_undirected { "undirected edges" } else { "directed edges" }.into()
        } else if self.columns != first.columns {
            |it| {
                let ([source, target], weight) = it.columns.unwrap_or_default();
                let weight =
                    weight.map_or("no weights".into(), |it| format!("weights in {}", it + 1));
                format!("ids in columns {} and {} and {weight}", source + 1, target + 1)
            }
        } else {
            return None;
        };
        Some([describe(self), describe(first)])
    }
}

/// What a whole file turned out to be.
#[derive(Debug, Default)]
pub struct Outcome {
    /// The number of vertices, if a header counts them.
    pub declared_vertices: Option<u64>,
    /// Each row stands for its reverse too, whose weight is the row's times this sign.
    pub mirror: Option<f64>,
    /// The file says that it is undirected, and with any `mirror` it holds both directions.
    pub is_symmetric: bool,
}

impl Outcome {
    pub fn directed(ids: Ids) -> Self {
        Self { declared_vertices: ids.declared_count(), ..Self::default() }
    }

    pub fn undirected(ids: Ids, lists_both_directions: bool) -> Self {
        let mirror = (!lists_both_directions).then_some(1.0);
        Self { mirror, is_symmetric: true, ..Self::directed(ids) }
    }
}
