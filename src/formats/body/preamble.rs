//! Finds a header line among the comments and titles that begin a file.

use super::request::Weights;
use crate::formats::error::{Cause, Fault};
use crate::formats::text::lines::{Line, Lines};
use crate::formats::text::{number, row};

/// Passes over comments and titles, and hands the first line that `is_header` to `parse`.
pub fn find<T>(
    lines: &mut Lines,
    name: &str,
    is_header: impl Fn(&[u8]) -> bool,
    parse: impl FnOnce(Line) -> Result<T, Cause>,
) -> Result<T, Fault> {
    find_below(lines, name, row::is_void, is_header, parse)
}

/// Like [`find`], for a format with comments of its own.
pub fn find_below<T>(
    lines: &mut Lines,
    name: &str,
    is_comment: impl Fn(&[u8]) -> bool,
    is_header: impl Fn(&[u8]) -> bool,
    parse: impl FnOnce(Line) -> Result<T, Cause>,
) -> Result<T, Fault> {
    let missing =
        format!("{name} is missing; if this is another format, name it in GRAPHCOMM_FORMAT");
    let mut titles = 0;
    while let Some(line) = lines.next()? {
        if is_header(line.text) {
            return parse(line).map_err(|cause| Fault::at(line.number, cause));
        }
        titles += usize::from(!is_comment(line.text));
        if titles > TITLE_LIMIT || starts_with_numbers(line.text) {
            return Err(Fault::at(line.number, missing));
        }
    }
    Err(if lines.count() == 0 { empty_file() } else { Fault::of_file(missing) })
}

/// Whether weights are to be read in a format whose edges may lack them. If they are wanted only
/// where there are any, it passes over lines until one `is_edge`, and looks in its `column`.
pub fn reads_weights(
    lines: &mut Lines,
    weights: Weights,
    column: usize,
    is_edge: impl Fn(&[u8]) -> bool,
) -> Result<bool, Fault> {
    while weights == Weights::IfAny
        && let Some(line) = lines.next()?
    {
        if is_edge(line.text) {
            let has_weight = row::words(line.text).count() > column;
            lines.put_back();
            return Ok(has_weight);
        }
    }
    Ok(weights == Weights::Required)
}

/// How many rows other than comments may come before the data.
pub const TITLE_LIMIT: usize = 100;

pub fn empty_file() -> Fault {
    Fault::of_file("the file is empty")
}

/// Tells a size line from a title such as `2024 survey`.
pub fn starts_with_numbers(line: &[u8]) -> bool {
    let mut words = row::words(line);
    words.next().is_some_and(number::is_number_like)
        && words.next().is_none_or(number::is_number_like)
}

/// Reads exactly one number for each of `names`.
pub fn counts<'a, const N: usize>(
    mut words: impl Iterator<Item = &'a [u8]>,
    names: [&str; N],
) -> Result<[u64; N], Cause> {
    let mut counts = [0; N];
    for (count, name) in counts.iter_mut().zip(names) {
        *count = number::whole(words.next().unwrap_or_default(), name)?;
    }
    match words.next() {
        Some(_) => Err(format!("the header goes on after the {}", names[N - 1])),
        None => Ok(counts),
    }
}

pub fn no_weights(reason: &str) -> Cause {
    format!("weights were asked for, but the file has no weights: {reason}")
}
