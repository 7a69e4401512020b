//! Writes a value for each vertex to one text file, from all ranks at once.

mod draft;
mod shared_file;

use std::fs::File;
use std::hash::BuildHasher;
use std::io;
use std::path::Path;

use rustc_hash::FxBuildHasher;

use super::distribute::inquiry::extremes;
use super::{Graph, Threads};
use crate::error::{Result, ensure};
use crate::memory::{self, Bytes};

/// Their text stays in the cache.
const LINES_PER_WRITE: usize = 1 << 14;
/// Of an id, a number and their separators.
const LONGEST_LINE: usize = 88;

/// Appends the number that these bytes hold.
pub type Printer = fn(&[u8], &mut Vec<u8>);

pub fn print_integer<T: bytemuck::Pod + itoa::Integer>(bytes: &[u8], text: &mut Vec<u8>) {
    let value: T = bytemuck::pod_read_unaligned(bytes);
    text.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

/// With the fewest digits that read back exactly.
pub fn print_float<T: bytemuck::Pod + zmij::Float>(bytes: &[u8], text: &mut Vec<u8>) {
    let value: T = bytemuck::pod_read_unaligned(bytes);
    append_float(zmij::Buffer::new().format(value).as_bytes(), text);
}

/// Spells infinity out, as Graphalytics does.
#[inline]
pub fn append_float(digits: &[u8], text: &mut Vec<u8>) {
    text.extend_from_slice(digits);
    if digits.ends_with(b"inf") {
        text.extend_from_slice(b"inity");
    }
}

/// `width` bytes for each owned vertex.
pub struct Values<'a> {
    pub bytes: &'a Bytes,
    pub width: usize,
    pub print: Printer,
}

/// Collective. The lines go to a new file, which takes the place of `path` once it is whole.
pub fn write(
    graph: &Graph,
    threads: &Threads,
    path: &Path,
    values: &Values,
    close: fn(File) -> io::Result<()>,
) -> Result<()> {
    let context = &*graph.context;
    let [least, most] = extremes(context, FxBuildHasher.hash_one(path))?;
    ensure!(least == most, Arg, "the ranks name different paths");
    let [least, most] = extremes(context, values.width as u64)?;
    ensure!(least == most, Type, "the ranks' datatypes differ: {least} and {most} bytes");

    // The homes' ranges of ids ascend with their ranks.
    let fetched;
    let (ids, bytes) = match &graph.directory {
        None => (graph.owned_ids(), values.bytes),
        Some(directory) => {
            let owner_of = |at: usize, _| directory.owners[at] as usize;
            fetched = graph.ask_owners(values.bytes, values.width, &directory.ids, owner_of)?;
            (&directory.ids[..], Bytes::of(&fetched))
        }
    };
    let print = |part: usize, text: &mut Vec<u8>| {
        let lines = part * LINES_PER_WRITE..ids.len().min((part + 1) * LINES_PER_WRITE);
        let mut numbers = memory::with_capacity(lines.len() * values.width)?;
        bytes[lines.start * values.width..lines.end * values.width].append_to(&mut numbers);
        text.clear();
        memory::reserve(text, lines.len() * LONGEST_LINE)?;
        for (&id, value) in ids[lines].iter().zip(numbers.chunks_exact(values.width)) {
            text.extend_from_slice(itoa::Buffer::new().format(id).as_bytes());
            text.push(b' ');
            (values.print)(value, text);
            text.push(b'\n');
        }
        Ok(())
    };
    shared_file::write(context, threads, path, ids.len().div_ceil(LINES_PER_WRITE), print, close)
}
