//! What is wrong with a file, and where.

use std::fmt::{self, Write as _};
use std::io;
use std::path::{Path, PathBuf};

/// Why some text cannot be read, in words for the user.
pub type Cause = String;

/// A cause and its line, before the file's name is attached.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub line: Option<u64>,
    pub cause: Cause,
}

impl Fault {
    pub fn at(line: u64, cause: impl Into<Cause>) -> Self {
        Self { line: Some(line), cause: cause.into() }
    }

    pub fn of_file(cause: impl Into<Cause>) -> Self {
        Self { line: None, cause: cause.into() }
    }

    pub fn in_file(self, path: &Path) -> FileError {
        FileError { path: path.to_owned(), fault: self }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::of_file(match error.kind() {
            // No call of the system gives this, so it is from a reader of ours and says it all.
            io::ErrorKind::InvalidData => error.to_string(),
            _ => format!("cannot read the file: {error}"),
        })
    }
}

/// Displays as the whole message: `file: line 7: cause`.
#[derive(Debug)]
pub struct FileError {
    path: PathBuf,
    fault: Fault,
}

impl fmt::Display for FileError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for letter in self.path.to_string_lossy().chars() {
            if letter.is_control() {
                write!(out, "{}", letter.escape_debug())?;
            } else {
                out.write_char(letter)?;
            }
        }
        if let Some(line) = self.fault.line {
            write!(out, ": line {line}")?;
        }
        write!(out, ": {}", self.fault.cause)
    }
}

impl std::error::Error for FileError {}

/// A user's text made fit for a message: in quotes, shortened, and with nothing that a terminal obeys.
pub fn quoted(text: &[u8]) -> String {
    const SHOWN_BYTES: usize = 40;
    let shown = String::from_utf8_lossy(&text[..text.len().min(SHOWN_BYTES)]);
    let more = if text.len() > SHOWN_BYTES { "..." } else { "" };
    format!("{shown:?}{more}")
}
