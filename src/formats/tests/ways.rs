//! Ways to read a graph that must all agree. The fuzz targets use them too.

use std::io::{self, Cursor, Read, Write};
use std::path::Path;

use flate2::{Compression, write::GzEncoder};

use crate::formats::{self, Demands, Edges, Fault, Reader, Tally, Text, Weights};

/// What HPCGraph's loader asks, and what `graphcomm_graph_load` does without weights and with them.
pub(crate) const DENSE: Demands = Demands::dense(1 << 60, u64::MAX);
pub(crate) const LISTED: Demands = Demands { is_listed: true, ..DENSE };
pub(crate) const WEIGHTED: Demands = Demands { weights: Weights::Required, ..LISTED };
pub(crate) const NAMED: Demands = Demands { reads_names: true, weights: Weights::IfAny, ..LISTED };

#[derive(Debug, PartialEq)]
pub(crate) struct Parsed {
    /// The header's number, or else the largest id plus one.
    pub(crate) vertices: u64,
    pub(crate) ids: Vec<u64>,
    pub(crate) weights: Vec<f64>,
    pub(crate) lone_vertices: Vec<u64>,
    pub(crate) is_symmetric: bool,
    /// If there are any, the ids are indices into them.
    pub(crate) names: Vec<Vec<u8>>,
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

/// Reads the streams that `open` gives from beginning to end.
pub(crate) fn whole<R: Read>(
    open: impl Fn() -> R,
    text: Text,
    request: Demands,
) -> Result<Parsed, Fault> {
    in_either_reading(open, text, request, |mut reader| {
        let mut edges = Edges::new(reader.header().has_weights, u64::MAX);
        while reader.advance(200, &mut edges)? {}
        finish(&reader, reader.tally(), edges, request)
    })
}

/// Does what the ranks of a job do, with the body cut at the ascending offsets `cuts`.
pub(crate) fn in_shares(
    bytes: &[u8],
    text: Text,
    request: Demands,
    cuts: &[u64],
) -> Result<Parsed, Fault> {
    in_either_reading(
        || bytes,
        text,
        request,
        |start| {
            let (mut total, mut from, end) = (start.tally(), start.offset(), bytes.len() as u64);
            let mut all = Edges::new(start.header().has_weights, u64::MAX);
            for cut in cuts.iter().chain([&end]) {
                let range = from..end.min(from.max(*cut));
                let read = |before| {
                    let mut reader =
                        formats::share(Cursor::new(bytes), &start, range.clone(), before)?;
                    let mut edges = Edges::new(start.header().has_weights, u64::MAX);
                    reader.advance(u64::MAX, &mut edges).map(|_| (reader.tally(), edges))
                };
                let Some((tally, mut share)) = read(Tally::default())
                    .ok()
                    .filter(|(tally, _)| !start.header().is_exceeded_by(total.then(*tally)))
                else {
                    return Err(read(total).expect_err("the second pass finds the fault"));
                };
                start.header().place(&mut share, total);
                let mut moved = |end| match request.reads_names {
                    true => all.names.push(share.names.get(end)),
                    false => end,
                };
                all.ends.extend(share.ends.iter().map(|edge| edge.map(&mut moved)));
                all.vertices.extend(share.vertices);
                all.weights
                    .iter_mut()
                    .zip(share.weights)
                    .for_each(|(all, share)| all.extend(share));
                (total, from) = (total.then(tally), range.end);
            }
            finish(&start, total, all, request)
        },
    )
}

fn in_either_reading<R: Read>(
    open: impl Fn() -> R,
    text: Text,
    request: Demands,
    read: impl Fn(Reader) -> Result<Parsed, Fault>,
) -> Result<Parsed, Fault> {
    let start = formats::begin(open(), text, &request)?;
    let has_second_reading = start.header().second_reading.is_some();
    match read(start) {
        Err(first) if has_second_reading => {
            let request = Demands { is_second_reading: true, ..request };
            formats::begin(open(), text, &request).and_then(read).or(Err(first))
        }
        outcome => outcome,
    }
}

fn finish(
    start: &Reader,
    total: Tally,
    mut edges: Edges,
    request: Demands,
) -> Result<Parsed, Fault> {
    assert_eq!(edges.ends.len() as u64, total.edges);
    let header = start.header();
    let names = if request.reads_names { number_names(&mut edges) } else { Vec::new() };
    let is_balanced = header.body.needs_balance(total) && edges.imbalance() == 0;
    let outcome = header.body.conclude(total, is_balanced)?;
    outcome.mirror.into_iter().for_each(|sign| edges.mirror(sign).unwrap());
    let vertices = outcome.declared_vertices.unwrap_or(total.largest_id.wrapping_add(1));
    let allowed = match outcome.declared_vertices {
        Some(count) if request.is_listed => 1..=count,
        _ if request.reads_names => 0..=names.len() as u64,
        _ => 0..=vertices.wrapping_sub(1),
    };
    assert!(request.is_listed || (1..=request.vertex_limit).contains(&vertices));
    assert!(edges.ends.as_flattened().iter().all(|id| allowed.contains(id)));
    let weights = edges.weights.unwrap_or_default();
    assert_eq!(weights.len(), if header.has_weights { edges.ends.len() } else { 0 });
    assert!(
        header.has_weights == (request.weights == Weights::Required)
            || request.weights == Weights::IfAny
    );
    assert!(!weights.iter().any(|weight| weight.is_nan()));
    assert!(!outcome.is_symmetric || is_symmetric(&edges.ends, &weights));
    Ok(Parsed {
        vertices,
        ids: edges.ends.into_flattened(),
        weights,
        lone_vertices: edges.vertices,
        is_symmetric: outcome.is_symmetric,
        names,
    })
}

/// Numbers the names in the order in which they first appear.
fn number_names(edges: &mut Edges) -> Vec<Vec<u8>> {
    let mut names: Vec<Vec<u8>> = Vec::new();
    for end in edges.ends.as_flattened_mut() {
        let name = edges.names.get(*end);
        assert!(!name.is_empty());
        *end = names.iter().position(|known| known == name).unwrap_or_else(|| {
            names.push(name.to_vec());
            names.len() - 1
        }) as u64;
    }
    names
}

fn is_symmetric(edges: &[[u64; 2]], weights: &[f64]) -> bool {
    let sorted = |from: usize| {
        let weight = |index| weights.get(index).map(|weight: &f64| (weight + 0.0).to_bits());
        let mut all: Vec<_> = edges
            .iter()
            .enumerate()
            .map(|(i, ends)| (ends[from], ends[1 - from], weight(i)))
            .collect();
        all.sort_unstable();
        all
    };
    sorted(0) == sorted(1)
}
