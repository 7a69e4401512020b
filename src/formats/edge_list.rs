//! Finds the first edge of an edge list, below whatever comments, titles and header rows people put there.
//!
//! A bad first edge must not pass for a title, so a row that could be either is an error.

use std::io::Read;

use super::error::{Fault, quoted};
use super::header::{self, Body, Remarks, TITLE_LIMIT};
use super::layout::Layout;
use super::lines::{Line, Lines};
use super::pairs::{Kind, Pairs};
use super::row::{self, Separator};
use super::{columns, number};

/// A row above the first edge.
struct Title {
    text: Vec<u8>,
    number: u64,
}

/// Leaves `lines` at the first edge.
pub(super) fn read_header(
    lines: &mut Lines<impl Read>,
    vertex_limit: u64,
    remarks: &mut Remarks,
) -> Result<Body, Fault> {
    let mut titles = Vec::new();
    while titles.len() <= TITLE_LIMIT {
        let Some(line) = lines.next()? else { break };
        if row::is_void(line.text) || is_rule(line.text) {
            note_comment(line, remarks);
        } else if let Some(layout) = first_edge(line, &titles)? {
            lines.put_back();
            return Ok(Body::Pairs(Pairs { layout, kind: Kind::List { vertex_limit } }));
        } else {
            titles.push(Title { text: line.text.to_vec(), number: line.number });
        }
    }
    Err(if lines.count() == 0 { header::empty_file() } else { why_no_edges(&titles) })
}

/// The table's layout, if `line` is its first row, good or bad.
fn first_edge(line: Line, titles: &[Title]) -> Result<Option<Layout>, Fault> {
    let header = titles.last();
    if let Some(layout) = header.and_then(|header| columns::named(&header.text, line.text)) {
        // A title such as `from to` may stand above the real header row.
        return Ok(columns::named(line.text, line.text).is_none().then_some(layout));
    }
    let Some(guess) = Layout::guess(line.text) else {
        return Ok(None);
    };
    if let Some(title) =
        titles.iter().find(|title| could_be_an_edge(&title.text, line.text, guess.separator))
    {
        return Err(as_bad_edge(title));
    }
    // One row of names is a header, but two in the shape of the data are more likely edges.
    if let [.., upper, lower] = titles
        && upper.number + 2 == line.number
        && !reads_as_a_title(&upper.text)
        && [upper, lower]
            .iter()
            .all(|title| width(&title.text, guess.separator) == width(line.text, guess.separator))
    {
        return Err(as_bad_edge(lower));
    }
    header.map_or(Ok(Some(guess)), |header| {
        columns::unnamed(&header.text, line.text, guess)
            .map(Some)
            .map_err(|cause| Fault::at(header.number, cause))
    })
}

/// Tells `1 x` and `x 1` from `2024 citation graph` and `Nodes: 7`, by comparing with a true `edge`.
fn could_be_an_edge(title: &[u8], edge: &[u8], separator: Separator) -> bool {
    let count_names = |line| row::words(line).filter(|word| !number::is_number_like(word)).count();
    if count_names(title) > count_names(edge) + 1 || reads_as_a_title(title) {
        return false;
    }
    let mut words = row::words(title);
    let first = words.next().unwrap_or_default();
    let splits_alike =
        Separator::first_in(title) == Separator::first_in(edge) || width(title, separator) > 1;
    number::is_number_like(first)
        || (splits_alike
            && !first.ends_with(b":")
            && words.next().is_some_and(number::is_number_like))
}

fn reads_as_a_title(line: &[u8]) -> bool {
    const WORDS: [&str; 11] = [
        "graph", "network", "edge", "edges", "nodes", "vertices", "table", "data", "dataset",
        "export", "report",
    ];
    row::words(line)
        .take(2)
        .any(|word| WORDS.iter().any(|known| word.eq_ignore_ascii_case(known.as_bytes())))
}

fn width(line: &[u8], separator: Separator) -> usize {
    separator.cells(line).filter(|cell| !cell.is_empty()).count()
}

/// A row such as `-----` or `-,-,-` under a header.
fn is_rule(line: &[u8]) -> bool {
    line.iter().all(|byte| b"-=_*`|+,;\" \t".contains(byte))
}

fn why_no_edges(titles: &[Title]) -> Fault {
    let half_numeric = titles
        .iter()
        .find(|title| could_be_an_edge(&title.text, b"0 0", Separator::first_in(&title.text)));
    let of_names = titles.iter().find(|title| {
        row::words(&title.text).count() > 1 && columns::named(&title.text, &title.text).is_none()
    });
    match half_numeric.or(of_names) {
        Some(title) => as_bad_edge(title),
        None => Fault::of_file("the file has no edges"),
    }
}

fn as_bad_edge(title: &Title) -> Fault {
    let text = &title.text;
    let separator =
        if text.contains(&b';') { Separator::Semicolon } else { Separator::first_in(text) };
    let cause = Layout::of(text, separator, Layout::FIRST_TWO)
        .ids(text)
        .err()
        .unwrap_or_else(|| format!("{} is not an edge", quoted(text)));
    Fault::at(title.number, format!("{cause} (if this row is a title, begin it with #)"))
}

/// Looks for SNAP's `# Nodes: 7 Edges: 9`, and KONECT's `% sym unweighted` with `% 9 7 7` below it.
fn note_comment(line: Line, remarks: &mut Remarks) {
    let Some((marker, text)) = line.text.split_first() else { return };
    let words: Vec<_> = row::words(text).take(5).collect();
    let count = match (marker, line.number, &words[..]) {
        (b'#', _, [b"Nodes:", _, b"Edges:", count]) | (b'%', 2, [count, _, _]) => count,
        (b'%', 1, [kind @ (b"sym" | b"bip"), ..]) => {
            let warning = if *kind == b"sym" {
                "the graph is marked undirected, but each line is read as one directed edge"
            } else {
                "the graph is marked bipartite, but ids are read as written, so equal ids on the two sides are one vertex"
            };
            remarks.warning = Some(Fault::at(1, warning));
            return;
        }
        _ => return,
    };
    if let Ok(count) = number::whole(count, "count") {
        remarks.edge_count = Some((line.number, count));
    }
}
