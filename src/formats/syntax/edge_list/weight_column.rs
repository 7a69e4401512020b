//! Finds the column of an edge list's weights.

use super::columns::{self, Choice};
use super::first_row::FirstRow;
use super::remarks::Remarks;
use crate::formats::body::request::{Hints, Weights};
use crate::formats::error::Fault;
use crate::formats::text::number;

/// `None` if no weights are to be read.
pub fn find(
    first: &FirstRow,
    weights: Weights,
    choice: &Choice,
    hints: Hints,
    remarks: &Remarks,
) -> Result<Option<usize>, Fault> {
    let FirstRow { text, number, layout, heading } = first;
    let width = layout.separator.cells(text).count();
    // A column that is not there is a mistake, whether or not it would be read.
    let chosen = choice.weight.map(|it| it.locate(heading.as_ref(), *number, width)).transpose()?;
    if chosen.is_some() || weights == Weights::Skipped {
        return Ok(chosen.filter(|_| weights != Weights::Skipped));
    }
    let none = |line, lack: &str| {
        weights.are_read(Some(lack)).map(|_| None).map_err(|cause| Fault::at(line, cause))
    };
    if let Some(line) = remarks.unweighted_line {
        return none(line, "it is marked unweighted");
    }
    if let Some(heading) = heading.as_ref().filter(|it| it.named_columns().len() > 2) {
        return match heading.weights(layout.columns)[..] {
            [column] => Ok(Some(column)),
            [] if weights == Weights::IfAny => Ok(None),
            _ => Err(heading
                .fault(format!("weights were asked for, but {}", columns::no_weight(heading)))),
        };
    }
    let column = layout.columns[0].max(layout.columns[1]) + 1 + hints.columns_before_weight;
    let cell = layout.cell(text, column);
    let is_weight = number::is_number_like(cell)
        || cell.starts_with(b"{") && memchr::memmem::find(text, b"'weight':").is_some();
    if column >= width || weights == Weights::IfAny && !is_weight {
        return none(*number, "the weight is missing from its first edge");
    }
    Ok(Some(column))
}
