//! Adjacency lists, as Graphalytics and NetworkX write them: a vertex, then its neighbours.

use crate::formats::body::edges::Edges;
use crate::formats::body::header::{Body, Header, Outcome, Table};
use crate::formats::body::ids::Ids;
use crate::formats::body::layout::Layout;
use crate::formats::body::preamble;
use crate::formats::body::request::{Demands, Hints};
use crate::formats::body::tally::Tally;
use crate::formats::error::{Cause, Fault};
use crate::formats::text::lines::{Lines, MOST_NUMBERS};
use crate::formats::text::{number, plain, row};

struct AdjacencyList {
    ids: Ids,
    keeps_lone_vertices: bool,
}

pub fn read_header(lines: &mut Lines, request: &Demands, _: Hints) -> Result<Header, Fault> {
    request.weights.are_read(Some("it is an adjacency list")).map_err(Fault::of_file)?;
    lines.allow_numbers(MOST_NUMBERS);
    // Ligra's files are named alike, and their offsets would pass for lone vertices.
    let is_ligra = |line: &[u8]| line.trim_ascii_end().ends_with(b"AdjacencyGraph");
    let is_start = |line: &[u8]| {
        is_ligra(line) || row::words(line).take(2).any(number::is_numeric) && !is_title(line)
    };
    preamble::find(lines, "a row of a vertex and its neighbours", is_start, |line| {
        if is_ligra(line.text) {
            return Err("Ligra's and PBBS's format cannot be read: write an edge list".into());
        }
        Ok(())
    })?;
    lines.put_back();
    let body = AdjacencyList { ids: Ids::open(request), keeps_lone_vertices: request.is_listed };
    let columns = Some((Layout::FIRST_TWO, None));
    let table = Some(Table { header_row: None, columns, is_undirected: false });
    Ok(Header { numbers_on_a_line: MOST_NUMBERS, table, ..Header::of(body) })
}

/// `2024 citation graph` is one, while `0 x` is a bad row.
fn is_title(line: &[u8]) -> bool {
    row::words(line).filter(|word| !number::is_number_like(word)).count() > 1
}

impl Body for AdjacencyList {
    fn read_line(&self, line: &[u8], tally: &mut Tally, edges: &mut Edges) -> Result<(), Cause> {
        if row::is_void(line) {
            return Ok(());
        }
        let (mut source, edges_before) = (None, tally.edges);
        let mut visit = |id| {
            let vertex = self.ids.vertex(id)?;
            tally.largest_id = tally.largest_id.max(vertex);
            let Some(source) = source else {
                source = Some(vertex);
                return Ok(());
            };
            tally.edges += 1;
            edges.add([source, vertex], 0.0)
        };
        let rest = plain::take_spaced(line, &mut visit)?;
        row::words(rest).try_for_each(|word| visit(number::whole(word, "id")?))?;
        tally.rows += 1;
        match source.filter(|_| self.keeps_lone_vertices && tally.edges == edges_before) {
            Some(lone) => edges.add_vertex(lone),
            None => Ok(()),
        }
    }

    fn conclude(&self, _: Tally, _: bool) -> Result<Outcome, Fault> {
        Ok(Outcome::directed(self.ids))
    }
}
