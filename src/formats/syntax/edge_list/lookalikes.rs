//! Other tables whose rows would pass for edges: adjacency lists, METIS, a first row of counts, and
//! rows that begin with a label.

use std::collections::BTreeSet;

use super::heading::Heading;
use super::remarks::{IF_EDGES, Remarks};
use crate::formats::body::layout::Layout;
use crate::formats::error::{Fault, quoted};
use crate::formats::text::lines::Lines;
use crate::formats::text::number;
use crate::formats::text::row::{self, Separator};

pub const IF_ADJACENCY: &str =
    "if a row is a vertex and its neighbours, set GRAPHCOMM_FORMAT=adjacency or name the file .adj";
const SAMPLE_BYTES: usize = 32 << 10;

/// The next lines, which stay unread, and whether the first alone is longer than the sample.
pub fn sample_lines<'a>(lines: &'a mut Lines) -> Result<(Vec<&'a [u8]>, bool), Fault> {
    let text = lines.peek(SAMPLE_BYTES)?;
    let last_end = memchr::memrchr2(b'\n', b'\r', text).filter(|_| text.len() == SAMPLE_BYTES);
    let whole_lines = row::lines(&text[..last_end.unwrap_or(text.len())]);
    Ok((whole_lines.collect(), text.len() == SAMPLE_BYTES && last_end.is_none()))
}

/// The first rows of the table.
pub struct Sample<'a> {
    rows: Vec<&'a [u8]>,
    first_line: u64,
    is_one_cut_row: bool,
}

impl<'a> Sample<'a> {
    pub fn take(lines: &'a mut Lines, first_line: u64) -> Result<Self, Fault> {
        let (mut rows, is_one_cut_row) = sample_lines(lines)?;
        rows.retain(|line| !row::is_void(line));
        Ok(Self { rows, first_line, is_one_cut_row })
    }

    pub fn rows(&self) -> impl Iterator<Item = &'a [u8]> + Clone {
        self.rows.iter().copied()
    }

    /// Looks for rows of whole numbers that differ in length. An edge's weight may be optional, so
    /// two lengths mean nothing where a source comes twice, as it cannot in an adjacency list.
    pub fn examine_widths(&self, remarks: &mut Remarks) -> Result<(), Fault> {
        let rows = self.rows.iter().map(|row| whole_numbers(row));
        let Some(rows) = rows.collect::<Option<Vec<_>>>() else { return Ok(()) };
        let widths = rows.iter().map(Vec::len).collect::<BTreeSet<_>>().len();
        let sources = rows.iter().map(|row| row.first()).collect::<BTreeSet<_>>().len();
        let cause = format!(
            "the rows differ in length, and an edge list has only one edge in each: {IF_ADJACENCY}; \
             for METIS, set GRAPHCOMM_FORMAT=metis; {IF_EDGES}"
        );
        let fault = Fault::at(self.first_line, cause);
        if self.is_one_cut_row || widths > 2 {
            return Err(fault);
        }
        remarks.late_objection = (widths == 2 && sources == rows.len()).then_some(fault);
        Ok(())
    }

    /// Looks for `VERTICES EDGES` or `ROWS COLUMNS ENTRIES`, above ids that keep within them.
    pub fn examine_first_row(&self, layout: Layout, remarks: &mut Remarks) {
        let Some((first, later)) = self.rows.split_first() else { return };
        let Some(counts) = whole_numbers(first) else { return };
        let (limits, rows) = match counts[..] {
            [vertices, rows] => ([vertices; 2], rows),
            [sources, targets, rows] => ([sources, targets], rows),
            _ => return,
        };
        let edges = later.iter().map(|row| layout.ids(row).ok().flatten());
        let Some(edges) = edges.collect::<Option<Vec<_>>>() else { return };
        let all = |is_vertex: fn(u64, u64) -> bool| {
            edges.iter().all(|ids| is_vertex(ids[0], limits[0]) && is_vertex(ids[1], limits[1]))
        };
        let keeps_within =
            all(|id, count| id < count) || all(|id, count| (1..=count).contains(&id));
        let stands_out = later.iter().all(|row| row::words(row).count() != counts.len());
        if keeps_within && later.len() > usize::from(!stands_out) {
            let cause = format!(
                "the first row, {}, ends in the number of rows after it, so it seems to be sizes \
                 and no edge: if so, delete it or begin it with #; {IF_EDGES}",
                quoted(first)
            );
            remarks.suspect_sizes(rows, Fault::at(self.first_line, cause));
        }
    }

    /// R leaves the column of its row labels out of the header. No two of those are the same.
    pub fn require_no_row_labels(
        &self,
        heading: &Heading,
        layout: Layout,
        reads_names: bool,
    ) -> Result<(), Fault> {
        let rows = || self.rows.iter().filter(|row| **row != heading.title.text);
        let first_cell = |row: &'a [u8]| layout.separator.cells(row).next().unwrap_or_default();
        let shifted = Layout { columns: layout.columns.map(|column| column + 1), ..layout };
        let could_be_labelled = |row: &&'a [u8]| match reads_names {
            true => {
                number::is_numeric(row::unquoted(first_cell(row)))
                    && !shifted.cells(row)[1].is_empty()
            }
            false => shifted.ids(row).is_ok(),
        };
        if heading.title.is_comment
            || heading.width() + 1 != heading.row_width
            || !rows().all(could_be_labelled)
            || rows().map(|row| first_cell(row)).collect::<BTreeSet<_>>().len() < rows().count()
        {
            return Ok(());
        }
        Err(heading.fault(format!(
            "the header {} has one name fewer than the rows have cells, so the first cell may be a \
             row label: give the columns by position in GRAPHCOMM_COLUMNS or --columns, such as 2,3 \
             if it is one and 1,2 if not",
            quoted(&heading.title.text)
        )))
    }
}

fn whole_numbers(row: &[u8]) -> Option<Vec<u64>> {
    let cells = Separator::first_in(row).cells(row).take_while(|cell| !row::is_comment(cell));
    let is_digits = |cell: &[u8]| cell.iter().all(u8::is_ascii_digit);
    let filled = cells.map(row::content).filter(|cell| !cell.is_empty());
    filled.map(|cell| number::whole(cell, "id").ok().filter(|_| is_digits(cell))).collect()
}
