//! The fast path for rows of text: finds their cells, eight bytes at a time.
//!
//! It reports nothing. Any line that it declines goes to the general reader, which must give the
//! same cells for those that it accepts.

use std::ops::Range;

use super::row::Separator;

pub const MOST_CELLS: usize = 31;

/// Cuts rows that have a given number of cells, no padding, and quotes only around a whole cell.
pub struct Splitter {
    separator: u8,
    width: usize,
    /// Where each cell starts, and one past where the last ends.
    starts: [usize; MOST_CELLS + 1],
}

pub struct Row<'a> {
    line: &'a [u8],
    starts: &'a [usize; MOST_CELLS + 1],
    /// With the line's end.
    pub length: usize,
}

impl<'a> Row<'a> {
    #[inline(always)]
    pub fn text(&self) -> &'a [u8] {
        self.line
    }

    /// Where in the line a cell is, without its quotes.
    #[inline(always)]
    pub fn cell(&self, column: usize) -> Range<usize> {
        let (start, end) = (self.starts[column], self.starts[column + 1] - 1);
        let quote = usize::from(self.line.get(start) == Some(&b'"'));
        start + quote..end - quote
    }
}

impl Splitter {
    /// `width` is at most [`MOST_CELLS`].
    pub fn new(separator: Separator, width: usize) -> Self {
        Self { separator: separator.bytes()[0], width, starts: [0; MOST_CELLS + 1] }
    }

    /// The first line of `text`.
    #[inline(always)]
    pub fn split<'a>(&'a mut self, text: &'a [u8]) -> Option<Row<'a>> {
        // These may begin a comment or a byte-order mark.
        if matches!(text.first()?, b'#' | b'%' | b'/' | 0xef) {
            return None;
        }
        let mut end = self.cell_end(text, 0)?;
        for column in 1..self.width {
            if *text.get(end)? != self.separator {
                return None;
            }
            self.starts[column] = end + 1;
            end = self.cell_end(text, end + 1)?;
        }
        self.starts[self.width] = end + 1;
        let length = match text[end..] {
            [b'\n', ..] => end + 1,
            [b'\r', b'\n', ..] => end + 2,
            _ => return None,
        };
        // The general reader refuses a longer line.
        (length < super::lines::LINE_LIMIT).then(|| Row {
            line: &text[..end],
            starts: &self.starts,
            length,
        })
    }

    #[inline(always)]
    fn cell_end(&self, text: &[u8], start: usize) -> Option<usize> {
        let first = *text.get(start)?;
        if first.is_ascii_alphanumeric() || first > 0x7f || first == b'-' {
            let end = next_stop(text, start, self.separator)?;
            return (text[end - 1] != b' ').then_some(end);
        }
        match first {
            b'"' if text.get(start + 1)?.is_ascii_alphanumeric() => {
                let end = next_stop(text, start + 1, b'"')?;
                (text[end] == b'"').then_some(end + 1)
            }
            _ if first == self.separator && first > b' ' => Some(start),
            _ => None,
        }
    }
}

/// The first `separator`, double quote or control character from `at` on.
#[inline(always)]
fn next_stop(text: &[u8], mut at: usize, separator: u8) -> Option<usize> {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    // A borrow can only mark bytes after the first that is below the bound.
    let below = |word: u64, bound: u8| word.wrapping_sub(ONES * u64::from(bound)) & !word;
    let equal = |word: u64, byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
    loop {
        let word = u64::from_le_bytes(*text[at..].first_chunk()?);
        let stops = (below(word, b' ') | equal(word, separator) | equal(word, b'"')) & (ONES << 7);
        if stops != 0 {
            return Some(at + stops.trailing_zeros() as usize / 8);
        }
        at += 8;
    }
}
