//! Finds the first edge where ids are names. Any row could then be an edge, so what is a header
//! follows from the columns' names and the separator alone.

use super::columns::{self, Choice};
use super::first_row::{self, FirstRow, Start};
use super::heading::{Heading, Title};
use super::lookalikes::sample_lines;
use super::remarks::Remarks;
use crate::formats::body::named_pairs::is_void;
use crate::formats::body::preamble::TITLE_LIMIT;
use crate::formats::body::request::Demands;
use crate::formats::error::Fault;
use crate::formats::text::lines::{Line, Lines};
use crate::formats::text::row::{self, Separator};

/// Leaves `lines` at the first edge.
pub fn find(
    lines: &mut Lines,
    request: &Demands,
    choice: &Choice,
    remarks: &mut Remarks,
) -> Result<Start, Fault> {
    let mut comment = None;
    let Some(first) = next_row(lines, |line| {
        remarks.note_comment(line);
        comment = Title::of_comment(line).or(comment.take());
    })?
    else {
        return Start::empty(None, lines, request);
    };
    let mut rows = vec![first];
    let later = sample_lines(lines)?.0.into_iter().filter(|line| !is_void(line)).skip(1);
    let number = rows[0].number;
    rows.extend(later.take(TITLE_LIMIT).map(|text| Title::of_row(Line { text, number })));

    let Some(titles) = (0..rows.len()).find(|&at| is_header(&rows, at, choice)) else {
        return without_header_row(&rows, comment.as_ref(), choice)
            .map(|it| Start::Edge(it.into()));
    };
    let mut header = rows.swap_remove(titles);
    for _ in 0..=titles {
        header.number = next_row(lines, |_| {})?.map_or(header.number, |row| row.number);
        lines.next()?;
    }
    // A row of dashes may underline the header.
    if next_row(lines, |_| {})?.is_some_and(|it| row::is_rule(&it.text)) {
        lines.next()?;
    }
    let Some(Title { text, number, .. }) = next_row(lines, |_| {})? else {
        return Start::empty(Some(header), lines, request);
    };
    // Names may hold spaces, so the row is cut where the header is.
    let mut heading = choice.heading_in(&header, &header.text).expect("it was found to be one");
    heading = Heading::new(&header, heading.separator, &text);
    let first =
        FirstRow::new(Line { text: &text, number }, heading.separator, Some(heading), choice);
    first.map(|it| Start::Edge(it.into()))
}

/// Shows `passed` the comments and empty rows before the next row, which stays unread.
fn next_row(lines: &mut Lines, mut passed: impl FnMut(Line)) -> Result<Option<Title>, Fault> {
    while let Some(line) = lines.next()? {
        if !is_void(line.text) {
            let row = Title::of_row(line);
            lines.put_back();
            return Ok(Some(row));
        }
        passed(line);
    }
    Ok(None)
}

/// Whether `rows[at]` is the header row, and those before it are titles.
fn is_header(rows: &[Title], at: usize, choice: &Choice) -> bool {
    let Some(heading) = choice.heading_in(&rows[at], &rows[at].text) else { return false };
    let cells = |row| heading.separator.cells(row).map(row::unquoted);
    let is_title = |row: &Title| first_row::filled(&row.text, heading.separator) < 2;
    if choice.has_an_id_by_name() {
        return true;
    }
    // `u v` or `node1 node2` is the first edge if a later one names either again.
    let could_be_a_vertex =
        |cell: &&[u8]| cell.len() == 1 || cell.last().is_some_and(u8::is_ascii_digit);
    let vertices: Vec<_> = cells(&rows[at].text).take(2).filter(could_be_a_vertex).collect();
    let names_one = |row: &Title| {
        row.text != rows[at].text
            && heading.separator.cells(&row.text).any(|it| vertices.contains(&row::unquoted(it)))
    };
    rows[..at].iter().all(is_title)
        && !heading.has_numbers()
        && !(vertices.len() == 2 && rows[at + 1..].iter().any(names_one))
}

fn without_header_row(
    rows: &[Title],
    comment: Option<&Title>,
    choice: &Choice,
) -> Result<FirstRow, Fault> {
    let first = &rows[0];
    let separator = separator_of(rows);
    let heading = comment.and_then(|comment| {
        let known = choice.heading_in(comment, &first.text);
        known.or_else(|| first_row::unknown_heading(comment, &first.text, separator))
    });
    let heading = match heading {
        // So that the error lists the columns.
        None if choice.has_an_id_by_name() => first_row::likely_heading(rows),
        None if choice.positions().is_none()
            && !matches!(separator, Separator::Tab | Separator::Blanks) =>
        {
            return Err(columns::header_or_edge(first));
        }
        heading => heading,
    };
    FirstRow::new(Line { text: &first.text, number: first.number }, separator, heading, choice)
}

/// Of those in the first row, the separator that the most rows have. Blanks come last.
fn separator_of(rows: &[Title]) -> Separator {
    let splits = |separator: Separator, row: &Title| {
        // NetworkX's attributes hold commas.
        let end = memchr::memmem::find(&row.text, b" {").unwrap_or(row.text.len());
        let in_quotes = |cell: &[u8]| row::quoted_length(cell).unwrap_or(0);
        Separator::Blanks
            .cells(&row.text[..end])
            .any(|cell| separator.occurs_in(&cell[in_quotes(cell)..]))
            || matches!(separator, Separator::Tab | Separator::Blanks)
                && separator.occurs_in(&row.text)
    };
    let order = [
        Separator::Tab,
        Separator::Semicolon,
        Separator::Comma,
        Separator::Pipe,
        Separator::Blanks,
    ];
    let candidates = order.into_iter().filter(|&separator| splits(separator, &rows[0]));
    let misses = |&separator: &Separator| rows.iter().filter(|row| !splits(separator, row)).count();
    candidates.min_by_key(misses).unwrap_or(Separator::Blanks)
}
