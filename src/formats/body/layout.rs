//! Where in a row the ids and the weight of an edge stand.

use crate::formats::error::{Cause, quoted};
use crate::formats::text::row::{self, Separator};
use crate::formats::text::{number, weight};

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub separator: Separator,
    /// The columns of the source and the target.
    pub columns: [usize; 2],
    /// The column of the weight, if weights are asked for.
    pub weight: Option<usize>,
    /// Whether that is the table's last, so that digits in a further cell are the weight's.
    pub weight_ends_row: bool,
    /// In a table of two columns, further tabs only align the ids; in a wider one they mark empty cells.
    pub tabs_align: bool,
    /// Whether `15.000` is 15, as `%.3f` writes it. Otherwise it may just as well be 15000.
    pub three_decimals: bool,
    /// The number of cells in a first row whose leading tab was taken for an indent.
    pub indented_width: Option<usize>,
    /// The number of columns, if the table has a header row.
    pub width: Option<usize>,
}

impl Layout {
    pub const FIRST_TWO: [usize; 2] = [0, 1];

    /// The layout of a table whose first row is `line`.
    pub fn of(line: &[u8], separator: Separator, columns: [usize; 2]) -> Self {
        let mut layout = Self {
            separator,
            columns,
            weight: None,
            weight_ends_row: false,
            tabs_align: separator == Separator::Tab
                && separator.cells(line.trim_ascii_end()).count() == 2
                && columns == Self::FIRST_TWO,
            three_decimals: false,
            width: None,
            indented_width: (separator == Separator::Blanks && line.starts_with(b"\t"))
                .then(|| Separator::Tab.cells(line).count())
                .filter(|&width| width > 2),
        };
        layout.three_decimals = layout.cells(line).iter().all(|cell| cell.ends_with(b".000"));
        layout
    }

    /// The layout under which `line` begins with two numbers.
    pub fn guess(line: &[u8]) -> Option<Self> {
        Self::guess_at(line, Self::FIRST_TWO)
    }

    /// The layout under which `line` has numbers in these `columns`.
    pub fn guess_at(line: &[u8], columns: [usize; 2]) -> Option<Self> {
        Separator::ALL
            .into_iter()
            .filter(|separator| separator.occurs_in(line))
            .map(|separator| Self::of(line, separator, columns))
            .find(|layout| layout.cells(line).into_iter().all(number::is_numeric))
    }

    /// The text of the source and the target; empty where the row has none.
    pub fn cells<'a>(&self, line: &'a [u8]) -> [&'a [u8]; 2] {
        let mut found: [&[u8]; 2] = [&[]; 2];
        let cells = self
            .separator_of(line)
            .cells(line)
            .filter(|cell| !(self.tabs_align && cell.is_empty()));
        for (column, cell) in cells.enumerate().take(self.columns[0].max(self.columns[1]) + 1) {
            if let Some(end) = self.columns.iter().position(|&wanted| wanted == column) {
                found[end] = row::content(cell);
            }
        }
        found
    }

    /// The text in any `column`; empty where the row has none.
    pub fn cell<'a>(&self, line: &'a [u8], column: usize) -> &'a [u8] {
        self.separator_of(line).cells(line).nth(column).map_or(&[], row::content)
    }

    /// The ids as written, or `None` for a comment or an empty row.
    pub fn ids(&self, line: &[u8]) -> Result<Option<[u64; 2]>, Cause> {
        if row::is_void(line) {
            return self.check_void(line).map(|()| None);
        }
        let [source, target] = self.cells(line);
        let ids = [self.id(source, "source id")?, self.id(target, "target id")?];
        self.check_quotes(line)?;
        self.check_indent(line)?;
        self.check_thousands(line)?;
        Ok(Some(ids))
    }

    /// The weight of a row that has ids, or 0 if weights are not asked for.
    pub fn weight_in(&self, line: &[u8]) -> Result<f64, Cause> {
        let Some(column) = self.weight else { return Ok(0.0) };
        let separator = self.separator_of(line);
        let mut cells = separator.cells(line).skip(column).map(row::content);
        let cell = cells.next().unwrap_or_default();
        if cell.starts_with(b"{") {
            return weight::parse_attributes(line);
        }
        let goes_on = |next: &[u8]| next.first().is_some_and(u8::is_ascii_digit);
        if self.weight_ends_row
            && separator == Separator::Comma
            && cells.next().is_some_and(goes_on)
        {
            return Err(format!(
                "the weight {} has a further cell after it, as if split at a comma: write it with a \
                 point and no thousands separator",
                quoted(cell)
            ));
        }
        weight::parse(cell)
    }

    fn id(&self, text: &[u8], what: &str) -> Result<u64, Cause> {
        let is_name =
            || text.first().is_some_and(u8::is_ascii_alphabetic) && !number::is_number_like(text);
        let id = number::whole(text, what).map_err(|cause| match is_name() {
            true => {
                cause + ": names cannot be read as ids without GRAPHCOMM_GRAPH_NAMES or --names"
            }
            false => cause,
        })?;
        if (1..1000).contains(&id) && text.ends_with(b".000") && !self.three_decimals {
            return Err(format!(
                "the {what} {} could be {id} or {id}000: write it without the point",
                quoted(text)
            ));
        }
        Ok(id)
    }

    /// Files get joined, so a row that lacks the table's separator may use another.
    fn separator_of(&self, line: &[u8]) -> Separator {
        if self.separator.occurs_in(line) { self.separator } else { Separator::first_in(line) }
    }

    /// When the first column holds no id, its text may begin like a comment.
    fn check_void(&self, line: &[u8]) -> Result<(), Cause> {
        let has_ids =
            self.separator.occurs_in(line) && self.cells(line).into_iter().all(number::is_numeric);
        if self.columns.contains(&0) || !has_ids {
            return Ok(());
        }
        Err(format!(
            "{} could be a comment or an edge: delete the line or its first character",
            quoted(line)
        ))
    }

    /// A row that fills the first row's indent shows that it was an empty cell.
    fn check_indent(&self, line: &[u8]) -> Result<(), Cause> {
        let fills = |width| !line.starts_with(b"\t") && Separator::Tab.cells(line).count() == width;
        if self.indented_width.is_some_and(fills) {
            return Err(
                "the first row lacks this row's first cell: fill it in, or if that row is a \
                        header, name its columns source and target"
                    .into(),
            );
        }
        Ok(())
    }

    /// In `1,200,3` under a header of two names, an id has fallen apart.
    fn check_thousands(&self, line: &[u8]) -> Result<(), Cause> {
        let Some(width) = self.width.filter(|_| self.separator == Separator::Comma) else {
            return Ok(());
        };
        let is_split = |&column: &usize| {
            let [id, next] = [column, column + 1].map(|it| self.cell(line, it));
            id.len() <= 3 && next.len() == 3 && next.iter().all(u8::is_ascii_digit)
        };
        if self.separator.cells(line).skip(width).any(|cell| !cell.is_empty())
            && self.columns.iter().any(is_split)
        {
            return Err(format!(
                "the row has more than the table's {width} cells, as if an id were split at a \
                 thousands separator: write digits only"
            ));
        }
        Ok(())
    }

    /// The rest of a cell that runs over several lines could pass for an edge.
    pub fn check_quotes(&self, line: &[u8]) -> Result<(), Cause> {
        if !line.contains(&b'"') {
            return Ok(());
        }
        let mut cells = self
            .separator_of(line)
            .cells(line)
            .enumerate()
            .take_while(|&(column, cell)| {
                column <= self.columns[0].max(self.columns[1]) || !cell.starts_with(b"#")
            })
            .map(|it| it.1);
        match cells.find(|cell| row::quoted_length(cell).is_none()) {
            Some(cell) => Err(format!(
                "the quote in {} is not closed: a cell cannot span lines",
                quoted(cell)
            )),
            None => Ok(()),
        }
    }
}
