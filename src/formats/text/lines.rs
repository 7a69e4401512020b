//! Cuts a stream into lines that end in LF, CRLF or CR, holding little more than one at a time.

use std::io::{ErrorKind, Read};

use crate::formats::error::Fault;

/// The longest line, unless the format gives a reason for more.
pub const LINE_LIMIT: usize = 1 << 20;
/// What a line may grow by for each number it can hold. `%.18e` writes 24 bytes.
const BYTES_PER_NUMBER: usize = 32;
/// The most on the line of one vertex, whatever a header says: about 1 GiB.
pub const MOST_NUMBERS: u64 = 1 << 25;
/// Reads start small, for the sake of a header, and double up to a size that stays in cache.
const FIRST_READ: usize = 1 << 10;
const FULL_READ: usize = 1 << 17;

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a [u8],
    pub number: u64,
}

pub struct Lines<'a> {
    input: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    /// `buffer[start..end]` is read but not yet handed out.
    start: usize,
    end: usize,
    /// The offset in the stream of `buffer[0]`.
    origin: u64,
    last_start: usize,
    count: u64,
    limit: usize,
}

impl<'a> Lines<'a> {
    /// `offset` is where in its file the input begins.
    pub fn new(input: impl Read + 'a, offset: u64) -> Self {
        Self {
            input: Box::new(input),
            buffer: Vec::new(),
            start: 0,
            end: 0,
            origin: offset,
            last_start: 0,
            count: 0,
            limit: LINE_LIMIT,
        }
    }

    /// Lets one line hold this many numbers.
    pub fn allow_numbers(&mut self, numbers: u64) {
        let numbers = usize::try_from(numbers).unwrap_or(usize::MAX);
        self.limit = LINE_LIMIT.saturating_add(numbers.saturating_mul(BYTES_PER_NUMBER));
    }

    /// The number of the line that was handed out last.
    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn set_count(&mut self, count: u64) {
        self.count = count;
    }

    /// Where the next line begins.
    pub fn offset(&self) -> u64 {
        self.origin + self.start as u64
    }

    pub fn next(&mut self) -> Result<Option<Line<'_>>, Fault> {
        let length = self.find_line_end()?;
        if self.start == self.end {
            return Ok(None);
        }
        if self.buffered()[length..] == *b"\r" {
            self.fill()?;
        }
        let line_end = match self.buffered()[length..] {
            [0, ..] => return Err(Fault::at(self.count + 1, NOT_TEXT)),
            [b'\r', b'\n', ..] => 2,
            [] => 0,
            _ => 1,
        };
        self.last_start = self.start;
        self.start += length + line_end;
        self.count += 1;
        Ok(Some(Line { text: &self.buffer[self.last_start..][..length], number: self.count }))
    }

    /// Hands the line just returned by `next` out again.
    pub fn put_back(&mut self) {
        self.start = self.last_start;
        self.count -= 1;
    }

    /// Passes over whole lines that the caller has read from `buffered`.
    pub fn skip(&mut self, bytes: usize, lines: u64) {
        self.start += bytes;
        self.count += lines;
    }

    /// The bytes from the start of the next line on, as far as they are in memory.
    pub fn buffered(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// The next `bytes`, or all that are left. They stay unread.
    pub fn peek(&mut self, bytes: usize) -> Result<&[u8], Fault> {
        while self.buffered().len() < bytes && self.fill()? {}
        Ok(&self.buffered()[..bytes.min(self.end - self.start)])
    }

    fn find_line_end(&mut self) -> Result<usize, Fault> {
        let mut length = 0;
        loop {
            let unseen = &self.buffered()[length..];
            let found = memchr::memchr3(b'\n', b'\r', 0, unseen);
            length += found.unwrap_or(unseen.len());
            if length > self.limit {
                let cause = format!("the line is too long: the limit is {} bytes", self.limit);
                return Err(Fault::at(self.count + 1, cause));
            }
            if found.is_some() || !self.fill()? {
                return Ok(length);
            }
        }
    }

    /// Reads more, and tells whether there was any.
    fn fill(&mut self) -> Result<bool, Fault> {
        if self.end == self.buffer.len() {
            self.make_room()?;
        }
        loop {
            match self.input.read(&mut self.buffer[self.end..]) {
                Ok(read) => {
                    self.end += read;
                    return Ok(read > 0);
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error.into()),
            }
        }
    }

    fn make_room(&mut self) -> Result<(), Fault> {
        self.buffer.copy_within(self.start..self.end, 0);
        self.origin += self.start as u64;
        self.end -= self.start;
        self.start = 0;
        let size = self.buffer.len();
        if size < FULL_READ || self.end > size / 2 {
            let growth = size.max(FIRST_READ);
            self.buffer
                .try_reserve_exact(growth)
                .map_err(|_| Fault::at(self.count + 1, "the line is too long to fit in memory"))?;
            self.buffer.resize(size + growth, 0);
        }
        Ok(())
    }
}

const NOT_TEXT: &str = "a NUL byte where text should be: the file is binary, damaged, \
                        compressed without .gz, .bz2, .xz or .zst at the end of its name, or \
                        UTF-16 without a byte-order mark";
