//! Edge lists: a table with an edge in each row, under whatever people and collections put above it.

mod columns;
mod directions;
mod first_named_row;
mod first_row;
mod heading;
mod lookalikes;
mod remarks;
mod weight_column;

use crate::formats::body::edges::Edges;
use crate::formats::body::header::{Body, Header, Outcome, Table};
use crate::formats::body::ids::Ids;
use crate::formats::body::layout::Layout;
use crate::formats::body::named_pairs::NamedPairs;
use crate::formats::body::pairs::Pairs;
use crate::formats::body::request::{Demands, Hints, Weights};
use crate::formats::body::tally::Tally;
use crate::formats::error::{Cause, Fault, quoted};
use crate::formats::text::lines::Lines;
use crate::formats::text::number;
use crate::formats::text::row::{self, Separator};

use columns::Choice;
use directions::Directions;
use first_row::{FirstRow, Start};
use heading::Title;
use lookalikes::Sample;
use remarks::Remarks;

struct EdgeList {
    pairs: Pairs,
    /// Reads the rows in place of `pairs`.
    names: Option<NamedPairs>,
    /// It comes again where parts were joined.
    header_row: Option<Vec<u8>>,
    directions: Option<Directions>,
    /// The first column is no id, but a number or a date, so a word there may mark a row of totals.
    begins_with_digits: bool,
    remarks: Remarks,
    is_part: bool,
}

pub fn read_header(lines: &mut Lines, request: &Demands, hints: Hints) -> Result<Header, Fault> {
    let choice = Choice::parse(request.columns)?;
    let mut remarks = Remarks::new(hints);
    let find = if request.reads_names { first_named_row::find } else { first_row::find };
    let start = find(lines, request, &choice, &mut remarks)?;
    remarks.objection.take().filter(|_| !hints.is_named).map_or(Ok(()), Err)?;
    let layout = Layout::of(b"", Separator::Blanks, Layout::FIRST_TWO);
    let pairs = Pairs { layout, ids: Ids::open(request), tag: None, row_limit: u64::MAX };
    let is_part = request.is_part;
    let mut list = EdgeList {
        pairs,
        names: None,
        header_row: None,
        directions: None,
        begins_with_digits: false,
        remarks,
        is_part,
    };
    let (header_row, has_edges, has_weights) = match start {
        Start::Empty(header_row) => (header_row, false, request.weights == Weights::Required),
        Start::Edge(first) => {
            let sample = Sample::take(lines, first.number)?;
            list.examine(&sample, &first, request, &choice, hints)?;
            list.lay_out(&first, request, &choice, hints)?;
            if !request.adds_reverses && !list.remarks.is_undirected {
                let column = first.heading.as_ref().and_then(|it| it.type_column());
                let column = column.filter(|it| !first.layout.columns.contains(it));
                list.directions = column.and_then(|it| Directions::find(&sample, first.layout, it));
            }
            (first.heading.map(|it| it.title), true, list.pairs.layout.weight.is_some())
        }
    };
    let Layout { columns, weight, .. } = list.pairs.layout;
    let table = Table {
        header_row: header_row.filter(|it| !it.is_comment).map(|Title { text, .. }| text),
        columns: has_edges.then_some((columns, weight)),
        is_undirected: list.remarks.is_undirected,
    };
    list.header_row = table.header_row.as_ref().map(|text| text.trim_ascii().to_vec());
    Ok(Header { has_weights, table: Some(table), ..Header::of(list) })
}

impl EdgeList {
    /// Looks for signs that the rows are not what they seem, where the user has not settled that.
    fn examine(
        &mut self,
        sample: &Sample,
        first: &FirstRow,
        request: &Demands,
        choice: &Choice,
        hints: Hints,
    ) -> Result<(), Fault> {
        if let Some(heading) = &first.heading {
            if choice.positions().is_none() {
                sample.require_no_row_labels(heading, first.layout, request.reads_names)?;
            }
            if !heading.pairs().is_empty() || choice.has_an_id_by_name() {
                return Ok(());
            }
        }
        if hints.is_named || self.remarks.is_konect || first.layout.columns != Layout::FIRST_TWO {
            return Ok(());
        }
        let is_chosen = choice.positions().is_some();
        if !is_chosen {
            sample.examine_widths(&mut self.remarks)?;
        }
        if !request.is_part {
            sample.examine_first_row(first.layout, &mut self.remarks);
            if first.heading.is_none() && !is_chosen {
                self.remarks.note_bare_first_row(first.number, &first.text);
            }
        }
        Ok(())
    }

    fn lay_out(
        &mut self,
        first: &FirstRow,
        request: &Demands,
        choice: &Choice,
        hints: Hints,
    ) -> Result<(), Fault> {
        let FirstRow { text, layout, heading, .. } = first;
        let header_row = heading.as_ref().filter(|it| !it.title.is_comment);
        let cells = layout.separator.cells(text).count();
        let width = header_row.map(|it| it.width().max(cells));
        let weight = weight_column::find(first, request.weights, choice, hints, &self.remarks)?;
        let last = header_row.filter(|it| it.width() > 2).map_or(cells, |it| it.width());
        let weight_ends_row = weight.is_some_and(|column| column + 1 == last);
        self.pairs.layout = Layout { weight, weight_ends_row, width, ..*layout };
        self.names = request.reads_names.then(|| {
            let width = match header_row {
                Some(header_row) if layout.separator != Separator::Blanks => header_row.width(),
                _ => layout.separator.width(text),
            };
            NamedPairs::new(self.pairs.layout, width)
        });
        self.begins_with_digits = !layout.columns.contains(&0)
            && layout.cell(text, 0).first().is_some_and(u8::is_ascii_digit);
        Ok(())
    }

    fn is_header_row(&self, line: &[u8]) -> bool {
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        self.header_row.as_deref() == Some(line.trim_ascii())
    }

    fn read_ids(&self, line: &[u8], tally: &mut Tally, edges: &mut Edges) -> Result<(), Cause> {
        let is_total = |cell: &[u8]| {
            ["total", "totals", "grand total", "sum", "all"]
                .iter()
                .any(|it| cell.eq_ignore_ascii_case(it.as_bytes()))
        };
        if self.begins_with_digits && is_total(self.pairs.layout.cell(line, 0)) {
            return Err(format!("{} is a row of totals, and no edge: delete it", quoted(line)));
        }
        self.pairs.read_line(line, tally, edges).map_err(|cause| {
            match row::words(line).map(number::is_numeric).eq([true]) {
                true => format!("{cause}; {}", lookalikes::IF_ADJACENCY),
                false => cause,
            }
        })
    }
}

impl Body for EdgeList {
    fn read_line(&self, line: &[u8], tally: &mut Tally, edges: &mut Edges) -> Result<(), Cause> {
        let rows_before = tally.rows;
        match &self.names {
            _ if self.is_header_row(line) => {}
            Some(names) => names.read_line(line, tally, edges)?,
            None => self.read_ids(line, tally, edges)?,
        }
        if let Some(directions) = self.directions.as_ref().filter(|_| tally.rows > rows_before)
            && directions.goes_both_ways(line)?
        {
            tally.undirected_rows += 1;
            tally.edges += u64::from(edges.mirror_last()?);
        }
        Ok(())
    }

    fn read_plain(&self, text: &[u8], stop: usize, tally: &mut Tally, edges: &mut Edges) -> usize {
        match &self.names {
            _ if self.directions.is_some() => 0,
            Some(names) => names.read_plain(text, stop, self.header_row.as_deref(), tally, edges),
            None => self.pairs.read_plain(text, stop, tally, edges),
        }
    }

    fn needs_balance(&self, total: Tally) -> bool {
        self.remarks.may_list_reverses() || self.remarks.may_count_pairs(total.rows)
    }

    fn check_part(&self, part: Tally) -> Result<(), Fault> {
        self.remarks.check(part.rows, false)
    }

    fn conclude(&self, total: Tally, is_balanced: bool) -> Result<Outcome, Fault> {
        if !self.is_part {
            self.remarks.check(total.rows, is_balanced)?;
        }
        let ids = self.pairs.ids;
        Ok(if self.remarks.is_undirected {
            Outcome::undirected(ids, self.remarks.may_list_reverses() && is_balanced)
        } else if total.rows > 0 && total.undirected_rows == total.rows {
            Outcome::undirected(ids, true)
        } else {
            Outcome::directed(ids)
        })
    }
}
