//! What a stretch of a file held.

/// Tallies of neighbouring stretches add up with `then`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub lines: u64,
    /// What a header counts: the lines with an edge, or those of a vertex.
    pub rows: u64,
    /// `rows` at the last line that was not empty: empty lines may follow the last METIS vertex.
    pub filled_rows: u64,
    /// The rows that say of themselves that they go both ways.
    pub undirected_rows: u64,
    pub edges: u64,
    pub largest_id: u64,
}

impl Tally {
    /// Adds rows of one edge each.
    pub fn count_edges(&mut self, rows: u64, largest_id: u64) {
        let added = Self { rows, filled_rows: rows, edges: rows, largest_id, ..Self::default() };
        *self = self.then(added);
    }

    pub fn then(self, next: Self) -> Self {
        Self {
            lines: self.lines + next.lines,
            rows: self.rows + next.rows,
            filled_rows: if next.filled_rows > 0 {
                self.rows + next.filled_rows
            } else {
                self.filled_rows
            },
            undirected_rows: self.undirected_rows + next.undirected_rows,
            edges: self.edges + next.edges,
            largest_id: self.largest_id.max(next.largest_id),
        }
    }
}

impl From<Tally> for [u64; 6] {
    fn from(Tally { lines, rows, filled_rows, undirected_rows, edges, largest_id }: Tally) -> Self {
        [lines, rows, filled_rows, undirected_rows, edges, largest_id]
    }
}

impl From<[u64; 6]> for Tally {
    fn from([lines, rows, filled_rows, undirected_rows, edges, largest_id]: [u64; 6]) -> Self {
        Self { lines, rows, filled_rows, undirected_rows, edges, largest_id }
    }
}
