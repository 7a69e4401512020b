//! Reads the edges of a text file, all of them or those of one range of its bytes.

use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::rc::Rc;

use super::body::edges::Edges;
use super::body::header::Header;
use super::body::request::{Demands, Hints};
use super::body::tally::Tally;
use super::error::Fault;
use super::syntax::Format;
use super::text::compression::Compression;
use super::text::input;
use super::text::lines::Lines;

/// How to read a text file.
#[derive(Clone, Copy, Debug)]
pub struct Text {
    pub format: &'static Format,
    pub hints: Hints,
    pub compression: Option<Compression>,
    /// Where the text begins, if its bytes are the file's own so that it can be read in shares.
    pub plain_from: Option<u64>,
}

pub struct Reader<'a> {
    lines: Lines<'a>,
    header: Rc<Header>,
    tally: Tally,
    /// Lines that begin here or later are someone else's.
    end: u64,
}

/// Reads the header and stops before the first edge.
pub fn begin<'a>(file: impl Read + 'a, text: Text, request: &Demands) -> Result<Reader<'a>, Fault> {
    if !text.format.is_edge_list() {
        request.require_no_table(text.format.name).map_err(Fault::of_file)?;
    }
    let mut lines =
        Lines::new(input::decode(file, text.compression)?, text.plain_from.unwrap_or(0));
    let header = (text.format.read_header)(&mut lines, request, text.hints)?;
    Ok(Reader::new(lines, header.into(), Tally::default(), u64::MAX))
}

/// Reads the lines that begin within `bytes`, a part of the body of a plain file. `start` has read
/// the header and no more.
///
/// Line numbers, counts and METIS sources go on from `before`. A caller that does not know it yet
/// passes zeros, and reads again with the truth if the share turns out to hold a fault.
pub fn share<'a>(
    mut file: impl Read + Seek + 'a,
    start: &Reader,
    bytes: Range<u64>,
    before: Tally,
) -> Result<Reader<'a>, Fault> {
    // The line that holds the byte before ours belongs to the share before ours.
    let follows_a_share = bytes.start > start.offset() && !bytes.is_empty();
    let offset = file.seek(SeekFrom::Start(bytes.start - u64::from(follows_a_share)))?;
    let mut reader = Reader::new(Lines::new(file, offset), start.header.clone(), before, bytes.end);
    if follows_a_share {
        reader.lines.next()?;
    }
    reader.lines.set_count(before.lines);
    Ok(reader)
}

impl<'a> Reader<'a> {
    fn new(mut lines: Lines<'a>, header: Rc<Header>, tally: Tally, end: u64) -> Self {
        lines.allow_numbers(header.numbers_on_a_line);
        Self { lines, header, tally, end }
    }

    pub fn header(&self) -> &Rc<Header> {
        &self.header
    }

    /// How far it has read: in a plain file, an offset in that file.
    pub fn offset(&self) -> u64 {
        self.lines.offset()
    }

    pub fn tally(&self) -> Tally {
        Tally { lines: self.lines.count(), ..self.tally }
    }

    /// Reads about `bytes` more, and tells whether there may be more after that. `edges` keeps
    /// weights if and only if the header `has_weights`.
    pub fn advance(&mut self, bytes: u64, edges: &mut Edges) -> Result<bool, Fault> {
        let stop = self.end.min(self.offset().saturating_add(bytes));
        loop {
            self.read_plain(stop, edges);
            if self.offset() >= stop {
                return Ok(self.offset() < self.end);
            }
            let Some(line) = self.lines.next()? else {
                return Ok(false);
            };
            let read = self.header.body.read_line(line.text, &mut self.tally, edges);
            read.map_err(|cause| Fault::at(line.number, cause))?;
        }
    }

    fn read_plain(&mut self, stop: u64, edges: &mut Edges) {
        let rows = self.tally.rows;
        let room = usize::try_from(stop.saturating_sub(self.offset())).unwrap_or(usize::MAX);
        let taken =
            self.header.body.read_plain(self.lines.buffered(), room, &mut self.tally, edges);
        self.lines.skip(taken, self.tally.rows - rows);
    }
}
