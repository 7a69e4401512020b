//! What an edge list says of itself, and signs that as written it is not the graph that was meant.

use crate::formats::body::preamble;
use crate::formats::body::request::{Demands, Hints};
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

#[derive(Default)]
pub struct Remarks {
    is_listed: bool,
    is_named: bool,
    is_undirected: bool,
    is_konect: bool,
    /// The line on which KONECT says that the third column is only a filler.
    unweighted_line: Option<u64>,
    /// These only warn.
    doubts: Vec<Fault>,
    /// The first reason to refuse the file.
    objection: Option<Fault>,
    /// What is wrong if the file has this many edges, and whether that is beyond doubt.
    size_row: Option<(u64, bool, Fault)>,
    /// A comment's line, and the edges that it counts.
    edge_count: Option<(u64, u64)>,
    /// A first row that has no header, and how many numbers it holds.
    first_row: Option<(u64, u64)>,
}

impl Remarks {
    pub fn new(request: &Demands, hints: Hints) -> Self {
        let mut remarks =
            Self { is_listed: request.is_listed, is_named: hints.is_named, ..Self::default() };
        if hints.is_undirected {
            remarks.mark_undirected(None, " in its .properties file");
        }
        remarks
    }

    pub fn doubt(&mut self, fault: Fault) {
        self.doubts.push(fault);
    }

    /// A reason to refuse the file, or only to warn if the user has named the format.
    pub fn object(&mut self, fault: Fault) {
        if self.is_named {
            self.doubt(fault);
        } else {
            self.objection.get_or_insert(fault);
        }
    }

    pub fn suspect_sizes(&mut self, later_rows: u64, is_sure: bool, fault: Fault) {
        self.size_row = Some((later_rows.saturating_add(1), is_sure, fault));
    }

    /// Looks for SNAP's `# Undirected graph` and `# Nodes: 7 Edges: 9`, and for KONECT's
    /// `% sym unweighted` with `% 9 7 7` below it.
    pub fn note_comment(&mut self, line: Line) {
        let start = line.text.iter().take_while(|byte| b"\" \t".contains(byte)).count();
        let Some((marker, text)) = line.text[start..].split_first() else { return };
        let text = text.to_ascii_lowercase();
        let words: Vec<_> = row::words(&text).take(5).collect();
        match (marker, line.number, &words[..]) {
            (b'#', _, [b"nodes:", _, b"edges:", count]) | (b'%', 2, [count, _, _]) => {
                let count = number::whole(count, "count").map(|count| (line.number, count));
                self.edge_count = count.ok().or(self.edge_count);
            }
            (b'#', _, [b"undirected", b"graph" | b"graph:", ..]) => {
                self.mark_undirected(Some(line.number), "");
            }
            (b'%', _, [shape @ (b"sym" | b"asym" | b"bip"), rest @ ..]) => {
                let weights = rest.first().copied().unwrap_or_default();
                if !self.is_konect && (line.number == 1 || KONECT_WEIGHTS.contains(&weights)) {
                    self.note_konect(line.number, shape, weights);
                }
            }
            _ => {}
        }
    }

    fn note_konect(&mut self, line: u64, shape: &[u8], weights: &[u8]) {
        self.is_konect = true;
        self.unweighted_line = (weights == b"unweighted").then_some(line);
        let mut note = |cause: &str| {
            let fault = Fault::at(line, cause);
            if self.is_listed { self.object(fault) } else { self.doubt(fault) }
        };
        if weights == b"dynamic" {
            note(
                "the graph is marked dynamic, where weight -1 removes an edge, but each line can \
                 only be read as an edge: write the edges of one moment",
            );
        }
        if shape == b"bip" {
            note(
                "the graph is marked bipartite, but ids are read as written, so equal ids on the \
                 two sides are one vertex: give each side its own ids",
            );
        }
        if shape == b"sym" {
            self.mark_undirected(Some(line), "");
        }
    }

    fn mark_undirected(&mut self, line: Option<u64>, place: &str) {
        if !self.is_undirected && !self.is_listed {
            let cause = format!(
                "the graph is marked undirected{place}, but each line is read as one directed edge"
            );
            self.doubt(Fault { line, cause });
        }
        self.is_undirected = true;
    }

    pub fn note_bare_first_row(&mut self, line: Line) {
        let numbers = row::words(line.text).take_while(|word| number::is_numeric(word)).count();
        self.first_row = Some((line.number, numbers as u64));
    }

    pub fn is_konect(&self) -> bool {
        self.is_konect
    }

    pub fn gives_both_directions(&self) -> bool {
        self.is_undirected && self.is_listed
    }

    /// Whether both directions may be listed already. In KONECT a reverse is a second edge.
    pub fn checks_balance(&self) -> bool {
        self.gives_both_directions() && !self.is_konect
    }

    pub fn require_no_objection(&self) -> Result<(), Fault> {
        self.objection.as_ref().map_or(Ok(()), |fault| Err(refusal(fault)))
    }

    pub fn require_weights(&self) -> Result<(), Fault> {
        let fault = |line| Fault::at(line, preamble::no_weights("it is marked unweighted"));
        self.unweighted_line.map_or(Ok(()), |line| Err(fault(line)))
    }

    /// All that is doubtful about a file with this many `edges`.
    pub fn warnings(&self, edges: u64) -> Result<Vec<Fault>, Fault> {
        let size_row = match self.size_row.as_ref().filter(|(rows, ..)| *rows == edges) {
            Some((_, true, fault)) if !self.is_named => return Err(refusal(fault)),
            size_row => size_row.map(|(.., fault)| fault.clone()),
        };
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
        Ok(self.doubts.iter().cloned().chain(size_row).chain(miscount).chain(too_wide).collect())
    }
}

fn refusal(objection: &Fault) -> Fault {
    let cause = format!(
        "{}; to read each row as an edge all the same, set GRAPHCOMM_FORMAT=edgelist",
        objection.cause
    );
    Fault { line: objection.line, cause }
}
