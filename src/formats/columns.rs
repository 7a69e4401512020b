//! What a header row says about which columns hold the ids.

use super::error::{Cause, quoted};
use super::layout::Layout;
use super::row::{self, Separator};

/// Names of the source and the target. The earlier pair wins, as `from` and `to` may also be times.
const NAMES: [(&[&str], &[&str]); 7] = [
    (&["source", "src"], &["target", "tgt", "trg", "destination", "dest", "dst"]),
    (&["u"], &["v"]),
    (&["node1", "vertex1", "id1", "v1"], &["node2", "vertex2", "id2", "v2"]),
    (&["i", "row"], &["j", "col", "column"]),
    (&["startid", "startnode"], &["endid", "endnode"]),
    (&["origin"], &["destination", "dest"]),
    (&["from"], &["to"]),
];
/// Names of a first column that may well not be the source.
const NOT_SOURCES: [&str; 9] =
    ["id", "index", "edge", "edgeid", "weight", "value", "time", "timestamp", "date"];

/// The layout of `line`, if the `header` above it names the source and the target.
pub(super) fn named(header: &[u8], line: &[u8]) -> Option<Layout> {
    Separator::ALL.into_iter().find_map(|separator| {
        let names = names(header, line, separator);
        // Blanks also separate the words of a title, so those must match the columns in number.
        let columns = find_pair(&names).filter(|&columns| {
            separator != Separator::Blanks
                || columns == Layout::FIRST_TWO
                || names.len() == separator.cells(line).count()
        })?;
        let mut layout = Layout::of(line, separator, columns);
        layout.tabs_align &= names.len() == 2;
        Some(layout)
    })
}

/// The layout of `line`, whose first two cells are numbers, under a `header` with names of its own.
pub(super) fn unnamed(header: &[u8], line: &[u8], guess: Layout) -> Result<Layout, Cause> {
    let names = names(header, line, guess.separator);
    if guess.separator.cells(line).count() != names.len() {
        return Ok(guess);
    }
    match &names[..] {
        [first, second, third, ..]
            if is_index(first) && !second.is_empty() && !third.is_empty() =>
        {
            Ok(Layout::of(line, guess.separator, [1, 2]))
        }
        [first, _, third, ..] if NOT_SOURCES.contains(&first.as_str()) && !third.is_empty() => {
            Err(format!(
                "the header {} does not show which columns hold the ids: name them source and target",
                quoted(header)
            ))
        }
        _ => Ok(guess),
    }
}

/// The name of each column of `line`, as lower-case letters and digits.
fn names(header: &[u8], line: &[u8], separator: Separator) -> Vec<String> {
    let simplify = |cell: &[u8]| {
        String::from_utf8_lossy(row::content(cell))
            .to_lowercase()
            .replace(|letter: char| !letter.is_alphanumeric(), "")
    };
    let mut names: Vec<_> = separator.cells(header).map(simplify).collect();
    if names.len() + 1 == separator.cells(line).count() && has_row_label(header, line, separator) {
        names.insert(0, String::new());
    }
    names
}

/// R quotes its row labels and pandas indents the header over them; neither gives them a name.
fn has_row_label(header: &[u8], line: &[u8], separator: Separator) -> bool {
    let quotes: Vec<_> =
        separator.cells(line).take(2).map(|cell| cell.starts_with(b"\"")).collect();
    quotes == [true, false] || (header.starts_with(b" ") && line.starts_with(b"0 "))
}

/// pandas leaves its index without a name, and calls it `Unnamed: 0` when the file is saved again.
fn is_index(name: &str) -> bool {
    name.is_empty() || name == "unnamed0"
}

fn find_pair(names: &[String]) -> Option<[usize; 2]> {
    let find = |wanted: &[&str]| {
        names
            .iter()
            .position(|name| wanted.contains(&name.as_str()) || wanted.contains(&stem(name)))
    };
    NAMES.iter().find_map(|(sources, targets)| Some([find(sources)?, find(targets)?]))
}

/// `fromnodeid` is `from`.
fn stem(name: &str) -> &str {
    ["id", "node", "vertex"]
        .iter()
        .fold(name, |name, suffix| name.strip_suffix(suffix).unwrap_or(name))
}
