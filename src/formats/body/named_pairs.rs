//! Lines with one edge each, whose ends are names.
//!
//! No name is wrong, so a row that has fallen apart shows only in its number of cells.

use std::borrow::Cow;

use super::edges::Edges;
use super::layout::Layout;
use super::tally::Tally;
use crate::formats::error::{Cause, quoted};
use crate::formats::text::plain_cells::{MOST_CELLS, Splitter};
use crate::formats::text::row::{self, Separator};
use crate::formats::text::weight;

pub struct NamedPairs {
    layout: Layout,
    /// The number of cells in a row.
    width: usize,
}

/// An empty row or a comment. A name such as `#tag` begins none, so white space must follow the mark.
pub fn is_void(line: &[u8]) -> bool {
    let line = line.trim_ascii_start();
    let mark = match line {
        [b'/', b'/', ..] | [b'#' | b'%', ..] => {
            line.iter().take_while(|&&it| it == line[0]).count()
        }
        _ => return line.iter().all(|byte| b",;|\" \t".contains(byte)),
    };
    line.get(mark).is_none_or(u8::is_ascii_whitespace) || row::words(&line[mark..]).count() < 2
}

impl NamedPairs {
    pub fn new(layout: Layout, width: usize) -> Self {
        Self { layout, width }
    }

    /// Passes over a comment or an empty row.
    pub fn read_line(
        &self,
        line: &[u8],
        tally: &mut Tally,
        edges: &mut Edges,
    ) -> Result<(), Cause> {
        let Layout { separator, columns, .. } = self.layout;
        let cells = || {
            let is_gap = |cell: &&[u8]| self.layout.tabs_align && cell.is_empty();
            separator.cells(line).filter(move |cell| !is_gap(cell))
        };
        let [source, target] = columns.map(|column| name(cells().nth(column).unwrap_or_default()));
        if is_void(line) {
            let is_spaced = matches!(separator, Separator::Blanks | Separator::Tab);
            if is_spaced || source.is_empty() || target.is_empty() {
                return Ok(());
            }
            return Err(format!(
                "{} could be a comment or an edge: delete the line, or quote its first cell",
                quoted(line)
            ));
        }
        self.layout.check_quotes(line)?;
        if source.is_empty() || target.is_empty() {
            let end = if source.is_empty() { "source" } else { "target" };
            return Err(format!("the {end} name is empty"));
        }
        self.check_width(line, cells())?;
        edges.add_named([&source, &target], self.layout.weight_in(line)?)?;
        tally.count_edges(1, 0);
        Ok(())
    }

    fn check_width<'a>(
        &self,
        line: &[u8],
        cells: impl Iterator<Item = &'a [u8]>,
    ) -> Result<(), Cause> {
        let found = match self.layout.separator {
            Separator::Blanks => Separator::Blanks.width(line),
            _ => cells
                .enumerate()
                .filter(|it| !it.1.is_empty())
                .last()
                .map_or(0, |it| it.0 + 1)
                .max(self.width),
        };
        if found == self.width {
            return Ok(());
        }
        Err(format!(
            "the row has {found} cells where the table has {}: a name that holds the separator \
             needs double quotes",
            self.width
        ))
    }

    /// See [`super::header::Body::read_plain`]. It leaves the `header_row` to the general reader.
    pub fn read_plain(
        &self,
        text: &[u8],
        stop: usize,
        header_row: Option<&[u8]>,
        tally: &mut Tally,
        edges: &mut Edges,
    ) -> usize {
        let Layout { separator, columns, weight, .. } = self.layout;
        if self.width > MOST_CELLS || columns.iter().chain(&weight).any(|&it| it >= self.width) {
            return 0;
        }
        let (mut splitter, mut taken, mut rows) = (Splitter::new(separator, self.width), 0, 0);
        while taken < stop
            && let rest = &text[taken..]
            && let Some(row) = splitter.split(rest)
            && header_row.is_none_or(|header_row| header_row != row.text())
            && let Some(weight) = weight.map_or(Some(0.0), |it| weight::plain(&rest[row.cell(it)]))
            && let (source, target) = (row.cell(columns[0]), row.cell(columns[1]))
            && !(source.is_empty() || target.is_empty())
        {
            let ends = [edges.names.push_from(rest, source), edges.names.push_from(rest, target)];
            if edges.add(ends, weight).is_err() {
                break;
            }
            taken += row.length;
            rows += 1;
        }
        tally.count_edges(rows, 0);
        taken
    }
}

/// What a cell says. Within quotes, two of them stand for one.
fn name(cell: &[u8]) -> Cow<'_, [u8]> {
    let inner = row::unquoted(cell);
    if inner.len() == cell.len() || !inner.contains(&b'"') {
        return inner.into();
    }
    let mut is_second = false;
    let once = inner.iter().filter(|&&byte| {
        is_second = byte == b'"' && !is_second;
        byte != b'"' || is_second
    });
    once.copied().collect::<Vec<_>>().into()
}
