//! The kinds of compression, each known by the end of a file's name and undone by its own crate.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::Path;

use bzip2::read::MultiBzDecoder;
use flate2::bufread::GzDecoder;
use lzma_rust2::XzReader;

/// The most that a file's header may ask us to set aside for decoding: 2 GiB, as `zstd --long=31` does.
const WINDOW_BITS: u32 = 31;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Compression {
    Gzip,
    Bzip2,
    Xz,
    Zstd,
}

impl Compression {
    pub const EXTENSIONS: [(&str, Self); 4] =
        [("gz", Self::Gzip), ("bz2", Self::Bzip2), ("xz", Self::Xz), ("zst", Self::Zstd)];

    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::EXTENSIONS.iter().find(|it| extension.eq_ignore_ascii_case(it.0)).map(|it| it.1)
    }

    pub fn undo<'a>(self, bytes: impl Read + 'a) -> io::Result<impl Read + 'a> {
        let buffered = |bytes| BufReader::with_capacity(64 << 10, bytes);
        let (name, decoder): (_, Box<dyn Read + 'a>) = match self {
            Self::Gzip => ("gzip", Box::new(GzipMembers(Some(GzDecoder::new(buffered(bytes)))))),
            Self::Bzip2 => ("bzip2", Box::new(MultiBzDecoder::new(bytes))),
            Self::Xz => {
                let kib = 1 << (WINDOW_BITS - 10);
                ("xz", Box::new(XzReader::new_mem_limit(buffered(bytes), true, kib)))
            }
            Self::Zstd => {
                let mut decoder = zstd::Decoder::new(bytes)?;
                decoder.window_log_max(WINDOW_BITS)?;
                ("zstd", Box::new(decoder))
            }
        };
        Ok(Explained { name, decoder })
    }
}

/// Says which decoder failed.
struct Explained<R> {
    name: &'static str,
    decoder: R,
}

impl<R: Read> Read for Explained<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let name = self.name;
        self.decoder.read(buffer).map_err(|error| {
            let cause = match error.kind() {
                _ if error.raw_os_error().is_some() => return error,
                ErrorKind::UnexpectedEof => {
                    format!("the {name} data is cut short (truncated file)")
                }
                _ => format!("cannot read the file as {name}: {error}"),
            };
            io::Error::new(ErrorKind::InvalidData, cause)
        })
    }
}

/// flate2's `MultiGzDecoder`, but for the zeros with which tapes and block devices pad a file.
struct GzipMembers<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for GzipMembers<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let length = member.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }
            let rest = member.get_mut();
            if rest.fill_buf()?.first().is_some_and(|&byte| byte != 0) {
                self.0 = self.0.take().map(|ended| GzDecoder::new(ended.into_inner()));
            } else if rest.bytes().find(|byte| !matches!(byte, Ok(0))).transpose()?.is_some() {
                // A download in pieces leaves such a hole where one is missing.
                return Err(io::Error::other("there are zeros in the middle of the data"));
            } else {
                self.0 = None;
            }
        }
        Ok(0)
    }
}
