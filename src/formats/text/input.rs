//! Turns a file into UTF-8: unpacked if its name says so, and from UTF-16 if it has that byte-order mark.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::compression::Compression;
use crate::formats::error::Fault;

pub fn open(path: &Path) -> Result<File, Fault> {
    File::open(path).map_err(|error| Fault::of_file(format!("cannot open the file: {error}")))
}

pub fn uncompressed_name(path: &Path) -> PathBuf {
    if Compression::of(path).is_some() { path.with_extension("") } else { path.to_owned() }
}

/// In lower case, and from before that of the compression.
pub fn extension(path: &Path) -> String {
    uncompressed_name(path).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Where the text begins in a file that starts with `raw`, if [`decode`] leaves its bytes as they are.
pub fn plain_from(raw: &[u8], compression: Option<Compression>) -> Option<u64> {
    let (encoding, mark_length) = Encoding::for_bom(raw).unwrap_or((UTF_8, 0));
    (compression.is_none() && encoding == UTF_8).then_some(mark_length as u64)
}

pub fn decode<'a>(
    bytes: impl Read + 'a,
    compression: Option<Compression>,
) -> Result<impl Read + 'a, Fault> {
    let bytes: Box<dyn Read + 'a> = match compression {
        Some(compression) => Box::new(compression.undo(bytes)?),
        None => Box::new(bytes),
    };
    Ok(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes))
}
