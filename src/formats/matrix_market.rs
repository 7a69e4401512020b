//! Matrix Market coordinate files: a banner, `ROWS COLUMNS ENTRIES`, then `ROW COLUMN [VALUE]`.

use std::io::Read;

use super::error::{Cause, Fault, quoted};
use super::header::{self, Body, Sizes};
use super::layout::Layout;
use super::lines::{Line, Lines};
use super::pairs::{Kind, Pairs};
use super::row::{self, Separator};

const BANNER: &str = "\"%%MatrixMarket matrix coordinate FIELD SYMMETRY\"";

pub(super) fn read_header(lines: &mut Lines<impl Read>, vertex_limit: u64) -> Result<Body, Fault> {
    let name = format!("the Matrix Market banner {BANNER}");
    let mirrored = header::find(lines, &name, is_banner, |line| is_mirrored(line.text))?;
    header::find(
        lines,
        "the size line \"ROWS COLUMNS ENTRIES\"",
        header::starts_with_numbers,
        |line| {
            let kind = Kind::Matrix { sizes: sizes(line, vertex_limit)?, mirrored };
            let layout = Layout::of(line.text, Separator::first_in(line.text), Layout::FIRST_TWO);
            Ok(Body::Pairs(Pairs { layout, kind }))
        },
    )
}

pub(super) fn is_banner(line: &[u8]) -> bool {
    let mut words = banner_words(line);
    let mut next_is =
        |name: &[u8]| words.next().is_some_and(|word| word.eq_ignore_ascii_case(name));
    row::is_comment(line) && next_is(b"MatrixMarket") && next_is(b"matrix")
}

/// Some collections write the banner with a single `%`.
fn banner_words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    let start = line.iter().take_while(|byte| b"%\" \t".contains(byte)).count();
    row::words(&line[start..])
}

fn is_mirrored(banner: &[u8]) -> Result<bool, Cause> {
    let banner = banner.to_ascii_lowercase();
    let words: Vec<_> = banner_words(&banner).skip(2).take(3).collect();
    match words[..] {
        [b"coordinate", _, b"general"] => Ok(false),
        [b"coordinate", _, b"symmetric" | b"skew-symmetric" | b"hermitian"] => Ok(true),
        [b"coordinate", _, symmetry] => Err(format!(
            "unknown symmetry {}: expected general, symmetric, skew-symmetric or hermitian",
            quoted(symmetry)
        )),
        [b"array", ..] => {
            Err("a dense \"array\" matrix lists no edges: save it in coordinate format".into())
        }
        _ => Err(format!("the banner is not of the form {BANNER}")),
    }
}

fn sizes(line: Line, vertex_limit: u64) -> Result<Sizes, Cause> {
    let names = ["number of rows", "number of columns", "number of entries"];
    let [rows, columns, entries] = header::counts(row::words(line.text), names)?;
    if rows != columns {
        return Err(format!(
            "the matrix is {rows} by {columns}, not square, so its rows and columns are not the same vertices"
        ));
    }
    Sizes::new(line.number, rows, entries, vertex_limit)
}
