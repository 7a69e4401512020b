//! DIMACS shortest-path files: `c` comments, one `p sp VERTICES ARCS` line, then `a SOURCE TARGET WEIGHT`.

use std::io::Read;

use super::error::{Cause, Fault, quoted};
use super::header::{self, Body, Sizes};
use super::layout::Layout;
use super::lines::{Line, Lines};
use super::pairs::{Kind, Pairs};
use super::row::{self, Separator};

pub(super) fn read_header(lines: &mut Lines<impl Read>, vertex_limit: u64) -> Result<Body, Fault> {
    let is_header = |line: &[u8]| has_tag(line, b"p") || matches!(arc(line), Ok(Some(_)));
    let sizes = header::find(lines, "the DIMACS line \"p sp VERTICES ARCS\"", is_header, |line| {
        problem(line, vertex_limit)
    })?;
    Ok(Body::Pairs(Pairs {
        layout: Layout::of(b"", Separator::Blanks, Layout::FIRST_TWO),
        kind: Kind::Arcs { sizes },
    }))
}

pub(super) fn is_problem_line(line: &[u8]) -> bool {
    has_tag(line, b"p")
        && row::words(line).nth(1).is_some_and(|word| word.eq_ignore_ascii_case(b"sp"))
}

/// The ids on a line after the header, or `None` for a comment or an empty row.
pub(super) fn arc(line: &[u8]) -> Result<Option<[u64; 2]>, Cause> {
    if row::is_void(line) || has_tag(line, b"c") {
        return Ok(None);
    }
    if !has_tag(line, b"a") {
        return Err(format!("{} is neither an arc (\"a\") nor a comment (\"c\")", quoted(line)));
    }
    let line = line.trim_ascii();
    Layout {
        separator: Separator::first_in(line),
        columns: [1, 2],
        tabs_align: false,
        three_decimals: false,
        indented_width: None,
    }
    .ids(line)
}

fn problem(line: Line, vertex_limit: u64) -> Result<Sizes, Cause> {
    if has_tag(line.text, b"a") {
        return Err("an arc comes before the line \"p sp VERTICES ARCS\"".into());
    }
    if !is_problem_line(line.text) {
        return Err(format!(
            "{} is not a shortest-path problem: only \"p sp\" files can be read",
            quoted(line.text)
        ));
    }
    let [vertices, arcs] =
        header::counts(row::words(line.text).skip(2), ["number of vertices", "number of arcs"])?;
    Sizes::new(line.number, vertices, arcs, vertex_limit)
}

fn has_tag(line: &[u8], tag: &[u8]) -> bool {
    row::words(line).next().is_some_and(|word| word.eq_ignore_ascii_case(tag))
}
