//! Part files: the rank that owns each vertex, in vertex order.

use std::io::Read;
use std::path::Path;

use super::error::{Cause, Fault, FileError, quoted};
use super::text::compression::Compression;
use super::text::lines::Lines;
use super::text::{input, number, row};

/// Hands `visit` the owner of each of the `vertices` in order, a rank below `ranks`. It is never
/// called more often than that, but a fault may come after any number of calls.
pub fn stream(
    path: &Path,
    ranks: usize,
    vertices: u64,
    visit: impl FnMut(i32),
) -> Result<(), FileError> {
    input::open(path)
        .and_then(|file| parse(input::decode(file, Compression::of(path))?, ranks, vertices, visit))
        .map_err(|fault| fault.in_file(path))
}

pub fn parse(
    text: impl Read,
    ranks: usize,
    vertices: u64,
    mut visit: impl FnMut(i32),
) -> Result<(), Fault> {
    let mut lines = Lines::new(text, 0);
    lines.allow_numbers(vertices);
    let mut filled = 0;
    let mut title = None;
    while let Some(line) = lines.next()? {
        let mut words = row::words(line.text).peekable();
        if filled == 0 && words.peek().is_some_and(|word| !number::is_number_like(word)) {
            title.get_or_insert_with(|| (line.number, quoted(line.text)));
            continue;
        }
        for word in words {
            let rank = owner(word, ranks).map_err(|cause| Fault::at(line.number, cause))?;
            if filled == vertices {
                let cause = format!("too many owners: the graph has only {vertices} vertices");
                return Err(Fault::at(line.number, cause));
            }
            visit(rank);
            filled += 1;
        }
    }
    if filled == vertices {
        return Ok(());
    }
    let shortfall = format!(
        "too few owners: the file ends after {filled}, but the graph has {vertices} vertices"
    );
    Err(match title {
        // What passed for a title may be the missing owner, misspelt.
        Some((line, text)) => {
            Fault::at(line, format!("{text} is not a rank, and there are {shortfall}"))
        }
        None if lines.count() == 0 => {
            Fault::of_file(format!("the file is empty, but the graph has {vertices} vertices"))
        }
        None => Fault::at(lines.count(), shortfall),
    })
}

fn owner(word: &[u8], ranks: usize) -> Result<i32, Cause> {
    let rank = number::whole(word, "rank")?;
    i32::try_from(rank).ok().filter(|_| rank < ranks as u64).ok_or_else(|| {
        format!("rank {rank} is out of range: it must be below {ranks}, the number of ranks")
    })
}
