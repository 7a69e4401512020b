//! Finds the first edge of an edge list, below whatever comments, titles and header rows people put there.
//!
//! A bad first edge must not pass for a title, so a row that could be either is an error.

use super::columns;
use super::remarks::Remarks;
use crate::formats::body::layout::Layout;
use crate::formats::body::preamble::{self, TITLE_LIMIT};
use crate::formats::body::request::Demands;
use crate::formats::error::{Fault, quoted};
use crate::formats::text::lines::{Line, Lines};
use crate::formats::text::number;
use crate::formats::text::row::{self, Separator};

pub struct FirstRow {
    pub text: Vec<u8>,
    pub number: u64,
    pub layout: Layout,
    /// The row or comment above it that may name the columns.
    pub names: Option<Title>,
    /// Whether a header row names the source and the target.
    pub names_ids: bool,
}

/// A row above the first edge.
pub struct Title {
    pub text: Vec<u8>,
    pub number: u64,
}

impl Title {
    fn within_comment(line: Line) -> Option<Self> {
        let marker = line.text.iter().take_while(|byte| b"#%/".contains(byte)).count();
        let text = line.text[marker..].trim_ascii_start();
        (marker > 0 && !is_rule(text)).then(|| Self { text: text.to_vec(), number: line.number })
    }
}

/// Leaves `lines` at the first edge. `None` if there is none, and need be none.
pub fn find(
    lines: &mut Lines,
    request: &Demands,
    remarks: &mut Remarks,
) -> Result<Option<FirstRow>, Fault> {
    let (mut titles, mut comment) = (Vec::new(), None);
    while titles.len() <= TITLE_LIMIT {
        let Some(line) = lines.next()? else { break };
        if row::is_void(line.text) || is_rule(line.text) {
            remarks.note_comment(line);
            comment = Title::within_comment(line).or(comment);
        } else if let Some(layout) = first_edge(line, &titles)? {
            let layout = reconsider(layout, line, titles.last(), comment.as_ref(), remarks);
            let (text, number) = (line.text.to_vec(), line.number);
            lines.put_back();
            let has_ids = |title: &Title| columns::named(&title.text, &text).is_some();
            let names_ids = titles.last().is_some_and(has_ids);
            let names = titles.pop().or(comment.filter(has_ids));
            return Ok(Some(FirstRow { text, number, layout, names, names_ids }));
        } else {
            titles.push(Title { text: line.text.to_vec(), number: line.number });
        }
    }
    if request.may_be_empty && titles.is_empty() {
        return Ok(None);
    }
    Err(if lines.count() == 0 { preamble::empty_file() } else { why_no_edges(&titles) })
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

/// Without a header row, the last `comment` may be one, as NumPy writes it. Notes what stays doubtful.
fn reconsider(
    mut layout: Layout,
    line: Line,
    header: Option<&Title>,
    comment: Option<&Title>,
    remarks: &mut Remarks,
) -> Layout {
    if header.is_none() {
        remarks.note_bare_first_row(line);
        let named = comment.and_then(|it| columns::named_in_comment(&it.text, line.text, layout));
        layout = named.unwrap_or(layout);
    }
    if let Some(title) = header.or(comment)
        && let Some(cause) = columns::doubt(&title.text, line.text, layout, header.is_some())
    {
        remarks.doubt(Fault::at(title.number, cause));
    }
    layout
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
