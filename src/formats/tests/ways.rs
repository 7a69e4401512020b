//! Ways to read a graph that must all agree. The fuzz targets use them too.

use std::io::{self, Cursor, Read, Write};
use std::path::Path;

use flate2::{Compression, write::GzEncoder};

use crate::formats::{self, Cause, Fault, Header, Sink, Tally, Text};

pub(crate) const VERTEX_LIMIT: u64 = 1 << 60;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Graph {
    pub(crate) vertices: u64,
    pub(crate) ids: Vec<u64>,
    pub(crate) warnings: Vec<Fault>,
}

#[derive(Default)]
struct Ids(Vec<u64>);

impl Sink for Ids {
    fn add<const N: usize>(&mut self, ids: [u64; N]) -> Result<(), Cause> {
        self.0.extend(ids);
        Ok(())
    }
}

/// Gives a few bytes at a time, too few for the fast path.
pub(crate) struct Dribble<'a>(pub(crate) &'a [u8]);

impl Read for Dribble<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(1 + self.0.len() % 5);
        self.0.read(&mut buffer[..length])
    }
}

pub(crate) fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub(crate) fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(to_bytes).collect()
}

pub(crate) fn choose(name: &str, bytes: &[u8], setting: &str) -> Result<Option<Text>, Fault> {
    formats::choose(Path::new(name), &mut Cursor::new(bytes), setting.as_bytes())
}

pub(crate) fn whole(bytes: impl Read, text: Text) -> Result<Graph, Fault> {
    let mut reader = formats::begin(bytes, text, VERTEX_LIMIT)?;
    let mut ids = Ids::default();
    while reader.advance(200, &mut ids)? {}
    finish(reader.header(), reader.tally(), ids.0)
}

/// Does what the ranks of a job do, with the body cut at the ascending offsets `cuts`.
pub(crate) fn in_shares(bytes: &[u8], text: Text, cuts: &[u64]) -> Result<Graph, Fault> {
    let start = formats::begin(bytes, text, VERTEX_LIMIT)?;
    let header = start.header();
    let (mut total, mut from, end) = (start.tally(), start.offset(), bytes.len() as u64);
    let mut ids = Vec::new();
    for cut in cuts.iter().chain([&end]) {
        let range = from..end.min(from.max(*cut));
        let read = |before| {
            let mut reader = formats::share(Cursor::new(bytes), header, range.clone(), before)?;
            let mut ids = Ids::default();
            reader.advance(u64::MAX, &mut ids).map(|_| (reader.tally(), ids.0))
        };
        let Some((tally, mut share)) = read(Tally::default())
            .ok()
            .filter(|(tally, _)| !header.is_exceeded_by(total.then(*tally)))
        else {
            return Err(read(total).expect_err("the second reading finds the fault"));
        };
        for source in share.iter_mut().step_by(2) {
            *source += header.source_shift(total);
        }
        ids.append(&mut share);
        (total, from) = (total.then(tally), range.end);
    }
    finish(header, total, ids)
}

fn finish(header: &Header, total: Tally, ids: Vec<u64>) -> Result<Graph, Fault> {
    let vertices = header.vertices(total)?;
    assert_eq!(ids.len() as u64, 2 * total.edges);
    assert!(vertices <= VERTEX_LIMIT && ids.iter().all(|&id| id < vertices));
    Ok(Graph { vertices, ids, warnings: header.warnings(total).collect() })
}
