//! A file that every rank has opened.

use std::fs::File;
use std::hash::{BuildHasher, Hash};
use std::path::Path;

use rustc_hash::FxBuildHasher;

use crate::comm::Context;
use crate::error::{Class, Error, Result};
use crate::formats::{Fault, Text};

pub struct Source<'a> {
    pub path: &'a Path,
    pub file: File,
    pub size: u64,
    /// `None` if it is binary.
    pub text: Option<Text>,
}

impl<'a> Source<'a> {
    /// Collective.
    pub fn open(
        context: &Context,
        path: &'a Path,
        choose: impl Fn(&mut File) -> std::result::Result<Option<Text>, Fault>,
    ) -> Result<Self> {
        let open = || {
            // Asked before opening: opening a pipe would wait for a writer.
            let metadata = path.metadata()?;
            if !metadata.is_file() {
                return Err(Fault::of_file("not a regular file"));
            }
            let mut file = File::open(path)?;
            let text = choose(&mut file)?;
            Ok(Self { path, file, size: metadata.len(), text })
        };
        let source = context.agree(open().map_err(|fault| blame(path, fault)))?;
        let form = source.text.map(|it| (it.format.name, it.hints, it.plain_from));
        let marks = (source.size, form, source.is_bin64());
        source.require_same(context, marks, "the file is not the same on every rank")?;
        Ok(source)
    }

    pub fn is_bin64(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bin64"))
    }

    /// Collective. Copies on different hosts that differ would send the ranks down different
    /// paths, to hang.
    pub fn require_same(&self, context: &Context, marks: impl Hash, cause: &str) -> Result<()> {
        let mine = [FxBuildHasher.hash_one(marks); 2];
        let [least, most] = context.allreduce(mine, |a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
        let differ = || Err(self.blame(Fault::of_file(cause)));
        // The ranks' paths may differ too, and the message must not.
        if least == most { Ok(()) } else { context.agree(differ()) }
    }

    pub fn name_in(&self, error: Error) -> Error {
        error.class().because(Fault::of_file(error.to_string()).in_file(self.path))
    }

    pub fn blame(&self, fault: Fault) -> Error {
        blame(self.path, fault)
    }
}

fn blame(path: &Path, fault: Fault) -> Error {
    Class::Io.because(fault.in_file(path))
}
