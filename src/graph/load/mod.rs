//! Reads a graph file so that each rank holds a contiguous share of its edges.

mod binary;
mod text;

use std::fmt;
use std::fs::File;
use std::ops::Range;
use std::path::Path;

use super::ownership::block_of;
use super::{Edge, Threads};
use crate::error::{Class, Error, Result};
use crate::formats::{self, Fault, Text};
use crate::memory;
use crate::transport::{Context, environment_of_rank_0};

pub use binary::IdWidth;

pub struct Loaded {
    pub vertices: u64,
    pub total_edges: u64,
    pub edges: Vec<Edge>,
    /// The vertices that this rank is to own.
    pub block: Range<u64>,
}

/// Prints a line about the progress of a long load.
pub type Reporter = fn(fmt::Arguments);

/// A graph file that this rank has opened.
struct Source<'a> {
    path: &'a Path,
    file: File,
    size: u64,
    text: Option<Text>,
}

/// Collective. A failure is the same on all ranks, and names the file.
pub fn load(
    context: &Context,
    threads: &Threads,
    path: &Path,
    width: IdWidth,
    reporter: Option<Reporter>,
) -> Result<Loaded> {
    // Asked anew for each file, as a program may load several formats.
    let environment = environment_of_rank_0(&context.comm)?;
    let format = environment.text("GRAPHCOMM_FORMAT").unwrap_or_default();
    memory::share_among(context.comm.node_ranks()?.len());
    let source = context.agree(Source::open(path, format))?;
    source.require_same_everywhere(context)?;
    let (edges, vertices) = match source.text {
        Some(text) => text::read_share(context, &source, text, reporter)?,
        None => {
            let share = binary::read_share(&source, width, context.rank(), context.size(), threads);
            context.agree(share.map_err(|error| source.name_in(error)))?
        }
    };
    let vertices = context.allreduce(vertices, u64::max)?;
    Ok(Loaded {
        vertices,
        total_edges: context.sum(edges.len() as u64)?,
        edges,
        block: block_of(vertices, context.size(), context.rank()),
    })
}

impl<'a> Source<'a> {
    fn open(path: &'a Path, format: &str) -> Result<Self> {
        let open = || {
            // Asked before opening: opening a pipe would wait for a writer.
            let metadata = path.metadata()?;
            if !metadata.is_file() {
                return Err(Fault::of_file("not a regular file"));
            }
            let mut file = File::open(path)?;
            let text = formats::choose(path, &mut file, format.as_bytes())?;
            Ok(Self { path, file, size: metadata.len(), text })
        };
        open().map_err(|fault| blame(path, fault))
    }

    /// Copies on different hosts that differ would send the ranks down different paths, to hang.
    fn require_same_everywhere(&self, context: &Context) -> Result<()> {
        let kind = self
            .text
            .map_or(0, |text| 1 + 2 * text.syntax as u64 + u64::from(text.plain_from.is_some()));
        let mine = [self.size, kind];
        let [least, most] =
            context.allreduce([mine; 2], |a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
        if least != most {
            return Err(self.blame(Fault::of_file("the file is not the same on every rank")));
        }
        Ok(())
    }

    fn name_in(&self, error: Error) -> Error {
        self.blame(Fault::of_file(error.to_string()))
    }

    fn blame(&self, fault: Fault) -> Error {
        blame(self.path, fault)
    }
}

fn blame(path: &Path, fault: Fault) -> Error {
    Class::Io.because(fault.in_file(path))
}
