//! Signs that an edge list, read as written, is not the graph that was meant. They only warn.

use super::error::Fault;
use super::lines::Line;
use super::{number, row};

/// A row of so many numbers is more than an edge with its weight and time.
const WIDE_ROW: u64 = 5;

#[derive(Clone, Debug, Default)]
pub(super) struct Remarks {
    doubts: Vec<Fault>,
    /// A comment's line, and the edges that it counts.
    edge_count: Option<(u64, u64)>,
    /// A first row that has no header, and how many numbers it holds.
    first_row: Option<(u64, u64)>,
}

impl Remarks {
    pub(super) fn doubt(&mut self, line: u64, cause: impl Into<String>) {
        self.doubts.push(Fault::at(line, cause));
    }

    /// Looks for SNAP's `# Nodes: 7 Edges: 9`, and KONECT's `% sym unweighted` with `% 9 7 7` below it.
    pub(super) fn note_comment(&mut self, line: Line) {
        let Some((marker, text)) = line.text.split_first() else { return };
        let words: Vec<_> = row::words(text).take(5).collect();
        match (marker, line.number, &words[..]) {
            (b'#', _, [b"Nodes:", _, b"Edges:", count]) | (b'%', 2, [count, _, _]) => {
                let count = number::whole(count, "count").map(|count| (line.number, count));
                self.edge_count = count.ok().or(self.edge_count);
            }
            (b'%', 1, [b"sym", ..]) => self.doubt(
                1,
                "the graph is marked undirected, but each line is read as one directed edge",
            ),
            (b'%', 1, [b"bip", ..]) => self.doubt(
                1,
                "the graph is marked bipartite, but ids are read as written, so equal ids on the \
                 two sides are one vertex",
            ),
            _ => {}
        }
    }

    pub(super) fn note_bare_first_row(&mut self, line: Line) {
        let numbers = row::words(line.text).take_while(|word| number::is_numeric(word)).count();
        self.first_row = Some((line.number, numbers as u64));
    }

    /// All that is doubtful about a file with this many `edges`.
    pub(super) fn warnings(&self, edges: u64) -> impl Iterator<Item = Fault> {
        let miscount = self.edge_count.filter(|&(_, count)| count != edges).map(|(line, count)| {
            Fault::at(line, format!("this comment counts {count} edges, but the file has {edges}"))
        });
        let too_wide = self.first_row.filter(|&(_, width)| width >= edges.max(WIDE_ROW));
        let too_wide = too_wide.map(|(line, width)| {
            let cause = format!(
                "the table has {width} columns and {edges} rows, and each row is read as one edge; \
                 if it is a matrix, or has its edges in columns, write one edge to a line"
            );
            Fault::at(line, cause)
        });
        self.doubts.clone().into_iter().chain(miscount).chain(too_wide)
    }
}
