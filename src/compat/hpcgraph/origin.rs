//! Which file a graph came from, for error messages: the structs have no field for its name.

use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use crate::error::Error;

/// The latest file loaded, with its `n` and `m`.
static LATEST: Mutex<Option<([u64; 2], PathBuf)>> = Mutex::new(None);

pub fn remember(path: &Path, n: u64, m: u64) {
    *LATEST.lock() = Some(([n, m], path.to_owned()));
}

/// Adds the file's name to an error in building the graph with these counts, if it came from one.
pub fn naming_file(n: u64, m: u64) -> impl Fn(Error) -> Error {
    move |error| match &*LATEST.lock() {
        Some((counts, path)) if *counts == [n, m] => error.within(path.display()),
        _ => error,
    }
}
