//! Graphalytics' `NAME.v`: an id on each line, and perhaps the vertex's properties after it.

use crate::formats::body::edges::Edges;
use crate::formats::body::header::{Body, Header, Outcome};
use crate::formats::body::request::{Demands, Hints};
use crate::formats::body::tally::Tally;
use crate::formats::error::{Cause, Fault};
use crate::formats::text::lines::Lines;
use crate::formats::text::row::{self, Separator};
use crate::formats::text::{number, plain};

struct VertexList;

pub fn read_header(lines: &mut Lines, _: &Demands, _: Hints) -> Result<Header, Fault> {
    const COLUMN_NAMES: [&[u8]; 3] = [b"id", b"vertex", b"node"];
    while let Some(line) = lines.next()? {
        let first = row::words(line.text).next();
        if let Some(first) = first {
            if !COLUMN_NAMES.iter().any(|name| name.eq_ignore_ascii_case(first)) {
                lines.put_back();
            }
            break;
        }
    }
    Ok(Header::of(VertexList))
}

impl Body for VertexList {
    fn read_line(&self, line: &[u8], tally: &mut Tally, edges: &mut Edges) -> Result<(), Cause> {
        if row::is_void(line) {
            return Ok(());
        }
        let cell = Separator::first_in(line).cells(line).next().unwrap_or_default();
        let id = number::whole(row::content(cell), "vertex id")?;
        tally.rows += 1;
        edges.add_vertex(id)
    }

    fn read_plain(&self, text: &[u8], stop: usize, tally: &mut Tally, edges: &mut Edges) -> usize {
        let mut taken = 0;
        while taken < stop
            && let Some((id, length)) = plain::vertex(&text[taken..])
            && edges.add_vertex(id).is_ok()
        {
            taken += length;
            tally.rows += 1;
        }
        taken
    }

    fn conclude(&self, _: Tally, _: bool) -> Result<Outcome, Fault> {
        Ok(Outcome::default())
    }
}
