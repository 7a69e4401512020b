//! Writes a value for each vertex to one text file, from all ranks at once.

mod draft;
mod shared_file;
mod style;

use std::fs::File;
use std::hash::BuildHasher;
use std::io;
use std::path::Path;

use rustc_hash::FxBuildHasher;

use super::distribute::inquiry::extremes;
use super::names::NameDirectory;
use super::{Graph, Threads};
use crate::comm::Context;
use crate::error::{Result, ensure};
use crate::formats::NameList;
use crate::memory::{self, Bytes};
use style::Style;

/// Their text stays in the cache.
const LINES_PER_WRITE: usize = 1 << 14;
/// Of an id, a number and their separators.
const LONGEST_LINE: usize = 88;

/// Turns numbers of one type into text.
#[derive(Clone, Copy)]
pub struct Printer {
    /// Appends the number that these bytes hold.
    append: fn(&[u8], &mut Vec<u8>),
    /// The characters of all these numbers, where that is known without printing them.
    measure: Option<fn(&[u8]) -> u64>,
}

impl Printer {
    pub fn new(append: fn(&[u8], &mut Vec<u8>)) -> Self {
        Self { append, measure: None }
    }

    pub fn integer<T: bytemuck::Pod + itoa::Integer + Into<i128>>() -> Self {
        let append = |bytes: &[u8], text: &mut Vec<u8>| {
            let value: T = bytemuck::pod_read_unaligned(bytes);
            text.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
        };
        let measure = |bytes: &[u8]| {
            let values = bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned::<T>);
            let characters = |it: i128| digits(it.unsigned_abs() as u64) + u64::from(it < 0);
            values.map(|value| characters(value.into())).sum()
        };
        Self { append, measure: Some(measure) }
    }
}

#[inline]
fn digits(number: u64) -> u64 {
    number.checked_ilog10().map_or(1, |log| u64::from(log) + 1)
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
    /// They are 64-bit ids, to be written as names if the graph has any.
    pub are_ids: bool,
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
    let [least, most] = extremes(context, values.are_ids.into())?;
    ensure!(least == most, Type, "the ranks' datatypes differ: only some are GRAPHCOMM_VERTEX_ID");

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
    let directory = graph.names.as_ref().map(|names| &*names.directory);
    let names = directory.map(|directory| directory.names_of(context, ids)).transpose()?;
    let named_values =
        directory.filter(|_| values.are_ids).map(|it| NamedValues::new(context, it, bytes));
    let named_values = named_values.transpose()?;
    let style = Style::of(path);
    let header_row = if context.rank() == 0 { style.header_row(names.is_some()) } else { b"" };
    let lines_of = |part: usize| -> Result<_> {
        let lines = part * LINES_PER_WRITE..ids.len().min((part + 1) * LINES_PER_WRITE);
        let mut numbers = memory::with_capacity(lines.len() * values.width)?;
        bytes[lines.start * values.width..lines.end * values.width].append_to(&mut numbers);
        Ok((if part == 0 { header_row } else { b"" }, lines, numbers))
    };
    let print = |part: usize, text: &mut Vec<u8>| {
        let (header_row, lines, numbers) = lines_of(part)?;
        text.clear();
        memory::reserve(text, lines.len() * LONGEST_LINE)?;
        text.extend_from_slice(header_row);
        for (at, value) in lines.zip(numbers.chunks_exact(values.width)) {
            match &names {
                Some(names) => style.append_name(names.get(at as u64), text)?,
                None => text.extend_from_slice(itoa::Buffer::new().format(ids[at]).as_bytes()),
            }
            text.push(style.separator());
            match &named_values {
                Some(named) => style.append_name(named.name_of(value), text)?,
                None => (values.print.append)(value, text),
            }
            text.push(b'\n');
        }
        Ok(())
    };
    // The sooner every rank knows where its text goes, the sooner the disk can start.
    let measure = |text: &mut Vec<u8>, part| match values.print.measure {
        Some(measure) if names.is_none() => {
            let (header_row, lines, numbers) = lines_of(part)?;
            let ids_and_separators: u64 = ids[lines].iter().map(|&id| digits(id) + 2).sum();
            Ok(header_row.len() as u64 + ids_and_separators + measure(&numbers))
        }
        _ => print(part, text).map(|()| text.len() as u64),
    };
    let parts = ids.len().div_ceil(LINES_PER_WRITE).max(usize::from(!header_row.is_empty()));
    let lengths = context.agree(threads.map_with(0..parts, measure))?;
    shared_file::write(context, threads, path, &lengths, print, close)
}

/// The distinct ids among some values, ascending, and their names.
struct NamedValues {
    ids: Vec<u64>,
    names: NameList,
}

impl NamedValues {
    /// Collective.
    fn new(context: &Context, directory: &NameDirectory, values: &Bytes) -> Result<Self> {
        let mut ids: Vec<u64> = context.agree(memory::zeroed(values.len() / size_of::<u64>()))?;
        values.copy_to(bytemuck::cast_slice_mut(&mut ids));
        ids.sort_unstable();
        ids.dedup();
        Ok(Self { names: directory.names_of(context, &ids)?, ids })
    }

    fn name_of(&self, value: &[u8]) -> &[u8] {
        let at = self.ids.binary_search(&bytemuck::pod_read_unaligned(value));
        self.names.get(at.expect("every value was listed") as u64)
    }
}
