//! Reads the edges of a text file, all of them or those of one range of its bytes.

use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

use super::choice::{Syntax, Text};
use super::error::{Cause, Fault};
use super::header::{Body, Header, Tally};
use super::lines::Lines;
use super::remarks::Remarks;
use super::{dimacs, edge_list, input, matrix_market, metis};

/// Takes edges as source, target, source, target.
pub(crate) trait Sink {
    /// Takes all of `ids` or none.
    fn add<const N: usize>(&mut self, ids: [u64; N]) -> Result<(), Cause>;
}

pub(crate) struct Reader<R> {
    lines: Lines<R>,
    header: Header,
    tally: Tally,
    /// Lines that begin here or later are someone else's.
    end: u64,
}

/// Reads the header and stops before the first edge. Ids must be below `vertex_limit`.
pub(crate) fn begin<'a>(
    file: impl Read + 'a,
    text: Text,
    vertex_limit: u64,
) -> Result<Reader<impl Read + 'a>, Fault> {
    let mut lines = Lines::new(input::decode(file, text.compressed), text.plain_from.unwrap_or(0));
    let mut remarks = Remarks::default();
    let body = match text.syntax {
        Syntax::EdgeList => edge_list::read_header(&mut lines, vertex_limit, &mut remarks),
        Syntax::MatrixMarket => matrix_market::read_header(&mut lines, vertex_limit),
        Syntax::Metis => metis::read_header(&mut lines, vertex_limit),
        Syntax::Dimacs => dimacs::read_header(&mut lines, vertex_limit),
    }?;
    let header = Header { body, remarks, end: lines.offset() };
    Ok(Reader::new(lines, header, Tally::default(), u64::MAX))
}

/// Reads the lines that begin within `bytes`, a part of the body of a plain file.
///
/// Line numbers, counts and METIS sources go on from `before`. A caller that does not know it yet
/// passes zeros, and reads again with the truth if the share turns out to hold a fault.
pub(crate) fn share<F: Read + Seek>(
    mut file: F,
    header: &Header,
    bytes: Range<u64>,
    before: Tally,
) -> Result<Reader<F>, Fault> {
    // The line that holds the byte before ours belongs to the share before ours.
    let follows_a_share = bytes.start > header.end && !bytes.is_empty();
    let start = file.seek(SeekFrom::Start(bytes.start - u64::from(follows_a_share)))?;
    let mut reader = Reader::new(Lines::new(file, start), header.clone(), before, bytes.end);
    if follows_a_share {
        reader.lines.next()?;
    }
    reader.lines.set_count(before.lines);
    Ok(reader)
}

impl<R: Read> Reader<R> {
    fn new(mut lines: Lines<R>, header: Header, tally: Tally, end: u64) -> Self {
        if let Body::Adjacency(adjacency) = &header.body {
            lines.allow_numbers(adjacency.numbers_on_a_line());
        }
        Self { lines, header, tally, end }
    }

    pub(crate) fn header(&self) -> &Header {
        &self.header
    }

    /// How far it has read: in a plain file, an offset in that file.
    pub(crate) fn offset(&self) -> u64 {
        self.lines.offset()
    }

    pub(crate) fn tally(&self) -> Tally {
        Tally { lines: self.lines.count(), ..self.tally }
    }

    /// Reads about `bytes` more, and tells whether there may be more after that.
    pub(crate) fn advance(&mut self, bytes: u64, sink: &mut impl Sink) -> Result<bool, Fault> {
        let stop = self.end.min(self.offset().saturating_add(bytes));
        loop {
            self.read_plain(stop, sink);
            if self.offset() >= stop {
                return Ok(self.offset() < self.end);
            }
            let Some(line) = self.lines.next()? else {
                return Ok(false);
            };
            match &self.header.body {
                Body::Pairs(pairs) => pairs.read_line(line.text, &mut self.tally, sink),
                Body::Adjacency(adjacency) => adjacency.read_line(line.text, &mut self.tally, sink),
            }
            .map_err(|cause| Fault::at(line.number, cause))?;
        }
    }

    fn read_plain(&mut self, stop: u64, sink: &mut impl Sink) {
        if let Body::Pairs(pairs) = &self.header.body {
            let rows = self.tally.rows;
            let room = usize::try_from(stop.saturating_sub(self.offset())).unwrap_or(usize::MAX);
            let taken = pairs.read_plain(self.lines.buffered(), room, &mut self.tally, sink);
            self.lines.skip(taken, self.tally.rows - rows);
        }
    }
}
