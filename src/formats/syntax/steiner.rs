//! SteinLib's STP files, which PACE 2018 uses: `SECTION Graph`, `Nodes N`, `Edges M`, then
//! `E U V WEIGHT`. A directed one has `Arcs M` and `A` lines.

use crate::formats::body::edges::Edges;
use crate::formats::body::header::{Body, Header, Outcome};
use crate::formats::body::ids::Ids;
use crate::formats::body::pairs::Pairs;
use crate::formats::body::preamble;
use crate::formats::body::request::{Demands, Hints};
use crate::formats::body::tally::Tally;
use crate::formats::error::{Cause, Fault};
use crate::formats::text::lines::Lines;
use crate::formats::text::row;

const WEIGHT_COLUMN: usize = 3;

struct Steiner {
    pairs: Pairs,
    count_line: u64,
}

pub fn is_declared_by(block: &[u8]) -> bool {
    row::lines(block).any(opens_the_graph)
}

fn opens_the_graph(line: &[u8]) -> bool {
    row::begins_with(line, &["section", "graph"]) && row::words(line).count() == 2
}

pub fn read_header(lines: &mut Lines, request: &Demands, _: Hints) -> Result<Header, Fault> {
    preamble::find(lines, "the line \"SECTION Graph\"", opens_the_graph, |_| Ok(()))?;

    let is_nodes = |line: &[u8]| row::begins_with(line, &["nodes"]);
    let ids = preamble::find(lines, "the line \"Nodes N\"", is_nodes, |line| {
        Ids::declared(count(line.text, "number of nodes")?, request)
    })?;
    let is_arcs = |line: &[u8]| row::begins_with(line, &["arcs"]);
    let is_count = |line: &[u8]| is_arcs(line) || row::begins_with(line, &["edges"]);
    let mut body = preamble::find(lines, "the line \"Edges M\"", is_count, |line| {
        let tag = if is_arcs(line.text) { b'A' } else { b'E' };
        let row_limit = count(line.text, "number of edges")?;
        Ok(Steiner { pairs: Pairs::tagged(tag, ids, row_limit), count_line: line.number })
    })?;
    let has_weights =
        preamble::reads_weights(lines, request.weights, WEIGHT_COLUMN, |line| body.is_edge(line))?;
    body.pairs.layout.weight = has_weights.then_some(WEIGHT_COLUMN);
    Ok(Header { row_limit: body.pairs.row_limit, has_weights, ..Header::of(body) })
}

impl Steiner {
    fn is_edge(&self, line: &[u8]) -> bool {
        row::tag(line) == self.pairs.tag.map(|tag| tag.to_ascii_lowercase())
    }
}

impl Body for Steiner {
    /// The other sections are passed over. The count shows if an edge was among them.
    fn read_line(&self, line: &[u8], tally: &mut Tally, edges: &mut Edges) -> Result<(), Cause> {
        if !self.is_edge(line) {
            return Ok(());
        }
        self.pairs.read_line(line, tally, edges)
    }

    fn read_plain(&self, text: &[u8], stop: usize, tally: &mut Tally, edges: &mut Edges) -> usize {
        self.pairs.read_plain(text, stop, tally, edges)
    }

    fn conclude(&self, total: Tally, _: bool) -> Result<Outcome, Fault> {
        self.pairs.require_all_rows(total, self.count_line)?;
        let Pairs { ids, tag, .. } = self.pairs;
        Ok(if tag == Some(b'A') { Outcome::directed(ids) } else { Outcome::undirected(ids, false) })
    }
}

/// The number after a line's keyword.
fn count(line: &[u8], name: &str) -> Result<u64, Cause> {
    preamble::counts(row::words(line).skip(1), [name]).map(|[count]| count)
}
