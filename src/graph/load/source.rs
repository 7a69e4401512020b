//! An open file, which must stay as it was for as long as it is read.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::formats::binary::Claim;
use crate::formats::{self, Fault, Text};

pub const CHANGED: &str = "the file changed while it was read";

/// How the form of a file is found.
#[derive(Clone, Copy)]
pub enum Role<'a> {
    /// With `GRAPHCOMM_FORMAT`, or nothing.
    Graph(&'a [u8]),
    VertexList,
}

#[derive(Clone, Copy)]
pub enum Form {
    Text(Text),
    Binary(Claim),
}

impl Form {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Text(text) => text.format.name,
            Self::Binary(_) => "binary",
        }
    }
}

#[derive(Clone)]
pub struct Source {
    pub contents: Contents,
    pub form: Form,
    opened: Metadata,
}

impl Source {
    pub fn open(path: &Path, role: Role) -> Result<Self, Fault> {
        // Asked before opening: opening a pipe would wait for a writer.
        if !path.metadata()?.is_file() {
            return Err(Fault::of_file("not a regular file"));
        }
        let file = File::open(path)?;
        let opened = file.metadata()?;
        let shared = Shared { file, size: opened.len(), reached: AtomicU64::new(0) };
        let contents = Contents { shared: shared.into(), position: 0 };
        let form = match role {
            Role::VertexList => {
                Form::Text(formats::choose_for_vertices(path, &mut contents.clone())?)
            }
            Role::Graph(setting) => formats::choose(path, &mut contents.clone(), setting)?
                .map_or(Form::Binary(Claim::of(path, setting)), Form::Text),
        };
        Ok(Self { contents, form, opened })
    }

    pub fn size(&self) -> u64 {
        self.opened.len()
    }

    /// Where the latest read ended.
    pub fn reached(&self) -> u64 {
        self.contents.shared.reached.load(Ordering::Relaxed)
    }

    pub fn require_unchanged(&self) -> Result<(), Fault> {
        let now = self.contents.shared.file.metadata()?;
        let is_same =
            now.len() == self.size() && now.modified().ok() == self.opened.modified().ok();
        if is_same { Ok(()) } else { Err(Fault::of_file(CHANGED)) }
    }
}

struct Shared {
    file: File,
    size: u64,
    reached: AtomicU64,
}

/// The bytes that a file had when it was opened. To find fewer is an error, not their end: on NFS,
/// the size that the file reports may lag behind.
#[derive(Clone)]
pub struct Contents {
    shared: Arc<Shared>,
    position: u64,
}

impl Read for Contents {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Shared { file, size, reached } = &*self.shared;
        let wanted = size.saturating_sub(self.position).min(buffer.len() as u64) as usize;
        let length = file.read_at(&mut buffer[..wanted], self.position)?;
        if length == 0 && wanted > 0 {
            return Err(io::Error::new(ErrorKind::InvalidData, CHANGED));
        }
        self.position += length as u64;
        reached.store(self.position, Ordering::Relaxed);
        Ok(length)
    }
}

impl Seek for Contents {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
            SeekFrom::End(step) => self.shared.size.checked_add_signed(step),
        };
        self.position = position.ok_or(ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
