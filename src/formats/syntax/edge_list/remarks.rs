//! What an edge list says of itself, and the signs that as written it is not the graph that was meant.

use crate::formats::body::request::Hints;
use crate::formats::error::Fault;
use crate::formats::text::lines::Line;
use crate::formats::text::{number, row};

/// A row of so many numbers is more than an edge with its weight and time.
const WIDE_ROW: u64 = 5;
/// The second word of a KONECT file.
const KONECT_WEIGHTS: [&[u8]; 9] = [
    b"unweighted",
    b"positive",
    b"posweighted",
    b"signed",
    b"multisigned",
    b"weighted",
    b"multiweighted",
    b"dynamic",
    b"multiposweighted",
];
pub const IF_EDGES: &str = "if each row is an edge, set GRAPHCOMM_FORMAT=edgelist";

#[derive(Default)]
pub struct Remarks {
    pub is_undirected: bool,
    pub is_konect: bool,
    /// The line on which KONECT says that the third column is only a filler.
    pub unweighted_line: Option<u64>,
    /// What shows that a row is not simply an edge.
    pub objection: Option<Fault>,
    /// The same, where a bad row or a row of sizes would be the better explanation.
    pub late_objection: Option<Fault>,
    /// What is wrong if the file has this many rows.
    size_row: Option<(u64, Fault)>,
    /// A line above the table, and the edges that it counts.
    edge_count: Option<(u64, u64)>,
    /// A first row that has no header, and how many numbers it holds.
    first_row: Option<(u64, u64)>,
}

impl Remarks {
    pub fn new(hints: Hints) -> Self {
        Self { is_undirected: hints.is_undirected, ..Self::default() }
    }

    pub fn suspect_sizes(&mut self, later_rows: u64, fault: Fault) {
        self.size_row = Some((later_rows.saturating_add(1), fault));
    }

    /// Looks for SNAP's `# Undirected graph` and `# Nodes: 7 Edges: 9`, and for KONECT's
    /// `% sym unweighted` with `% 9 7 7` below it.
    pub fn note_comment(&mut self, line: Line) {
        let start = line.text.iter().take_while(|byte| b"\" \t".contains(byte)).count();
        let Some((marker, text)) = line.text[start..].split_first() else { return };
        let text = text.to_ascii_lowercase();
        let words: Vec<_> = row::words(&text).take(5).collect();
        match (marker, &words[..]) {
            (b'#', [b"nodes:", _, b"edges:", count]) => self.note_count(line, count),
            (b'%', [count, _, _]) if self.is_konect && line.number == 2 => {
                self.note_count(line, count);
            }
            (b'#', [b"undirected", b"graph" | b"graph:", ..]) => self.is_undirected = true,
            (b'%', [shape @ (b"sym" | b"asym" | b"bip"), rest @ ..]) => {
                let weights = rest.first().copied().unwrap_or_default();
                if !self.is_konect && (line.number == 1 || KONECT_WEIGHTS.contains(&weights)) {
                    self.note_konect(line.number, shape, weights);
                }
            }
            _ => {}
        }
    }

    /// Looks for the `<NUMBER OF LINKS> 9` of a transport network.
    pub fn note_title(&mut self, line: Line) {
        if row::begins_with(line.text, &["<number", "of", "links>"]) {
            self.note_count(line, row::words(line.text).nth(3).unwrap_or_default());
        }
    }

    fn note_count(&mut self, line: Line, count: &[u8]) {
        let count = number::whole(count, "count").map(|count| (line.number, count));
        self.edge_count = count.ok().or(self.edge_count);
    }

    fn note_konect(&mut self, line: u64, shape: &[u8], weights: &[u8]) {
        self.is_konect = true;
        self.is_undirected |= shape == b"sym";
        self.unweighted_line = (weights == b"unweighted").then_some(line);
        let cause = match (shape, weights) {
            (_, b"dynamic") => {
                "the graph is marked dynamic, where weight -1 removes an edge, but each line can \
                 only be read as an edge: write the edges of one moment"
            }
            (b"bip", _) => {
                "the graph is marked bipartite, so equal ids on its two sides are different \
                 vertices: give each side its own ids, and then change \"bip\" to \"sym\""
            }
            _ => return,
        };
        self.objection = Some(Fault::at(line, cause));
    }

    pub fn note_bare_first_row(&mut self, line: u64, text: &[u8]) {
        let numbers = row::words(text).take_while(|word| number::is_numeric(word)).count();
        self.first_row = Some((line, numbers as u64));
    }

    /// Whether an undirected file may list both directions already. In KONECT a reverse is a second edge.
    pub fn may_list_reverses(&self) -> bool {
        self.is_undirected && !self.is_konect
    }

    /// Whether the count fits so many `rows` only if it is one of edges that are listed both ways.
    pub fn may_count_pairs(&self, rows: u64) -> bool {
        self.edge_count.is_some_and(|(_, count)| count < rows && rows.div_ceil(2) <= count)
    }

    /// Fails if so many `rows` show that the file is not what it seemed.
    pub fn check(&self, rows: u64, is_balanced: bool) -> Result<(), Fault> {
        if let Some((_, fault)) = self.size_row.as_ref().filter(|(count, _)| *count == rows) {
            return Err(fault.clone());
        }
        self.late_objection.clone().map_or(Ok(()), Err)?;
        if let Some((line, count)) = self.edge_count
            && count != rows
            && !(is_balanced && self.may_count_pairs(rows))
        {
            let why = if rows < count { "cut short" } else { "joined to another" };
            let cause = format!(
                "this comment counts {count} edges, but the file has {rows}: it was {why}, or \
                 edited without its count"
            );
            return Err(Fault::at(line, cause));
        }
        match self.first_row.filter(|&(_, width)| width >= rows.max(WIDE_ROW)) {
            Some((line, width)) => Err(Fault::at(
                line,
                format!(
                    "the table has {width} columns and {rows} rows: if it is a matrix, or has its \
                     edges in columns, write one edge to a line; {IF_EDGES}"
                ),
            )),
            None => Ok(()),
        }
    }
}
