//! Writes a value for each vertex to one text file, from all ranks at once.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use rustc_hash::FxBuildHasher;

use super::distribute::inquiry::extremes;
use super::distribute::shuffle::starts;
use super::{Graph, Threads};
use crate::error::{Class, Error, Result, ensure};
use crate::memory::Bytes;
use crate::transport::Context;

/// Their text stays in the cache.
const LINES_PER_WRITE: usize = 1 << 14;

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
    let parts = || ids.chunks(LINES_PER_WRITE).zip(bytes.chunks(LINES_PER_WRITE * values.width));
    let print = |text: &mut Vec<u8>, (ids, bytes): (&[u64], &Bytes)| {
        let mut numbers = Vec::new();
        bytes.append_to(&mut numbers);
        text.clear();
        for (&id, value) in ids.iter().zip(numbers.chunks_exact(values.width)) {
            text.extend_from_slice(itoa::Buffer::new().format(id).as_bytes());
            text.push(b' ');
            (values.print)(value, text);
            text.push(b'\n');
        }
        text.len() as u64
    };
    // Printing twice costs less than the memory for all the text.
    let lengths = threads.map_with(parts(), |text, part| Ok(print(text, part)))?;
    let first: u64 = context.allgather(lengths.iter().sum::<u64>())?[..context.rank()].iter().sum();

    let failed = |error: io::Error| -> Error {
        Class::Io.because(format!("{}: cannot write the file: {error}", path.display()))
    };
    let draft = Draft::new(context, path, failed)?;
    let fill = || {
        let file = File::options().write(true).open(&draft.path).map_err(failed)?;
        threads.map_with(parts().zip(starts(&lengths)), |text, (part, start)| {
            print(text, part);
            file.write_all_at(text, first + start).map_err(failed)
        })?;
        // A network file system reports a full disk only now.
        close(file).map_err(failed)
    };
    context.agree(if ids.is_empty() { Ok(()) } else { fill() })?;
    context.agree(draft.publish().map_err(failed))
}

/// The new file, beside its target. It is removed unless it is published.
struct Draft {
    path: PathBuf,
    target: PathBuf,
    /// True on the rank that made it.
    is_mine: bool,
}

impl Draft {
    /// Collective.
    fn new(context: &Context, path: &Path, failed: impl Fn(io::Error) -> Error) -> Result<Self> {
        let token = context.allreduce(RandomState::new().hash_one(0), u64::max)?;
        let begin = || {
            let target = follow_links(path)?;
            let path = target.with_file_name(format!(".graphcomm-{token:016x}"));
            let is_mine = context.rank() == 0;
            if is_mine {
                require_replaceable(&target)?;
                File::create_new(&path)?;
            }
            Ok(Self { path, target, is_mine })
        };
        context.agree(begin().map_err(failed))
    }

    fn publish(mut self) -> io::Result<()> {
        if self.is_mine {
            if let Ok(old) = self.target.metadata() {
                fs::set_permissions(&self.path, old.permissions())?;
            }
            fs::rename(&self.path, &self.target)?;
            self.is_mine = false;
        }
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if self.is_mine {
            // The failure that brought us here is the one to report.
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// The file that a link names is replaced, not the link. It need not exist.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(next) = path.read_link() else { return Ok(path) };
        path.pop();
        path.push(next);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// Renaming would also replace a device, a pipe, or a file that is protected.
fn require_replaceable(target: &Path) -> io::Result<()> {
    match target.metadata() {
        Ok(old) if old.is_file() => File::options().write(true).open(target).map(drop),
        Ok(_) => Err(io::Error::other("not a regular file")),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        Err(error) => Err(error),
    }
}
