//! The files of a load: one, or those in a folder.

use std::ffi::OsStr;
use std::hash::{BuildHasher, Hash};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use rustc_hash::FxBuildHasher;

use super::source::{CHANGED, Form, Role, Source};
use crate::comm::Context;
use crate::error::{Class, Error, Result};
use crate::formats::{Fault, quoted};

pub struct Part {
    pub path: PathBuf,
    pub size: u64,
}

/// The same on every rank.
pub struct Parts<'a> {
    /// As the user gave it.
    pub path: &'a Path,
    /// At least one, in the order of their names.
    pub list: Vec<Part>,
    role: Role<'a>,
}

impl<'a> Parts<'a> {
    /// Collective. Only rank 0 looks into a folder, which spares a file server.
    pub fn find(context: &Context, path: &'a Path, role: Role<'a>) -> Result<Self> {
        let mine = if context.rank() == 0 { describe(path) } else { Ok(Vec::new()) };
        let listing = context.bytes_of_rank(0, &context.agree(mine)?)?;
        let (mut rest, mut list) = (&listing[..], Vec::new());
        while let Some((size, after)) = rest.split_first_chunk() {
            let name = after.split(|&byte| byte == 0).next().unwrap_or_default();
            let path =
                if name.is_empty() { path.into() } else { path.join(OsStr::from_bytes(name)) };
            list.push(Part { path, size: u64::from_le_bytes(*size) });
            rest = &after[name.len() + 1..];
        }
        Ok(Self { path, list, role })
    }

    pub fn are_several(&self) -> bool {
        self.list.len() > 1
    }

    pub fn size(&self) -> u64 {
        self.list.iter().map(|part| part.size).sum()
    }

    pub fn open(&self, index: usize) -> std::result::Result<Source, Fault> {
        let Part { path, size } = &self.list[index];
        let source = Source::open(path, self.role)?;
        if source.size() == *size {
            return Ok(source);
        }
        Err(Fault::of_file(format!("the file is not the same on every rank, or {CHANGED}")))
    }

    /// Collective.
    pub fn open_on_all(&self, context: &Context, index: usize) -> Result<Source> {
        let source = context.agree(self.open(index).map_err(|fault| self.blame(index, fault)))?;
        let marks = match source.form {
            Form::Text(text) => Ok((text.format.name, text.hints, text.plain_from)),
            Form::Binary(claim) => Err(claim),
        };
        self.require_same(context, index, marks, "the file is not the same on every rank")?;
        Ok(source)
    }

    /// Collective. Copies on different hosts that differ would send the ranks down different
    /// paths, to hang.
    pub fn require_same(
        &self,
        context: &Context,
        index: usize,
        marks: impl Hash,
        cause: &str,
    ) -> Result<()> {
        let mine = [FxBuildHasher.hash_one(marks); 2];
        let [least, most] = context.allreduce(mine, |a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
        let differ = || Err(self.blame(index, Fault::of_file(cause)));
        // The ranks' paths may differ too, and the message must not.
        if least == most { Ok(()) } else { context.agree(differ()) }
    }

    /// For a part that has the first of these where part `first` has the second.
    pub fn disagreement(&self, first: usize, [this, that]: [String; 2]) -> Fault {
        let name = quoted(self.list[first].path.file_name().unwrap_or_default().as_bytes());
        Fault::of_file(format!(
            "the parts' headers differ: this one has {this}, but {name} has {that}"
        ))
    }

    pub fn blame(&self, index: usize, fault: Fault) -> Error {
        blame(&self.list[index].path, fault)
    }

    pub fn blame_all(&self, fault: Fault) -> Error {
        if self.are_several() { blame(self.path, fault) } else { self.blame(0, fault) }
    }

    pub fn name_in(&self, error: Error) -> Error {
        error.class().because(Fault::of_file(error.to_string()).in_file(self.path))
    }
}

/// For each file its size, its name within the folder, and a NUL. A lone file's name is empty.
fn describe(path: &Path) -> Result<Vec<u8>> {
    let entry = |size: u64, name: &OsStr| [&size.to_le_bytes(), name.as_bytes(), &[0]].concat();
    let look_at = |path: &Path| path.metadata().map_err(|error| blame(path, error.into()));
    let metadata = look_at(path)?;
    if !metadata.is_dir() {
        return Ok(entry(metadata.len(), "".as_ref()));
    }
    let names = path.read_dir().and_then(|all| all.map(|it| Ok(it?.file_name())).collect());
    let mut names: Vec<_> = names.map_err(|error| blame(path, error.into()))?;
    names.retain(|name| !matches!(name.as_bytes(), [b'.' | b'_', ..]));
    names.sort_unstable();
    let mut listing = Vec::new();
    for name in names {
        let metadata = look_at(&path.join(&name))?;
        if !metadata.is_file() {
            let cause = "not a regular file: a folder of parts may hold nothing else, but for \
                         names that begin with . or _";
            return Err(blame(&path.join(name), Fault::of_file(cause)));
        }
        // Spark and Hadoop leave an empty file for each task that had no rows.
        if metadata.len() > 0 {
            listing.extend(entry(metadata.len(), &name));
        }
    }
    if listing.is_empty() {
        let cause = "the folder is empty, but for any empty files and names that begin with . or _";
        return Err(blame(path, Fault::of_file(cause)));
    }
    Ok(listing)
}

fn blame(path: &Path, fault: Fault) -> Error {
    Class::Io.because(fault.in_file(path))
}
