//! Chooses the columns of the ids and the weight: as the user says, or else as the header row does.
//!
//! Under a header of three or more names nothing is guessed, since a time or an edge's number
//! would make as good a vertex as any.

use super::heading::{Heading, Title};
use crate::formats::body::layout::Layout;
use crate::formats::body::request::Columns;
use crate::formats::error::{Cause, Fault, quoted};

const HOW_TO_NAME: &str = "name them in GRAPHCOMM_COLUMNS or --columns as SOURCE,TARGET[,WEIGHT]";

#[derive(Clone, Copy, PartialEq)]
pub enum Column<'a> {
    /// From 0.
    At(usize),
    Called(&'a [u8]),
}

impl<'a> Column<'a> {
    fn parse(text: &'a [u8]) -> Result<Self, Cause> {
        if !text.iter().all(u8::is_ascii_digit) {
            return Ok(Self::Called(text));
        }
        match String::from_utf8_lossy(text).parse::<u32>() {
            Ok(position @ 1..) => Ok(Self::At(position as usize - 1)),
            _ => Err(format!("there is no column {}: positions count from 1", quoted(text))),
        }
    }

    /// The columns that it may be.
    fn among(self, heading: Option<&Heading>) -> Vec<usize> {
        match self {
            Self::At(column) => vec![column],
            Self::Called(name) => heading.map_or(Vec::new(), |heading| heading.find(name)),
        }
    }

    /// The one column that it is, in a table whose first row is on `line` and has `width` cells.
    pub fn locate(
        self,
        heading: Option<&Heading>,
        line: u64,
        width: usize,
    ) -> Result<usize, Fault> {
        let width = width.max(heading.map_or(0, Heading::width));
        let problem = match (self, &self.among(heading)[..]) {
            (Self::At(column), _) if column >= width => {
                format!("there is no column {}: the table has {width}", column + 1)
            }
            (_, &[column]) => return Ok(column),
            (Self::Called(name), [_, _, ..]) => {
                format!("several columns are called {}: give its position", quoted(name))
            }
            (Self::Called(name), _) => format!("there is no column {}", quoted(name)),
            (Self::At(_), _) => unreachable!("a position is one column"),
        };
        Err(match heading {
            Some(heading) => heading.fault(format!("{problem}; {}", heading.listing())),
            None => Fault::at(line, format!("{problem}, and no header row")),
        })
    }
}

/// What the user has said of the columns.
#[derive(Clone, Copy)]
pub struct Choice<'a> {
    pub ids: [Option<Column<'a>>; 2],
    pub weight: Option<Column<'a>>,
}

impl<'a> Choice<'a> {
    pub fn parse(columns: Columns<'a>) -> Result<Self, Fault> {
        let parse = |text: Option<_>| text.map(Column::parse).transpose().map_err(Fault::of_file);
        let [source, target] = columns.ids;
        Ok(Self { ids: [parse(source)?, parse(target)?], weight: parse(columns.weight)? })
    }

    pub fn has_an_id_by_name(&self) -> bool {
        self.ids.iter().any(|column| matches!(column, Some(Column::Called(_))))
    }

    pub fn positions(&self) -> Option<[usize; 2]> {
        match self.ids {
            [Some(Column::At(source)), Some(Column::At(target))] => Some([source, target]),
            _ => None,
        }
    }

    /// `title` as the header of `row`, if it has the names that the user gave, or else a known pair.
    pub fn heading_in(&self, title: &Title, row: &[u8]) -> Option<Heading> {
        Heading::all(title, row).find(|heading| {
            let has = |column: &Column| !column.among(Some(heading)).is_empty();
            if self.has_an_id_by_name() {
                return self.ids.iter().flatten().all(has);
            }
            // A sentence may have a `from` and a `to`.
            let is_in_row = |ids: &[usize; 2]| ids.iter().all(|&it| it < heading.row_width.max(2));
            let fits = |ids| !heading.is_in_words || heading.row_width > 2 || is_in_row(ids);
            heading.pairs().first().is_some_and(fits)
                && (!title.is_comment || heading.is_list_of_columns())
        })
    }

    /// The columns of the source and the target, in a table whose first row is on `line` and has
    /// `width` cells.
    pub fn ids(
        &self,
        heading: Option<&Heading>,
        line: u64,
        width: usize,
    ) -> Result<[usize; 2], Fault> {
        let locate = |column: Option<Column>| column.map(|it| it.locate(heading, line, width));
        let [source, target] = self.ids;
        let twice = source.filter(|_| source == target).map(|column| column.among(heading));
        let ids = match twice.as_deref() {
            Some(&[one, other]) => [one, other],
            _ => match [locate(source).transpose()?, locate(target).transpose()?] {
                [Some(source), Some(target)] => [source, target],
                given => {
                    let [one, other] = heading.map_or(Ok(Layout::FIRST_TWO), shown_by)?;
                    match given {
                        [Some(source), _] => [source, if source == other { one } else { other }],
                        [_, Some(target)] => [if target == one { other } else { one }, target],
                        _ => [one, other],
                    }
                }
            },
        };
        if ids[0] == ids[1] {
            let cause = format!("the source and the target are both column {}", ids[0] + 1);
            return Err(Fault::of_file(cause));
        }
        heading.map_or(Ok(()), |heading| self.require_aligned(heading, ids))?;
        Ok(ids)
    }

    /// Where blanks part the names, they may also stand within one, or within a cell.
    fn require_aligned(&self, heading: &Heading, ids: [usize; 2]) -> Result<(), Fault> {
        let (names, cells) = (heading.width(), heading.row_width);
        let is_plain = || self.has_an_id_by_name() || heading.has_only_usual_names_before(ids);
        let is_sure = !heading.is_in_words
            || self.positions().is_some()
            || ids.iter().all(|&column| column < 2)
            || names == cells && (!heading.title.is_comment || is_plain())
            || names < cells && is_plain();
        if is_sure { Ok(()) } else { Err(no_ids(heading)) }
    }
}

fn shown_by(heading: &Heading) -> Result<[usize; 2], Fault> {
    let only_two = || heading.only_two().filter(|_| heading.pairs().is_empty());
    heading.ids().or_else(only_two).ok_or_else(|| no_ids(heading))
}

pub fn no_ids(heading: &Heading) -> Fault {
    let or_title = match heading {
        Heading { title: Title { is_comment: false, .. }, is_in_words: true, .. } => {
            " (if this row is a title, begin it with #)"
        }
        _ => "",
    };
    heading.fault(format!(
        "the header does not show which columns hold the ids; {}: {HOW_TO_NAME}{or_title}",
        heading.listing()
    ))
}

pub fn no_weight(heading: &Heading) -> Cause {
    format!(
        "the header does not show which column holds the weight; {}: {HOW_TO_NAME}",
        heading.listing()
    )
}

pub fn header_or_edge(row: &Title) -> Fault {
    let cause = format!(
        "the first row, {}, could be a header or an edge between names. Give the columns in \
         GRAPHCOMM_COLUMNS or --columns as SOURCE,TARGET[,WEIGHT]: by name if it is a header, and \
         by position, such as 1,2, if it is an edge",
        quoted(&row.text)
    );
    Fault::at(row.number, cause)
}
