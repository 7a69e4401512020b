//! The DIMACS and PACE challenges: `c` comments, one `p PROBLEM VERTICES EDGES` line, then edges.

use crate::formats::body::edges::Edges;
use crate::formats::body::header::{Body, Header, Outcome};
use crate::formats::body::ids::Ids;
use crate::formats::body::layout::Layout;
use crate::formats::body::pairs::Pairs;
use crate::formats::body::preamble;
use crate::formats::body::request::{Demands, Hints};
use crate::formats::body::tally::Tally;
use crate::formats::error::{Cause, Fault, quoted};
use crate::formats::text::lines::{Line, Lines};
use crate::formats::text::number;
use crate::formats::text::row::{self, Separator};

#[derive(Clone, Copy, PartialEq)]
enum EdgeLine {
    /// `a SOURCE TARGET`, directed.
    Arc,
    /// `e U V`, undirected.
    Edge,
    /// `U V`, undirected.
    Bare,
}

struct Problem {
    names: &'static [&'static str],
    edge_line: EdgeLine,
    /// The tags of lines that describe vertices or the problem, and are passed over.
    other_tags: &'static [u8],
    weight_column: usize,
}

const PROBLEMS: [Problem; 5] = [
    Problem { names: &["sp"], edge_line: EdgeLine::Arc, other_tags: b"", weight_column: 3 },
    Problem {
        names: &["max", "asn"],
        edge_line: EdgeLine::Arc,
        other_tags: b"n",
        weight_column: 3,
    },
    // The cost, after the least and the most flow.
    Problem { names: &["min"], edge_line: EdgeLine::Arc, other_tags: b"n", weight_column: 5 },
    Problem {
        names: &["edge", "edges", "col", "clq", "band"],
        edge_line: EdgeLine::Edge,
        other_tags: b"ndvx",
        weight_column: 3,
    },
    Problem {
        names: &["tw", "td", "cep", "tww", "ocr", "ds"],
        edge_line: EdgeLine::Bare,
        other_tags: b"",
        weight_column: 2,
    },
];

struct Dimacs {
    problem: &'static Problem,
    pairs: Pairs,
    problem_line: u64,
}

pub fn is_declared_by(block: &[u8]) -> bool {
    const MANY_COMMENTS: usize = 20;
    let is_problem_line = |line| {
        row::begins_with(line, &["p", "sp"])
            || row::tag(line) == Some(b'p')
                && row::words(line).skip(1).map(number::is_numeric).take(3).eq([false, true, true])
    };
    let filled = || row::lines(block).filter(|line| !line.is_empty());
    // The comments may fill the whole block.
    filled().any(is_problem_line)
        || filled().all(|line| row::tag(line) == Some(b'c')) && filled().count() >= MANY_COMMENTS
}

pub fn read_header(lines: &mut Lines, request: &Demands, _: Hints) -> Result<Header, Fault> {
    let is_edge = |line: &[u8]| {
        matches!(row::tag(line), Some(b'a' | b'e'))
            && row::words(line).skip(1).map(number::is_numeric).take(2).eq([true; 2])
    };
    let (mut body, order_lines) = preamble::find_below(
        lines,
        "the DIMACS line \"p PROBLEM VERTICES EDGES\"",
        |line| row::is_void(line) || row::tag(line) == Some(b'c'),
        |line| row::tag(line) == Some(b'p') || is_edge(line),
        |line| Dimacs::new(line, request),
    )?;
    skip_vertex_order(lines, order_lines)?;
    let column = body.problem.weight_column;
    let has_weights =
        preamble::reads_weights(lines, request.weights, column, |line| !body.passes_over(line))?;
    body.pairs.layout.weight = has_weights.then_some(column);
    Ok(Header { row_limit: body.pairs.row_limit, has_weights, ..Header::of(body) })
}

/// With a cutwidth, `p ocr` lists every vertex on a line of its own before the edges.
fn skip_vertex_order(lines: &mut Lines, mut left: u64) -> Result<(), Fault> {
    while left > 0
        && let Some(line) = lines.next()?
    {
        if !row::is_void(line.text) && row::tag(line.text) != Some(b'c') {
            preamble::counts(row::words(line.text), ["vertex of the cutwidth order"])
                .map_err(|cause| Fault::at(line.number, cause))?;
            left -= 1;
        }
    }
    Ok(())
}

impl Dimacs {
    /// Also gives the number of lines that order the vertices.
    fn new(line: Line, request: &Demands) -> Result<(Self, u64), Cause> {
        if row::tag(line.text) != Some(b'p') {
            return Err("an edge comes before the line \"p PROBLEM VERTICES EDGES\"".into());
        }
        let is_named = |name: &&str| row::begins_with(line.text, &["p", name]);
        let problem =
            PROBLEMS.iter().find(|it| it.names.iter().any(is_named)).ok_or_else(|| {
                let known = PROBLEMS.map(|problem| problem.names).concat().join(", ");
                format!(
                    "{} is no graph problem that can be read: those are {known}",
                    quoted(line.text)
                )
            })?;
        let counts = || row::words(line.text).skip(2);
        let (vertices, edges, is_ordered) = if is_named(&"ocr") {
            let names = ["number of fixed vertices", "number of free vertices", "number of edges"];
            let [fixed, free, edges] = preamble::counts(counts().take(3), names)?;
            (fixed.saturating_add(free), edges, counts().count() > 3)
        } else {
            let [vertices, edges] =
                preamble::counts(counts(), ["number of vertices", "number of edges"])?;
            (vertices, edges, false)
        };
        let ids = Ids::declared(vertices, request)?;
        let pairs = match problem.edge_line {
            EdgeLine::Arc => Pairs::tagged(b'a', ids, edges),
            EdgeLine::Edge => Pairs::tagged(b'e', ids, edges),
            EdgeLine::Bare => {
                let layout = Layout::of(b"", Separator::first_in(line.text), Layout::FIRST_TWO);
                Pairs { layout, ids, tag: None, row_limit: edges }
            }
        };
        let body = Self { problem, pairs, problem_line: line.number };
        Ok((body, if is_ordered { vertices } else { 0 }))
    }

    fn passes_over(&self, line: &[u8]) -> bool {
        let is_other = |tag| tag == b'c' || self.problem.other_tags.contains(&tag);
        row::is_void(line) || row::tag(line).is_some_and(is_other)
    }
}

impl Body for Dimacs {
    fn read_line(&self, line: &[u8], tally: &mut Tally, edges: &mut Edges) -> Result<(), Cause> {
        if self.passes_over(line) {
            return Ok(());
        }
        if row::tag(line) == self.pairs.tag {
            return self.pairs.read_line(line, tally, edges);
        }
        let edge = match self.problem.edge_line {
            EdgeLine::Arc => "an arc (\"a\")",
            EdgeLine::Edge => "an edge (\"e\")",
            EdgeLine::Bare => "two ids",
        };
        Err(format!("{} is neither {edge} nor a comment (\"c\")", quoted(line)))
    }

    fn read_plain(&self, text: &[u8], stop: usize, tally: &mut Tally, edges: &mut Edges) -> usize {
        self.pairs.read_plain(text, stop, tally, edges)
    }

    fn needs_balance(&self, _: Tally) -> bool {
        self.problem.edge_line == EdgeLine::Edge
    }

    fn conclude(&self, total: Tally, is_balanced: bool) -> Result<Outcome, Fault> {
        // Among the colouring instances, some list each edge twice, and some only count it twice.
        let may_double = self.problem.edge_line == EdgeLine::Edge;
        if !(may_double && !is_balanced && 2 * total.rows == self.pairs.row_limit) {
            self.pairs.require_all_rows(total, self.problem_line)?;
        }
        Ok(match self.problem.edge_line {
            EdgeLine::Arc => Outcome::directed(self.pairs.ids),
            _ => Outcome::undirected(self.pairs.ids, may_double && is_balanced),
        })
    }
}
