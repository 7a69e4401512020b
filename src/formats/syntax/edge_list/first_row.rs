//! Finds the first edge of an edge list, below whatever comments, titles and header rows people put there.
//!
//! A bad first edge must not pass for a title, so a row that could be either is an error.

use super::columns::{self, Choice};
use super::heading::{Heading, Title};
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
    pub heading: Option<Heading>,
}

impl FirstRow {
    pub fn new(
        line: Line,
        separator: Separator,
        heading: Option<Heading>,
        choice: &Choice,
    ) -> Result<Self, Fault> {
        let ids = choice.ids(heading.as_ref(), line.number, separator.width(line.text))?;
        let mut layout = Layout::of(line.text, separator, ids);
        layout.tabs_align &= heading.as_ref().is_none_or(|it| it.width() == 2);
        Ok(Self { text: line.text.to_vec(), number: line.number, layout, heading })
    }
}

pub enum Start {
    Edge(Box<FirstRow>),
    /// There is no edge, and need be none. There may be a header row.
    Empty(Option<Title>),
}

impl Start {
    /// For a file that has no edge, and at most a `header`.
    pub fn empty(header: Option<Title>, lines: &Lines, request: &Demands) -> Result<Self, Fault> {
        if request.is_part || request.may_be_empty && header.is_none() {
            Ok(Self::Empty(header))
        } else if lines.count() == 0 {
            Err(preamble::empty_file())
        } else {
            Err(Fault::of_file("the file has no edges"))
        }
    }
}

/// Leaves `lines` at the first edge.
pub fn find(
    lines: &mut Lines,
    request: &Demands,
    choice: &Choice,
    remarks: &mut Remarks,
) -> Result<Start, Fault> {
    let (mut titles, mut comment) = (Vec::new(), None);
    while titles.len() <= TITLE_LIMIT {
        let Some(line) = lines.next()? else { break };
        if row::is_void(line.text) || row::is_rule(line.text) {
            remarks.note_comment(line);
            comment = Title::of_comment(line).or(comment);
        } else if let Some(first) = first_edge(line, &titles, comment.as_ref(), choice)? {
            lines.put_back();
            return Ok(Start::Edge(first.into()));
        } else {
            remarks.note_title(line);
            titles.push(Title::of_row(line));
        }
    }
    let is_lone_header = |title: &Title| {
        choice.heading_in(title, &title.text).is_some()
            || request.is_part && !row::words(&title.text).any(number::is_number_like)
    };
    match &titles[..] {
        [title] if is_lone_header(title) => Start::empty(titles.pop(), lines, request),
        [] => Start::empty(None, lines, request),
        _ => Err(why_no_edges(&titles, choice)),
    }
}

/// `line` as the table's first row, good or bad, unless it is one more title.
fn first_edge(
    line: Line,
    titles: &[Title],
    comment: Option<&Title>,
    choice: &Choice,
) -> Result<Option<FirstRow>, Fault> {
    // A title such as `from to` may stand above the real header row.
    if choice.heading_in(&Title::of_row(line), line.text).is_some()
        && Layout::guess(line.text).is_none()
    {
        return Ok(None);
    }
    if let Some(heading) = titles.last().and_then(|it| choice.heading_in(it, line.text)) {
        return FirstRow::new(line, heading.separator, Some(heading), choice).map(Some);
    }
    let has_numbers = row::words(line.text).filter(|word| number::is_numeric(word)).count() > 1;
    let in_comment =
        comment.filter(|_| has_numbers).and_then(|it| choice.heading_in(it, line.text));
    let columns = choice.positions().unwrap_or(Layout::FIRST_TWO);
    let guess = Layout::guess_at(line.text, columns).map(|layout| layout.separator);
    let Some(separator) = guess.or(in_comment.as_ref().map(|heading| heading.separator)) else {
        return Ok(None);
    };
    let by_row = titles.last().and_then(|title| unknown_heading(title, line.text, separator));
    if !choice.has_an_id_by_name() {
        require_no_bad_edge(line, titles, separator, columns)?;
    }
    let by_comment = || unknown_heading(comment?, line.text, separator);
    FirstRow::new(line, separator, by_row.or(in_comment).or_else(by_comment), choice).map(Some)
}

/// `title` as the header of `row`, if it is one although its names are not known.
pub fn unknown_heading(title: &Title, row: &[u8], separator: Separator) -> Option<Heading> {
    let parted_by = if separator.occurs_in(&title.text) { separator } else { Separator::Blanks };
    let heading = Heading::new(title, parted_by, row);
    let (names, cells) = (heading.named_columns().len(), heading.row_width);
    let is_header = if title.is_comment {
        heading.is_list_of_columns()
    } else if names < 2 || cells == 2 && heading.width() != 2 {
        false
    } else {
        !heading.is_in_words
            || heading.width() == cells
            || heading.width() < cells && !row::words(&title.text).any(is_title_word)
    };
    is_header.then_some(heading)
}

fn require_no_bad_edge(
    line: Line,
    titles: &[Title],
    separator: Separator,
    columns: [usize; 2],
) -> Result<(), Fault> {
    let is_as_wide = |title: &Title| filled(&title.text, separator) == filled(line.text, separator);
    let could_be_one = |title: &&Title| match columns {
        Layout::FIRST_TWO => could_be_an_edge(&title.text, line.text, separator),
        _ => {
            let ids = Layout::of(line.text, separator, columns).cells(&title.text);
            separator.width(&title.text) == separator.width(line.text)
                && ids.into_iter().any(number::is_number_like)
        }
    };
    if let Some(title) = titles.iter().find(could_be_one) {
        return Err(as_bad_edge(title, columns));
    }
    // One row of names is a header, but two in the shape of the data are more likely edges.
    match titles {
        [.., upper, lower]
            if upper.number + 2 == line.number
                && !reads_as_a_title(&upper.text)
                && is_as_wide(upper)
                && is_as_wide(lower) =>
        {
            Err(as_bad_edge(lower, columns))
        }
        _ => Ok(()),
    }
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
        Separator::first_in(title) == Separator::first_in(edge) || filled(title, separator) > 1;
    number::is_number_like(first)
        || (splits_alike
            && !first.ends_with(b":")
            && words.next().is_some_and(number::is_number_like))
}

fn reads_as_a_title(line: &[u8]) -> bool {
    row::words(line).take(2).any(is_title_word)
}

fn is_title_word(word: &[u8]) -> bool {
    const WORDS: [&str; 11] = [
        "graph", "network", "edge", "edges", "nodes", "vertices", "table", "data", "dataset",
        "export", "report",
    ];
    let word = word.strip_suffix(b":").unwrap_or(word);
    WORDS.iter().any(|known| word.eq_ignore_ascii_case(known.as_bytes()))
}

pub fn filled(line: &[u8], separator: Separator) -> usize {
    separator.cells(line).filter(|cell| !row::unquoted(cell).is_empty()).count()
}

/// Of rows in which no edge was found, the first that is as wide as the next and has no numbers.
pub fn likely_heading(titles: &[Title]) -> Option<Heading> {
    let rows_below = titles.iter().skip(1).chain(titles.last());
    titles.iter().zip(rows_below).find_map(|(title, below)| {
        Heading::all(title, &below.text).find(|it| {
            it.width() == it.row_width && it.named_columns().len() > 1 && !it.has_numbers()
        })
    })
}

fn why_no_edges(titles: &[Title], choice: &Choice) -> Fault {
    let columns = choice.positions().unwrap_or(Layout::FIRST_TWO);
    let heading = likely_heading(titles);
    let last = &titles[titles.len() - 1];
    let width = Separator::ALL.map(|it| it.width(&last.text)).into_iter().max().unwrap_or(0);
    let is_table = heading.as_ref().is_some_and(|it| it.width() > 2);
    if (is_table || choice.ids != [None; 2])
        && let Err(fault) = choice.ids(heading.as_ref(), titles[0].number, width)
    {
        return match heading {
            Some(heading) if choice.ids == [None; 2] => columns::no_ids(&heading),
            _ => fault,
        };
    }
    let half_numeric = titles
        .iter()
        .find(|title| could_be_an_edge(&title.text, b"0 0", Separator::first_in(&title.text)));
    let of_names = titles.iter().find(|title| {
        row::words(&title.text).count() > 1 && choice.heading_in(title, &title.text).is_none()
    });
    match half_numeric.or(of_names) {
        Some(title) => as_bad_edge(title, columns),
        None => Fault::of_file("the file has no edges"),
    }
}

fn as_bad_edge(title: &Title, columns: [usize; 2]) -> Fault {
    let text = &title.text;
    let separator =
        if text.contains(&b';') { Separator::Semicolon } else { Separator::first_in(text) };
    let cause = Layout::of(text, separator, columns)
        .ids(text)
        .err()
        .unwrap_or_else(|| format!("{} is not an edge", quoted(text)));
    Fault::at(title.number, format!("{cause} (if this row is a title, begin it with #)"))
}
