//! What the start of a file says about the rest, and whether the rest agrees.

use std::io::Read;

use super::error::{Cause, Fault};
use super::lines::{Line, Lines};
use super::metis::Adjacency;
use super::pairs::Pairs;
use super::remarks::Remarks;
use super::{number, row};

/// What a stretch of a file held. Tallies of neighbouring stretches add up with `then`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub(crate) lines: u64,
    /// What the header counts: the lines with an edge, or in METIS those of a vertex.
    pub(crate) rows: u64,
    /// `rows` at the last line that was not empty: empty lines may follow the last METIS vertex.
    pub(crate) filled_rows: u64,
    pub(crate) edges: u64,
    /// The largest id plus one, where the header gives no number of vertices.
    pub(crate) vertices: u64,
}

impl Tally {
    pub(crate) fn then(self, next: Self) -> Self {
        Self {
            lines: self.lines + next.lines,
            rows: self.rows + next.rows,
            filled_rows: if next.filled_rows > 0 {
                self.rows + next.filled_rows
            } else {
                self.filled_rows
            },
            edges: self.edges + next.edges,
            vertices: self.vertices.max(next.vertices),
        }
    }
}

/// The counts on the size line of a Matrix Market, METIS or DIMACS file.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sizes {
    pub(super) line: u64,
    pub(super) vertices: u64,
    pub(super) edges: u64,
}

impl Sizes {
    pub(super) fn new(
        line: u64,
        vertices: u64,
        edges: u64,
        vertex_limit: u64,
    ) -> Result<Self, Cause> {
        if vertices == 0 {
            return Err("the header gives 0 vertices: the graph is empty".into());
        }
        if vertices > vertex_limit {
            return Err(format!(
                "the header's {vertices} vertices are too many: at most {vertex_limit} fit in memory"
            ));
        }
        Ok(Self { line, vertices, edges })
    }

    /// Turns an id that counts from 1 into one that counts from 0.
    pub(super) fn vertex(&self, id: u64) -> Result<u64, Cause> {
        if (1..=self.vertices).contains(&id) {
            return Ok(id - 1);
        }
        Err(format!("id {id} is out of range: the header allows 1 to {}", self.vertices))
    }
}

#[derive(Clone, Debug)]
pub(super) enum Body {
    Pairs(Pairs),
    Adjacency(Adjacency),
}

#[derive(Clone, Debug)]
pub(crate) struct Header {
    pub(super) body: Body,
    pub(super) remarks: Remarks,
    /// The offset of the first line after the header.
    pub(super) end: u64,
}

impl Header {
    /// Whether a file that begins with `tally` already has more rows than it may.
    pub(crate) fn is_exceeded_by(&self, tally: Tally) -> bool {
        match &self.body {
            Body::Pairs(pairs) => tally.rows > pairs.row_limit(),
            Body::Adjacency(adjacency) => tally.filled_rows > adjacency.sizes.vertices,
        }
    }

    /// What to add to each source of a share that was read without knowing what came `before` it.
    pub(crate) fn source_shift(&self, before: Tally) -> u64 {
        match self.body {
            Body::Pairs(_) => 0,
            Body::Adjacency(_) => before.rows,
        }
    }

    /// Checks the whole file's tally against the header, and gives the number of vertices.
    pub(crate) fn vertices(&self, total: Tally) -> Result<u64, Fault> {
        match &self.body {
            Body::Pairs(pairs) => pairs.finish(total),
            Body::Adjacency(adjacency) => adjacency.finish(total),
        }
    }

    /// Reasons to think that the graph as written is not the one that was meant.
    pub(crate) fn warnings(&self, total: Tally) -> impl Iterator<Item = Fault> {
        self.remarks.warnings(total.edges)
    }
}

/// Passes over comments and titles, and hands the first line that `is_header` to `parse`.
pub(super) fn find<T>(
    lines: &mut Lines<impl Read>,
    name: &str,
    is_header: impl Fn(&[u8]) -> bool,
    parse: impl FnOnce(Line) -> Result<T, Cause>,
) -> Result<T, Fault> {
    let missing =
        format!("{name} is missing; if this is another format, name it in GRAPHCOMM_FORMAT");
    let mut titles = 0;
    while let Some(line) = lines.next()? {
        if is_header(line.text) {
            return parse(line).map_err(|cause| Fault::at(line.number, cause));
        }
        titles += usize::from(!row::is_void(line.text));
        if titles > TITLE_LIMIT || starts_with_numbers(line.text) {
            return Err(Fault::at(line.number, missing));
        }
    }
    Err(if lines.count() == 0 { empty_file() } else { Fault::of_file(missing) })
}

/// How many rows other than comments may come before the data.
pub(super) const TITLE_LIMIT: usize = 100;

pub(super) fn empty_file() -> Fault {
    Fault::of_file("the file is empty")
}

/// Tells a size line from a title such as `2024 survey`.
pub(super) fn starts_with_numbers(line: &[u8]) -> bool {
    let mut words = row::words(line);
    words.next().is_some_and(number::is_number_like)
        && words.next().is_none_or(number::is_number_like)
}

/// Reads exactly one number for each of `names`.
pub(super) fn counts<'a, const N: usize>(
    mut words: impl Iterator<Item = &'a [u8]>,
    names: [&str; N],
) -> Result<[u64; N], Cause> {
    let mut counts = [0; N];
    for (count, name) in counts.iter_mut().zip(names) {
        *count = number::whole(words.next().unwrap_or_default(), name)?;
    }
    match words.next() {
        Some(_) => Err(format!("the header goes on after the {}", names[N - 1])),
        None => Ok(counts),
    }
}
