//! Matrix Market coordinate files: a banner, `ROWS COLUMNS ENTRIES`, then `ROW COLUMN [VALUE]`.

use std::cell::Cell;

use crate::formats::body::edges::Edges;
use crate::formats::body::header::{Body, Header, Outcome};
use crate::formats::body::ids::Ids;
use crate::formats::body::layout::Layout;
use crate::formats::body::pairs::Pairs;
use crate::formats::body::preamble;
use crate::formats::body::request::{Demands, Hints};
use crate::formats::body::tally::Tally;
use crate::formats::error::{Cause, Fault, quoted};
use crate::formats::text::lines::Lines;
use crate::formats::text::row::{self, Separator};

const BANNER: &str = "\"%%MatrixMarket matrix coordinate FIELD SYMMETRY\"";
const SIZE_NAMES: [&str; 3] = ["number of rows", "number of columns", "number of entries"];

#[derive(Clone, Copy, PartialEq)]
enum Symmetry {
    General,
    Symmetric,
    Skew,
}

struct Matrix {
    pairs: Pairs,
    symmetry: Symmetry,
    size_line: u64,
}

pub fn is_declared_by(block: &[u8]) -> bool {
    row::lines(block).any(is_banner)
}

pub fn read_header(lines: &mut Lines, request: &Demands, _: Hints) -> Result<Header, Fault> {
    let name = format!("the Matrix Market banner {BANNER}");
    let (symmetry, has_weights) =
        preamble::find(lines, &name, is_banner, |it| read_banner(it.text, request))?;
    // Network Repository has files whose only size line is a comment.
    let (commented, number) = (Cell::new(None), Cell::new(lines.count()));
    let is_numbers = |line: &[u8]| {
        number.set(number.get() + 1);
        commented.set(sizes_in_comment(line).map(|it| (number.get(), it)).or(commented.get()));
        preamble::starts_with_numbers(line)
    };
    let name = "the size line \"ROWS COLUMNS ENTRIES\"";
    let (first_line, layout, written) = preamble::find(lines, name, is_numbers, |line| {
        let layout = Layout::of(line.text, Separator::first_in(line.text), Layout::FIRST_TWO);
        Ok((line.number, layout, sizes(line.text)))
    })?;
    let second_reading = commented.get().and(Some("with the comment as its size line"));
    let (size_line, [vertices, entries], second_reading) = match (written, commented.get()) {
        (Ok(sizes), _) if !request.is_second_reading => (first_line, sizes, second_reading),
        (_, Some((line, sizes))) => {
            lines.put_back();
            (line, sizes, None)
        }
        (written, None) => (first_line, written.map_err(|it| Fault::at(first_line, it))?, None),
    };
    let ids = Ids::declared(vertices, request).map_err(|cause| Fault::at(size_line, cause))?;
    let weight = has_weights.then_some(2);
    let layout = Layout { weight, weight_ends_row: true, ..layout };
    let pairs = Pairs { layout, ids, tag: None, row_limit: entries };
    let body = Matrix { pairs, symmetry, size_line };
    Ok(Header { row_limit: entries, has_weights, second_reading, ..Header::of(body) })
}

fn is_banner(line: &[u8]) -> bool {
    row::is_comment(line) && row::begins_with(uncommented(line), &["MatrixMarket", "matrix"])
}

/// Some collections write the banner with a single `%`.
fn uncommented(line: &[u8]) -> &[u8] {
    &line[line.iter().take_while(|byte| b"%\" \t".contains(byte)).count()..]
}

/// Also tells whether weights are to be read.
fn read_banner(banner: &[u8], request: &Demands) -> Result<(Symmetry, bool), Cause> {
    let banner = banner.to_ascii_lowercase();
    let words: Vec<_> = row::words(uncommented(&banner)).skip(2).take(3).collect();
    let has_weights = request.weights.are_read(match words[..] {
        [b"coordinate", b"pattern", _] => Some("the banner says \"pattern\""),
        [b"coordinate", b"complex", _] => Some("complex entries cannot be weights"),
        _ => None,
    })?;
    let symmetry = match words[..] {
        [b"coordinate", _, b"general"] => Ok(Symmetry::General),
        [b"coordinate", _, b"symmetric" | b"hermitian"] => Ok(Symmetry::Symmetric),
        [b"coordinate", _, b"skew-symmetric"] => Ok(Symmetry::Skew),
        [b"coordinate", _, symmetry] => Err(format!(
            "unknown symmetry {}: expected general, symmetric, skew-symmetric or hermitian",
            quoted(symmetry)
        )),
        [b"array", ..] => {
            Err("a dense \"array\" matrix lists no edges: save it in coordinate format".into())
        }
        _ => Err(format!("the banner is not of the form {BANNER}")),
    };
    Ok((symmetry?, has_weights))
}

/// The numbers of vertices and of entries.
fn sizes(line: &[u8]) -> Result<[u64; 2], Cause> {
    let [rows, columns, entries] = preamble::counts(row::words(line), SIZE_NAMES)?;
    if rows != columns {
        return Err(format!(
            "the matrix is {rows} by {columns}, not square, so its rows and columns are not the same vertices"
        ));
    }
    Ok([rows, entries])
}

/// In Matrix Market's order, or in KONECT's, where the entries come first.
fn sizes_in_comment(line: &[u8]) -> Option<[u64; 2]> {
    let text = row::is_comment(line).then(|| uncommented(line))?;
    match preamble::counts(row::words(text), SIZE_NAMES).ok()? {
        [rows, columns, entries] | [entries, rows, columns] if rows == columns => {
            Some([rows, entries])
        }
        _ => None,
    }
}

impl Body for Matrix {
    fn read_line(&self, line: &[u8], tally: &mut Tally, edges: &mut Edges) -> Result<(), Cause> {
        self.pairs.read_line(line, tally, edges)
    }

    fn read_plain(&self, text: &[u8], stop: usize, tally: &mut Tally, edges: &mut Edges) -> usize {
        self.pairs.read_plain(text, stop, tally, edges)
    }

    fn conclude(&self, total: Tally, _: bool) -> Result<Outcome, Fault> {
        self.pairs.require_all_rows(total, self.size_line)?;
        let Pairs { ids, layout, .. } = self.pairs;
        Ok(match self.symmetry {
            Symmetry::General => Outcome::directed(ids),
            Symmetry::Skew if layout.weight.is_some() => {
                Outcome { mirror: Some(-1.0), ..Outcome::directed(ids) }
            }
            _ => Outcome::undirected(ids, false),
        })
    }
}
