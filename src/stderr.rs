//! Lines for the person who runs the job.

use std::fmt::Display;
use std::io::Write;

/// Prints `text` under the library's name.
pub fn print(text: impl Display) {
    write_line(format!("graphcomm: {text}").as_bytes());
}

/// One write, so that lines of several ranks do not mix.
pub fn write_line(line: &[u8]) {
    // There is nowhere to report that stderr is gone.
    let _ = std::io::stderr().write_all(&[line, b"\n"].concat());
}
